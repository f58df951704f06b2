//! Questions that need an answer before anything else. A path can always be typed, since not every
//! desktop has a file dialog to offer.

use egui::{Align, Context, Frame, Id, Layout, Margin, Modal, TextEdit, Ui};

use super::browse::{Browser, Wanted};
use super::parameter_dialog::ParameterDialog;
use super::run_dialog::{self, RunDialog};
use super::{Commands, clean_menu, help, status_bar, toolbar, widgets};
use crate::state::{Command, Dialog, FileAction, State};

#[derive(Default)]
pub struct Dialogs {
    /// What the path is being typed for.
    action: Option<FileAction>,
    path: String,
    browser: Browser,
    run: RunDialog,
    parameter: ParameterDialog,
}

impl Dialogs {
    pub fn show(&mut self, context: &Context, state: &State, out: &mut Commands) {
        let Some(dialog) = &state.dialog else {
            *self = Self::default();
            return;
        };
        let frame = Frame::popup(&context.global_style()).inner_margin(Margin::same(20));
        let shade = crate::theme::shade();
        Modal::new(Id::unique("dialog")).frame(frame).backdrop_color(shade).show(context, |ui| {
            let is_wide = matches!(dialog, Dialog::Run { .. } | Dialog::Keys);
            ui.set_width(if is_wide { run_dialog::WIDTH } else { 500.0 });
            ui.spacing_mut().item_spacing.y = 10.0;
            match dialog {
                Dialog::Path { action, suggestion, fault, .. } => {
                    if self.action.replace(*action) != Some(*action) {
                        self.path = suggestion.display().to_string();
                        toolbar::select_all(ui, path_id(), &self.path);
                    }
                    self.ask_path(ui, *action, fault.as_deref(), out);
                }
                Dialog::Parameter { fault } => {
                    self.parameter.show(ui, fault.as_deref(), state, out)
                }
                Dialog::Run { fault } => self.run.show(ui, fault.as_deref(), state, out),
                Dialog::Spelling(field, answers) => {
                    clean_menu::ask_spelling(ui, field, answers, out)
                }
                Dialog::Keys => help::show(ui, out),
                Dialog::Unsaved(_) => unsaved(ui, out),
                Dialog::Replace(path) => {
                    self.action = None;
                    heading(
                        ui,
                        "Replace the file?",
                        &format!("{} already exists.", path.display()),
                    );
                    buttons(ui, out, |ui, out| {
                        out.extend(
                            ui.add(widgets::primary("Replace"))
                                .clicked()
                                .then_some(Command::Proceed),
                        )
                    });
                }
            }
        });
    }

    fn ask_path(
        &mut self,
        ui: &mut Ui,
        action: FileAction,
        fault: Option<&str>,
        out: &mut Commands,
    ) {
        let (title, detail, verb) = wording(action);
        heading(ui, title, detail);
        let mut is_done = false;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let wanted = match action {
                    FileAction::OpenPage | FileAction::AddSample => Wanted::Page,
                    FileAction::OpenProject => Wanted::Folder,
                    FileAction::LoadSchema => Wanted::Dtd,
                    FileAction::SaveAs | FileAction::Export => Wanted::NewFile,
                };
                is_done = self.browser.button(ui, wanted, &mut self.path);
                let edit = TextEdit::singleline(&mut self.path)
                    .id(path_id())
                    .margin(Margin::symmetric(8, 5));
                let edit = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Path");
                is_done |= widgets::entered(&edit);
                if ui.memory(|memory| memory.focused().is_none()) {
                    edit.request_focus();
                }
            });
        });
        self.browser.excuse(ui);
        if let Some(fault) = fault {
            widgets::wrapped(ui, status_bar::message(fault));
        }
        buttons(ui, out, |ui, out| {
            if (ui.add(widgets::primary(verb)).clicked() || is_done) && !self.path.trim().is_empty()
            {
                out.push(Command::UsePath(self.path.trim().into()));
            }
        });
    }
}

fn path_id() -> Id {
    Id::unique("path to use")
}

/// A title, a sentence, and the word on the button.
fn wording(action: FileAction) -> (&'static str, &'static str, &'static str) {
    match action {
        FileAction::OpenPage => {
            ("Open a saved page", "It is shown offline, with its scripts off.", "Open page")
        }
        FileAction::AddSample => (
            "Add a sample",
            "The address or the saved file of another page of the site. Each change is tried on every sample.",
            "Add sample",
        ),
        FileAction::OpenProject => (
            "Open a project",
            "The folder that holds wrapper.wrap, or an exported wrapper.",
            "Open project",
        ),
        FileAction::LoadSchema => {
            ("Load a DTD", "Its elements and attributes become the fields to fill.", "Load")
        }
        FileAction::SaveAs => (
            "Save the project",
            "A folder for the script, the DTD, the sample pages and your marks.",
            "Save project",
        ),
        FileAction::Export => {
            ("Export the wrapper", "One file that holds all that the command line needs.", "Export")
        }
    }
}

fn unsaved(ui: &mut Ui, out: &mut Commands) {
    heading(ui, "Save your work first?", "The project has changes that are not saved.");
    buttons(ui, out, |ui, out| {
        if ui.add(widgets::primary("Save first")).clicked() {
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
