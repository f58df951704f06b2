//! Learns the rule for one field.

mod alternatives;
mod annotation;
mod doubt;
mod evidence;
mod proposals;
mod ranking;
mod refining;
mod search;
mod test;

use std::collections::HashSet;

use wrapsmith_page::{Node, RegionId};
use wrapsmith_schema::Field;
use wrapsmith_script::{Found, RuleBody};

use crate::MarkKind;
use crate::lesson::{Lesson, Placed, Scope, spread, values_in};
use crate::looks::Looks;
use crate::outcome::Verdict;
pub use alternatives::alternatives;
use ranking::Ranked;
use test::Test;

/// Rules are ranked on this many records, and then on those where the winner has trouble.
const SAMPLE: usize = 48;
const MARKED_SAMPLE: usize = 6;
const TROUBLE_SAMPLE: usize = 12;

/// A value's page, region, and the start of its part of that region's text.
pub(crate) type Source = (usize, RegionId, Option<usize>);

pub(crate) fn source(page: usize, found: &Found<'_>) -> Option<Source> {
    let region = found.region?;
    let map = region.page().text_map();
    // An element and the one text in it are the same source.
    let text =
        region.visible_texts().next().filter(|text| map.range(text.region()) == map.range(region));
    Some((page, text.map_or(region, Node::region).id(), found.span.as_ref().map(|span| span.start)))
}

pub(crate) struct Task<'l, 'p> {
    pub lesson: &'l Lesson<'p>,
    pub field: &'l Field,
    pub scopes: &'l [Scope<'p>],
    /// The marks for this field, of every kind.
    pub marks: Vec<Placed<'l, 'p>>,
    /// What the other fields read.
    pub taken: &'l HashSet<Source>,
}

impl<'l> Task<'l, '_> {
    /// In a list, the marked values of the record's other fields.
    fn data(&self) -> impl Iterator<Item = &'l str> {
        let (own, is_list) = (&self.field.path, self.scopes.iter().any(|it| !it.is_page()));
        let block = own.parent();
        let values = self.lesson.marks.iter().filter(move |it| {
            is_list
                && it.kind == crate::MarkKind::Value
                && it.field != own
                && it.field.parent() == block
        });
        values.map(|it| it.text.as_str())
    }
}

pub(crate) struct FieldRule<'p> {
    pub field: Field,
    pub body: String,
    pub rule: RuleBody,
    /// The path alone, if the rule has only one.
    pub path: Option<String>,
    pub cost: f32,
    pub looks: Looks,
    /// The value stands outside its record, so it says nothing of whether that is one.
    pub is_shared: bool,
    /// For each scope.
    pub values: Vec<Vec<Found<'p>>>,
    pub verdict: Verdict<'p>,
}

/// `None` if the field has no marked value, or no rule gives any of them.
pub(crate) fn learn<'p>(task: &Task<'_, 'p>) -> Option<FieldRule<'p>> {
    let mut marked: Vec<usize> = task.marks.iter().map(|placed| placed.scope).collect();
    marked.sort_unstable();
    marked.dedup();
    let first_value = task.marks.iter().find(|placed| placed.mark.kind == MarkKind::Value)?;
    let everything: Vec<usize> = (0..task.scopes.len()).collect();
    let whole = Test::new(task, everything.clone());
    let mut chosen: Vec<usize> =
        spread(&marked, MARKED_SAMPLE).chain(spread(&everything, SAMPLE)).copied().collect();
    chosen.push(first_value.scope);
    let mut rounds = 0;
    loop {
        chosen.sort_unstable();
        chosen.dedup();
        let test = whole.on(chosen.clone());
        let (winner, rivals) = refining::best(&test)?;
        let winner = annotation::proposed(&whole, Ranked::on(&whole, winner.candidate)?);
        let troubled: Vec<usize> = whole
            .troubled(&winner.values)
            .filter(|scope| chosen.binary_search(scope).is_err())
            .collect();
        rounds += 1;
        if troubled.is_empty() || rounds == 3 {
            let verdict = doubt::verdict(&whole, &winner, &test, &rivals);
            return Some(finished(whole, winner, verdict));
        }
        chosen.extend(spread(&troubled, TROUBLE_SAMPLE));
    }
}

fn finished<'p>(test: Test<'_, '_, 'p>, winner: Ranked<'p>, verdict: Verdict<'p>) -> FieldRule<'p> {
    let Ranked { candidate, rule, mut values, .. } = winner;
    if !test.repeats() {
        values.iter_mut().for_each(|found| found.truncate(1));
    }
    FieldRule {
        field: test.task.field.clone(),
        body: candidate.body(),
        path: candidate.only_path().map(str::to_owned),
        cost: candidate.cost,
        is_shared: test.is_shared(&values),
        looks: test.summary.looks.clone(),
        rule,
        values,
        verdict,
    }
}

impl<'p> FieldRule<'p> {
    pub fn values_in(&self, scopes: &[Scope<'p>]) -> Vec<Vec<Found<'p>>> {
        let mut values = values_in(&self.rule, scopes);
        if !self.field.repeats() {
            values.iter_mut().for_each(|found| found.truncate(1));
        }
        values
    }
}
