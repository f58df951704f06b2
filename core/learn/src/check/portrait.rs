//! One field as it was on the approved pages.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wrapsmith_schema::{Field, FieldPath};

use super::{
    SymptomKind,
    clue::Clue,
    habits::Habits,
    lost, namesake,
    reading::{Column, Reading, element_of},
    slot::Slot,
    stated, stranger,
    values::{Values, ranking},
};
use crate::lesson::spread;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Portrait {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_block: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeats: bool,
    /// Its values are parts of the page, not computed from it.
    pub is_located: bool,
    /// How many elements could have had the field, how many had it, and how many values they had.
    pub holders: usize,
    pub filled: usize,
    pub values: usize,
    /// The bytes of all values.
    pub bulk: usize,
    /// The pieces of text that no rule took, in a hundred holders.
    pub spare_texts: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<Values>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Clue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<Slot>,
    /// The names in the markup that speak of the field; `None` where they tell nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namesakes: Option<BTreeSet<String>>,
    /// The kinds of place with other text like its values; `None` unless it is short, optional, and a page's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub haunts: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub habits: Option<Habits>,
    /// The property that gives the same value in the page's JSON-LD or microdata.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The fields of the same record whose amount was never the smaller.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub below: BTreeSet<FieldPath>,
    /// The kinds of look-alike that are meant to be left out.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
    /// The symptoms that an approved page had.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub tolerated: BTreeSet<SymptomKind>,
}

impl Portrait {
    pub fn of<'p>(field: &Field, reading: &Reading<'p>, column: &Column<'p>) -> Self {
        let is_located = column.regions().next().is_some();
        let mut items = column.items.clone();
        items.retain(|item| !is_located || item.region.is_some());
        let column = &Column { items, ..*column };
        let holders: Vec<_> = (0..reading.holders(column).len()).collect();
        let mut portrait = Self {
            is_block: field.is_block(),
            repeats: field.repeats(),
            is_located,
            holders: holders.len(),
            filled: column.filled(),
            values: column.items.len(),
            bulk: column.items.iter().map(|item| item.text.len()).sum(),
            ..Self::default()
        };
        if field.repeats() {
            portrait.left_out = lost::strays(reading, column, field.is_block())
                .into_iter()
                .map(|it| it.kind)
                .collect();
        }
        if holders.len() > 1 {
            let spare: Vec<_> =
                spread(&holders, 100).map(|at| reading.spare_texts(column, *at)).collect();
            portrait.spare_texts = 100 * spare.iter().sum::<usize>() / spare.len();
        }
        if let Some(first) = column.items.first().filter(|_| !field.is_block()) {
            portrait.look = field.holds_text().then(|| Values::of(column));
            portrait.clues = Clue::all_of(reading, column);
            portrait.property = stated::property_of(reading.page, first.text);
            let only = first
                .region
                .filter(|region| holders.len() == 1 && !field.repeats() && region.has_text());
            portrait.slots = only.map(element_of).map(Slot::all_of).unwrap_or_default();
            portrait.namesakes = only.and_then(|_| namesake::known(reading, column));
            let may_pass_as_absent = holders.len() == 1 && field.is_optional();
            let look = portrait.look.as_ref().filter(|_| may_pass_as_absent);
            portrait.haunts = look.and_then(|look| stranger::haunts(reading, look));
            if holders.len() > 1 || !field.repeats() {
                portrait.habits = Habits::of(reading, column);
            }
            portrait.below = greater_fields(reading, column);
        }
        portrait
    }

    pub fn merge(&mut self, other: Self) {
        (self.is_block, self.repeats) = (other.is_block, other.repeats);
        self.is_located |= other.is_located;
        self.spare_texts = self.spare_texts.max(other.spare_texts);
        self.holders += other.holders;
        self.filled += other.filled;
        self.values += other.values;
        self.bulk += other.bulk;
        match (&mut self.look, other.look) {
            (Some(ours), Some(theirs)) => ours.merge(theirs),
            (ours, theirs) => *ours = ours.take().or(theirs),
        }
        let new: Vec<_> = other.clues.into_iter().filter(|it| !self.clues.contains(it)).collect();
        self.clues.extend(new);
        self.slots.retain(|slot| !other.slots.contains(slot));
        self.slots.extend(other.slots);
        if let Some(theirs) = other.namesakes {
            self.namesakes.get_or_insert_default().extend(theirs);
        }
        if let Some(theirs) = other.haunts {
            self.haunts.get_or_insert_default().extend(theirs);
        }
        if let Some(theirs) = other.habits {
            self.habits.get_or_insert_default().merge(theirs);
        }
        self.property = self.property.take().or(other.property);
        self.below.extend(other.below);
        self.left_out.extend(other.left_out);
        self.tolerated.extend(other.tolerated);
    }

    pub fn fill_rate(&self) -> f32 {
        self.filled as f32 / self.holders.max(1) as f32
    }
}

fn greater_fields(reading: &Reading, column: &Column) -> BTreeSet<FieldPath> {
    let siblings = reading.columns.iter().filter(|other| other.parent == column.parent);
    let greater = siblings.filter(|other| matches!(ranking(column, other, 100), (4.., 0)));
    greater.map(|other| other.field.clone()).collect()
}
