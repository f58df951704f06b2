//! Tells data from furniture: what a column or a list is worth to someone who wants the page's data.

use super::{Column, Role, Table};
use crate::auto::site::Site;
use crate::kinship::furniture_around;
use crate::lesson::spread;

/// What is left of the worth of something in a menu, a footer or an advertisement.
const IN_FURNITURE: f32 = 0.1;

/// From [`IN_FURNITURE`] to 1.
pub(super) fn prominence(column: &Column<'_>) -> f32 {
    let aside = |value: &super::Value| {
        let node = value.item.node;
        let is_aside =
            node.ancestors().any(|up| matches!(up.name(), "aside" | "dialog" | "button"));
        furniture_around(node).max(0.5 * f32::from(is_aside))
    };
    let share =
        spread(&column.values, 3).map(aside).sum::<f32>() / column.values.len().min(3) as f32;
    1.0 - (1.0 - IN_FURNITURE) * share
}

pub(super) fn is_link_text(column: &Column<'_>) -> bool {
    column.role == Role::Text && column.share_within(|node| node.name() == "a") > 0.7
}

/// A number that only counts the records.
fn is_counter(column: &Column<'_>) -> bool {
    let number = |text: &str| text.trim_matches(|c: char| !c.is_ascii_digit()).parse::<i64>().ok();
    let numbers: Vec<_> = column.values.iter().take(30).map(|it| number(&it.item.text)).collect();
    let counts_on =
        |pair: &&[Option<i64>]| pair[0].zip(pair[1]).is_some_and(|(a, b)| b == 1 || b - a == 1);
    let steps = numbers.windows(2).filter(counts_on).count();
    numbers[0] == Some(1) && column.length() < 9.0 && steps + 1 == numbers.len()
}

/// A link that carries another address, to share it or to count the click.
fn is_tracking(column: &Column<'_>) -> bool {
    let carries_address = |link: &str| {
        let query = link.split_once('?').map_or("", |(_, query)| query).to_ascii_lowercase();
        query.contains("=http")
            && (query.contains("share") || query.contains("utm_") || link.contains("share"))
    };
    column.role != Role::Text && column.share(carries_address) > 0.5
}

/// About 1 for a column of a list that has another short text in each record.
pub(super) fn of_column(table: &Table<'_>, column: &Column<'_>) -> f32 {
    if is_counter(column) || is_tracking(column) {
        return 0.0;
    }
    let substance = match column.role {
        Role::Link | Role::Picture => 0.4,
        Role::Text if column.is_of_dates() => 1.5,
        Role::Text if is_link_text(column) => 0.4 + column.length().min(60.0) / 100.0,
        Role::Text => 0.8 + column.length().min(120.0) / 150.0,
    };
    let variety = if column.is_of_dates() || column.label.is_some() { 0.7 } else { 0.2 };
    let fill = column.by_record().count() as f32 / table.records.len() as f32;
    substance * fill * (variety + (1.0 - variety) * column.variety())
}

/// It grows with the records and with what each has. The columns have their worth already.
pub(super) fn of_list(site: &Site<'_>, list: &Table<'_>) -> f32 {
    let own = || list.columns.iter().filter(|column| !column.is_shared);
    let Some(main) = own().max_by(|a, b| a.worth.total_cmp(&b.worth)) else { return 0.0 };
    let weight = |it: &Column| if it.is_piece { 0.6 * it.worth } else { it.worth };
    let width: f32 = own().map(weight).sum();
    let texts = own().filter(|it| it.role == Role::Text && it.worth > 0.25).count();
    let is_menu = texts < 2 && (texts == 0 || is_link_text(main) || main.role != Role::Text);
    let shape = if is_menu {
        0.25
    } else if texts < 2 {
        0.5
    } else {
        1.0
    };
    let per_page = list.records.len() as f32 / site.pages.len() as f32;
    let news = if site.pages.len() > 1 { 0.15 + 0.85 * site.novelty(main) } else { 1.0 };
    let within: f32 = list.lists.iter().map(|inner| inner.worth).sum();
    per_page.powf(0.75) * width * shape * prominence(main) * news + within
}
