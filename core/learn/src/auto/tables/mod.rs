//! Reads a template as tables of data, and says which of them a person would want.
//!
//! `gathering` makes a column of each slot, and `tidying` and `splitting` make values of its
//! texts. `worth` tells data from furniture. `lists` and `page` then shape the two kinds of offer:
//! the records of one list, and one record for each page, with its `items` and a `selection` of its values.

mod doubts;
mod gathering;
mod items;
mod lists;
mod page;
mod selection;
mod splitting;
mod tidying;
mod worth;

use std::collections::HashSet;

use wrapsmith_page::Node;
use wrapsmith_schema::FieldPath;

use super::align::{Part, Record};
use super::site::Site;
use crate::dates::date_in;
use crate::item::Item;
use crate::lesson::spread;

/// Shares are taken on this many values.
const SAMPLE: usize = 60;

#[derive(Clone, Debug, Default)]
pub(super) struct Table<'p> {
    pub records: Vec<Record<'p>>,
    pub columns: Vec<Column<'p>>,
    /// Their records are owned by this table's.
    pub lists: Vec<Table<'p>>,
    pub label: Option<String>,
    pub worth: f32,
    /// The block that it fills, once it has one.
    pub field: Option<FieldPath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Text,
    Link,
    Picture,
}

#[derive(Clone, Debug)]
pub(super) struct Column<'p> {
    /// In the order of their records.
    pub values: Vec<Value<'p>>,
    pub role: Role,
    pub repeats: bool,
    /// Its values stand above their records, as a heading does.
    pub is_shared: bool,
    /// It was cut out of a longer text.
    pub is_piece: bool,
    /// The template takes it for another value's label.
    is_label: bool,
    pub label: Option<String>,
    /// The property under which the pages state the same to machines, and how fully.
    pub stated: Option<(String, f32)>,
    /// The slots of the template that it is read from, each by its first node.
    pub slots: Vec<Node<'p>>,
    pub worth: f32,
    pub field: Option<FieldPath>,
}

#[derive(Clone, Debug)]
pub(super) struct Value<'p> {
    pub record: usize,
    pub item: Item<'p>,
}

/// The tables of a template, best first.
pub(super) fn find<'p>(site: &Site<'p>, template: &[Part<'p>]) -> Vec<Table<'p>> {
    let whole = gathering::pages(site, template);
    let mut found = lists::offers(site, &whole);
    if let Some((record, is_best)) = page::offer(site, whole, &mut found) {
        found.insert(if is_best { 0 } else { found.len().min(1) }, record);
    }
    found
}

impl<'p> Table<'p> {
    /// Whether each page is one record.
    pub fn is_of_pages(&self) -> bool {
        self.records.first().is_some_and(|record| record.first.parent().is_none())
    }

    /// With those of the lists within.
    pub fn all_columns(&self) -> Vec<&Column<'p>> {
        self.columns.iter().chain(self.lists.iter().flat_map(Self::all_columns)).collect()
    }

    /// The share of the records in which the column has a value.
    pub fn fill(&self, column: &Column<'p>) -> f32 {
        column.by_record().count() as f32 / self.records.len().max(1) as f32
    }

    /// How much text it has.
    fn mass(&self) -> f32 {
        self.all_columns().iter().filter(|it| it.role == Role::Text).map(|it| it.mass()).sum()
    }

    /// The texts that stand at most once in a record.
    fn texts(&self) -> impl Iterator<Item = &Column<'p>> {
        self.columns.iter().filter(|column| column.role == Role::Text && !column.repeats)
    }

    pub fn retain_fields(&mut self, is_kept: &impl Fn(&FieldPath) -> bool) {
        self.columns.retain(|column| column.field.as_ref().is_some_and(is_kept));
        self.lists.retain(|list| list.field.as_ref().is_some_and(is_kept));
        self.lists.iter_mut().for_each(|list| list.retain_fields(is_kept));
    }

    fn retain_records(&mut self, is_kept: &[bool]) {
        let mut next = 0..;
        let number = |is_kept: &bool| if *is_kept { next.next() } else { None };
        let numbers: Vec<Option<usize>> = is_kept.iter().map(number).collect();
        let mut at = 0..;
        self.records.retain(|_| at.next().is_some_and(|at| numbers[at].is_some()));
        for Column { values, .. } in &mut self.columns {
            values.retain_mut(|it| numbers[it.record].map(|new| it.record = new).is_some());
        }
        self.columns.retain(|column| !column.values.is_empty());
        for list in &mut self.lists {
            let owners: Vec<_> = list.records.iter().map(|it| numbers[it.owner]).collect();
            list.records.iter_mut().zip(&owners).for_each(|(it, new)| it.owner = new.unwrap_or(0));
            list.retain_records(&Vec::from_iter(owners.iter().map(Option::is_some)));
        }
        self.lists.retain(|list| !list.records.is_empty());
    }

    /// A column of this list as a repeating one of the records around it.
    fn hoisted(&self, mut column: Column<'p>) -> Column<'p> {
        column.values.iter_mut().for_each(|it| it.record = self.records[it.record].owner);
        let label = column.label.or(self.label.clone());
        Column { repeats: true, label, ..column }
    }

    /// A list within this one as a list of the records around both.
    fn hoisted_list(&self, mut list: Self) -> Self {
        list.records.iter_mut().for_each(|it| it.owner = self.records[it.owner].owner);
        Self { label: list.label.or(self.label.clone()), ..list }
    }

    /// All the text of each record.
    fn whole(&self) -> Option<Column<'p>> {
        let value = |(record, it): (usize, &Record<'p>)| Value::shown(record, it.first, it.shown());
        let slots = self.all_columns().into_iter().filter(|column| column.role == Role::Text);
        let slots = slots.flat_map(|column| &column.slots).copied().collect();
        Column::new(Role::Text, self.records.iter().enumerate().filter_map(value), slots)
    }
}

