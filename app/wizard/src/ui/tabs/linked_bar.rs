//! Below the output: the rule behind what is selected, and what is wrong with its result.

use egui::{Align, Label, Layout, RichText, Ui};
use wrapsmith_schema::FieldPath;

use super::troubles;
use crate::state::{Command, Inspect, State, Tab};
use crate::ui::{Commands, widgets};
use crate::{fields, theme, words};

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let room = ui.available_height();
    // Always there, so that the output keeps its identity and its scrolling.
    widgets::footer(ui, "linked", room * 0.55, |ui| {
        let Some(field) = state.linked_field() else { return };
        widgets::card(ui, theme::panel(), |ui| {
            title(ui, field, state, out);
            state
                .rule(field)
                .into_iter()
                .for_each(|rule| widgets::rule(ui, &words::shortened(rule, 240)));
            troubles::show(ui, state, out);
        });
    });
}

fn title(ui: &mut Ui, field: &FieldPath, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let button = |ui: &mut Ui, name| {
                ui.add(widgets::quiet(RichText::new(name).color(theme::accent()))).clicked()
            };
            if state.rule_field().is_some() && button(ui, "Other rules") {
                out.push(Inspect::ListRules(true).into());
            }
            if let Some(step) = state.linked_step()
                && button(ui, "Debug")
            {
                out.extend([Command::GoToStep(step), Command::ShowTab(Tab::Steps)]);
            }
            if button(ui, "Edit") {
                out.push(Command::ShowTab(Tab::Rules));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = widgets::bold(fields::name(field))
                    .color(theme::legible(state.fields.colour(field)));
                ui.add(Label::new(name).truncate()).accessible_name(format!("Rule for {field}"));
            });
        });
    });
}
