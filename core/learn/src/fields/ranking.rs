//! The one ranking: a rule's own cost, plus the marks that it breaks, plus the evidence against it.

use std::rc::Rc;

use wrapsmith_script::{Found, RuleBody};

use super::annotation::clause;
use super::evidence;
use super::test::{Test, Values};
use crate::lesson::values_in;
use crate::paths::Proposal;

/// More than any cost or evidence: the author's word comes first.
const BROKEN_MARK: f32 = 40.0;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// A path and its filters; later ones serve where earlier ones find nothing.
    pub sources: Vec<(String, String)>,
    pub label: Option<String>,
    /// The label that its only path starts at.
    pub path_label: Option<Rc<str>>,
    pub cost: f32,
}

impl Candidate {
    pub fn new(test: &Test<'_, '_, '_>, path: &Proposal, filter: &Proposal) -> Self {
        let sources = vec![(path.text.clone(), filter.text.clone())];
        let (label, path_label) =
            (test.summary.picked_label.map(str::to_owned), path.label.clone());
        Self { sources, label, path_label, cost: path.cost + filter.cost }
    }

    pub fn or_else(&self, other: &Self) -> Self {
        let sources = [&self.sources[..], &other.sources].concat();
        Self {
            sources,
            label: self.label.clone(),
            path_label: None,
            cost: self.cost.max(other.cost) + 1.0,
        }
    }

    /// One list of what both find, if their filters are the same.
    pub fn joined_with(&self, other: &Self) -> Option<Self> {
        let ([(path, filter)], [(other_path, other_filter)]) =
            (&self.sources[..], &other.sources[..])
        else {
            return None;
        };
        let sources = vec![(format!("{path} | {other_path}"), filter.clone())];
        (filter == other_filter).then(|| Self { sources, ..self.or_else(other) })
    }

    pub fn only_path(&self) -> Option<&str> {
        (self.sources.len() == 1).then(|| self.sources[0].0.as_str())
    }

    pub fn body(&self) -> String {
        let sources: Vec<String> =
            self.sources.iter().map(|(path, filter)| format!("{path}{filter}")).collect();
        sources.join(" else ") + &self.label.as_deref().and_then(clause).unwrap_or_default()
    }
}

pub(super) struct Ranked<'p> {
    pub candidate: Candidate,
    pub rule: RuleBody,
    pub values: Vec<Vec<Found<'p>>>,
    pub broken_marks: f32,
    pub evidence: f32,
}

impl<'p> Ranked<'p> {
    pub fn on(test: &Test<'_, '_, 'p>, candidate: Candidate) -> Option<Self> {
        let rule = RuleBody::parse(&candidate.body()).ok()?;
        let values = values_in(&rule, &test.scopes);
        Some(Self::of(test, candidate, rule, values))
    }

    pub fn of(
        test: &Test<'_, '_, 'p>,
        candidate: Candidate,
        rule: RuleBody,
        values: Vec<Vec<Found<'p>>>,
    ) -> Self {
        Self {
            candidate,
            rule,
            broken_marks: broken_marks(test, &values),
            evidence: evidence::against(test, &values),
            values,
        }
    }

    /// Lower is better.
    pub fn total(&self) -> f32 {
        self.candidate.cost + BROKEN_MARK * self.broken_marks + self.evidence
    }
}

/// A wrong value is worse than none, which an alternative can still supply.
fn broken_marks<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    let in_scope = |(at, found): (usize, &Vec<Found<'p>>)| {
        let miss = if found.is_empty() || test.repeats() { 1.0 } else { 1.5 };
        miss * test.missed(at, found).count() as f32 + 0.9 * test.rejected_count(at, found) as f32
    };
    values.iter().enumerate().map(in_scope).sum()
}
