//! What outlasts the window: settings, recent and sample projects, copies of unsaved work, and the files on the disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use wrapsmith_engine::Project;

use super::command::guarded;
use super::dialog::Leaving;
use super::opening::OpenedProject;
use super::{Command, Due, Effect, Refusal, State, Tab, Target};
use crate::home::{Abandoned, Autosave, Home, Note, Settings};

/// The rest after each copy, which keeps a run of clicks from being a run of writes.
const REST: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 500 });

pub enum Keeping {
    Set(Box<dyn FnOnce(&mut Settings) + Send>),
    /// Opens a path among the sample projects.
    OpenSample(&'static str),
    /// Opens the latest of the abandoned copies.
    Recover,
    /// Deletes that copy.
    Forget,
    LookAtDisk,
    Reload,
    /// Lets the project in the window stand, to be saved over the files that have changed.
    KeepMine,

    // The results of jobs.
    Copied(Result<(), Refusal>),
    Restored(Result<Box<Restored>, Refusal>),
    Looked(PathBuf, Vec<PathBuf>),
    Reloaded(PathBuf, Result<Box<Project>, Refusal>),
}

#[derive(Clone)]
pub struct Restored {
    opened: OpenedProject,
    from: Abandoned,
}

#[derive(Default)]
pub struct Keeper {
    home: Option<Home>,
    pub settings: Settings,
    pub abandoned: Vec<Abandoned>,
    /// Files of the project's folder that something else has changed.
    pub changed: Vec<PathBuf>,
    autosave: Option<Arc<Autosave>>,
    /// The revision and the note of the last copy.
    copied: Option<(u64, Note)>,
    is_copying: bool,
    has_warned: bool,
}

impl Keeper {
    /// Lets go of all that is about the present project, its copies too.
    pub(super) fn close_project(&mut self) {
        self.autosave.take().iter().for_each(|autosave| autosave.discard());
        (self.copied, self.changed) = (None, Vec::new());
    }
}

impl Keeping {
    pub fn set(change: impl FnOnce(&mut Settings) + Send + 'static) -> Command {
        Self::Set(Box::new(change)).into()
    }

    /// Whether it comes about without the author's doing.
    pub(super) fn is_routine(&self) -> bool {
        matches!(self, Self::Set(_) | Self::LookAtDisk | Self::Copied(_) | Self::Looked(..))
    }
}

impl State {
    pub fn at_home(home: Option<Home>) -> Self {
        let settings = home.as_ref().map(Home::settings).unwrap_or_default();
        let abandoned = home.as_ref().map(Home::abandoned).unwrap_or_default();
        let mut state = Self {
            keeper: Keeper { home, settings, abandoned, ..Keeper::default() },
            ..Self::default()
        };
        state.show_preferred_tab();
        state
    }

    pub(super) fn show_preferred_tab(&mut self) {
        self.tab = if self.keeper.settings.prefers_table { Tab::Table } else { Tab::Xml };
    }

    pub(super) fn keep(&mut self, keeping: Keeping) -> Result<(), Refusal> {
        match keeping {
            Keeping::Set(change) => change(&mut self.keeper.settings),
            Keeping::OpenSample(path) => {
                let home =
                    self.keeper.home.as_ref().ok_or("there is no home folder to put it in")?;
                let unpacked =
                    home.unpack(path).map_err(|it| format!("cannot unpack the sample: {it}"));
                self.open(vec![Target::Any(unpacked?.into())]);
            }
            Keeping::Recover => self.start_restoring(),
            Keeping::Forget if self.keeper.abandoned.is_empty() => {}
            Keeping::Forget => self.keeper.abandoned.remove(0).discard(),
            Keeping::LookAtDisk => self.on_folder(|project, folder| {
                let changed = project.changed_on_disk(&folder);
                Keeping::Looked(folder, changed)
            }),
            Keeping::Reload => self.on_folder(|_, folder| {
                let project = guarded(|| Project::open(&folder).map(Box::new));
                Keeping::Reloaded(folder, project)
            }),
            Keeping::KeepMine => self.keep_mine(),
            Keeping::Copied(result) => self.take_copied(result)?,
            Keeping::Restored(restored) => self.leave_for(Leaving::Recover(restored?)),
            Keeping::Looked(folder, changed) if self.folder.as_ref() == Some(&folder) => {
                self.keeper.changed = changed;
            }
            Keeping::Reloaded(folder, project) if self.folder.as_ref() == Some(&folder) => {
                self.take_reloaded(*project?)?;
            }
            Keeping::Looked(..) | Keeping::Reloaded(..) => {}
        }
        Ok(())
    }

    fn on_folder(&mut self, job: impl FnOnce(Project, PathBuf) -> Keeping + Send + 'static) {
        if let Some(folder) = self.folder.clone() {
            let project = self.project().clone();
            self.start_job(move || job(project, folder).into());
        }
    }

