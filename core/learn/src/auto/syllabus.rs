//! Picks the few records of a table that are handed to the learner, and makes marks of them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use wrapsmith_schema::{FieldPath, Schema};

use super::site::Site;
use super::tables::{Column, Table};
use super::trial::Report;
use crate::lesson::spread;
use crate::{Mark, MarkKind};

/// How many pages are taught at first, and at most.
const PAGES: usize = 2;
const MOST_PAGES: usize = 8;
/// How many records of one list are taught at first, and how many more for a rule that errs.
const RECORDS: usize = 4;
const MORE_RECORDS: usize = 3;
/// Of a repeating field: in a record of a list, and in a page's one record.
const ITEMS: usize = 4;
const PAGE_ITEMS: usize = 24;

/// A table, and which of the levels it is a list within.
pub(super) struct Level<'t, 'p> {
    pub table: &'t Table<'p>,
    pub outer: Option<usize>,
}

impl<'t, 'p> Level<'t, 'p> {
    /// Each table comes before the lists within it.
    pub fn all_of(table: &'t Table<'p>) -> Vec<Self> {
        let (mut levels, mut at) = (vec![Self { table, outer: None }], 0);
        while let Some(&Self { table, .. }) = levels.get(at) {
            levels.extend(table.lists.iter().map(|table| Self { table, outer: Some(at) }));
            at += 1;
        }
        levels
    }
}

pub(super) struct Syllabus<'a, 'p> {
    site: &'a Site<'p>,
    levels: &'a [Level<'a, 'p>],
    /// For each level, the records in which all the fields are marked.
    records: Vec<BTreeSet<usize>>,
    pages: BTreeSet<usize>,
    /// Each with its page.
    rejections: Vec<(usize, Mark)>,
    /// The records that were added for the sake of a field or block.
    lessons: BTreeSet<(FieldPath, usize)>,
    /// For each level, the records that are taught for every field's sake.
    first_records: Vec<BTreeSet<usize>>,
}

impl<'a, 'p> Syllabus<'a, 'p> {
    pub fn new(site: &'a Site<'p>, levels: &'a [Level<'a, 'p>]) -> Self {
        let mut own = Self {
            site,
            levels,
            records: vec![BTreeSet::new(); levels.len()],
            pages: BTreeSet::new(),
            rejections: Vec::new(),
            lessons: BTreeSet::new(),
            first_records: Vec::new(),
        };
        // The innermost lists come first, since the records around theirs are taught with them.
        for (level, Level { table, .. }) in levels.iter().enumerate().rev() {
            own.include_some(level);
            table.columns.iter().for_each(|column| own.include_values(level, column));
        }
        own.first_records.clone_from(&own.records);
        own
    }

    /// Records of the longest lists, on pages that are taught already if there are such.
    fn include_some(&mut self, level: usize) {
        let records = &self.levels[level].table.records;
        let all: Vec<usize> = (0..records.len()).collect();
        let mut families: Vec<&[usize]> =
            all.chunk_by(|a, b| records[*a].owner == records[*b].owner).collect();
        families.sort_by_key(|it| (self.is_on_new_page(level, it[0]), Reverse(it.len())));
        for (rank, family) in families.into_iter().take(PAGES).enumerate() {
            let most = if rank == 0 { RECORDS } else { 2 };
            for record in spread(family, most).chain(family.get(1)) {
                self.include(level, *record);
            }
        }
    }

    /// Two records that show the column, with several values if it has such.
    fn include_values(&mut self, level: usize, column: &Column<'p>) {
        let mut filled: Vec<_> = column.by_record().collect();
        filled.sort_by_cached_key(|values| {
            let record = values[0].record;
            let is_new = !self.records[level].contains(&record);
            (values.len() < 2, is_new, self.is_on_new_page(level, record))
        });
        for values in filled.into_iter().take(2) {
            self.include(level, values[0].record);
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = usize> {
        self.pages.iter().copied()
    }

    fn page_of(&self, level: usize, record: usize) -> usize {
        self.site.page_of(self.levels[level].table.records[record].first)
    }

    fn is_on_new_page(&self, level: usize, record: usize) -> bool {
        !self.pages.contains(&self.page_of(level, record))
    }

    /// A record and each that it is in, the innermost first, by their levels.
    fn lineage(
        &self,
        level: usize,
        record: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<'a, 'p> {
        let levels = self.levels;
        std::iter::successors(Some((level, record)), |(level, record)| {
            Some((levels[*level].outer?, levels[*level].table.records[*record].owner))
        })
    }

    fn admits(&mut self, page: usize) -> bool {
        self.pages.contains(&page) || self.pages.len() < MOST_PAGES && self.pages.insert(page)
    }

    /// False if too many pages are taught already.
    fn include(&mut self, level: usize, record: usize) -> bool {
        let is_admitted = self.admits(self.page_of(level, record));
        for (level, record) in self.lineage(level, record).filter(|_| is_admitted) {
            self.records[level].insert(record);
        }
        is_admitted
    }

    /// Adds some of what a rule got wrong. False if the rule was shown all of that before.
    pub fn add(&mut self, Report { field, level, missed, rejections, .. }: &Report) -> bool {
        let mut has_grown = false;
        let mut new = missed.clone();
        new.retain(|record| {
            !self.first_records[*level].contains(record)
                && !self.lessons.contains(&(field.clone(), *record))
        });
        for record in spread(&new, MORE_RECORDS) {
            has_grown |=
                self.include(*level, *record) && self.lessons.insert((field.clone(), *record));
        }
        for rejection in spread(rejections, MORE_RECORDS) {
            if !self.rejections.contains(rejection) && self.admits(rejection.0) {
                self.rejections.push(rejection.clone());
                has_grown = true;
            }
        }
        has_grown
    }

    /// For each page. A page's own values are clicks, and those of a list's records are examples.
    pub fn marks(&self, schema: &Schema, is_taught: impl Fn(&FieldPath) -> bool) -> Vec<Vec<Mark>> {
        let mut marks = vec![Vec::new(); self.site.pages.len()];
        let repeats = |level: usize| {
            let block = self.levels[level].table.field.as_ref();
            block.and_then(|it| schema.field(it)).is_some_and(|it| it.repeats())
        };
        for (level, Level { table, .. }) in self.levels.iter().enumerate() {
            let most = if table.is_of_pages() { PAGE_ITEMS } else { ITEMS };
            for &record in &self.records[level] {
                let lineage =
                    self.lineage(level, record).filter(|it| repeats(it.0) && !table.is_of_pages());
                let mut example: Vec<u32> = lineage.map(|(_, record)| record as u32).collect();
                example.reverse();
                for column in &table.columns {
                    let Some(field) = column.field.as_ref().filter(|it| is_taught(it)) else {
                        continue;
                    };
                    let spots =
                        spread(column.values_in(record), most).filter_map(|it| it.item.spot());
                    let mark = |spot| Mark {
                        field: field.clone(),
                        kind: MarkKind::Value,
                        spot,
                        example: example.clone(),
                    };
                    marks[self.page_of(level, record)].extend(spots.map(mark));
                }
            }
        }
        let rejections = self.rejections.iter().filter(|(_, mark)| is_taught(&mark.field));
        rejections.for_each(|(page, mark)| marks[*page].push(mark.clone()));
        marks
    }
}
