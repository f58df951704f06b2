//! Which record each mark speaks of.

use std::collections::{BTreeMap, HashSet};

use wrapsmith_schema::{Field, FieldPath};

use super::Record;
use crate::MarkKind;
use crate::lesson::{Placed, Shown};

/// Marks that are known to be of one record: those of an example, or a single click.
pub(super) struct Unit<'l, 'p> {
    pub parent: usize,
    pub marks: Vec<&'l Shown<'p>>,
}

impl<'p> Unit<'_, 'p> {
    pub fn is_click(&self) -> bool {
        self.marks[0].is_click()
    }

    pub fn weight_in(&self, record: Record<'p>) -> f32 {
        self.marks
            .iter()
            .filter(|mark| mark.place.is_in(record.region))
            .map(|mark| mark.weight())
            .sum()
    }

    /// The record that holds most of the marks. Failing that the nearest, a later one first, since
    /// what stands outside the records is mostly a heading.
    pub fn record(&self, records: &[Record<'p>]) -> Option<usize> {
        let near = |mark: &&Shown<'p>| {
            let after = records.partition_point(|it| {
                (it.parent, it.region.first()) <= (self.parent, mark.place.first_node())
            });
            [Some(after), after.checked_sub(1)].into_iter().flatten()
        };
        let options = self
            .marks
            .iter()
            .flat_map(near)
            .filter(|at| records.get(*at).is_some_and(|it| it.parent == self.parent));
        let node = self.marks[0].place.node;
        let in_column = records
            .iter()
            .take(MOST_COLUMNS)
            .position(|it| it.parent == self.parent && it.has_below(node));
        let closeness = |at: &usize| {
            (
                self.weight_in(records[*at]),
                Some(*at) == in_column,
                node.common_ancestor(records[*at].region.first()),
            )
        };
        options
            .chain(in_column)
            .reduce(|best, next| if closeness(&next) > closeness(&best) { next } else { best })
    }
}

/// Records that stand side by side in a table are never more than this.
const MOST_COLUMNS: usize = 40;

/// The marks inside one block.
pub(super) struct Teaching<'l, 'p> {
    pub units: Vec<Unit<'l, 'p>>,
    /// Rejected values, picked labels, and rejected records of the blocks further in.
    asides: Vec<Unit<'l, 'p>>,
    pub rejected_clicks: Vec<Placed<'l, 'p>>,
    /// Each forbids the record with just these values.
    pub rejected_entries: Vec<Vec<&'l Shown<'p>>>,
    /// The marked fields that stand at most once in a record.
    singles: HashSet<&'l FieldPath>,
}

fn is_single(block: &Field, path: &FieldPath) -> bool {
    let mut inner = path.steps().skip(block.path.steps().count());
    inner
        .try_fold(block.clone(), |field, step| field.child(step).filter(|child| !child.repeats()))
        .is_some()
}

impl<'l, 'p> Teaching<'l, 'p> {
    pub fn new(block: &Field, marks: &[Placed<'l, 'p>], depth: usize) -> Self {
        let mut teaching = Self {
            units: Vec::new(),
            asides: Vec::new(),
            rejected_clicks: Vec::new(),
            rejected_entries: Vec::new(),
            singles: HashSet::new(),
        };
        let (mut examples, mut entries) = (BTreeMap::new(), BTreeMap::new());
        for &placed in marks {
            let Placed { scope: parent, mark } = placed;
            let alone = Unit { parent, marks: vec![mark] };
            let key = (parent, mark.example.get(depth));
            match (mark.kind, mark.is_click()) {
                (MarkKind::Value, true) => teaching.units.push(alone),
                (MarkKind::Value, false) => examples
                    .entry(key)
                    .or_insert(Unit { parent, marks: Vec::new() })
                    .marks
                    .push(mark),
                (MarkKind::NotRecord, true) if *mark.field == block.path => {
                    teaching.rejected_clicks.push(placed)
                }
                (MarkKind::NotRecord, false) => {
                    entries.entry(key).or_insert_with(Vec::new).push(mark)
                }
                _ => teaching.asides.push(alone),
            }
        }
        teaching.units.splice(0..0, examples.into_values());
        teaching.rejected_entries = entries.into_values().collect();
        let fields: HashSet<&FieldPath> = marks.iter().map(|placed| placed.mark.field).collect();
        teaching.singles = fields.into_iter().filter(|path| is_single(block, path)).collect();
        teaching
    }

    pub fn is_single(&self, mark: &Shown<'p>) -> bool {
        self.singles.contains(mark.field)
    }

    /// Whether the marks cannot all be of one record in each scope.
    pub fn shows_several(&self) -> bool {
        !self.fit(self.units.iter().map(|unit| Some(unit.parent)))
    }

    /// Whether the units can be of these records: no two examples in one, and no field clicked twice.
    pub fn fit(&self, records: impl Iterator<Item = Option<usize>>) -> bool {
        let mut filled = BTreeMap::new();
        self.units.iter().zip(records).all(|(unit, record)| {
            let mark = unit.marks[0];
            let earlier =
                filled.insert((record, unit.is_click().then_some(mark.field)), &mark.place);
            let may_share =
                |earlier| unit.is_click() && (earlier == &mark.place || !self.is_single(mark));
            record.is_some() && earlier.is_none_or(may_share)
        })
    }

    pub fn place(&self, records: &[Record<'p>]) -> Vec<Placed<'l, 'p>> {
        let place = |unit: &Unit<'l, 'p>| {
            let scope = unit.record(records)?;
            // A rejected value inside a record that is gone says nothing of that record's neighbours.
            let stays = unit.marks[0].kind == MarkKind::Value
                || unit.weight_in(records[scope]) > 0.0
                || self.is_shared(unit.marks[0], records);
            stays.then(|| unit.marks.iter().map(|&mark| Placed { scope, mark }).collect::<Vec<_>>())
        };
        self.units.iter().chain(&self.asides).filter_map(place).flatten().collect()
    }

    /// Whether the mark is a label, or its field's values stand outside their records.
    fn is_shared(&self, aside: &Shown<'p>, records: &[Record<'p>]) -> bool {
        let is_outside = |unit: &Unit<'l, 'p>| {
            let own = unit.marks.iter().find(|mark| mark.field == aside.field);
            own.zip(unit.record(records))
                .is_some_and(|(mark, at)| !mark.place.is_in(records[at].region))
        };
        aside.kind == MarkKind::Label || self.units.iter().any(is_outside)
    }
}
