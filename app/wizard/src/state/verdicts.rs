//! Whether the wrapper fits each sample, and the answer to the learner's question about one record.

use wrapsmith_engine::{Error, Project, Question};
use wrapsmith_script::Event;

use super::command::guarded;
use super::{Command, Refusal, State};
use crate::repair::Misfit;

pub struct Verdict {
    pub records: usize,
    /// None if the sample passes.
    pub faults: Vec<String>,
}

#[derive(Default)]
pub struct Verdicts {
    revision: Option<u64>,
    /// By the sample's name. They stay while newer ones are made.
    of_samples: Vec<(String, Verdict)>,
    pub(super) is_judging: bool,
    /// Questions that the author has put aside.
    pub(super) settled: Vec<Question>,
}

/// A revision, and its verdicts.
pub type Judged = (u64, Vec<(String, Verdict)>);

impl Verdict {
    fn of(project: &Project, sample: usize) -> Self {
        let judged = guarded(|| {
            let extraction =
                project.preview(sample).map_err(|fault| Error::Script(fault.message))?.extraction;
            let misfit = Misfit::of(project, sample, &extraction.findings);
            let mut findings = misfit.map_or(extraction.findings, |it| it.findings);
            // A field that has no rule yet is unfinished, not broken.
            findings.retain(|it| project.script().span(it.field()).is_some());
            let faults = findings.iter().map(ToString::to_string).collect();
            Ok::<_, Error>(Self { records: extraction.records, faults })
        });
        judged.unwrap_or_else(|fault| Self { records: 0, faults: vec![fault] })
    }
}

impl State {
    /// `None` while there is nothing to compare the sample with, or nothing to judge.
    pub fn verdict(&self, sample: usize) -> Option<&Verdict> {
        let name = self.project().samples().get(sample).filter(|_| self.has_verdicts())?.name();
        self.verdicts.of_samples.iter().find(|(own, _)| own == name).map(|(_, verdict)| verdict)
    }

    /// The first sample that fails, other than the one in the view.
    pub(super) fn failing_sample(&self) -> Option<usize> {
        let fails = |at: &usize| self.verdict(*at).is_some_and(|it| !it.faults.is_empty());
        let is_current = self.verdicts.revision == Some(self.history.present().revision);
        (0..self.project().samples().len())
            .filter(|at| is_current && *at != self.sample)
            .find(fails)
    }

    fn has_verdicts(&self) -> bool {
        self.project().samples().len() > 1 && self.has_fields()
    }

    /// The page in the view comes first, so this waits for its analysis.
    pub(super) fn judge_if_stale(&mut self) {
        let revision = self.history.present().revision;
        let is_early = self.verdicts.is_judging || self.is_analysing;
        if is_early || self.verdicts.revision == Some(revision) || !self.has_verdicts() {
            return;
        }
        self.verdicts.is_judging = true;
        let project = self.project().clone();
        self.start_job(move || {
            let samples = project.samples().iter().enumerate();
            let verdicts =
                samples.map(|(at, it)| (it.name().to_owned(), Verdict::of(&project, at)));
            Command::Judged((revision, verdicts.collect()))
        });
    }

    pub(super) fn take_verdicts(&mut self, (revision, verdicts): Judged) {
        self.verdicts.is_judging = false;
        if revision == self.history.present().revision {
            (self.verdicts.revision, self.verdicts.of_samples) = (Some(revision), verdicts);
        }
    }

    /// What the record in question has for the field is right: its values become marks, and the question goes.
    pub(super) fn settle_question(&mut self) -> Result<(), Refusal> {
        let Some(question) = self.question().cloned() else { return Ok(()) };
        self.verdicts.settled.push(question.clone());
        self.deselect();
        self.await_next_field();
        let (analysis, page) =
            (self.analysis.clone(), self.project().samples()[self.sample].page().clone());
        let record = page.region(question.region).filter(|_| question.page == self.sample);
        let is_asked = |(index, step): &(usize, &wrapsmith_script::TraceStep)| {
            step.field == question.field
                && matches!(step.event, Event::Value { .. })
                && !analysis.is_clicked(*index)
                && record
                    .zip(analysis.region_of(&page, *index))
                    .is_some_and(|(record, it)| record.covers(it))
        };
        let asked: Vec<_> = analysis.trace.steps.iter().enumerate().filter(is_asked).collect();
        match asked[..] {
            [(index, _)] => self.confirm(index),
            _ => Ok(()),
        }
    }
}
