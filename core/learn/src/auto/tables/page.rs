//! Offers each page as one record, with its lists inside, and says whether that is what it is.

use super::{Column, Role, Table, Value, items, lists, selection, splitting, tidying, worth};
use crate::auto::site::Site;

const MOST_LISTS: usize = 4;
/// How many values of a page are copied into each record of its one list.
const MOST_SHARED: usize = 3;

/// The record, and whether it is better than the best of the `offers`. If it is not, that one
/// comes first, with what tells the pages apart in each of its records.
pub(super) fn offer<'p>(
    site: &Site<'p>,
    whole: Table<'p>,
    offers: &mut [Table<'p>],
) -> Option<(Table<'p>, bool)> {
    let Table { records, columns, lists, .. } = whole;
    let mut columns: Vec<Column> = columns.into_iter().flat_map(|it| values(site, it)).collect();
    columns.extend(lists.iter().flat_map(|list| items::of(site, list)));
    columns
        .extend(lists.iter().flat_map(|it| items::strays(site, it)).filter_map(tidying::trimmed));
    let mut record =
        Table { records, columns: selection::chosen(site, columns), ..Table::default() };
    record.lists = lists_within(site, &record, offers);

    let best = offers.iter().position(|list| !is_read(&record, list));
    let list = best.filter(|at| !is_about_itself(site, &record, &offers[*at]));
    if let Some(best) = list {
        offers[..=best].rotate_right(1);
        let own = own_columns(site, &record, &offers[0]);
        let shared = own
            .into_iter()
            .filter(|it| site.pages.len() > 1 && !it.repeats && it.role == Role::Text);
        let shared = shared.filter_map(|title| lists::shared(&offers[0], title)).collect();
        offers[0].columns.extend(lists::best(shared, MOST_SHARED));
    }
    (!record.columns.is_empty() || record.lists.len() > 1).then_some((record, list.is_none()))
}

/// A few pages cannot show that a delimiter is steady.
fn values<'p>(site: &Site<'p>, column: Column<'p>) -> Vec<Column<'p>> {
    match site.has_many_pages() {
        true => splitting::pieces(column),
        false => tidying::trimmed(column).into_iter().collect(),
    }
}

/// Whether a repeating field of the record has the list's items already.
fn is_read(record: &Table<'_>, list: &Table<'_>) -> bool {
    let middle = list.records[list.records.len() / 2];
    let items =
        record.columns.iter().filter(|it| it.repeats).flat_map(|it| it.values_in(middle.owner));
    items.map(|value| value.item.first_node()).any(|node| middle.contains(node))
}

/// The lists that belong to what the page is about, in its order.
fn lists_within<'p>(site: &Site<'p>, record: &Table<'p>, offers: &[Table<'p>]) -> Vec<Table<'p>> {
    let is_long_read = record.mass() > 1000.0 * site.pages.len() as f32;
    let belongs = |list: &&Table<'p>| {
        let main = list.columns.iter().max_by(|a, b| a.worth.total_cmp(&b.worth));
        let is_data = |it: &Column| worth::prominence(it) > 0.6 && site.novelty(it) > 0.5;
        let usual = list.texts().filter(|it| !it.is_shared && list.fill(it) >= 0.8).count();
        let is_wide = usual > 1 || usual == 1 && list.all_columns().len() > list.texts().count();
        // Beside a long text, lists of links are teasers, and uneven ones are its sections.
        let leads_away = list.all_columns().iter().any(|it| it.role == Role::Link);
        let is_aside = is_long_read && list.mass() < record.mass() && (leads_away || usual < 2);
        !is_read(record, list) && is_wide && !is_aside && main.is_some_and(is_data)
    };
    let is_inside = |list: &Table<'p>, other: &Table<'p>| {
        other.records.iter().any(|record| record.contains(list.records[0].first))
    };
    let mut within: Vec<Table> = Vec::new();
    for list in offers.iter().filter(belongs) {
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
    within.sort_by_key(|list| (list.records[0].owner, list.records[0].first.id()));
    within
}

/// What the pages say besides the list.
fn own_columns<'t, 'p>(
    site: &Site<'p>,
    record: &'t Table<'p>,
    list: &Table<'p>,
) -> Vec<&'t Column<'p>> {
    let is_in_list = |Value { record: page, item }: &Value<'p>| {
        let shared = list.columns.iter().filter(|it| it.is_shared).flat_map(|it| &it.values);
        shared.filter(|it| list.records[it.record].owner == *page).any(|it| it.item.overlaps(item))
    };
    record
        .columns
        .iter()
        .filter(|it| site.novelty(it) > 0.0 && !is_in_list(&it.values[0]))
        .collect()
}

/// Whether the pages are each about one thing, and not mainly the list.
fn is_about_itself<'p>(site: &Site<'p>, record: &Table<'p>, list: &Table<'p>) -> bool {
    let stated = record.columns.iter().filter(|it| site.states_of_subject(it)).count();
    let is_slight =
        list.worth < 4.0 && record.mass() > 3.0 * list.mass() && record.columns.len() > 1;
    if stated >= 3 || is_slight {
        return true;
    }
    let own = own_columns(site, record, list);
    let is_long = list.records.len() >= 8 * site.pages.len()
        && list.mass() > 12.0 * own.iter().map(|it| it.mass()).sum::<f32>();
    let fit_in_each_record = if is_long { usize::MAX } else { 1 };
    let has_more = own.len() > fit_in_each_record
        || record.lists.len() > 1 && record.mass() > 1.2 * list.mass()
        || !own.is_empty() && !list.lists.is_empty();
    site.pages.len() > 1 && has_more && !site.has_one_title()
}
