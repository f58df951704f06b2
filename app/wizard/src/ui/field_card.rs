//! Below the tree: the learner's question, and the chosen field with all that can be set for it.

use egui::{Align, Color32, Label, Layout, RichText, Ui};
use wrapsmith_engine::Confidence;
use wrapsmith_schema::{FieldPath, Occurs};

use super::{Commands, widgets};
use crate::fields::Row;
use crate::state::{Command, Navigation, State, Take};
use crate::{theme, words};

const OCCURRENCES: [(Occurs, &str); 4] = [
    (Occurs::One, "Exactly one"),
    (Occurs::Optional, "Optional"),
    (Occurs::OneOrMore, "One or more"),
    (Occurs::ZeroOrMore, "Any number"),
];

pub fn confidence_colour(confidence: Confidence) -> Color32 {
    match confidence {
        Confidence::Sure => theme::good(),
        Confidence::Likely => theme::muted(),
        Confidence::Unsure => theme::warning(),
    }
}

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    if let Some(question) = state.question() {
        widgets::card(ui, theme::tint(theme::warning()), |ui| {
            widgets::section_title(ui, "Worth a look");
            widgets::wrapped(ui, words::shortened(&question.text, 220));
            if ui.button("Show on the page").clicked() {
                out.push(Command::ShowQuestion);
            }
        });
    }
    if let Some(row) = state.chosen.as_ref().and_then(|path| state.fields.row(path)) {
        widgets::card(ui, theme::paper(), |ui| field(ui, row, state, out));
    }
}

fn field(ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
    let path = &row.field.path;
    ui.horizontal(|ui| {
        widgets::swatch(ui, theme::legible(row.colour));
        ui.label(widgets::bold(words::shortened(path.name(), 12)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| settings(ui, row, state, out));
    });
    // A selection has these choices in its own menu.
    if row.takes_value() && state.selection.is_none() {
        let takes = Take::ALL.map(|take| (take, take.name()));
        out.extend(widgets::segments(ui, state.take_of(path), takes).map(Command::SetTake));
    }
    let Some(rule) = state.rule(path) else { return };
    ui.add(Label::new(widgets::code(words::shortened(rule, 140))).wrap());
    match state.confidence(path) {
        Some(confidence) => ui.label(
            RichText::new(format!("Learned from your clicks: {confidence}"))
                .small()
                .color(confidence_colour(confidence)),
        ),
        None => ui.label(widgets::muted("As written in the script").small()),
    };
    for unmet in state.unmet(path).iter().take(2) {
        widgets::wrapped(
            ui,
            RichText::new(words::shortened(unmet, 160)).small().color(theme::error()),
        );
    }
    if row.takes_value() {
        annotation(ui, path, state, out);
    }
    if let Some(mut is_key) = state.is_key(path) {
        let help = "Of the records that agree in all their key fields, only the first is kept";
        let choice = ui.checkbox(&mut is_key, RichText::new("Key: drop repeated records").small());
        if choice.on_hover_text(help).clicked() {
            out.push(Navigation::ToggleKey(path.clone()).into());
        }
    }
}

fn annotation(ui: &mut Ui, path: &FieldPath, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = ui.button("Pick…").accessible_name("Pick the annotation");
            if button.on_hover_text("Click the text on the page that names this value").clicked() {
                out.push(Command::PickLabel);
            }
            let text = match state.annotation(path) {
                Some(label) => RichText::new(format!("Annotation {}", words::quoted(&label))),
                None => widgets::muted("No annotation"),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(text.small()).truncate())
            });
        });
    });
}

fn settings(ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
    let path = &row.field.path;
    if path.parent().is_none() {
        return;
    }
    let current = OCCURRENCES.iter().find(|(occurs, _)| *occurs == row.field.occurs());
    let title = format!("{} ›", current.map_or("", |(_, name)| name));
    let menu = ui.menu_button(widgets::muted(title).small(), |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (occurs, name) in OCCURRENCES {
            if ui.selectable_label(occurs == row.field.occurs(), name).clicked() {
                out.push(Command::SetOccurs(path.clone(), occurs));
            }
        }
        ui.separator();
        if ui
            .add_enabled(state.rule(path).is_some(), egui::Button::new("Clear its clicks and rule"))
            .clicked()
        {
            out.push(Command::ClearField(path.clone()));
        }
        if ui.button("Remove from the DTD").clicked() {
            out.push(Command::RemoveField(path.clone()));
        }
    });
    menu.response.accessible_name("Field settings");
}
