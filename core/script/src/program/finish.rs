//! `key` and `expect`, which judge the output once all of its pages are in it.

use std::collections::{HashMap, HashSet};

use wrapsmith_schema::{Content, Element, Field, FieldPath};

use super::{Outcome, Problem, Program};
use crate::diagnostic::Span;
use crate::rule::{Expected, shortfall};

#[derive(Debug)]
pub(super) struct Key {
    pub block: FieldPath,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub(super) struct Expectation {
    pub field: Field,
    pub expected: Expected,
    pub span: Span,
}

/// The parts of an output that are lacking because their pages were not read.
pub struct Gaps<'p>(HashMap<Option<usize>, HashSet<&'p FieldPath>>);

impl Gaps<'_> {
    pub fn explain(&self, record: Option<usize>, field: &FieldPath) -> bool {
        let lacking = [record, None].into_iter().filter_map(|record| self.0.get(&record));
        lacking.flatten().any(|lacking| field.starts_with(lacking))
    }
}

impl Program {
    /// Applies the keys of the blocks inside a record, and reports unmet expectations.
    pub fn finish(&self, outcome: &mut Outcome) {
        let record = self.schema.record();
        for key in self.keys.iter().filter(|key| key.block != record) {
            key.drop_repeats(&mut outcome.root, &mut HashSet::clear, &mut HashSet::new());
        }
        if self.expectations.is_empty() || outcome.is_refused {
            return;
        }
        let gaps = self.gaps(outcome);
        let records = self.schema.records(&outcome.root);
        let mut problems = Vec::new();
        for expectation in self.expectations.iter().filter(|it| self.least_of_list(it).is_none()) {
            let Expectation { field, expected, span } = expectation;
            let Some(block) = field.path.parent() else { continue };
            let places: Vec<(Option<usize>, &Element, usize)> = if block.starts_with(&record) {
                let own = (1..).zip(&records).filter(|(_, it)| *it.name == *record.name());
                own.map(|(number, it)| (Some(number), *it, record.steps().count())).collect()
            } else {
                vec![(None, &outcome.root, 1)]
            };
            for (record, top, depth) in places {
                let is_lacking =
                    matches!(expected, Expected::AtLeast(_)) && gaps.explain(record, &field.path);
                let holders = top.below(block.steps().skip(depth));
                let faults = holders.iter().flat_map(|it| expected.unmet_by(&it.values(field)));
                let problem = |message| Problem {
                    field: field.path.clone(),
                    record,
                    span: span.clone(),
                    message,
                };
                problems.extend(faults.filter(|_| !is_lacking).map(problem));
            }
        }
        outcome.problems.append(&mut problems);
    }

    /// Holds the count of `records` on all pages of a list against `expect at least`.
    pub fn judge_list(&self, records: usize) -> Vec<Problem> {
        let unmet = |it: &Expectation| {
            let message = shortfall(records, self.least_of_list(it)?)?;
            Some(Problem {
                field: it.field.path.clone(),
                record: None,
                span: it.span.clone(),
                message,
            })
        };
        self.expectations.iter().filter_map(unmet).collect()
    }

    /// Drops the records whose key is among those `seen`, and gives their numbers.
    pub fn drop_repeats(&self, root: &mut Element, seen: &mut HashSet<String>) -> Vec<usize> {
        let key = self.keys.iter().find(|key| key.block == self.schema.record());
        key.map(|key| key.drop_repeats(root, &mut |_| {}, seen)).unwrap_or_default()
    }

    pub fn has_key(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn gaps(&self, outcome: &Outcome) -> Gaps<'_> {
        let mut gaps: HashMap<_, HashSet<_>> = HashMap::new();
        for request in &outcome.requests {
            gaps.entry(request.record).or_default().extend(&self.errands[request.errand].fields);
        }
        Gaps(gaps)
    }

    /// The last page of a list may have any few records, so `next` makes their count one of all pages.
    fn least_of_list(&self, expectation: &Expectation) -> Option<usize> {
        let Expected::AtLeast(least) = expectation.expected else { return None };
        (self.script.has_next() && expectation.field.path == self.schema.record()).then_some(least)
    }
}

impl Key {
    /// Gives the numbers of the dropped elements among their namesakes. `between` may forget what
    /// was `seen` under one parent before the next.
    fn drop_repeats(
        &self,
        root: &mut Element,
        between: &mut dyn FnMut(&mut HashSet<String>),
        seen: &mut HashSet<String>,
    ) -> Vec<usize> {
        let mut parents = vec![root];
        for step in self.block.parent().iter().flat_map(|parent| parent.steps().skip(1)) {
            let contents = parents.into_iter().flat_map(|parent| &mut parent.content);
            parents = contents
                .filter_map(|content| match content {
                    Content::Element(child) if *child.name == *step => Some(child),
                    _ => None,
                })
                .collect();
        }
        let (mut number, mut dropped) = (0, Vec::new());
        for parent in parents {
            between(seen);
            parent.content.retain(|content| match content {
                Content::Element(element) if *element.name == *self.block.name() => {
                    number += 1;
                    let is_new = self.of(element).is_none_or(|key| seen.insert(key));
                    dropped.extend((!is_new).then_some(number));
                    is_new
                }
                _ => true,
            });
        }
        dropped
    }

    /// Elements that have none of the key's fields are not known to be the same.
    fn of(&self, element: &Element) -> Option<String> {
        let values: Vec<_> = self.fields.iter().map(|field| element.values(field)).collect();
        values.iter().any(|it| !it.is_empty()).then(|| format!("{values:?}"))
    }
}
