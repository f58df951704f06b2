//! Asks for a path. It can always be typed, since not every desktop has a file dialog to offer.

use std::path::Path;

use egui::{Align, Id, Layout, Margin, TextEdit, Ui};

use super::file_chooser::{FileChooser, Wanted};
use super::{buttons, heading};
use crate::state::{Command, FileAction};
use crate::ui::{Commands, status_bar, widgets};

#[derive(Default)]
pub struct PathDialog {
    /// What the path is being typed for.
    action: Option<FileAction>,
    path: String,
    chooser: FileChooser,
}

impl PathDialog {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        action: FileAction,
        suggestion: &Path,
        fault: Option<&str>,
        out: &mut Commands,
    ) {
        if self.action.replace(action) != Some(action) {
            self.path = suggestion.display().to_string();
            widgets::select_all(ui, path_id(), &self.path);
        }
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
                is_done = self.chooser.button(ui, wanted, &mut self.path);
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
        self.chooser.excuse(ui);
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