    fn keep_mine(&mut self) {
        let changed = std::mem::take(&mut self.keeper.changed);
        self.folder.iter().for_each(|folder| self.project().overrule(folder, &changed));
        self.saved_revision = self.next_serial();
    }

    /// It is a step to undo, so it loses nothing.
    fn take_reloaded(&mut self, project: Project) -> Result<(), Refusal> {
        self.revise(Due::Assess, |work| work.project = project)?;
        (self.saved_revision, self.keeper.changed) = (self.history.present().revision, Vec::new());
        self.tell("Read again from the disk".into());
        Ok(())
    }

    fn start_restoring(&mut self) {
        let Some(from) = self.keeper.abandoned.first().cloned() else { return };
        self.start_job(move || {
            let restored = guarded(|| from.restore()).map(|(project, folder)| Restored {
                opened: OpenedProject { project, folder },
                from,
            });
            Keeping::Restored(restored.map(Box::new)).into()
        });
    }

    pub(super) fn recover(&mut self, Restored { opened, from }: Restored) {
        let is_detached = from.note.origin.is_some() && opened.folder.is_none();
        self.start_over(opened);
        self.history.present_mut().is_authored = true;
        self.saved_revision = self.next_serial();
        self.sources.clone_from(&from.note.sources);
        from.note.draft.iter().for_each(|text| self.edit_script(text.clone()));
        self.recover_typed(from.note.typed.clone(), from.note.renaming.clone());
        self.keeper.abandoned.retain(|other| other.written != from.written);
        self.keeper.autosave = self.keeper.home.as_ref().map(|it| it.autosave(Some(from)).into());
        self.tell(match is_detached {
            true => "Recovered as a new project, since its folder has changed".into(),
            false => "Recovered".into(),
        });
    }

    /// Follows each command.
    pub(super) fn keep_up(&mut self) {
        let settings = &mut self.keeper.settings;
        if matches!(self.tab, Tab::Xml | Tab::Table) {
            settings.prefers_table = self.tab == Tab::Table;
        }
        self.folder.iter().for_each(|folder| settings.note_recent(folder));
        if self.has_work_to_lose() {
            self.copy_if_stale();
        } else if let Some(autosave) = self.keeper.autosave.take() {
            autosave.discard();
            self.keeper.copied = None;
        }
    }

    fn copy_if_stale(&mut self) {
        if self.keeper.is_copying || self.is_analysing {
            return;
        }
        let note = Note {
            name: self.name(),
            origin: None,
            sources: self.sources.clone(),
            draft: self.draft.as_ref().map(|draft| draft.text.clone()),
            typed: self.typed.clone(),
            renaming: self.renaming.clone(),
        };
        let present = Some((self.history.present().revision, note.clone()));
        let Some(home) = self.keeper.home.as_ref().filter(|_| self.keeper.copied != present) else {
            return;
        };
        let autosave = self.keeper.autosave.clone().unwrap_or_else(|| home.autosave(None).into());
        let (project, folder) = (self.project().clone(), self.folder.clone());
        self.keeper.copied = present;
        (self.keeper.autosave, self.keeper.is_copying) = (Some(Arc::clone(&autosave)), true);
        self.start_job(move || {
            let origin = folder.map(|folder| (folder.clone(), project.stamp(&folder)));
            let result = guarded(|| autosave.write(&project, Note { origin, ..note }));
            std::thread::sleep(REST);
            Keeping::Copied(result).into()
        });
    }

    fn take_copied(&mut self, result: Result<(), Refusal>) -> Result<(), Refusal> {
        self.keeper.is_copying = false;
        match result {
            Err(fault) if !std::mem::replace(&mut self.keeper.has_warned, true) => Err(format!(
                "your work could not be recovered after a crash, so save often: {fault}"
            )),
            _ => Ok(()),
        }
    }

    /// The work is saved or given up, so no copy is made of it again.
    pub(super) fn quit(&mut self) {
        self.keeper.close_project();
        self.keeper.home = None;
        self.stop_run();
        self.effects.push(Effect::Quit);
    }

    /// What to call the project, and the files that are made from it.
    pub fn name(&self) -> String {
        let project = self.project();
        let folder =
            self.folder.as_ref().and_then(|it| it.file_name()).map(|it| it.to_string_lossy());
        let root = project.schema().root();
        let sample = project.samples().first().filter(|_| root.name() == super::STARTER_ROOT);
        folder.map_or_else(|| sample.map_or(root.name(), |it| it.name()).into(), Into::into)
    }

    /// Whether nothing has been opened or begun.
    pub fn is_at_start(&self) -> bool {
        self.shown.is_none() && self.fields.leaves().next().is_none() && !self.is_unsaved()
    }
}

impl From<Keeping> for Command {
    fn from(keeping: Keeping) -> Self {
        Self::Keep(keeping)
    }
}
