//! The DTD as a tree, with how many values each field has and how sure its rule is.

use egui::{
    Align, Align2, Frame, Layout, Margin, Panel, Rect, ScrollArea, Sense, Stroke, StrokeKind,
};
use egui::{TextEdit, Ui, WidgetInfo, accesskit::Role, vec2};
use wrapsmith_engine::Confidence;

use super::{Commands, field_card, page_tree, widgets};
use crate::fields::Row;
use crate::state::{Command, FileAction, State};
use crate::{theme, words};

#[derive(Default)]
pub struct FieldTree {
    new_name: String,
}

impl FieldTree {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        ui.horizontal(|ui| {
            widgets::section_title(ui, "Schema");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add(widgets::quiet(widgets::muted("Load a DTD…"))).clicked() {
                    out.push(Command::Ask(FileAction::LoadSchema));
                }
            });
        });
        let cards = Panel::bottom("cards").frame(Frame::new()).show_separator_line(false);
        cards.show(ui, |ui| field_card::show(ui, state, out));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for row in state.fields.rows() {
                field_row(ui, row, state, out);
            }
            ui.add_space(8.0);
            self.new_field(ui, out);
            if state.page().is_some() {
                ui.add_space(18.0);
                page_tree::show(ui, state, out);
            }
        });
    }

    fn new_field(&mut self, ui: &mut Ui, out: &mut Commands) {
        let edit = TextEdit::singleline(&mut self.new_name)
            .hint_text("+ Add a field")
            .margin(Margin::symmetric(8, 5));
        let edit = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Add a field");
        if widgets::entered(&edit) && !self.new_name.trim().is_empty() {
            out.push(Command::AddField {
                name: std::mem::take(&mut self.new_name),
                repeats: false,
            });
        }
    }
}

fn field_row(ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
    let path = &row.field.path;
    let (count, elsewhere) = (state.analysis.count(path), state.read_elsewhere(path));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 27.0), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: count.map(|count| count.to_string()),
        ..WidgetInfo::labeled(Role::TreeItem, true, path)
    });
    if response.clicked() {
        out.push(Command::Choose(path.clone()));
    }
    if !ui.is_rect_visible(rect) {
        return;
    }

    let painter = ui.painter_at(rect);
    if state.awaited() == Some(path) {
        painter.rect(
            rect,
            6.0,
            theme::tint(theme::legible(row.colour)),
            Stroke::new(1.5, theme::legible(row.colour)),
            StrokeKind::Inside,
        );
    } else if state.chosen.as_ref() == Some(path) || response.hovered() || response.has_focus() {
        painter.rect_filled(rect, 6.0, theme::hover());
    }

    let mut at = rect.left_center() + vec2(8.0 + 12.0 * row.depth as f32, 0.0);
    if row.takes_value() {
        let swatch = Rect::from_center_size(at + vec2(5.0, 0.0), vec2(10.0, 10.0));
        let fill = if count.is_some() || elsewhere.is_some() {
            theme::legible(row.colour)
        } else {
            theme::paper()
        };
        painter.rect(
            swatch,
            3.0,
            fill,
            Stroke::new(1.5, theme::legible(row.colour)),
            StrokeKind::Inside,
        );
        at.x += 17.0;
    }
    let font = if row.takes_value() { egui::FontId::proportional(13.0) } else { theme::bold(13.0) };
    let name = painter.text(
        at,
        Align2::LEFT_CENTER,
        words::shortened(row.field.name(), 20),
        font,
        theme::ink(),
    );
    let suffix = painter.text(
        name.right_center() + vec2(1.0, 0.0),
        Align2::LEFT_CENTER,
        row.field.occurs().suffix(),
        theme::bold(13.0),
        theme::muted(),
    );

    let small = egui::FontId::proportional(12.0);
    if state.is_key(path) == Some(true) {
        let at = suffix.right_center() + vec2(6.0, 0.0);
        painter.text(at, Align2::LEFT_CENTER, "key", theme::code(), theme::accent());
    }
    if let Some(page) = elsewhere {
        let at = rect.right_center() - vec2(8.0, 0.0);
        painter.text(at, Align2::RIGHT_CENTER, words::shortened(&page, 14), small, theme::faint());
        return;
    }
    let (text, colour) = match count {
        Some(0) => ("0".into(), theme::error()),
        Some(count) => (count.to_string(), theme::muted()),
        None => (if row.takes_value() { "–" } else { "" }.into(), theme::faint()),
    };
    painter.text(
        rect.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        text,
        small.clone(),
        colour,
    );
    if let Some(confidence) = state.confidence(path) {
        let sign =
            if confidence == Confidence::Sure { "✓".into() } else { confidence.to_string() };
        let at = rect.right_center() - vec2(42.0, 0.0);
        painter.text(
            at,
            Align2::RIGHT_CENTER,
            sign,
            small,
            field_card::confidence_colour(confidence),
        );
    }
}
