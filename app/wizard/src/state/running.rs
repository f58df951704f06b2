//! Runs the wrapper and saves its records. A run goes on when its dialog is closed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wrapsmith_engine::{Fetcher, Sample};
use wrapsmith_schema::Format;

use super::command::guarded;
use super::{Command, Dialog, Due, Effect, Notice, Refusal, State, Tone};
use crate::run::{self, Form, Report};
use crate::typed::Slot;

pub enum Running {
    Ask,
    Edit(Form),
    Start,
    Stop,
    /// Copies the command, and writes the wrapper that it names.
    CopyCommand,
    Ended(u64, Result<Option<Report>, Refusal>),
}

#[derive(Default)]
pub struct Runner {
    /// It stays as the author left it.
    pub form: Option<Form>,
    pub phase: Phase,
    /// What the pages were filled in with, so that they follow the samples until the author changes them.
    offered_pages: String,
    /// Outputs of earlier runs, which may be replaced without asking.
    written: Vec<PathBuf>,
    /// Where an unsaved wrapper goes when its command is copied.
    export: PathBuf,
    /// Whether a run has ended with troubles or notes that the author has yet to see.
    pub has_news: bool,
}

impl Runner {
    /// How many pages the run that is under way has read.
    pub fn progress(&self) -> Option<usize> {
        let Phase::Running(_, fetcher) = &self.phase else { return None };
        Some(fetcher.progress().pages())
    }

    pub fn is_running(&self) -> bool {
        self.progress().is_some()
    }
}

#[derive(Default)]
pub enum Phase {
    #[default]
    Asking,
    /// The file exists, and the next start replaces it.
    Replacing,
    Copied,
    Running(u64, Arc<Fetcher>),
    Stopped,
    Ended(Report),
}

fn announcement(report: &Report) -> Notice {
    let tone = if report.troubles.is_empty() { Tone::Good } else { Tone::Warning };
    Notice { tone, text: report.to_string() }
}

/// `NAME.EXT` in the current folder, or else `NAME-2.EXT` and so on.
fn unused_file(name: &str, extension: &str) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut files = [name.to_owned()]
        .into_iter()
        .chain(numbered)
        .map(|it| here.join(format!("{it}.{extension}")));
    files.find(|file| !file.exists()).unwrap_or_default()
}

impl State {
    pub(super) fn run(&mut self, running: Running) -> Result<(), Refusal> {
        match running {
            Running::Ask => self.ask_run()?,
            Running::Edit(form) => self.edit_run(form),
            Running::Start => self.start_run()?,
            Running::Stop => self.stop_run(),
            Running::CopyCommand => self.copy_command()?,
            Running::Ended(job, report) if matches!(self.runner.phase, Phase::Running(own, _) if own == job) => {
                self.end_run(report)?
            }
            Running::Ended(..) => {}
        }
        Ok(())
    }

    fn edit_run(&mut self, form: Form) {
        if self.runner.form.as_ref().is_some_and(|old| old.pages != form.pages) {
            self.typed.set(Slot::Pages, &form.pages, &self.runner.offered_pages);
        }
        self.runner.form = Some(form);
        if !self.runner.is_running() {
            self.runner.phase = Phase::Asking;
        }
        self.dialog = Some(Dialog::Run { fault: None });
    }

    fn end_run(&mut self, report: Result<Option<Report>, Refusal>) -> Result<(), Refusal> {
        let is_watched = matches!(self.dialog, Some(Dialog::Run { .. }));
        self.runner.phase = Phase::Asking;
        match report {
            Ok(None) => {}
            Ok(Some(report)) => {
                if !is_watched {
                    self.notice = Some(announcement(&report));
                }
                self.runner.has_news =
                    !is_watched && report.troubles.len() + report.notes.len() > 0;
                self.runner.written.push(report.file.clone());
                self.runner.phase = Phase::Ended(report);
            }
            Err(fault) if is_watched => return Err(fault),
            // Any other dialog has nothing to do with it, and stays.
            Err(fault) => {
                let text = format!("the run failed: {fault}");
                self.notice = Some(Notice { tone: Tone::Error, text });
            }
        }
        Ok(())
    }

