//! Opening, saving and exporting, each as a job.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use wrapsmith_engine::{Error, Project, Sample, Source, Wrapper, read_schema};
use wrapsmith_schema::Schema;
use wrapsmith_script::Params;

use super::command::guarded;
use super::dialog::Leaving;
use super::history::History;
use super::{Command, Dialog, Due, Effect, FileAction, Refusal, State, Work};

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

pub enum Written {
    Saved { folder: PathBuf, revision: u64, then: Option<Leaving> },
    Exported(PathBuf),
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

/// Reads what was typed as an address bar should: `www.shop.example` and `shop.example/tea` are addresses.
pub fn source_of(typed: &OsStr) -> Result<Source, Refusal> {
    let text = typed.to_string_lossy();
    let (host, rest) =
        text.split_once('/').map_or((&*text, None), |(host, rest)| (host, Some(rest)));
    let is_host = host.contains('.')
        && host.split('.').all(|label| !label.is_empty())
        && !Path::new(host).exists();
    let source = if is_host && (rest.is_some() || host.starts_with("www.")) {
        Source::parse(format!("https://{text}"))
    } else {
        Source::parse(from_home(Path::new(typed)))
    };
    source.map_err(|cause| format!("cannot open {text}: {cause}"))
}

/// No shell stands between a text box and us to expand `~`.
pub fn from_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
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
        self.effects.push(Effect::Run(Box::new(open)));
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
        self.dialog = None;
        self.stop_run_if_closed();
        *self = Self {
            keeper: std::mem::take(&mut self.keeper),
            history: History::new(Work::new(project, revision)),
            serial: self.serial,
            saved_revision: revision,
            folder,
            is_analysing: self.is_analysing,
            effects: self.take_effects(),
            ..Self::default()
        };
        self.show_preferred_tab();
        self.follow_project();
        self.await_next_field();
    }

    pub(super) fn save(&mut self, then: Option<Leaving>) -> Result<(), Refusal> {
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
        let revision = self.history.present().revision;
        self.write(move |project| {
            project.save(&folder)?;
            Ok(Written::Saved { folder: folder.canonicalize().unwrap_or(folder), revision, then })
        })
    }

    pub(super) fn export(&mut self, file: PathBuf) -> Result<(), Refusal> {
        self.write(move |project| project.export(&file).map(|()| Written::Exported(file)))
    }

    fn write(
        &mut self,
        write: impl FnOnce(&Project) -> Result<Written, Error> + Send + 'static,
    ) -> Result<(), Refusal> {
        self.check_no_draft()?;
        if std::mem::replace(&mut self.is_writing, true) {
            return Err("the last save has not ended yet; try again".into());
        }
        let mut work = self.history.present().clone();
        self.effects.push(Effect::Run(Box::new(move || {
            // The last click belongs in the file. If it cannot be learned, its mark is still saved.
            if work.due == Due::Relearn {
                _ = guarded(|| work.learn(None));
            }
            Command::Written(guarded(|| write(&work.project)))
        })));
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
                (self.folder, self.saved_revision) = (Some(folder), revision);
                self.keeper.changed.clear();
                if let Some(leaving) = then {
                    self.leave_for(leaving);
                }
            }
        }
        Ok(())
    }

    fn close_path_dialog(&mut self) {
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Path { .. }));
    }
}
