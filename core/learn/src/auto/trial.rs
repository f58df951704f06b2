//! Runs learned rules on all the pages, and holds what they give against the table, record by record.

use std::borrow::Cow;

use wrapsmith_page::Node;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Found, RuleBody, XPath};

use super::site::Site;
use super::syllabus::Level;
use super::tables::{Column, Table, Value};
use super::teaching::Rules;
use crate::item::Item;
use crate::lesson::{Scope, values_in};
use crate::{Mark, MarkKind};

/// The alignment is not always right either, so a rule may differ from it this much.
const LEAST_AGREEMENT: f32 = 0.75;

#[derive(Default)]
pub(super) struct Trial {
    pub blocks: Vec<Report>,
    pub fields: Vec<Report>,
    pub unread: Vec<FieldPath>,
    pub sometimes_absent: Vec<FieldPath>,
    pub empty_pages: Vec<usize>,
}

/// How one rule did.
pub(super) struct Report {
    pub field: FieldPath,
    pub level: usize,
    /// From 0 to 1.
    agreement: f32,
    /// It agrees enough, and gives no value to a record that is not the value's own.
    pub is_trusted: bool,
    /// The records that it misses or misreads.
    pub missed: Vec<usize>,
    /// What it takes that belongs elsewhere, each with its page.
    pub rejections: Vec<(usize, Mark)>,
}

impl Report {
    pub fn score(&self) -> f32 {
        self.agreement + f32::from(self.is_trusted)
    }

    fn reject(&mut self, page: usize, kind: MarkKind, item: &Item<'_>) {
        let mark = |spot| Mark { field: self.field.clone(), kind, spot, example: Vec::new() };
        self.rejections.extend(item.spot().map(|spot| (page, mark(spot))));
    }
}

/// The records that the rules give for one level.
struct Output<'t, 'p> {
    table: &'t Table<'p>,
    scopes: Vec<Scope<'p>>,
    /// For each scope, the one of the level around that it is in.
    owners: Vec<usize>,
    /// For each scope, the table's record that it is.
    records: Vec<Option<usize>>,
    /// For each trusted field and block within, and each scope, whether it is there.
    members: Vec<(FieldPath, Vec<bool>)>,
}

impl Trial {
    pub fn of<'p>(
        site: &Site<'p>,
        schema: &Schema,
        levels: &[Level<'_, 'p>],
        rules: &Rules,
    ) -> Self {
        let body = |field: &FieldPath| rules.get(field).map_or("", |rule| &rule.body);
        let report = |field: &FieldPath, level| Report {
            field: field.clone(),
            level,
            agreement: 0.0,
            is_trusted: false,
            missed: Vec::new(),
            rejections: Vec::new(),
        };
        let pages = site.pages.iter().enumerate();
        let pages: Vec<Scope> =
            pages.map(|(page, it)| Scope { page, region: it.root().region() }).collect();
        let (mut trial, mut outputs) = (Self::default(), Vec::<Output>::new());
        for (level, Level { table, outer }) in levels.iter().enumerate() {
            let around = outer.map(|outer| &outputs[outer]);
            let path = table.field.as_ref().map_or("", body);
            let mut output = Output::of(table, path, around.map_or(&pages, |it| &it.scopes));
            let block = table.field.as_ref().map(|field| report(field, level));
            trial.blocks.extend(block.map(|it| output.compare_records(site, around, it)));
            for (column, field) in
                table.columns.iter().filter_map(|it| Some((it, it.field.as_ref()?)))
            {
                let Ok(rule) = RuleBody::parse(body(field)) else {
                    trial.unread.push(field.clone());
                    continue;
                };
                let mut found = values_in(&rule, &output.scopes);
                if schema.field(field).is_some_and(|it| !it.repeats()) {
                    found.iter_mut().for_each(|values| values.truncate(1));
                }
                let report = output.compare_values(column, &found, report(field, level));
                let is_there = found.iter().map(|values| !values.is_empty()).collect();
                output.members.extend(report.is_trusted.then(|| (field.clone(), is_there)));
                trial.fields.push(report);
            }
            outputs.push(output);
        }
        let failed = trial.blocks.iter().chain(&trial.fields).filter(|it| !it.is_trusted);
        trial.unread.extend(failed.map(|report| report.field.clone()));
        trial.sum_up(levels, outputs, pages.len());
        trial
    }

    /// Notes what the output lacks. A record in which nothing is read is not written.
    fn sum_up(&mut self, levels: &[Level<'_, '_>], mut outputs: Vec<Output<'_, '_>>, pages: usize) {
        while let Some(Output { table, owners, members, .. }) = outputs.pop() {
            let outer = levels[outputs.len()].outer;
            let written: Vec<usize> =
                (0..owners.len()).filter(|at| members.iter().any(|it| it.1[*at])).collect();
            let absent = members.iter().filter(|it| written.iter().any(|at| !it.1[*at]));
            self.sometimes_absent.extend(absent.map(|(field, _)| field.clone()));
            let mut is_there = vec![false; outer.map_or(pages, |it| outputs[it].scopes.len())];
            written.iter().for_each(|at| is_there[owners[*at]] = true);
            let Some(block) = table.field.clone().filter(|it| !self.unread.contains(it)) else {
                continue;
            };
            match outer {
                _ if written.is_empty() => self.unread.push(block),
                Some(outer) => outputs[outer].members.push((block, is_there)),
                None => self.empty_pages = (0..pages).filter(|page| !is_there[*page]).collect(),
            }
        }
    }
}

