//! The learner's question about one record.

use egui::Ui;

use crate::state::{Command, State};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let Some(question) = state.question() else { return };
    widgets::card(ui, theme::tint(theme::warning()), |ui| {
        widgets::section_title(ui, "Worth a look");
        widgets::wrapped(ui, words::shortened(&question.text, 220));
        ui.horizontal_wrapped(|ui| {
            out.extend(ui.button("Show on the page").clicked().then_some(Command::ShowQuestion));
            out.extend(ui.button("Right as it is").clicked().then_some(Command::SettleQuestion));
        });
    });
}
