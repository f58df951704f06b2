//! Offers the lists of a page as tables. A level that only groups records becomes a field of each.

use wrapsmith_page::Node;

use super::{Column, Role, Table, Value, splitting, worth};
use crate::auto::align::Record;
use crate::auto::site::Site;
use crate::dates::date_in;
use crate::kinship::is_set_off;
use crate::looks::Looks;

/// The most fields that one record is given.
pub(super) const MOST_COLUMNS: usize = 80;
const LEAST_WORTH: f32 = 0.02;
/// How much text may lie between a record and a heading that speaks of it.
const NEAR: usize = 400;

/// Best first. Their records are owned by pages.
pub(super) fn offers<'p>(site: &Site<'p>, whole: &Table<'p>) -> Vec<Table<'p>> {
    let mut found = Vec::new();
    whole.lists.iter().for_each(|list| collect(site, list.clone(), &mut found));
    found.retain(|table| table.records.len() > 1 && table.worth > 0.0);
    found.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    for list in found.iter_mut().filter(|list| !list.columns.iter().any(Column::is_of_dates)) {
        let dates = dates_above(list).into_iter().flat_map(splitting::pieces);
        list.columns.extend(dates.filter(Column::is_of_dates));
    }
    found
}

/// For each record, the last short text with a date that stands above it and in no other record.
fn dates_above<'p>(list: &Table<'p>) -> Option<Column<'p>> {
    let (mut values, mut end, mut heading) = (Vec::new(), 0, None);
    for (record, it) in list.records.iter().enumerate() {
        if record > 0 && list.records[record - 1].owner != it.owner {
            (end, heading) = (0, None);
        }
        let (page, shown) = (it.first.page(), it.shown());
        let map = page.text_map();
        let from = map.text().ceil_char_boundary(end.max(shown.start.saturating_sub(NEAR)));
        let mut at = from;
        while let Some(date) = map.text().get(at..shown.start).and_then(date_in) {
            let node = map.node_at(page, at + date.start);
            let text = map.range(node.region());
            let heads = text.len() < 120 && node.ancestors().take(4).any(is_set_off);
            heading = heads.then_some(text).or(heading);
            at += date.end;
        }
        values.extend(heading.clone().and_then(|text| Value::shown(record, it.first, text)));
        end = shown.end;
    }
    let is_above_most = values.len() * 10 >= list.records.len() * 8;
    let column =
        Column::new(Role::Text, values.into_iter(), Vec::new()).filter(|_| is_above_most)?;
    Some(Column { is_shared: true, ..column })
}

fn collect<'p>(site: &Site<'p>, list: Table<'p>, found: &mut Vec<Table<'p>>) {
    if list.lists.is_empty() {
        found.push(finished(site, list));
        return;
    }
    let is_plain = |inner: &Table| inner.lists.is_empty() && inner.columns.len() == 1;
    let mut groups = finished(site, list.clone());
    let first_inner = found.len();
    for inner in &list.lists {
        collect(site, with_headings(&list, inner.clone()), found);
    }
    // Groups are offered too, but after the records that they group.
    if !has_own_data(&list) && !list.lists.iter().all(is_plain) && is_grouping(&list) {
        let inner = found[first_inner..].iter().map(|it| it.worth).fold(0.0, f32::max);
        groups.worth = groups.worth.min(0.5 * inner);
    }
    found.push(groups);
}

fn usual<'t, 'p>(list: &'t Table<'p>) -> impl Iterator<Item = &'t Column<'p>> {
    list.columns.iter().filter(|it| !it.is_shared && list.fill(it) >= 0.8 && !it.is_constant())
}

/// Whether its records are things in their own right, and more than a heading over a list.
fn has_own_data(list: &Table<'_>) -> bool {
    let is_heading = |it: &&Column| it.share_within(is_set_off) > 0.5;
    let texts: Vec<&Column> = usual(list).filter(|it| it.role == Role::Text).collect();
    let has_picture = list.columns.iter().any(|it| it.role == Role::Picture);
    texts.len() > 2
        || texts.len() == 2 && !texts.iter().all(is_heading)
        || texts.len() == 1 && has_picture
}

/// Whether most of its text is that of the lists within.
fn is_grouping(list: &Table<'_>) -> bool {
    list.texts().map(Column::mass).sum::<f32>() * 2.0 < list.mass()
}

