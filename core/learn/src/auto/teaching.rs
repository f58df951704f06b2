//! Has the learner write a table's rules: first the paths to its records, from the few fields that
//! show their extent, and then all the fields within those. A rule that misreads some records is
//! learned again with them marked as well.

use std::collections::BTreeMap;

use wrapsmith_schema::{FieldPath, Occurs, Schema};

use super::InferError;
use super::site::Site;
use super::syllabus::{Level, Syllabus};
use super::tables::{Column, Table};
use super::trial::{Report, Trial};
use crate::{LearnedRule, Mark, MarkedPage, learn};

const ROUNDS: usize = 3;

pub(super) struct Taught {
    /// For each page.
    pub marks: Vec<Vec<Mark>>,
    pub rules: Vec<LearnedRule>,
    /// Fields and blocks whose rules cannot be trusted.
    pub unread: Vec<FieldPath>,
    /// Fields and blocks that some record of the output lacks.
    pub sometimes_absent: Vec<FieldPath>,
    pub empty_pages: Vec<usize>,
}

pub(super) fn teach<'p>(
    site: &Site<'p>,
    schema: &Schema,
    table: &Table<'p>,
) -> Result<Taught, InferError> {
    let levels = Level::all_of(table);
    // That each page is one record is known, and so is not left for the learner to find.
    let page_block = table.field.as_ref().filter(|it| table.is_of_pages() && it.parent().is_some());
    let plain = page_block.and_then(|block| schema.with_occurs(block, Occurs::One).ok());
    let mut class = Class {
        site,
        schema: plain.as_ref().unwrap_or(schema),
        levels: &levels,
        syllabus: Syllabus::new(site, &levels),
        rules: BTreeMap::new(),
    };
    let is_read = |unread: &[FieldPath]| !unread.iter().any(|it| Some(it) == table.field.as_ref());
    let unread = class.learn_blocks()?;
    let trial = is_read(&unread).then(|| class.learn_fields(&unread)).transpose()?;
    let Trial { unread, sometimes_absent, empty_pages, .. } =
        trial.filter(|trial| is_read(&trial.unread)).ok_or(InferError::NoRules)?;
    let (marks, rules) =
        (class.syllabus.marks(schema, |_| true), class.rules.into_values().collect());
    Ok(Taught { marks, rules, unread, sometimes_absent, empty_pages })
}

struct Class<'a, 'p> {
    site: &'a Site<'p>,
    schema: &'a Schema,
    levels: &'a [Level<'a, 'p>],
    syllabus: Syllabus<'a, 'p>,
    rules: Rules,
}

pub(super) type Rules = BTreeMap<FieldPath, LearnedRule>;

impl Class<'_, '_> {
    fn learn(
        &self,
        fields: &[&FieldPath],
        kept: &BTreeMap<FieldPath, String>,
    ) -> Result<Rules, InferError> {
        let is_taught = |field: &FieldPath| fields.iter().any(|it| it.starts_with(field));
        let marks = self.syllabus.marks(self.schema, is_taught);
        let page = |at: usize| MarkedPage { page: self.site.pages[at], marks: &marks[at] };
        let pages: Vec<MarkedPage> = self.syllabus.pages().map(page).collect();
        let rules = learn(self.schema, &pages, kept)?.rules;
        Ok(rules.into_iter().map(|rule| (rule.field.clone(), rule)).collect())
    }

    fn trial(&self, rules: &Rules) -> Trial {
        Trial::of(self.site, self.schema, self.levels, rules)
    }

    /// Gives the blocks for whose records no path was found.
    fn learn_blocks(&mut self) -> Result<Vec<FieldPath>, InferError> {
        let lists = self.levels.iter().map(|level| level.table).filter(|it| !it.is_of_pages());
        let mut fields: Vec<&FieldPath> = lists.clone().flat_map(telling_fields).collect();
        let (mut best, mut unread) = (f32::NEG_INFINITY, Vec::new());
        for _ in 0..if fields.is_empty() { 0 } else { ROUNDS } {
            let mut rules = self.learn(&fields, &BTreeMap::new())?;
            rules.retain(|field, _| !fields.contains(&field));
            let blocks = self.trial(&rules).blocks;
            let score = blocks.iter().map(Report::score).sum();
            if score > best {
                unread =
                    blocks.iter().filter(|it| !it.is_trusted).map(|it| it.field.clone()).collect();
                (best, self.rules) = (score, rules);
            }
            let has_more_records =
                blocks.iter().filter(|report| self.syllabus.add(report)).count() > 0;
            // Where a few fields misled the learner, it is given them all.
            let failed = lists
                .clone()
                .filter(|list| list.field.as_ref().is_some_and(|it| unread.contains(it)));
            let all = failed.flat_map(|list| &list.columns).filter(|it| !it.is_piece);
            let more: Vec<_> =
                all.filter_map(|it| it.field.as_ref()).filter(|it| !fields.contains(it)).collect();
            if !has_more_records && more.is_empty() {
                break;
            }
            fields.extend(more);
        }
        Ok(unread)
    }

    fn learn_fields(&mut self, unread: &[FieldPath]) -> Result<Trial, InferError> {
        let kept =
            self.rules.iter().map(|(block, rule)| (block.clone(), rule.body.clone())).collect();
        let columns = self.levels[0].table.all_columns().into_iter();
        let mut open: Vec<&FieldPath> =
            columns.filter_map(|column| column.field.as_ref()).collect();
        open.retain(|field| !unread.iter().any(|block| field.starts_with(block)));
        let mut scores: BTreeMap<FieldPath, f32> = BTreeMap::new();
        for _ in 0..ROUNDS {
            let mut rules = self.learn(&open, &kept)?;
            rules.retain(|field, _| open.contains(&field) || !self.rules.contains_key(field));
            let mut all = self.rules.clone();
            all.extend(rules);
            let reports = self.trial(&all).fields;
            for report in &reports {
                let best = scores.entry(report.field.clone()).or_insert(f32::NEG_INFINITY);
                if report.score() > *best {
                    *best = report.score();
                } else if let Some(earlier) = self.rules.get(&report.field) {
                    all.insert(report.field.clone(), earlier.clone());
                }
            }
            // More marks do not help a rule that cannot meet those which it has.
            let may_gain = |field: &FieldPath| all.get(field).is_some_and(|it| it.unmet.len() < 2);
            open.retain(|field| {
                let report = reports.iter().find(|report| report.field == **field);
                may_gain(field) && report.is_some_and(|report| self.syllabus.add(report))
            });
            self.rules = all;
            if open.is_empty() {
                break;
            }
        }
        Ok(self.trial(&self.rules))
    }
}

/// The fields that show where a record begins and ends, and the two that say most of it.
fn telling_fields<'t>(table: &'t Table<'_>) -> Vec<&'t FieldPath> {
    let own = || table.columns.iter().filter(|it| !it.is_shared && table.fill(it) >= 0.2);
    let mut best: Vec<&Column> = own().collect();
    best.sort_by(|a, b| a.is_piece.cmp(&b.is_piece).then(b.worth.total_cmp(&a.worth)));
    let offset = |column: &Column| {
        let value = &column.values[column.values.len() / 2];
        value.item.shown.start.saturating_sub(table.records[value.record].shown().start)
    };
    let ends = [own().min_by_key(|it| offset(it)), own().max_by_key(|it| offset(it))];
    let columns = best.into_iter().take(2).chain(ends.into_iter().flatten());
    columns.filter_map(|column| column.field.as_ref()).collect()
}
