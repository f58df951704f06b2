//! Questions that need an answer before anything else. A path can always be typed, since not every
//! desktop has a file dialog to offer.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::{Align, Button, Context, Frame, Id, Layout, Margin, Modal, TextEdit, Ui};

use super::parameter_dialog::ParameterDialog;
use super::{Commands, status_bar, toolbar, widgets};
use crate::state::{Command, Dialog, FileAction, State};

/// rfd reports a missing dialog as a cancelled one, but nobody cancels as fast as this.
const NO_DIALOG: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Dialogs {
    /// What the path is being typed for.
    action: Option<FileAction>,
    path: String,
    browsing: Option<Receiver<Browsed>>,
    cannot_browse: bool,
    parameter: ParameterDialog,
}

enum Browsed {
    Chosen(PathBuf),
    Cancelled,
    Unavailable,
}

impl Dialogs {
    pub fn show(&mut self, context: &Context, state: &State, out: &mut Commands) {
        let Some(dialog) = &state.dialog else {
            (self.action, self.browsing) = (None, None);
            self.parameter = ParameterDialog::default();
            return;
        };
        let frame = Frame::popup(&context.global_style()).inner_margin(Margin::same(20));
        let shade = crate::theme::shade();
        Modal::new(Id::unique("dialog")).frame(frame).backdrop_color(shade).show(context, |ui| {
            ui.set_width(500.0);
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
                if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…")).clicked() {
                    self.browsing =
                        Some(browse(ui.ctx().clone(), action, PathBuf::from(&self.path)));
                }
                let edit = TextEdit::singleline(&mut self.path)
                    .id(path_id())
                    .margin(Margin::symmetric(8, 5));
                let edit = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Path");
                is_done = widgets::entered(&edit);
                if ui.memory(|memory| memory.focused().is_none()) {
                    edit.request_focus();
                }
            });
        });
        if let Some(browsed) = self.browsing.as_ref().and_then(|answer| answer.try_recv().ok()) {
            self.browsing = None;
            self.cannot_browse = matches!(browsed, Browsed::Unavailable);
            if let Browsed::Chosen(path) = browsed {
                (self.path, is_done) = (path.display().to_string(), true);
            }
        }
        if self.cannot_browse {
            widgets::wrapped(
                ui,
                widgets::muted(
                    "This desktop offers no file dialog. Type the path, or install zenity.",
                ),
            );
        }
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

fn browse(context: Context, action: FileAction, typed: PathBuf) -> Receiver<Browsed> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let folder = typed.ancestors().find(|folder| folder.is_dir()).unwrap_or(&typed);
        let dialog = rfd::FileDialog::new().set_title(wording(action).0).set_directory(folder);
        let name = typed.file_name().unwrap_or_default().to_string_lossy();
        let opened = Instant::now();
        let chosen = match action {
            FileAction::OpenPage => dialog
                .add_filter("Pages", &["html", "htm", "xhtml", "mhtml", "mht", "gz"])
                .add_filter("All files", &["*"])
                .pick_file(),
            FileAction::OpenProject => dialog.pick_folder(),
            FileAction::LoadSchema => {
                dialog.add_filter("DTDs", &["dtd"]).add_filter("All files", &["*"]).pick_file()
            }
            FileAction::SaveAs | FileAction::Export => dialog.set_file_name(name).save_file(),
        };
        let nothing =
            if opened.elapsed() < NO_DIALOG { Browsed::Unavailable } else { Browsed::Cancelled };
        // Nobody listens once our own dialog has closed.
        _ = sender.send(chosen.map_or(nothing, Browsed::Chosen));
        context.request_repaint();
    });
    receiver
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
