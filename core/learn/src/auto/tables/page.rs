//! Offers each page as one record: the values that differ from page to page, that have a label, or
//! that the page states to machines, with its lists inside.

use super::{Column, Role, Table, Value, lists, splitting, tidying, worth};
use crate::auto::site::Site;

const MOST_COLUMNS: usize = 26;
const MOST_LISTS: usize = 4;
const LEAST_WORTH: f32 = 0.9;

/// The record, and whether it is better than the best of the `offers`, which may gain a heading.
pub(super) fn offer<'p>(
    site: &Site<'p>,
    whole: Table<'p>,
    offers: &mut [Table<'p>],
) -> Option<(Table<'p>, bool)> {
    let mut record = Table { records: whole.records.clone(), ..Table::default() };
    let mut columns: Vec<Column> =
        whole.columns.into_iter().flat_map(|it| values(site, it)).collect();
    columns.extend(whole.lists.iter().flat_map(|list| items(site, list)));
    columns.extend(
        whole.lists.iter().flat_map(|list| strays(site, list)).filter_map(tidying::trimmed),
    );
    record.columns = chosen(site, columns);

    let is_read = |list: &Table| {
        let reads = |it: &Column| it.repeats && spread_over(list, it);
        record.columns.iter().any(reads)
    };
    let best = offers.iter().position(|list| !is_read(list));
    let is_part = |list: &&Table| {
        let main = list.columns.iter().max_by(|a, b| a.worth.total_cmp(&b.worth));
        let is_data = |it: &Column| worth::prominence(it) > 0.6 && site.novelty(it) > 0.5;
        let usual = list.texts().filter(|it| !it.is_shared && list.fill(it) >= 0.8).count();
        let is_wide = usual > 1 || usual == 1 && list.all_columns().len() > list.texts().count();
        let leads_away = list.columns.iter().any(|it| it.role == Role::Link && list.fill(it) > 0.7);
        let is_teaser = leads_away
            && mass(list) * 2.0 < mass(&record)
            && mass(&record) > 1000.0 * site.pages.len() as f32;
        !is_read(list) && is_wide && !is_teaser && main.is_some_and(is_data)
    };
    let mut within: Vec<Table> = Vec::new();
    for list in offers.iter().filter(is_part) {
        let is_apart =
            within.iter().all(|other| !is_inside(list, other) && !is_inside(other, list));
        within.extend(is_apart.then(|| list.clone()));
    }
    within.truncate(if site.pages.len() > 1 { MOST_LISTS } else { 1 });
    // What stands above a whole list is the page's own.
    for Table { records, columns, .. } in &mut within {
        let differs = |pair: &[Value]| {
            records[pair[0].record].owner == records[pair[1].record].owner
                && pair[0].item != pair[1].item
        };
        columns.retain(|column| !column.is_shared || column.values.windows(2).any(differs));
    }
    record.lists = within;
    record.lists.sort_by_key(|list| (list.records[0].owner, list.records[0].first.id()));

    let is_best = best.is_none_or(|at| is_about_itself(site, &record, &offers[at]));
    if let Some(best) = best.filter(|_| !is_best) {
        offers[..=best].rotate_right(1);
        // The one thing that tells the pages apart goes with each of their records.
        let own: Vec<&Column> = own_columns(site, &record, &offers[0]).collect();
        let title = own.first().filter(|it| own.len() == 1 && site.pages.len() > 1 && !it.repeats);
        let title = title.and_then(|title| lists::shared(&offers[0], title));
        offers[0].columns.extend(title);
    }
    (!record.columns.is_empty() || record.lists.len() > 1).then_some((record, is_best))
}

/// How much text the table has.
fn mass(table: &Table<'_>) -> f32 {
    table.all_columns().iter().filter(|it| it.role == Role::Text).map(|it| it.mass()).sum()
}

fn is_inside<'p>(list: &Table<'p>, other: &Table<'p>) -> bool {
    other.records.iter().any(|record| record.contains(list.records[0].first))
}

/// Whether the column's values are most of the text of the list's records.
fn spread_over(list: &Table<'_>, column: &Column<'_>) -> bool {
    let middle = list.records[list.records.len() / 2];
    column.values_in(middle.owner).iter().any(|value| middle.contains(value.item.first_node()))
}

/// What the pages say besides the list.
fn own_columns<'t, 'p>(
    site: &'t Site<'p>,
    record: &'t Table<'p>,
    list: &'t Table<'p>,
) -> impl Iterator<Item = &'t Column<'p>> {
    let is_in_list = |column: &Column<'p>| {
        let first = &column.values[0].item;
        let shared = list.columns.iter().filter(|it| it.is_shared).flat_map(|it| &it.values);
        shared
            .map(|it| &it.item)
            .any(|it| it.node.page().root() == first.node.page().root() && it.overlaps(first))
    };
    record.columns.iter().filter(move |it| site.novelty(it) > 0.0 && !is_in_list(it))
}

