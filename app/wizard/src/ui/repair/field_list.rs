//! What broke, and each field as kept, moved, unsure or gone.

use egui::accesskit::Role;
use egui::{Align, Color32, Frame, Label, Layout, Margin, RichText, ScrollArea, Sense, Stroke};
use egui::{Ui, UiBuilder, WidgetInfo};
use wrapsmith_engine::{Confidence, FieldRepair, FieldState, Version};
use wrapsmith_script::Event;

use super::banner;
use crate::repair::Review;
use crate::state::{RepairCommand, Repairing, State};
use crate::ui::{Commands, widgets};
use crate::{fields, theme, words};

pub fn show(
    ui: &mut Ui,
    state: &State,
    repairing: &Repairing,
    review: &Review,
    out: &mut Commands,
) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::section_title(ui, "Fields");
        for field in &review.diff.fields {
            let is_chosen = repairing.chosen.as_ref() == Some(&field.field);
            card(
                ui,
                review,
                field,
                theme::legible(state.fields.colour(&field.field)),
                is_chosen,
                out,
            );
        }
        let broke = state.misfit().map_or(&review.diff.findings, |misfit| &misfit.findings);
        for (title, findings) in
            [("Still wrong", &review.repair.findings()[0]), ("What broke", broke)]
        {
            if !findings.is_empty() {
                ui.add_space(12.0);
                widgets::section_title(ui, title);
                banner::findings(ui, findings);
            }
        }
    });
}

fn card(
    ui: &mut Ui,
    review: &Review,
    field: &FieldRepair,
    colour: Color32,
    is_chosen: bool,
    out: &mut Commands,
) {
    let path = &field.field;
    let area = UiBuilder::new().id_salt(path).sense(Sense::click());
    let card = ui.scope_builder(area, |ui| {
        let edge = match (is_chosen, ui.response().hovered()) {
            (true, _) => colour,
            (false, true) => theme::faint(),
            (false, false) => theme::line(),
        };
        let frame =
            Frame::new().fill(theme::paper()).stroke(Stroke::new(1.0, edge)).corner_radius(8);
        frame.inner_margin(Margin::symmetric(10, 7)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 4.0;
            heading(ui, review, field, colour);
            if is_chosen {
                details(ui, review, field);
            }
            if review.is_open(path) {
                accept(ui, review, field, out);
            }
        });
    });
    card.response.widget_info(|| WidgetInfo {
        current_text_value: Some(field.state.to_string()),
        ..WidgetInfo::labeled(Role::TreeItem, true, path)
    });
    if card.response.clicked() {
        out.push(RepairCommand::Choose((!is_chosen).then(|| path.clone())).into());
    }
}

fn heading(ui: &mut Ui, review: &Review, field: &FieldRepair, colour: Color32) {
    let path = &field.field;
    let remark = if review.choices.accepted.contains(path) {
        if review.is_lacking(field) { "now optional" } else { "accepted" }
    } else if review.is_corrected(path) {
        "corrected"
    } else if field.confidence == Confidence::Likely && !review.is_open(path) {
        "likely"
    } else {
        ""
    };
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.horizontal(|ui| {
            widgets::swatch(ui, colour);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                badge(ui, field.state);
                ui.label(widgets::muted(remark).small());
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(widgets::bold(fields::name(path))).truncate());
                });
            });
        });
    });
}

fn badge(ui: &mut Ui, state: FieldState) {
    let colour = match state {
        FieldState::Kept => theme::good(),
        FieldState::Moved => theme::function(),
        FieldState::Unsure => theme::warning(),
        FieldState::Gone => theme::error(),
    };
    let frame = Frame::new().fill(theme::tint(colour)).corner_radius(10);
    frame.inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| {
        ui.label(RichText::new(state.to_string()).font(theme::bold(11.5)).color(colour));
    });
}

fn details(ui: &mut Ui, review: &Review, field: &FieldRepair) {
    widgets::wrapped(ui, widgets::muted(words::shortened(&field.reason, 260)).size(12.0));
    let first_value = |version: &Version| match &version.trace.values(&field.field).next()?.event {
        Event::Value { text, .. } => Some(words::quoted(text)),
        _ => None,
    };
    if let Some(value) = review.diff.old.as_ref().and_then(first_value) {
        widgets::wrapped(ui, widgets::muted(format!("Before: {value}")).size(12.0));
    }
    let is_kept = field.old_rule == field.new_rule;
    let old = field.old_rule.as_ref().filter(|_| !is_kept).map(|rule| ("− ", rule, theme::error()));
    let (sign, colour) = if is_kept { ("", theme::ink()) } else { ("+ ", theme::good()) };
    let new = field.new_rule.as_ref().map(|rule| (sign, rule, colour));
    for (sign, rule, colour) in old.into_iter().chain(new) {
        widgets::wrapped(ui, widgets::code(format!("{sign}{rule}")).size(11.0).color(colour));
    }
}

fn accept(ui: &mut Ui, review: &Review, field: &FieldRepair, out: &mut Commands) {
    let text = if review.is_lacking(field) { "Accept, and make it optional" } else { "Accept" };
    let name = format!("Accept {}", fields::name(&field.field));
    if ui.add(widgets::tinted(text, theme::accent())).accessible_name(name).clicked() {
        out.push(RepairCommand::Accept(field.field.clone()).into());
    }
}
