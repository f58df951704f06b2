//! Questions to the author: which path, and whether something may be lost.

use std::path::{Path, PathBuf};

use wrapsmith_engine::Cleaned;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Params, Start};

use super::keeping::Restored;
use super::opening::OpenedProject;
use super::{Refusal, State, Target, empty_project};
use crate::locations::from_home;

pub enum Dialog {
    Path {
        action: FileAction,
        suggestion: PathBuf,
        /// Why the last answer did not work.
        fault: Option<String>,
        /// What saving is the first step of.
        then: Option<Leaving>,
    },
    Unsaved(Leaving),
    Replace(PathBuf),
    Parameter {
        fault: Option<String>,
    },
    Run {
        fault: Option<String>,
    },
    /// Asks which of these readings of a field's values is meant.
    Spelling(FieldPath, Vec<Cleaned>),
    Keys,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileAction {
    OpenPage,
    AddSample,
    OpenProject,
    LoadSchema,
    SaveAs,
    Export,
}

/// A way to leave the present project.
#[derive(Clone)]
pub enum Leaving {
    New,
    Open(Box<OpenedProject>),
    Recover(Box<Restored>),
    Quit,
}

impl State {
    pub(super) fn ask(&mut self, action: FileAction, then: Option<Leaving>) {
        let here = std::env::current_dir().unwrap_or_default();
        let name = self.name();
        let suggestion = match action {
            FileAction::SaveAs => here.join(name),
            FileAction::Export => self.exported.clone().unwrap_or_else(|| {
                let mut file = self.folder.clone().unwrap_or_else(|| here.join(name));
                file.add_extension("wrap");
                file
            }),
            FileAction::AddSample => self.page_to_vary(),
            _ => here.join(""),
        };
        self.dialog = Some(Dialog::Path { action, suggestion, fault: None, then });
    }

    /// Where the page in the view came from, as the next sample's address is likely to be much the same.
    fn page_to_vary(&self) -> PathBuf {
        let name = self.sample_names().nth(self.sample).unwrap_or_default();
        match (self.script().start(&Params::new()), &self.folder) {
            (Ok(Some(Start::File(file))), Some(folder)) if !name.contains('/') => folder.join(file),
            _ => name.into(),
        }
    }

    pub(super) fn use_path(&mut self, typed: &Path) -> Result<(), Refusal> {
        let Some(Dialog::Path { action, then, .. }) = &self.dialog else { return Ok(()) };
        let (path, then) = (from_home(typed), then.clone());
        match action {
            FileAction::OpenPage | FileAction::AddSample | FileAction::OpenProject => {
                self.open(vec![Target::Any(path.into())])
            }
            FileAction::LoadSchema => self.open(vec![Target::Schema(path)]),
            FileAction::SaveAs => self.save_in(path, then)?,
            FileAction::Export if path.is_file() && self.exported.as_ref() != Some(&path) => {
                self.dialog = Some(Dialog::Replace(path));
            }
            FileAction::Export => self.export(path)?,
        }
        Ok(())
    }

    pub(super) fn close_path_dialog(&mut self) {
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Path { .. }));
    }

    pub(super) fn proceed(&mut self) -> Result<(), Refusal> {
        match self.dialog.take() {
            Some(Dialog::Unsaved(leaving)) => self.leave(leaving),
            Some(Dialog::Replace(file)) => self.export(file)?,
            other => self.dialog = other,
        }
        Ok(())
    }

    pub(super) fn save_and_proceed(&mut self) -> Result<(), Refusal> {
        match self.dialog.take() {
            Some(Dialog::Unsaved(leaving)) => self.save(Some(leaving)),
            _ => Ok(()),
        }
    }

    pub(super) fn leave_for(&mut self, leaving: Leaving) {
        if self.has_work_to_lose() || self.runner.is_running() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.leave(leaving);
        }
    }

    fn leave(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::New => {
                self.start_over(OpenedProject { project: empty_project(), folder: None })
            }
            Leaving::Open(opened) => self.start_over(*opened),
            Leaving::Recover(restored) => self.recover(*restored),
            Leaving::Quit => self.quit(),
        }
    }
}
