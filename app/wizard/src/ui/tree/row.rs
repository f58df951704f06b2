//! How one field looks in the tree.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, FontId, Painter, Rect, Response, Stroke, StrokeKind, Ui, vec2};
use wrapsmith_engine::Confidence;

use super::card;
use crate::fields::Row;
use crate::state::State;
use crate::{theme, words};

pub const HEIGHT: f32 = 26.0;

pub fn indent(row: &Row) -> f32 {
    8.0 + 12.0 * row.depth as f32
}

pub fn paint(ui: &Ui, response: &Response, row: &Row, state: &State) {
    let (rect, path, colour) = (response.rect, &row.field.path, theme::legible(row.colour));
    let painter = ui.painter_at(rect);
    if state.awaited() == Some(path) {
        painter.rect(rect, 6.0, theme::tint(colour), Stroke::new(1.5, colour), StrokeKind::Inside);
    } else if state.linked_field().or(state.chosen.as_ref()) == Some(path)
        || response.hovered()
        || response.context_menu_opened()
    {
        painter.rect_filled(rect, 6.0, theme::hover());
    }
    if response.has_focus() {
        painter.rect_stroke(rect, 6.0, Stroke::new(1.0, theme::accent()), StrokeKind::Inside);
    }
    let mut at = rect.left_center() + vec2(indent(row), 0.0);
    if row.takes_value() {
        let swatch = Rect::from_center_size(at + vec2(5.0, 0.0), vec2(10.0, 10.0));
        let fill = if state.rule(path).is_some() { colour } else { theme::paper() };
        painter.rect(swatch, 3.0, fill, Stroke::new(1.5, colour), StrokeKind::Inside);
        at.x += 17.0;
    }
    let key = if state.is_key(path) == Some(true) { " key" } else { "" };
    let room = standing(&painter, rect, row, state) - at.x - 14.0 - 7.0 * key.len() as f32;
    let font = if row.takes_value() { FontId::proportional(13.0) } else { theme::bold(13.0) };
    let mut name = LayoutJob::simple_singleline(row.field.name().into(), font, theme::ink());
    name.wrap = TextWrapping::truncate_at_width(room);
    let name = painter.layout_job(name);
    let end = at + vec2(name.size().x + 1.0, 0.0);
    painter.galley(at - vec2(0.0, name.size().y / 2.0), name, theme::ink());
    let suffix = row.field.occurs().suffix();
    let suffix = painter.text(end, Align2::LEFT_CENTER, suffix, theme::bold(13.0), theme::muted());
    painter.text(suffix.right_center(), Align2::LEFT_CENTER, key, theme::code(), theme::accent());
}

/// The count and the confidence, or the page that the field is read on. Returns their left edge.
fn standing(painter: &Painter, rect: Rect, row: &Row, state: &State) -> f32 {
    let path = &row.field.path;
    let write = |right: f32, text: &str, colour| {
        let at = egui::pos2(right, rect.center().y);
        painter.text(at, Align2::RIGHT_CENTER, text, FontId::proportional(12.0), colour).left()
    };
    let right = rect.right() - 8.0;
    if let Some(page) = state.read_elsewhere(path) {
        return write(right, &words::shortened(&page, 14), theme::muted());
    }
    let left = match state.analysis.count(path) {
        Some(0) => write(right, "0", theme::error()),
        Some(count) => write(right, &count.to_string(), theme::muted()),
        None => write(right, if row.takes_value() { "–" } else { "" }, theme::faint()),
    };
    let Some(confidence) = state.confidence(path) else { return left };
    let sign = if confidence == Confidence::Sure { "✓".into() } else { confidence.to_string() };
    write((left - 8.0).min(right - 32.0), &sign, card::confidence_colour(confidence))
}
