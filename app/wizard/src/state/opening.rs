//! Opening pages, DTDs and projects, as a job.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use wrapsmith_engine::{Error, Project, Sample, Source, Wrapper, read_schema};
use wrapsmith_schema::Schema;
use wrapsmith_script::Params;

use super::command::guarded;
use super::dialog::Leaving;
use super::undo::History;
use super::{Command, Due, Refusal, State, Work};
use crate::locations::source_of;

pub enum Target {
    /// An address, a saved page, a `.dtd` file, a project's folder or a `.wrap` file.
    Any(OsString),
    Schema(PathBuf),
}

pub enum Opened {
    Page { sample: Box<Sample>, source: String },
    Schema(Schema),
    Project(Box<OpenedProject>),
}

#[derive(Clone)]
pub struct OpenedProject {
    pub project: Project,
    pub folder: Option<PathBuf>,
}

impl Target {
    fn open(self, project: &Project) -> Result<Opened, Refusal> {
        let source = match self {
            Self::Schema(file) => return guarded(|| read_schema(&file).map(Opened::Schema)),
            Self::Any(typed) => source_of(&typed)?,
        };
        let ends_in =
            |file: &Path, end| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(end));
        guarded(|| match &source {
            Source::File(file) if ends_in(file, "dtd") => read_schema(file).map(Opened::Schema),
            Source::File(path) if path.is_dir() || ends_in(path, "wrap") => open_project(path),
            _ => Ok(Opened::Page {
                sample: project.open_sample(&source)?.into(),
                source: match &source {
                    Source::File(file) => {
                        std::path::absolute(file).unwrap_or(file.clone()).display().to_string()
                    }
                    other => other.to_string(),
                },
            }),
        })
    }
}

fn open_project(path: &Path) -> Result<Opened, Error> {
    let mut project = Project::open(path)?;
    // A wrapper without samples is shown on its start page, unless that would take the network.
    if project.samples().is_empty()
        && let Ok(start @ Source::File(_)) =
            Wrapper::open(path).and_then(|wrapper| wrapper.start(&Params::new()))
        && let Ok(sample) = Sample::fetch(&start)
    {
        project.add_sample(sample);
    }
    let folder = if path.is_dir() {
        Some(path)
    } else {
        path.parent().filter(|_| path.ends_with("wrapper.wrap"))
    };
    let folder = folder.and_then(|folder| folder.join(".").canonicalize().ok());
    Ok(Opened::Project(Box::new(OpenedProject { project, folder })))
}

impl State {
    pub(super) fn open(&mut self, targets: Vec<Target>) {
        let name = match targets.first() {
            Some(Target::Any(typed)) => {
                source_of(typed).map(|source| source.to_string()).unwrap_or_default()
            }
            Some(Target::Schema(file)) => file.display().to_string(),
            None => return,
        };
        let job = self.next_serial();
        self.opening = Some((job, name));
        let project = self.project().clone();
        let open =
            move || Command::Opened(job, targets.into_iter().map(|it| it.open(&project)).collect());
        self.start_job(open);
    }

    pub(super) fn take_opened(
        &mut self,
        job: u64,
        results: Vec<Result<Opened, Refusal>>,
    ) -> Result<(), Refusal> {
        if self.opening.take_if(|(awaited, _)| *awaited == job).is_none() {
            return Ok(());
        }
        let mut outcome = Ok(());
        for (index, result) in results.into_iter().enumerate() {
            outcome = outcome.and(result.and_then(|opened| self.adopt(opened, index == 0)));
        }
        outcome
    }

    /// Pages that are opened together all stay.
    fn adopt(&mut self, opened: Opened, is_first: bool) -> Result<(), Refusal> {
        self.close_path_dialog();
        match opened {
            Opened::Project(opened) => self.leave_for(Leaving::Open(opened)),
            Opened::Page { sample, source } => self.add_sample(*sample, source, is_first)?,
            Opened::Schema(schema) => {
                self.revise(Due::Relearn, |work| work.project.set_schema(schema))?;
                self.skipped.clear();
                self.await_next_field();
            }
        }
        Ok(())
    }

    fn add_sample(
        &mut self,
        sample: Sample,
        source: String,
        is_first: bool,
    ) -> Result<(), Refusal> {
        // Until something has been taught, the author is only looking for the right page.
        let is_looking = is_first
            && self.folder.is_none()
            && !self.history.present().is_authored
            && !self.has_rules();
        let mut index = 0;
        self.revise(Due::Assess, |work| {
            if is_looking {
                work.project = Project::new(work.project.schema().clone());
            }
            index = work.project.add_sample(sample);
        })?;
        self.sources.insert(self.project().samples()[index].name().into(), source);
        self.show_sample(index);
        self.await_next_field();
        Ok(())
    }

    pub(super) fn remove_sample(&mut self, index: usize) -> Result<(), Refusal> {
        self.check_no_draft()?;
        self.sample -= usize::from(index < self.sample);
        self.edit(|work| work.project.remove_sample(index))
    }

    pub(super) fn start_over(&mut self, OpenedProject { project, folder }: OpenedProject) {
        let revision = self.next_serial();
        self.keeper.close_project();
        self.stop_run();
        *self = Self {
            keeper: std::mem::take(&mut self.keeper),
            history: History::new(Work::new(project, revision)),
            serial: self.serial,
            saved_revision: revision,
            folder,
            is_analysing: self.is_analysing,
            is_assessing: self.is_assessing,
            effects: self.take_effects(),
            ..Self::default()
        };
        self.show_preferred_tab();
        self.follow_project();
        self.await_next_field();
    }
}
