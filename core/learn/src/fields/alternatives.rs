//! Other rules that give a field's marked values, for an author to choose from.

use std::collections::HashSet;

use wrapsmith_page::Region;
use wrapsmith_schema::{FieldPath, Schema};

use super::proposals::proposals;
use super::ranking::{Candidate, Ranked};
use super::test::Test;
use super::{SAMPLE, Task, refining};
use crate::lesson::{Lesson, Placed, Scope, spread};
use crate::paths::Proposal;
use crate::{Mark, MarkKind, MarkedPage};

const MOST_TRIALS: usize = 120;

/// Rules relative to `records`, which are in order on one page, that meet all `marks`; best first.
pub fn alternatives(
    schema: &Schema,
    field: &FieldPath,
    records: &[Region<'_>],
    marks: &[Mark],
) -> Vec<String> {
    let Some((field, first)) = schema.field(field).zip(records.first()) else { return Vec::new() };
    let Ok(lesson) = Lesson::new(schema, &[MarkedPage { page: first.page(), marks }]) else {
        return Vec::new();
    };
    let scopes: Vec<_> = records.iter().map(|&region| Scope { page: 0, region }).collect();
    // A value outside any record, such as a heading, serves the record after it.
    let placed = lesson.marks.iter().filter_map(|mark| {
        let is_after = |record: &Region| record.first().id() > mark.place.node.id();
        let around = records.iter().position(|record| mark.place.is_in(*record));
        Some(Placed { scope: around.or_else(|| records.iter().position(is_after))?, mark })
    });
    let marks: Vec<_> = placed.collect();
    if marks.iter().all(|placed| placed.mark.kind != MarkKind::Value) {
        return Vec::new();
    }
    let everything: Vec<usize> = (0..scopes.len()).collect();
    let mut chosen: Vec<_> =
        marks.iter().map(|it| it.scope).chain(spread(&everything, SAMPLE).copied()).collect();
    chosen.sort_unstable();
    chosen.dedup();
    let task =
        Task { lesson: &lesson, field: &field, scopes: &scopes, marks, taken: &HashSet::new() };
    let test = Test::new(&task, chosen);
    let Some((winner, mut ranked)) = refining::best(&test) else { return Vec::new() };

    // The learner keeps one of the rules that find the same here, but the next page may part them.
    let filter = Proposal::new(&winner.candidate.sources[0].1, 0.0);
    let others = proposals(&test).into_iter().take(MOST_TRIALS);
    ranked
        .extend(others.filter_map(|path| Ranked::on(&test, Candidate::new(&test, &path, &filter))));
    ranked.retain(|rule| rule.broken_marks <= winner.broken_marks);
    ranked.sort_by(|a, b| a.total().total_cmp(&b.total()));
    let mut seen = HashSet::new();
    let bodies = [winner].into_iter().chain(ranked).map(|rule| rule.candidate.body());
    bodies.filter(|body| seen.insert(body.clone())).collect()
}
