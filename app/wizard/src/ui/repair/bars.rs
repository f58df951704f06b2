//! The bars above and below a repair, and its keys.

use egui::{Align, Button, Context, Key, Label, Layout, Modifiers, RichText, Ui};
use wrapsmith_engine::FieldState;

use crate::repair::Review;
use crate::state::{Command, RepairCommand, Repairing, State};
use crate::ui::{Commands, status_bar, widgets};
use crate::words::counted;
use crate::{fields, theme};

pub fn pressed(context: &Context, state: &State, repairing: &Repairing) -> Commands {
    let take = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
    let command = if state.dialog.is_some() {
        None
    } else if repairing.chosen.is_some() && take(Modifiers::NONE, Key::Escape) {
        Some(RepairCommand::Choose(None).into())
    } else if take(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) {
        Some(RepairCommand::Redo.into())
    } else {
        take(Modifiers::COMMAND, Key::Z).then_some(RepairCommand::Undo.into())
    };
    command.into_iter().collect()
}

pub fn title(ui: &mut Ui, state: &State, repairing: &Repairing, out: &mut Commands) {
    let mut button = |ui: &mut Ui, is_enabled, button: Button<'_>, name: &str, command| {
        if ui.add_enabled(is_enabled, button).accessible_name(name).clicked() {
            out.push(Command::Repair(command));
        }
    };
    ui.horizontal(|ui| {
        ui.heading("Repair");
        ui.add_space(6.0);
        button(ui, repairing.can_undo(), widgets::quiet("↩"), "Undo", RepairCommand::Undo);
        button(ui, repairing.can_redo(), widgets::quiet("↪"), "Redo", RepairCommand::Redo);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (apply, name) = match repairing.review().is_none_or(|it| it.repair.is_sure()) {
                true => (widgets::primary("Apply"), "Apply"),
                false => (Button::new("Apply anyway"), "Apply anyway"),
            };
            button(ui, !repairing.is_working(), apply, name, RepairCommand::Apply);
            button(ui, true, Button::new("Cancel"), "Cancel", RepairCommand::Leave);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = state.sample_names().nth(state.sample_index()).unwrap_or_default();
                ui.add(Label::new(widgets::muted(name)).truncate());
            });
        });
    });
}

pub fn status(ui: &mut Ui, state: &State, repairing: &Repairing) {
    ui.horizontal(|ui| {
        let Some(review) = repairing.review().filter(|_| !repairing.is_working()) else {
            ui.label(widgets::bold("Repairing…").color(theme::accent()));
            return;
        };
        let colour = if review.repair.is_sure() { theme::good() } else { theme::warning() };
        ui.label(RichText::new("●").size(9.0).color(colour));
        ui.label(summary(review));
        let text = match &state.notice {
            Some(notice) => widgets::bold(&notice.text).color(status_bar::colour(notice.tone)),
            None => widgets::bold(advice(state, review)).color(theme::accent()),
        };
        ui.add(Label::new(text).truncate());
    });
}

fn summary(review: &Review) -> String {
    let states = [FieldState::Kept, FieldState::Moved, FieldState::Unsure, FieldState::Gone];
    let tally = states.into_iter().filter_map(|state| {
        let count = review.diff.fields.iter().filter(|it| it.state == state).count();
        (count > 0).then(|| format!("{count} {state}"))
    });
    let records = counted(review.diff.new.records.rows.len(), "record");
    format!("{records}; {}.", tally.collect::<Vec<_>>().join(", "))
}

fn advice(state: &State, review: &Review) -> String {
    let corrected = state.corrected_field();
    match (corrected, review.repair.open_fields().count()) {
        (Some(field), _) if review.is_open(field) => {
            format!("Accept {}, or click its value on the new page.", fields::name(field))
        }
        (Some(field), _) if !review.is_corrected(field) => {
            format!("If {} is wrong, click its value on the new page.", fields::name(field))
        }
        (_, 0) if review.repair.is_sure() => "Look it over, then apply the repair.".into(),
        (_, 0) => "The output is not valid yet. Choose a field to correct it.".into(),
        (_, open) => format!("{} to accept or correct.", counted(open, "field")),
    }
}