    fn ask_run(&mut self) -> Result<(), Refusal> {
        if self.runner.is_running() || std::mem::take(&mut self.runner.has_news) {
            self.dialog = Some(Dialog::Run { fault: None });
            return Ok(());
        }
        self.apply_typed()?;
        let pages = if self.script().start_template().is_some() {
            String::new()
        } else {
            self.sample_pages()
        };
        let earlier = self.runner.form.take();
        let given =
            |name: &str| earlier.iter().flat_map(|it| &it.params).find(|it| it.0 == name).cloned();
        let params = self.script().params().iter();
        let params =
            params.map(|it| given(&it.name).unwrap_or((it.name.clone(), String::new()))).collect();
        let form = match earlier.clone() {
            Some(form) if form.pages != self.runner.offered_pages => Form { params, ..form },
            Some(form) => Form { params, pages: pages.clone(), ..form },
            None => {
                let file = unused_file(&self.name(), "csv").display().to_string();
                Form {
                    pages: self.typed.get(Slot::Pages).unwrap_or(&pages).into(),
                    params,
                    max_pages: String::new(),
                    format: Format::Csv,
                    rows: None,
                    file,
                }
            }
        };
        let rows = form.rows.clone().filter(|name| self.row_fields().contains(name));
        (self.runner.offered_pages, self.runner.export) =
            (pages, unused_file(&self.name(), "wrap"));
        self.run(Running::Edit(Form { rows, ..form }))
    }

    /// Where the samples that a run can start on came from, a line for each.
    pub fn sample_pages(&self) -> String {
        let place = |sample: &Sample| {
            let stored = || {
                Some(self.folder.as_ref()?.join("samples").join(format!("{}.html", sample.name())))
            };
            let source = self.sources.get(sample.name()).cloned();
            let address = || sample.page().address().map(ToString::to_string);
            source.or_else(address).or_else(|| Some(stored()?.display().to_string()))
        };
        let starts = self.project().samples().iter().filter(|it| it.followed().is_none());
        // `next` leads from the first page of a list to the others.
        let most = if self.script().has_next() { 1 } else { usize::MAX };
        starts.filter_map(place).take(most).collect::<Vec<_>>().join("\n")
    }

    /// The repeating fields within the record, whose items could be a table's rows.
    pub fn row_fields(&self) -> Vec<String> {
        let fields = self.project().schema().row_fields().into_iter();
        let is_within =
            |path: &_| self.fields.record != *path && self.script().span(path).is_some();
        fields.filter(|(_, path)| is_within(path)).map(|(name, _)| name).collect()
    }

    fn start_run(&mut self) -> Result<(), Refusal> {
        let Some(form) = self.runner.form.as_ref().filter(|_| !self.runner.is_running()) else {
            return Ok(());
        };
        let order = form.order()?;
        if order.pages.is_empty() && self.script().start_template().is_none() {
            return Err("name the pages to read".into());
        }
        let is_allowed = matches!(self.runner.phase, Phase::Replacing)
            || self.runner.written.contains(&order.file);
        self.dialog = Some(Dialog::Run { fault: None });
        if order.file.exists() && !is_allowed {
            self.runner.phase = Phase::Replacing;
            return Ok(());
        }
        self.typed.clear(Slot::Pages);
        let (job, fetcher) = (self.next_serial(), Arc::new(Fetcher::default()));
        self.runner.phase = Phase::Running(job, Arc::clone(&fetcher));
        let mut work = self.history.present().clone();
        self.start_job(move || {
            let report = guarded(|| {
                if work.due == Due::Relearn {
                    work.learn(None)?;
                }
                run::run(&work.project, &order, &fetcher)
            });
            Running::Ended(job, report).into()
        });
        Ok(())
    }

    pub(super) fn stop_run(&mut self) {
        if let Phase::Running(_, fetcher) = &self.runner.phase {
            fetcher.progress().stop();
            self.runner.phase = Phase::Stopped;
        }
    }

    pub fn last_output(&self) -> Option<&Path> {
        self.runner.written.last().map(PathBuf::as_path)
    }

    /// The wrapper that the command names, and whether it has yet to be written.
    pub fn wrapper_to_run(&self) -> (PathBuf, bool) {
        match &self.folder {
            Some(folder) => (folder.clone(), self.is_unsaved()),
            None => {
                let file = self.exported.as_ref().unwrap_or(&self.runner.export);
                (std::path::absolute(file).unwrap_or_else(|_| file.clone()), true)
            }
        }
    }

    pub fn run_command(&self) -> Result<String, Refusal> {
        let form = self.runner.form.as_ref().ok_or("there is no run to copy")?;
        Ok(form.order()?.command(&self.wrapper_to_run().0))
    }

    fn copy_command(&mut self) -> Result<(), Refusal> {
        let command = self.run_command()?;
        match self.wrapper_to_run() {
            (_, false) => {}
            (_, true) if self.folder.is_some() => self.save(None)?,
            (file, true) => self.export(file)?,
        }
        self.typed.clear(Slot::Pages);
        self.effects.push(Effect::Copy(command));
        if matches!(self.runner.phase, Phase::Asking | Phase::Stopped) {
            self.runner.phase = Phase::Copied;
        }
        Ok(())
    }
}

impl From<Running> for Command {
    fn from(running: Running) -> Self {
        Self::Run(running)
    }
}