/// Whether the pages are each about one thing, and not mainly a list.
fn is_about_itself<'p>(site: &Site<'p>, record: &Table<'p>, list: &Table<'p>) -> bool {
    let is_stated =
        |it: &&Column| it.stated.as_ref().is_some_and(|(key, _)| site.is_of_subject(key));
    let is_slight = list.worth < 4.0 && mass(record) > 3.0 * mass(list);
    if record.columns.iter().filter(is_stated).count() >= 3 || is_slight && record.columns.len() > 1
    {
        return true;
    }
    let own = own_columns(site, record, list).count();
    let has_more = own > 1 || record.lists.len() > 1 || own > 0 && !list.lists.is_empty();
    site.pages.len() > 1 && has_more && !site.has_one_title()
}

/// Two pages cannot show that a delimiter is steady.
fn values<'p>(site: &Site<'p>, column: Column<'p>) -> Vec<Column<'p>> {
    match site.pages.len() {
        0..4 => tidying::trimmed(column).into_iter().collect(),
        _ => splitting::pieces(column),
    }
}

/// The repeating fields that a list may be read as, if its items are single values.
fn items<'p>(site: &Site<'p>, list: &Table<'p>) -> Vec<Column<'p>> {
    let inner = list.lists.iter().flat_map(|inner| items(site, inner));
    let is_block =
        |it: &Column| it.model().node.self_and_ancestors().take(3).any(|it| it.is_block());
    let inner: Vec<Column> = inner.filter(is_block).map(|it| list.hoisted(it)).collect();
    let Some(whole) = list.whole() else { return Vec::new() };
    let is_item = list.records[0].first.name() == "li" && list.records.len() > 2 * site.pages.len();
    let usual = list.texts().filter(|it| list.fill(it) >= 0.6).count();
    let is_grouping = inner.iter().any(|it| it.mass() > 0.5 * whole.mass());
    if is_grouping && usual < 2 && (!is_item || inner.iter().any(|it| it.length() < 50.0)) {
        return inner;
    }
    let main = list.texts().max_by(|a, b| a.mass().total_cmp(&b.mass()));
    let main = main.filter(|it| it.mass() > 0.7 * whole.mass() && list.fill(it) > 0.8);
    let is_stated =
        site.stated(&whole).is_some_and(|(key, fully)| fully > 0.7 && site.is_of_subject(&key));
    let is_prose = list.records[0].first.name() == "p"
        && whole.length() > 100.0
        && list.columns.iter().all(|it| it.label.is_none() || list.fill(it) < 0.5);
    let longest = list.texts().max_by(|a, b| a.mass().total_cmp(&b.mass()));
    let runs_on = whole.length() < 120.0
        && whole.share(|it| it.starts_with(char::is_numeric)) > 0.5
        && longest.is_some_and(|it| it.share(|text| text.starts_with(char::is_lowercase)) > 0.6);
    let is_one_value = is_prose
        || runs_on
        || usual < 2 && (list.lists.is_empty() || is_grouping)
        || main.is_some_and(|it| it.length() > 80.0) && usual < 3;
    let has_links = list.columns.iter().any(|it| it.role == Role::Link && list.fill(it) > 0.8);
    if !is_stated && (!is_one_value || has_links && usual > 1) {
        return inner.into_iter().filter(|it| site.stated(it).is_some()).collect();
    }
    let main = main.filter(|it| !it.repeats_values_of(&whole)).cloned();
    [Some(whole), main].into_iter().flatten().map(|it| list.hoisted(it)).collect()
}

/// What stands in just one record of a list on each page is no part of that list.
fn strays<'p>(site: &Site<'p>, list: &Table<'p>) -> Vec<Column<'p>> {
    let inner = list.lists.iter().flat_map(|inner| strays(site, inner));
    let own = list.columns.iter().filter(|it| it.values.len() <= site.pages.len()).cloned();
    let hoisted = own.chain(inner).map(|it| Column { repeats: false, ..list.hoisted(it) });
    let is_single = |it: &Column| it.by_record().count() == it.values.len() && it.values.len() > 1;
    hoisted.filter(is_single).collect()
}

