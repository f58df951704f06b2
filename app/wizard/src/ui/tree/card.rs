//! Below the tree: the chosen field, with all that can be set for it.

use egui::{Align, Color32, Label, Layout, RichText, Ui};
use wrapsmith_engine::Confidence;
use wrapsmith_schema::{FieldPath, Occurs};

use super::menu::OCCURRENCES;
use super::{clean_menu, menu};
use crate::fields::Row;
use crate::state::{Command, Navigation, State, Take};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

pub fn confidence_colour(confidence: Confidence) -> Color32 {
    match confidence {
        Confidence::Sure => theme::good(),
        Confidence::Likely => theme::muted(),
        Confidence::Unsure => theme::warning(),
    }
}

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    if let Some(row) = state.chosen.as_ref().and_then(|path| state.fields.row(path)) {
        widgets::card(ui, theme::paper(), |ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.spacing_mut().interact_size.y = 24.0;
            field(ui, row, state, out);
        });
    }
}

fn field(ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
    let path = &row.field.path;
    ui.horizontal(|ui| {
        widgets::swatch(ui, theme::legible(row.colour));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            settings(ui, row, state, out);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(widgets::bold(path.name())).truncate());
            });
        });
    });
    // A selection has these choices in its own menu.
    if row.takes_value() && state.selection.is_none() {
        value(ui, path, state, out);
    }
    if let Some(count) = state.items_like(path) {
        let all =
            ui.add(widgets::tinted(format!("Take all {count} of this list"), theme::accent()));
        let occurs = Occurs::new(row.field.is_optional(), true);
        out.extend(all.clicked().then(|| Command::SetOccurs(path.clone(), occurs)));
    }
    let Some(rule) = state.rule(path) else { return };
    ui.add(Label::new(widgets::code(words::shortened(rule, 400))).truncate());
    match state.confidence(path) {
        Some(confidence) => ui.label(
            RichText::new(format!("Learned from your clicks: {confidence}"))
                .small()
                .color(confidence_colour(confidence)),
        ),
        None if state.misfit().is_some() => {
            ui.label(widgets::muted("Made for other pages").small())
        }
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
        let choice =
            widgets::checkbox(ui, &mut is_key, RichText::new("Key: drop repeated records").small());
        if choice.on_hover_text(help).clicked() {
            out.push(Navigation::ToggleKey(path.clone()).into());
        }
    }
}

/// What the field takes from its node, and what becomes of that.
fn value(ui: &mut Ui, path: &FieldPath, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let takes = Take::ALL.map(|take| (take, take.name()));
        out.extend(widgets::choices(ui, state.take_of(path), takes).map(Command::SetTake));
        if state.rule(path).is_none() {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let title =
                RichText::new(format!("{} ›", clean_menu::title(state.cleaning(path)))).small();
            let menu = ui.menu_button(title, |ui| clean_menu::show(ui, path, state, out));
            menu.response.accessible_name("Clean the values");
        });
    });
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
    let current = OCCURRENCES.iter().find(|(occurs, _)| *occurs == row.field.occurs());
    let name = current.filter(|_| row.field.path.parent().is_some()).map_or("The root", |it| it.1);
    ui.spacing_mut().button_padding.x = 6.0;
    let title = RichText::new(format!("{name} ›")).small();
    let menu = ui.menu_button(title, |ui| menu::show(ui, row, state, out));
    menu.response.accessible_name("Field settings");
}