/// The inner list on its own, each record with the texts that stand above it in its group.
fn with_headings<'p>(groups: &Table<'p>, mut inner: Table<'p>) -> Table<'p> {
    let headings = groups.texts().filter(|it| groups.fill(it) >= 0.5 && it.length() < 120.0);
    let headings = headings.take(if has_own_data(groups) { 1 } else { usize::MAX });
    let shared: Vec<Column> = headings.filter_map(|heading| shared(&inner, heading)).collect();
    inner.columns.extend(shared);
    groups.hoisted_list(inner)
}

/// A column of the records around a list as one of the list's own, if it stands above them all.
pub(super) fn shared<'p>(list: &Table<'p>, heading: &Column<'p>) -> Option<Column<'p>> {
    let texts: Vec<&str> = heading.sample().map(|item| &*item.text).collect();
    let (looks, mut values) = (Looks::of(&texts, false), Vec::<Value>::new());
    for (record, it) in list.records.iter().enumerate() {
        let earlier = values.last().filter(|last| list.records[last.record].owner == it.owner);
        let item = match earlier {
            // The template misses a heading that is wrapped otherwise, but the record stands under it.
            Some(Value { record, item }) => {
                let between =
                    list.records[*record].last.following().take_while(|node| *node < it.first);
                let twins = between.filter(|node| is_twin(*node, item.element()));
                let others = twins.filter_map(|twin| {
                    Value::shown(0, twin, Record { first: twin, last: twin, ..*it }.shown())
                });
                let other = others.filter(|other| looks.oddness(&other.item.text) < 0.2).last();
                Some(other.map_or_else(|| item.clone(), |other| other.item))
            }
            None => heading.values_in(it.owner).first().map(|value| value.item.clone()),
        };
        values.extend(
            item.filter(|item| item.first_node() < it.first).map(|item| Value { record, item }),
        );
    }
    (values.len() * 10 >= list.records.len() * 8).then(|| Column {
        values,
        is_shared: true,
        ..heading.clone()
    })
}

fn is_twin(node: Node<'_>, element: Node<'_>) -> bool {
    is_set_off(element) && node.name() == element.name() && node.classes().eq(element.classes())
}

/// The list with its texts split, its inner lists shaped, and only the columns that are worth having.
pub(super) fn finished<'p>(site: &Site<'p>, mut list: Table<'p>) -> Table<'p> {
    let columns = std::mem::take(&mut list.columns);
    list.columns = columns.into_iter().flat_map(splitting::pieces).collect();
    for inner in std::mem::take(&mut list.lists) {
        nest(site, inner, &mut list);
    }
    let mut kept: Vec<Column> = Vec::new();
    for mut column in std::mem::take(&mut list.columns) {
        column.worth = worth::of_column(&list, &column);
        let says_nothing = column.is_piece
            && column.is_constant()
            && !column.is_of_dates()
            && column.label.is_none();
        if column.worth < LEAST_WORTH || says_nothing {
            continue;
        }
        match kept
            .iter_mut()
            .find(|it| column.repeats_values_of(it) || it.repeats_values_of(&column))
        {
            Some(twin) if is_better(&column, twin) => *twin = column,
            Some(_) => {}
            None => kept.push(column),
        }
    }
    list.columns = best(kept, MOST_COLUMNS);
    list.worth = worth::of_list(site, &list);
    list
}

/// Of two columns with the same values, whether the first is the plainer to read.
fn is_better(column: &Column<'_>, twin: &Column<'_>) -> bool {
    let rank = |it: &Column| (it.values.len(), !it.is_shared, !it.is_piece);
    rank(column) > rank(twin)
}

/// The worthiest, in the order that they had.
pub(super) fn best(mut columns: Vec<Column<'_>>, most: usize) -> Vec<Column<'_>> {
    let mut worths: Vec<f32> = columns.iter().map(|column| column.worth).collect();
    worths.sort_by(|a, b| b.total_cmp(a));
    if let Some(too_little) = worths.get(most) {
        columns.retain(|column| column.worth > *too_little || column.worth == worths[0]);
    }
    columns
}

/// Puts a list into the records around it: as a repeating field if its items are single values.
fn nest<'p>(site: &Site<'p>, list: Table<'p>, around: &mut Table<'p>) {
    let mut list = finished(site, list);
    let singles = list.columns.iter().filter(|it| !it.repeats && list.fill(it) >= 0.2).count();
    if singles > 1 || singles == 1 && list.all_columns().len() > list.texts().count().max(1) {
        around.lists.push(list);
        return;
    }
    for column in std::mem::take(&mut list.columns) {
        let is_kept = column.repeats || list.fill(&column) >= 0.2;
        around.columns.extend(is_kept.then(|| list.hoisted(column)));
    }
    for inner in std::mem::take(&mut list.lists) {
        around.lists.push(list.hoisted_list(inner));
    }
}
