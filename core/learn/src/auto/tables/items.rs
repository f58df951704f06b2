//! Reads the lists of a page about one thing as fields of that thing.

use super::{Column, Role, Table};
use crate::auto::site::Site;

/// The repeating fields that a list may be read as, if its items are single values.
pub(super) fn of<'p>(site: &Site<'p>, list: &Table<'p>) -> Vec<Column<'p>> {
    let is_line =
        |it: &Column| it.model().node.self_and_ancestors().take(3).any(|it| it.is_block());
    let inner = list.lists.iter().flat_map(|inner| of(site, inner)).filter(is_line);
    let mut inner: Vec<Column> = inner.map(|column| list.hoisted(column)).collect();
    let Some(whole) = list.whole() else { return Vec::new() };
    let usual = list.texts().filter(|it| list.fill(it) >= 0.6).count();
    let holds_a_list = usual < 2 && inner.iter().any(|it| it.mass() > 0.5 * whole.mass());
    // An item of several paragraphs is still one item.
    let is_item = list.records[0].first.name() == "li" && list.records.len() > 2 * site.pages.len();
    if holds_a_list && (!is_item || inner.iter().any(|it| it.length() < 50.0)) {
        return inner;
    }
    let whole = Column { stated: site.stated(&whole), ..whole };
    let is_stated =
        site.states_of_subject(&whole) && whole.stated.as_ref().is_some_and(|it| it.1 > 0.7);
    let longest = list.texts().max_by(|a, b| a.mass().total_cmp(&b.mass()));
    let main = longest.filter(|it| it.mass() > 0.7 * whole.mass() && list.fill(it) > 0.8);
    let is_one_value = is_prose(list, &whole)
        || longest.is_some_and(|longest| is_amount_of(longest, &whole))
        || usual < 2 && list.lists.is_empty()
        || holds_a_list
        || usual < 3 && main.is_some_and(|it| it.length() > 80.0);
    let has_links = list.columns.iter().any(|it| it.role == Role::Link && list.fill(it) > 0.8);
    if !is_stated && (!is_one_value || has_links && usual > 1) {
        inner.retain(|column| site.stated(column).is_some());
        return inner;
    }
    // Whether a number or a caption belongs to the item's text, nobody can tell.
    let stands_alone = |it: &&Column| {
        it.share(|text| {
            text.starts_with(char::is_alphanumeric) && !text.starts_with(char::is_lowercase)
        }) > 0.7
    };
    let main = main.filter(stands_alone).filter(|it| !it.repeats_values_of(&whole)).cloned();
    [Some(whole), main].into_iter().flatten().map(|column| list.hoisted(column)).collect()
}

fn is_prose(list: &Table<'_>, whole: &Column<'_>) -> bool {
    list.records[0].first.name() == "p"
        && whole.length() > 100.0
        && list.columns.iter().all(|it| it.label.is_none() || list.fill(it) < 0.5)
}

/// Whether the items read as "3 spare fuses" does.
fn is_amount_of(thing: &Column<'_>, whole: &Column<'_>) -> bool {
    whole.length() < 120.0
        && whole.share(|text| text.starts_with(char::is_numeric)) > 0.5
        && thing.share(|text| text.starts_with(char::is_lowercase)) > 0.6
}

/// What stands in just one record of a list on each page is no part of that list.
pub(super) fn strays<'p>(site: &Site<'p>, list: &Table<'p>) -> Vec<Column<'p>> {
    let inner = list.lists.iter().flat_map(|inner| strays(site, inner));
    let own = list.columns.iter().filter(|it| it.values.len() <= site.pages.len()).cloned();
    let hoisted = own.chain(inner).map(|it| Column { repeats: false, ..list.hoisted(it) });
    let is_single = |it: &Column| it.by_record().count() == it.values.len() && it.values.len() > 1;
    hoisted.filter(is_single).collect()
}
