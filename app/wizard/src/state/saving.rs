//! Saving and exporting, each as a job.

use std::path::PathBuf;

use wrapsmith_engine::Error;

use super::command::guarded;
use super::dialog::Leaving;
use super::{Command, Due, FileAction, Refusal, State, Work};

pub enum Written {
    Saved { folder: PathBuf, revision: u64, then: Option<Leaving> },
    Exported(PathBuf),
}

impl State {
    pub(super) fn save(&mut self, then: Option<Leaving>) -> Result<(), Refusal> {
        self.apply_typed()?;
        match self.folder.clone() {
            Some(folder) => self.save_in(folder, then)?,
            None => self.ask(FileAction::SaveAs, then),
        }
        Ok(())
    }

    pub(super) fn save_in(
        &mut self,
        folder: PathBuf,
        then: Option<Leaving>,
    ) -> Result<(), Refusal> {
        self.write(move |Work { project, revision, .. }| {
            project.save(&folder)?;
            Ok(Written::Saved { folder: folder.canonicalize().unwrap_or(folder), revision, then })
        })
    }

    pub(super) fn export(&mut self, file: PathBuf) -> Result<(), Refusal> {
        self.write(move |Work { project, .. }| {
            project.export(&file).map(|()| Written::Exported(file))
        })
    }

    fn write(
        &mut self,
        write: impl FnOnce(Work) -> Result<Written, Error> + Send + 'static,
    ) -> Result<(), Refusal> {
        self.apply_typed()?;
        if std::mem::replace(&mut self.is_writing, true) {
            return Err("the last save has not ended yet; try again".into());
        }
        let mut work = self.history.present().clone();
        self.start_job(move || {
            // The last click belongs in the file. If it cannot be learned, its mark is still saved.
            if work.due == Due::Relearn {
                _ = guarded(|| work.learn(None));
            }
            Command::Written(guarded(|| write(work)))
        });
        Ok(())
    }

    pub(super) fn take_written(&mut self, result: Result<Written, Refusal>) -> Result<(), Refusal> {
        if !std::mem::take(&mut self.is_writing) {
            return result.map(drop);
        }
        let written = result?;
        self.close_path_dialog();
        match written {
            Written::Exported(file) => {
                self.tell(format!("Exported {}", file.file_name().unwrap_or_default().display()));
                self.exported = Some(file);
            }
            Written::Saved { folder, revision, then } => {
                self.tell(format!("Saved in {}", folder.file_name().unwrap_or_default().display()));
                self.history.present_mut().project.move_to(&folder);
                (self.folder, self.saved_revision) = (Some(folder), revision);
                self.keeper.changed.clear();
                if let Some(leaving) = then {
                    self.leave_for(leaving);
                }
            }
        }
        Ok(())
    }
}