impl<'t, 'p> Output<'t, 'p> {
    /// A block without a path has the scopes around it.
    fn of(table: &'t Table<'p>, path: &str, around: &[Scope<'p>]) -> Self {
        let path = XPath::parse(path).ok();
        let (mut scopes, mut owners) = (Vec::new(), Vec::new());
        for (owner, scope) in around.iter().enumerate() {
            let selected = path.as_ref().map(|it| it.select(scope.region).unwrap_or_default());
            let regions = selected.unwrap_or_else(|| vec![scope.region]);
            scopes.extend(regions.into_iter().map(|region| Scope { region, ..*scope }));
            owners.resize(scopes.len(), owner);
        }
        Self { table, records: vec![None; scopes.len()], scopes, owners, members: Vec::new() }
    }

    fn scope_around(&self, page: usize, node: Node<'p>) -> Option<usize> {
        let starts_before = |it: &Scope| (it.page, it.region.first().id()) <= (page, node.id());
        let after = self.scopes.partition_point(starts_before);
        (after.saturating_sub(8)..after).rfind(|at| self.scopes[*at].region.contains(node))
    }

    /// Finds each record of the table in the output. One that shares its place with another, or
    /// stands in the wrong record around it, would give its values to that.
    fn compare_records(
        &mut self,
        site: &Site<'p>,
        around: Option<&Self>,
        mut report: Report,
    ) -> Report {
        let (table, mut is_mixed) = (self.table, false);
        for (record, it) in table.records.iter().enumerate() {
            let own = table.columns.iter().filter(|column| !column.is_shared);
            // An optional first part may stay outside the run, as a heading does.
            let is_opener = |column: &&Column<'p>| {
                let is_first = |value: &Value<'p>| it.first.contains(value.item.node);
                it.first != it.last
                    && column.values.len() < table.records.len()
                    && column.values_in(record).iter().all(is_first)
                    && !it.first.is_block()
            };
            let own = own.filter(|column| !is_opener(column));
            let nodes =
                own.flat_map(|column| column.values_in(record)).map(|it| it.item.first_node());
            let page = site.page_of(it.first);
            let mut scopes = nodes
                .chain(table.columns.is_empty().then_some(it.first))
                .filter_map(|node| self.scope_around(page, node));
            let Some(scope) = scopes.next() else {
                report.missed.push(record);
                continue;
            };
            let is_torn = scopes.any(|other| other != scope);
            let owner = around.and_then(|around| around.records[self.owners[scope]]);
            let earlier = self.records[scope].replace(record);
            if earlier.is_some() || owner.is_some_and(|owner| owner != it.owner) || is_torn {
                report.missed.extend(earlier.into_iter().chain([record]));
                is_mixed = true;
            }
        }
        // What the rule takes besides may be records that the template missed, but not other data.
        let others = around.iter().flat_map(|around| {
            let lists = around.table.lists.iter().filter(|list| !std::ptr::eq(*list, table));
            around.table.columns.iter().chain(lists.flat_map(|list| &list.columns))
        });
        for Value { item, .. } in others.flat_map(|column| &column.values) {
            let page = site.page_of(item.node);
            if self
                .scope_around(page, item.first_node())
                .is_some_and(|it| self.records[it].is_none())
            {
                report.reject(page, MarkKind::NotRecord, item);
            }
        }
        report.agreement = 1.0 - report.missed.len() as f32 / table.records.len() as f32;
        report.is_trusted =
            report.agreement >= LEAST_AGREEMENT && !is_mixed && report.rejections.is_empty();
        report
    }