impl<'p> Value<'p> {
    fn shown(record: usize, near: Node<'p>, shown: std::ops::Range<usize>) -> Option<Self> {
        (!shown.is_empty()).then(|| Self { record, item: Item::shown(near.page(), shown) })
    }
}

impl<'p> Column<'p> {
    fn new(
        role: Role,
        values: impl Iterator<Item = Value<'p>>,
        slots: Vec<Node<'p>>,
    ) -> Option<Self> {
        let values: Vec<Value> = values.collect();
        (!values.is_empty()).then_some(Self {
            values,
            role,
            repeats: false,
            is_shared: false,
            is_piece: false,
            is_label: false,
            label: None,
            stated: None,
            slots,
            worth: 0.0,
            field: None,
        })
    }

    pub fn by_record(&self) -> impl Iterator<Item = &[Value<'p>]> {
        self.values.chunk_by(|a, b| a.record == b.record)
    }

    pub fn values_in(&self, record: usize) -> &[Value<'p>] {
        let start = self.values.partition_point(|value| value.record < record);
        &self.values[start..self.values.partition_point(|value| value.record <= record)]
    }

    /// A value from the middle, where no heading or total stands.
    pub fn model(&self) -> &Item<'p> {
        &self.values[self.values.len() / 2].item
    }

    pub fn sample(&self) -> impl Iterator<Item = &Item<'p>> {
        spread(&self.values, SAMPLE).map(|value| &value.item)
    }

    pub fn mean(&self, of: impl Fn(&Item<'p>) -> f32) -> f32 {
        self.sample().map(of).sum::<f32>() / self.values.len().clamp(1, SAMPLE) as f32
    }

    /// The share of the values whose text passes the test.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f32 {
        self.mean(|item| f32::from(test(&item.text)))
    }

    pub fn length(&self) -> f32 {
        self.mean(|item| item.text.len() as f32)
    }

    fn mass(&self) -> f32 {
        self.length() * self.values.len() as f32
    }

    /// The share of the values that differ.
    pub fn variety(&self) -> f32 {
        let distinct: HashSet<&str> = self.sample().map(|item| &*item.text).collect();
        distinct.len() as f32 / self.values.len().clamp(1, SAMPLE) as f32
    }

    fn is_constant(&self) -> bool {
        self.values.iter().all(|value| value.item.text == self.values[0].item.text)
    }

    pub fn is_of_dates(&self) -> bool {
        let is_date = |text: &str| {
            // A weekday or a time of day may stand with it.
            let Some(date) = date_in(text) else { return false };
            let (before, after) = (&text[..date.start], &text[date.end..]);
            before.len() + after.len() < 14
                && !before.contains(char::is_numeric)
                && (after.contains(':') || after.len() < 3)
        };
        self.role == Role::Text && self.length() < 45.0 && self.share(is_date) > 0.7
    }

    /// The share of the values that stand in an element which passes the test.
    pub fn share_within(&self, test: impl Fn(Node<'p>) -> bool) -> f32 {
        self.mean(|item| f32::from(item.node.self_and_ancestors().take(5).any(&test)))
    }

    /// Whether most of the values of either are in the other's, or hold them.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_met = |value: &&Value<'p>| {
            other.values_in(value.record).iter().take(200).any(|it| it.item.overlaps(&value.item))
        };
        spread(&self.values, 8).filter(is_met).count() * 2 > self.values.len().min(8)
    }

    /// Whether nearly all its values are also the other's.
    fn repeats_values_of(&self, other: &Self) -> bool {
        let is_same = |value: &&Value<'p>| {
            other.values_in(value.record).iter().take(200).any(|it| it.item.text == value.item.text)
        };
        let same = spread(&self.values, SAMPLE).filter(is_same).count();
        self.repeats == other.repeats && same * 20 > self.values.len().min(SAMPLE) * 19
    }
}
