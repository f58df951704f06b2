//! Steps two and three for one page, block by block.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use wrapsmith_schema::{Field, FieldPath};

use super::configuration::{Alternative, Configuration, Offer, Sought, configure};
use super::evidence::{Role, Wanted};
use super::features::Features;
use super::reading::{Plain, Reading, leaves};
use super::recovery::Recovery;
use super::{RecoveredBlock, RecoveredItems, align};
use crate::facts::Facts;
use crate::item::Item;
use crate::{Mark, MarkedPage};

/// From this oddness on, a value makes its record a poor example.
const ODD: f32 = 0.5;
const CANDIDATES_SHOWN: usize = 3;

/// The fields that stand once or more in each record of one list, or else on the page itself.
pub(super) struct Group<'a, 'p> {
    /// The list's block; for the page itself, the root.
    pub block: FieldPath,
    pub is_list: bool,
    pub fields: Vec<Sought<'a, 'p>>,
    pub found: Configuration<'p>,
}

pub(super) struct Survey<'a, 'p> {
    /// Outer blocks first.
    pub groups: Vec<Group<'a, 'p>>,
    /// What the old script reads here.
    pub old: Reading<'p>,
}

/// What was found for one field on one page.
#[derive(Clone, Copy)]
pub(super) struct Find<'s, 'p> {
    pub sought: &'s Sought<'s, 'p>,
    pub chosen: &'s Offer<'p>,
    pub alternatives: &'s [Alternative<'p>],
}

impl<'a, 'p> Survey<'a, 'p> {
    pub fn new(
        plain: &Plain,
        features: &'a Features,
        facts: &'a Facts,
        marked: MarkedPage<'p>,
        old: Reading<'p>,
    ) -> Self {
        let settings = features.fields.values().flat_map(|field| &field.settings);
        let attributes: Vec<&str> = settings.map(|setting| &*setting.attribute).collect();
        let recovery = Recovery::new(marked.page, &attributes);
        let is_list = |block: &FieldPath| features.lists.contains(block);

        let seek = |field: Field| {
            let known = features.fields.get(&field.path).filter(|it| it.count > 0)?;
            let list = blocks_around(&field.path).find(is_list);
            let role = match list {
                Some(_) if known.settings.iter().any(|it| it.is_link) => Role::LinkColumn,
                Some(_) => Role::Column,
                None if field.repeats() => Role::Repeated,
                None => Role::Single,
            };
            let marks: Vec<&Mark> =
                marked.marks.iter().filter(|mark| mark.field == field.path).collect();
            let wanted = Wanted::new(field, role, known, facts);
            let candidates = recovery.candidates(&wanted, old.items(&wanted.field.path), &marks);
            let is_marked = marks.iter().any(|mark| mark.kind == crate::MarkKind::Value);
            Some((list, Sought::new(wanted, candidates, is_marked)))
        };
        let sought: Vec<_> =
            leaves(&plain.script, &plain.schema).into_par_iter().filter_map(seek).collect();
        let mut by_list: BTreeMap<Option<FieldPath>, Vec<Sought>> = BTreeMap::new();
        sought.into_iter().for_each(|(list, field)| by_list.entry(list).or_default().push(field));
        let group = |(list, fields): (Option<FieldPath>, Vec<Sought<'a, 'p>>)| Group {
            is_list: list.is_some(),
            block: list.unwrap_or(plain.schema.root().path),
            found: configure(&fields, marked.page.root()),
            fields,
        };
        Self { groups: by_list.into_iter().map(group).collect(), old }
    }

    pub fn find(&self, field: &FieldPath) -> Option<Find<'_, 'p>> {
        self.groups.iter().flat_map(Group::finds).find(|find| find.field().path == *field)
    }

    /// The list around a group's, and which of its records each of the group's own is in.
    pub fn outer_records(&self, group: &Group<'_, 'p>) -> Option<(usize, Vec<Option<usize>>)> {
        let is_around = |outer: &Group| {
            outer.is_list && outer.block != group.block && group.block.starts_with(&outer.block)
        };
        let outer = self.groups.iter().rposition(is_around)?;
        Some((outer, align::own(&self.groups[outer].found.anchors, &group.found.anchors)))
    }

    pub fn recovered_items(&self, page: usize) -> Vec<RecoveredItems> {
        let fields = self.groups.iter().flat_map(|group| &group.fields);
        let shown = fields.flat_map(|field| {
            field.candidates.iter().take(CANDIDATES_SHOWN).map(move |candidate| RecoveredItems {
                page,
                field: field.wanted.field.path.clone(),
                spots: candidate.items.iter().filter_map(Item::spot).collect(),
                score: candidate.score,
                reasons: candidate.clues.reasons(),
            })
        });
        shown.collect()
    }

    pub fn recovered_blocks(&self, page: usize) -> Vec<RecoveredBlock> {
        let of_group = |group: &Group| -> Vec<RecoveredBlock> {
            let block = |record: usize| {
                let spots = group.finds().flat_map(|find| {
                    let spots = find.items_in(record).iter().filter_map(Item::spot);
                    spots.map(move |spot| (find.field().path.clone(), spot))
                });
                RecoveredBlock {
                    page,
                    block: group.block.clone(),
                    items: spots.collect(),
                    is_full: group.is_full(record),
                }
            };
            (0..group.found.anchors.len())
                .map(block)
                .filter(|block| !block.items.is_empty())
                .collect()
        };
        self.groups.iter().flat_map(of_group).collect()
    }
}

/// Nearest first.
pub(super) fn blocks_around(field: &FieldPath) -> impl Iterator<Item = FieldPath> + use<> {
    std::iter::successors(field.parent(), FieldPath::parent)
}

impl<'p> Group<'_, 'p> {
    pub fn finds(&self) -> impl Iterator<Item = Find<'_, 'p>> {
        let Configuration { chosen, alternatives, .. } = &self.found;
        let all = self.fields.iter().zip(chosen).zip(alternatives);
        all.map(|((sought, chosen), alternatives)| Find { sought, chosen, alternatives })
    }

    /// Whether the record has each field that most records have, and none of its values is odd.
    pub fn is_full(&self, record: usize) -> bool {
        let is_sound = |find: Find| match find.items_in(record).first() {
            Some(item) => {
                find.sought.wanted.values.oddness(&item.text) < ODD + find.chosen.usual_oddness
            }
            None => find.chosen.items.is_empty() || find.field().is_optional(),
        };
        self.finds().all(is_sound) && self.finds().any(|find| !find.items_in(record).is_empty())
    }

    /// The records that are full, or failing those, all that have anything.
    pub fn sound_records(&self) -> Vec<usize> {
        let all = 0..self.found.anchors.len();
        let full: Vec<usize> = all.clone().filter(|record| self.is_full(*record)).collect();
        let used: HashSet<usize> =
            self.found.chosen.iter().flat_map(|it| it.records.iter().copied()).collect();
        if full.is_empty() { all.filter(|record| used.contains(record)).collect() } else { full }
    }
}

impl<'s, 'p> Find<'s, 'p> {
    pub fn field(&self) -> &'s Field {
        &self.sought.wanted.field
    }

    pub fn items_in(&self, record: usize) -> &'s [Item<'p>] {
        let Offer { items, records, .. } = self.chosen;
        &items[records.partition_point(|it| *it < record)
            ..records.partition_point(|it| *it <= record)]
    }
}
