//! Names a column by what its values are.

use super::Suggestion;
use crate::auto::tables::{Column, Role, Table};

pub(super) fn by_value<'p>(table: &Table<'p>, column: &Column<'p>) -> Suggestion {
    let (name, certainty) = match column.role {
        Role::Picture => ("image", 0.6),
        Role::Link if column.share(|link| link.starts_with("mailto:")) > 0.7 => ("email_url", 0.7),
        Role::Link => ("url", 0.7),
        Role::Text => by_form(column).unwrap_or_else(|| by_place(table, column)),
    };
    (name.into(), certainty)
}

/// The type of values that have a form of their own.
pub(super) fn by_form(column: &Column<'_>) -> Option<(&'static str, f32)> {
    let mostly = |test: fn(&str) -> bool| column.length() < 40.0 && column.share(test) > 0.7;
    Some(match () {
        () if column.is_of_dates() => ("date", 0.7),
        () if mostly(is_price) => ("price", 0.7),
        () if mostly(is_email) => ("email", 0.7),
        () if mostly(|text| text.chars().all(|c| "★☆".contains(c))) => ("rating", 0.7),
        () if mostly(is_phone) => ("phone", 0.5),
        () if mostly(|text| text.parse().is_ok_and(|year: u32| (1500..2100).contains(&year))) => {
            ("year", 0.6)
        }
        () if mostly(is_number) => ("number", 0.5),
        () if mostly(|text| digits(text) * 3 >= text.len()) => ("code", 0.5),
        () => return None,
    })
}

fn by_place<'p>(table: &Table<'p>, column: &Column<'p>) -> (&'static str, f32) {
    let stands_in = |tag: &str| column.share_within(|node| node.name() == tag) > 0.7;
    let may_be_a_name = |it: &&Column| {
        it.role == Role::Text
            && !it.is_shared
            && (4.0..120.0).contains(&it.length())
            && it.variety() > 0.6
            && it.share(|text| digits(text) * 5 < text.len()) > 0.7
    };
    let is_first_name =
        table.columns.iter().find(may_be_a_name).is_some_and(|it| std::ptr::eq(it, column));
    match () {
        () if column.is_shared => ("heading", 0.5),
        () if column.repeats && stands_in("p") => ("paragraph", 0.5),
        () if !column.repeats && column.share_within(|node| node.is_heading()) > 0.7 => {
            ("title", 0.6)
        }
        () if column.length() > 120.0 => ("description", 0.5),
        () if !column.repeats && is_first_name => ("name", 0.5),
        () => ("text", 0.2),
    }
}

fn is_email(text: &str) -> bool {
    !text.contains(' ') && text.split_once('@').is_some_and(|(_, host)| host.contains('.'))
}

fn is_number(text: &str) -> bool {
    text.trim_start_matches(['-', '−', '+']).chars().all(|c| c.is_numeric() || "., ".contains(c))
}

fn digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

fn is_price(text: &str) -> bool {
    let is_currency =
        |word: &str| matches!(word, "USD" | "EUR" | "GBP" | "CHF" | "AUD" | "CAD" | "kr" | "zł");
    digits(text) > 0
        && (text.contains(['$', '€', '£', '¥', '₹', '₩', '₽']) || text.split(' ').any(is_currency))
}

fn is_phone(text: &str) -> bool {
    let is_dialled = text.chars().all(|c| c.is_ascii_digit() || "+()- ./".contains(c));
    let is_grouped = text.starts_with(['+', '(', '0']) || text.matches(['-', ' ']).count() == 2;
    is_dialled && is_grouped && (8..=15).contains(&digits(text))
}