/// The columns that are worth having, in the order of the page.
fn chosen<'p>(site: &Site<'p>, mut columns: Vec<Column<'p>>) -> Vec<Column<'p>> {
    columns
        .retain(|it| site.novelty(it) > 0.0 || worth::prominence(it) > 0.6 && it.length() < 80.0);
    columns.iter_mut().for_each(|column| column.stated = site.stated(column));
    columns.retain(|it| !it.is_label || it.stated.as_ref().is_some_and(|(_, fully)| *fully > 0.95));
    for at in 0..columns.len() {
        // "20 min" is meant where the 20 is stated, and it comes just before its parts.
        let (whole, later) = (&columns[at], columns[at + 1..].iter().take(4));
        let is_core = |it: &&Column| {
            !it.repeats
                && it.role == whole.role
                && (1.0..20.0).contains(&(whole.length() - it.length()))
                && it.overlaps(whole)
                && it.share(|text| text.starts_with(char::is_numeric)) > 0.9
        };
        let stated = later.filter(is_core).find_map(|it| Some((it.stated.clone()?.0, 1.01)));
        columns[at].stated = stated.or(columns[at].stated.take());
        columns[at].worth = own_worth(site, &columns[at]);
    }
    let middle = |it: &Column<'p>, page: usize| Some(it.values_in(page).first()?.item.shown.start);
    let anchors: Vec<Column> = columns.iter().filter(|it| it.worth >= 3.0).cloned().collect();
    for column in &mut columns {
        let (page, at) = (column.values[0].record, column.values[0].item.shown.start);
        let distance = anchors.iter().filter_map(|it| Some(middle(it, page)?.abs_diff(at))).min();
        column.worth *= 0.8 + 0.7 * distance.map_or(0.3, |it| (-(it as f32) / 300.0).exp());
    }
    columns.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut kept: Vec<Column> = Vec::new();
    for mut column in columns.into_iter().take_while(|it| it.worth >= LEAST_WORTH) {
        let is_copy = |it: &Column| {
            column.repeats_values_of(it) && (column.length() > 3.0 || column.overlaps(it))
        };
        if kept.iter().any(is_copy) {
            continue;
        }
        if kept.iter().any(|it| column.overlaps(it) && it.is_piece == column.is_piece) {
            column.worth *= 0.6;
        }
        let is_data = column.worth >= LEAST_WORTH;
        // A long table of figures must leave room for the other fields.
        let is_neighbour = |it: &&Column| {
            it.label.is_some()
                && place(it).0 == place(&column).0
                && place(it).1.abs_diff(place(&column).1) < 250
        };
        if column.label.is_some()
            && kept.iter().filter(is_neighbour).count() > 4
            && !column.stated.as_ref().is_some_and(|it| site.is_of_subject(&it.0))
        {
            column.worth *= 0.5;
        }
        kept.extend(is_data.then_some(column));
    }
    let mut kept = lists::best(kept, MOST_COLUMNS);
    kept.sort_by_key(place);
    kept
}

/// The first page that has the column, and how far into its text.
fn place(column: &Column<'_>) -> (usize, usize) {
    (column.values[0].record, column.values[0].item.shown.start)
}

fn own_worth(site: &Site<'_>, column: &Column<'_>) -> f32 {
    let novelty = if site.pages.len() > 1 { site.novelty(column) } else { 0.35 };
    let stated = column.stated.as_ref().map_or(0.0, |(key, fully)| {
        let is_named = column.role == Role::Text
            && !key.ends_with("site_name")
            && !key.starts_with("ListItem");
        (0.5 + 0.5 * fully)
            * if site.is_of_subject(key) {
                3.0
            } else if is_named {
                1.3
            } else {
                novelty
            }
    });
    let fill = column.by_record().count() as f32 / site.pages.len() as f32;
    let seen = match column.role {
        Role::Text => {
            let is_title = column.share_within(|node| node.name() == "h1") > 0.5;
            let is_figure =
                column.length() < 30.0 && column.share(|it| it.contains(char::is_numeric)) > 0.9;
            let text = column.mass() / site.pages.len() as f32;
            let bulk = if column.repeats {
                (text / 100.0).ln_1p().min(3.0)
            } else {
                0.3 * (text / 50.0).min(1.0)
            };
            let as_link = if worth::is_link_text(column) && column.repeats { 0.3 } else { 1.0 };
            as_link * novelty * (1.3 + bulk)
                + 2.5 * f32::from(is_title)
                + f32::from(column.label.is_some()) * if is_figure { 1.0 } else { 0.5 }
                + 0.4 * f32::from(is_figure)
        }
        Role::Picture => 1.2 * novelty,
        Role::Link => 0.5 * novelty + 0.5 * f32::from(column.label.is_some()),
    };
    let seen = if column.role == Role::Picture && novelty == 0.0 { -stated } else { seen };
    let presence = if site.pages.len() > 3 { fill.sqrt().max(0.9) } else { fill.powf(1.3) };
    let prominence = worth::prominence(column);
    presence * (seen * prominence + stated * prominence.max(0.4))
}
