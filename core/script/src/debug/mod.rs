//! The debugger: moves through a finished [`Trace`] in both directions, puts its steps into words,
//! and finds out why a rule gave nothing.

mod loss;
mod moves;
mod nearest;
mod setting;
mod why;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use wrapsmith_page::Page;
use wrapsmith_schema::FieldPath;

pub use moves::{Breaks, Move};
pub use why::{Cause, Diagnosis, Fix, Nearest};
pub use words::start_tag;

use crate::trace::{Event, Trace, TraceStep};
use crate::{Params, Script};

/// One run of a script on one page. Steps go by their index in the trace, and records count from 1.
#[derive(Clone)]
pub struct Debugger {
    script: Script,
    page: Arc<Page>,
    params: Params,
    trace: Arc<Trace>,
    /// The steps of each record.
    records: Vec<Range<usize>>,
    failures: BTreeMap<usize, Vec<String>>,
}

impl Debugger {
    /// `record` is the block whose elements are the records.
    pub fn new(
        script: Script,
        page: Arc<Page>,
        params: Params,
        trace: Arc<Trace>,
        record: &FieldPath,
    ) -> Self {
        let steps = &trace.steps;
        let starts = (0..steps.len()).filter(|&at| {
            matches!(steps[at].event, Event::Enter { kept: true, .. }) && steps[at].field == *record
        });
        let records = starts.map(|start| start..end_of_element(steps, start)).collect();
        Self { script, page, params, trace, records, failures: BTreeMap::new() }
    }

    /// Ties a failed check to the step that gave the value, or should have.
    pub fn add_failure(&mut self, record: Option<usize>, field: &FieldPath, message: String) {
        let within = self.steps_of(record);
        let is_quoted = |at: &usize| match &self.steps()[*at].event {
            Event::Value { text, .. } => message.contains(&format!("\"{text}\"")),
            _ => false,
        };
        let results = || self.results(field, within.clone());
        let step = results().find(is_quoted).or_else(|| results().next()).unwrap_or(within.start);
        self.failures.entry(step).or_default().push(message);
    }

    pub fn steps(&self) -> &[TraceStep] {
        &self.trace.steps
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn record_count(&self) -> usize {
        self.records.len()
    }

    pub fn record_of(&self, step: usize) -> Option<usize> {
        let before = self.records.partition_point(|record| record.end <= step);
        self.records.get(before).filter(|record| record.contains(&step)).map(|_| before + 1)
    }

    /// The first result of a field's rule in a record or, if it has none there, on the page.
    pub fn result_of(&self, field: &FieldPath, record: Option<usize>) -> Option<usize> {
        [record, None].into_iter().find_map(|it| self.results(field, self.steps_of(it)).next())
    }

    /// The checks that the result of this step fails.
    pub fn failures(&self, step: usize) -> &[String] {
        self.failures.get(&step).map_or(&[], Vec::as_slice)
    }

    /// The steps of a record, or of the whole page.
    pub fn steps_of(&self, record: Option<usize>) -> Range<usize> {
        let own = record.and_then(|number| self.records.get(number.checked_sub(1)?));
        own.cloned().unwrap_or(0..self.steps().len())
    }

    /// The steps that led to this one's result, and all the results that came of them.
    pub fn run_around(&self, step: usize) -> Range<usize> {
        let steps = self.steps();
        let is_same = |at: &usize| {
            steps[*at].field == steps[step].field
                && !matches!(steps[*at].event, Event::Enter { .. })
        };
        if !is_same(&step) {
            return step..step + 1;
        }
        let first = (0..step).rev().take_while(is_same).last().unwrap_or(step);
        first..(step..steps.len()).take_while(is_same).last().unwrap_or(step) + 1
    }

    fn results(&self, field: &FieldPath, within: Range<usize>) -> impl Iterator<Item = usize> {
        within.filter(move |&at| self.steps()[at].field == *field && self.steps()[at].is_result())
    }

    /// The steps that entered the elements around this one, innermost first.
    fn entries_around(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |&inner| {
            let block = self.steps()[inner].field.parent()?;
            self.steps()[..inner]
                .iter()
                .rposition(|it| matches!(it.event, Event::Enter { .. }) && it.field == block)
        })
        .skip(1)
    }
}

/// The step after the last one of the element that `start` enters.
fn end_of_element(steps: &[TraceStep], start: usize) -> usize {
    let block = &steps[start].field;
    let is_inside = |step: &&TraceStep| step.field != *block && step.field.starts_with(block);
    start + 1 + steps[start + 1..].iter().take_while(is_inside).count()
}
