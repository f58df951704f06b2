//! Step one: what each field is like on a page where the wrapper is right.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use wrapsmith_page::Page;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Diagnostic, Script};

use super::FieldFeature;
use super::reading::{Plain, Reading, leaves};
use super::setting::{Setting, Surveyor};
use crate::facts::Facts;
use crate::item::{Item, overlap};
use crate::lesson::spread;

const MOST_VALUES: usize = 24;
const MOST_SETTINGS: usize = 4;
const LONGEST_VALUE: usize = 400;

/// All that repair knows of the old site.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Features {
    /// The blocks that had several records on one page.
    pub(super) lists: BTreeSet<FieldPath>,
    pub(super) fields: BTreeMap<FieldPath, FieldFeatures>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FieldFeatures {
    pub records: usize,
    /// The records with a value.
    pub filled: usize,
    pub count: usize,
    /// How many of the values differ within their page.
    pub distinct: usize,
    /// One text of the page serves several records, as a heading does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shared: bool,
    /// The fields that read the same text.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub overlaps: BTreeSet<FieldPath>,
    /// The properties of the page's structured data that said the same.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub stated_as: BTreeSet<String>,
    pub values: Vec<String>,
    pub settings: Vec<Setting>,
}

impl Features {
    pub fn of(script: &Script, schema: &Schema, page: &Page) -> Result<Self, Diagnostic> {
        let reading = Plain::of(script, schema)?.read(page)?;
        let (surveyor, facts) = (Surveyor::new(page), Facts::of(page));
        let paths: Vec<FieldPath> = leaves(script, schema).into_iter().map(|it| it.path).collect();
        let describe = |field: &FieldPath| {
            let items = reading.items(field);
            let shares_text =
                |other: &&FieldPath| *other != field && overlap(items, reading.items(other)) > 0.3;
            let features = FieldFeatures {
                overlaps: paths.iter().filter(shares_text).cloned().collect(),
                stated_as: facts.keys_that_say(items),
                settings: spread(items, MOST_SETTINGS).map(|it| surveyor.setting(it)).collect(),
                ..FieldFeatures::counted(field, &reading)
            };
            (field.clone(), features.thinned())
        };
        Ok(Self {
            lists: script.fields().into_iter().filter(|block| reading.is_list(block)).collect(),
            fields: paths.iter().map(describe).collect(),
        })
    }

    pub fn merge(&mut self, later: Self) {
        self.lists.extend(later.lists);
        for (field, features) in later.fields {
            let earlier = self.fields.remove(&field).unwrap_or_default();
            self.fields.insert(field, earlier.merged(features));
        }
    }

    pub(super) fn described(&self, field: &FieldPath) -> Option<FieldFeature> {
        let known = self.fields.get(field)?;
        let setting = known.settings.first()?;
        Some(FieldFeature {
            field: field.clone(),
            examples: known.values.iter().take(3).cloned().collect(),
            fill: known.fill(),
            label: Some(setting.caption.clone()).filter(|caption| !caption.is_empty()),
            is_link: setting.is_link || setting.is_linked,
            names: setting.own_names().to_owned(),
            stated_as: known.stated_as.iter().cloned().collect(),
        })
    }

    pub fn retain(&mut self, holds: impl Fn(&FieldPath) -> bool) {
        self.lists.retain(&holds);
        self.fields.retain(|field, _| holds(field));
    }
}

impl FieldFeatures {
    fn counted(field: &FieldPath, reading: &Reading<'_>) -> Self {
        let items = reading.items(field);
        let repeats_a_place = |pair: &[Item]| pair[0] == pair[1];
        Self {
            records: field.parent().map_or(1, |block| reading.records(&block)),
            filled: reading.filled(field),
            count: items.len(),
            distinct: items.iter().map(|item| &item.text).collect::<HashSet<_>>().len(),
            is_shared: items.windows(2).any(repeats_a_place),
            values: spread(items, MOST_VALUES).map(|item| shortened(&item.text).into()).collect(),
            ..Self::default()
        }
    }

    fn merged(mut self, later: Self) -> Self {
        self.records += later.records;
        self.filled += later.filled;
        self.count += later.count;
        self.distinct += later.distinct;
        self.is_shared |= later.is_shared;
        self.overlaps.extend(later.overlaps);
        self.stated_as.extend(later.stated_as);
        self.values.extend(later.values);
        self.settings.extend(later.settings);
        self.thinned()
    }

    fn thinned(mut self) -> Self {
        self.settings.dedup();
        self.values = spread(&self.values, MOST_VALUES).cloned().collect();
        self.settings = spread(&self.settings, MOST_SETTINGS).cloned().collect();
        self
    }

    /// The share of the records that have a value.
    pub fn fill(&self) -> f32 {
        (self.filled as f32 / self.records.max(1) as f32).min(1.0)
    }
}

/// A long value keeps its start, and its last character, which tells a sentence from a heading.
pub(super) fn shortened(text: &str) -> std::borrow::Cow<'_, str> {
    if text.len() <= LONGEST_VALUE {
        return text.into();
    }
    match (text.char_indices().nth(LONGEST_VALUE), text.chars().next_back()) {
        (Some((end, _)), Some(last)) => format!("{}{last}", &text[..end]).into(),
        _ => text.into(),
    }
}
