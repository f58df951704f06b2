//! Keeps the rules and the preview up with the marks. One job runs at a time, and one that ends
//! too late is followed by another.

use std::sync::Arc;

use wrapsmith_engine::{Error, Lesson};
use wrapsmith_schema::Occurs;

use super::command::guarded;
use super::{Command, Due, Refusal, State, Work};
use crate::analysis::Analysis;

pub struct Analysed {
    work: Work,
    analysis: Analysis,
    fault: Option<Refusal>,
}

impl Work {
    /// Does what is due. New fields are settled by what they give on `sample`.
    pub(super) fn learn(&mut self, sample: Option<usize>) -> Result<(), Error> {
        match std::mem::replace(&mut self.due, Due::Nothing) {
            Due::Nothing => {}
            Due::Assess => self.take_assessment(Arc::new(self.project.clone().relearn()?)),
            Due::Relearn => {
                self.lesson = Arc::new(self.project.relearn()?);
                if let Some(sample) = sample {
                    self.settle_fields(sample);
                }
            }
        }
        Ok(())
    }

    /// The author has just written the rules, or has seen the lesson's proposals before.
    pub(super) fn take_assessment(&mut self, lesson: Arc<Lesson>) {
        self.declined.clone_from(&lesson.proposals);
        self.lesson = lesson;
    }

    /// Makes each new field required if every record has it, so that its loss will be noticed.
    fn settle_fields(&mut self, sample: usize) {
        let script = self.project.script().clone();
        for path in self.unsettled.extract_if(.., |path| script.rule(path).is_some()) {
            let schema = self.project.schema();
            let required = schema.field(&path).map(|field| Occurs::new(false, field.repeats()));
            let Some(Ok(stricter)) = required.map(|occurs| schema.with_occurs(&path, occurs))
            else {
                continue;
            };
            let mut trial = self.project.clone();
            trial.set_schema(stricter);
            let findings = trial.preview(sample).map(|preview| preview.extraction.findings);
            if findings
                .is_ok_and(|findings| findings.iter().all(|finding| *finding.field() != path))
            {
                self.project = trial;
            }
        }
    }
}

impl State {
    pub(super) fn is_analysis_stale(&self) -> bool {
        let work = self.history.present();
        self.shown.is_some() && self.analysis.subject != Some((work.revision, self.sample))
    }

    pub(super) fn analyse_if_stale(&mut self) {
        if self.is_analysing || !self.is_analysis_stale() {
            return;
        }
        self.is_analysing = true;
        let (mut work, sample) = (self.history.present().clone(), self.sample);
        self.start_job(move || {
            let learned =
                if work.awaits_rest() { Ok(()) } else { guarded(|| work.learn(Some(sample))) };
            let previewed = guarded(|| Ok::<_, Error>(Analysis::new(&work.project, sample)));
            let fault = learned.err().or_else(|| previewed.as_ref().err().cloned());
            let mut analysis = previewed.unwrap_or_default();
            analysis.subject = Some((work.revision, sample));
            Command::Analysed(Box::new(Analysed { work, analysis, fault }))
        });
    }

    pub(super) fn take_analysis(
        &mut self,
        Analysed { work, analysis, fault }: Analysed,
    ) -> Result<(), Refusal> {
        self.is_analysing = false;
        if analysis.subject != Some((self.history.present().revision, self.sample)) {
            return Ok(());
        }
        // Typed rules may have been assessed meanwhile.
        if !work.awaits_rest() {
            *self.history.present_mut() = work;
        }
        self.analysis = Arc::new(analysis);
        self.follow_project();
        if self.step.take().is_some() {
            self.spotlight = Arc::default();
        }
        self.look_under_selection();
        fault.map_or(Ok(()), Err)
    }
}