    fn compare_values(
        &self,
        column: &Column<'p>,
        found: &[Vec<Found<'p>>],
        mut report: Report,
    ) -> Report {
        let (mut same, mut all, mut has_strayed) = (0, column.values.len(), false);
        for ((scope, record), found) in self.scopes.iter().zip(&self.records).zip(found) {
            let Some(record) = *record else { continue };
            let wanted = column.values_in(record);
            let (met, surplus) = matched(wanted, found);
            (same, all) = (same + met, all + found.len());
            report.missed.extend((met < wanted.len()).then_some(record));
            let is_flood = column.repeats && surplus.len() > 1 + wanted.len() / 4;
            for item in
                surplus.iter().filter(|item| !wanted.iter().any(|it| it.item.overlaps(item)))
            {
                let node = item.first_node();
                let is_outside =
                    !self.table.records[record].contains(node) && !scope.region.contains(node);
                let strays = column.is_shared || is_outside || self.is_in_another(record, node);
                let has_slid = self.belongs_elsewhere(column, record, item);
                has_strayed |= strays;
                all += 2 * usize::from(has_slid);
                if strays || has_slid || is_flood {
                    report.reject(scope.page, MarkKind::NotValue, item);
                }
            }
        }
        report.agreement = 2.0 * same as f32 / all as f32;
        report.is_trusted = report.agreement >= LEAST_AGREEMENT && !has_strayed;
        report
    }

    fn is_in_another(&self, own: usize, node: Node<'p>) -> bool {
        let mut near = self.table.records.iter().enumerate().skip(own.saturating_sub(3)).take(7);
        near.any(|(at, record)| at != own && record.contains(node))
    }

    /// Whether the item is the value of another field of the record, or lies in one of its lists.
    fn belongs_elsewhere(&self, column: &Column<'p>, record: usize, item: &Item<'p>) -> bool {
        let holds_it = |other: &Column<'p>| {
            let is_it = |it: &Value<'p>| {
                it.item.overlaps(item) && (it.item.text == item.text || !other.overlaps(column))
            };
            !std::ptr::eq(other, column) && other.values_in(record).iter().any(is_it)
        };
        let is_in = |list: &Table<'p>| {
            let own = &list.records[list.records.partition_point(|it| it.owner < record)..];
            own.iter().take_while(|it| it.owner == record).any(|it| it.contains(item.first_node()))
        };
        self.table.columns.iter().any(holds_it) || self.table.lists.iter().any(is_in)
    }
}

/// How many of the wanted values were found, and what was found besides.
fn matched<'p>(wanted: &[Value<'p>], found: &[Found<'p>]) -> (usize, Vec<Item<'p>>) {
    let mut open: Vec<Cow<str>> = wanted.iter().rev().map(|it| as_output(&it.item)).collect();
    let mut surplus = Vec::new();
    for Found { text, region, span, .. } in found {
        match open.iter().rposition(|wanted| wanted == text) {
            Some(at) => drop(open.remove(at)),
            None => surplus.extend(region.map(|it| Item::read(it, text, span.as_ref()))),
        }
    }
    (wanted.len() - open.len(), surplus)
}

/// A link comes out absolute.
fn as_output<'i>(item: &'i Item<'_>) -> Cow<'i, str> {
    if item.is_link() { item.node.region().value().into() } else { Cow::Borrowed(&item.text) }
}
