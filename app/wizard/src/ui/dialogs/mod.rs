//! Questions that need an answer before anything else.

mod file_chooser;
mod keys;
mod parameter;
mod path;
pub mod run;

use std::path::Path;

use egui::{Align, Context, Frame, Id, Layout, Margin, Modal, Ui};

use super::tree::clean_menu;
use super::{Commands, widgets};
use crate::state::{Command, Dialog, State};
use crate::typed::Slot;
use parameter::ParameterDialog;
use path::PathDialog;
use run::RunDialog;

#[derive(Default)]
pub struct Dialogs {
    path: PathDialog,
    run: RunDialog,
    parameter: ParameterDialog,
}

impl Dialogs {
    pub fn show(&mut self, context: &Context, state: &State, out: &mut Commands) {
        let Some(dialog) = &state.dialog else {
            *self = Self::default();
            return;
        };
        if !matches!(dialog, Dialog::Path { .. }) {
            self.path = PathDialog::default();
        }
        let frame = Frame::popup(&context.global_style()).inner_margin(Margin::same(20));
        let shade = crate::theme::shade();
        Modal::new(Id::unique("dialog")).frame(frame).backdrop_color(shade).show(context, |ui| {
            let is_wide = matches!(dialog, Dialog::Run { .. } | Dialog::Keys);
            ui.set_width(if is_wide { run::WIDTH } else { 500.0 });
            ui.spacing_mut().item_spacing.y = 10.0;
            match dialog {
                Dialog::Path { action, suggestion, fault, .. } => {
                    self.path.show(ui, *action, suggestion, fault.as_deref(), out)
                }
                Dialog::Parameter { fault } => {
                    self.parameter.show(ui, fault.as_deref(), state, out)
                }
                Dialog::Run { fault } => self.run.show(ui, fault.as_deref(), state, out),
                Dialog::Spelling(field, answers) => {
                    clean_menu::ask_spelling(ui, field, answers, out)
                }
                Dialog::Keys => keys::show(ui, out),
                Dialog::Unsaved(_) => unsaved(ui, state, out),
                Dialog::Replace(file) => replace(ui, file, out),
            }
        });
    }
}

fn replace(ui: &mut Ui, file: &Path, out: &mut Commands) {
    heading(ui, "Replace the file?", &format!("{} already exists.", file.display()));
    buttons(ui, out, |ui, out| {
        out.extend(ui.add(widgets::primary("Replace")).clicked().then_some(Command::Proceed))
    });
}

fn unsaved(ui: &mut Ui, state: &State, out: &mut Commands) {
    if state.is_unsaved() {
        heading(ui, "Save your work first?", "The project has changes that are not saved.");
    } else {
        heading(ui, "Leave this unfinished?", "The project itself has no changes to save.");
    }
    for slot in state.typed.slots() {
        let remedy = match (slot, state.typed_dtd()) {
            (Slot::Dtd, Some(Err(_))) => " It has an error to mend first.",
            _ if slot.is_savable() => " Saving applies it.",
            _ => "",
        };
        widgets::wrapped(ui, format!("{}: typed, but not applied.{remedy}", slot.description()));
    }
    if state.runner.is_running() {
        widgets::wrapped(
            ui,
            "A run is under way. Leaving stops it, and its records are not saved.",
        );
    }
    buttons(ui, out, |ui, out| {
        if state.is_unsaved() && ui.add(widgets::primary("Save first")).clicked() {
            out.push(Command::SaveAndProceed);
        }
        if ui.button("Discard changes").clicked() {
            out.push(Command::Proceed);
        }
    });
}

pub fn heading(ui: &mut Ui, title: &str, detail: &str) {
    ui.heading(title);
    widgets::wrapped(ui, widgets::muted(detail));
}

pub fn buttons(ui: &mut Ui, out: &mut Commands, answers: impl FnOnce(&mut Ui, &mut Commands)) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            answers(ui, out);
            if ui.button("Cancel").clicked() {
                out.push(Command::Cancel);
            }
        });
    });
}
