//! Makes a list's columns hold values: no labels, no stray records, and one column for one thing.

use super::{Column, Role, Table};
use crate::auto::align::{Record, is_wording};
use crate::kinship::is_named_otherwise;
use crate::looks::Looks;

/// What may stand between values, and is part of none.
const JOINTS: &[char] = &[' ', '-', '–', '—', '|', ',', ';', ':', '：', '·', '•', '/'];

pub(super) fn tidy(table: &mut Table<'_>) {
    join_alternatives(table);
    drop_strays(table);
    // What seemed to head a column of a table without headings is its first value.
    for column in &mut table.columns {
        column
            .label
            .take_if(|label| column.values[0].record == 0 && *label == column.values[0].item.text);
    }
    let count = table.records.len();
    let is_data = |column: &Column| {
        let is_control = column.share_within(|it| matches!(it.name(), "a" | "button")) > 0.5;

        let is_rare = column.values.len() * 25 < count && column.label.is_none();
        let may_be_same = column.role == Role::Text
            && (column.label.is_some() && !is_control && column.values.len() * 2 > count
                || column.is_of_dates());
        !is_rare
            && (may_be_same
                || !column.is_constant()
                || column.values.len() == 1 && (count < 4 || column.label.is_some()))
    };
    table.columns.retain(is_data);
}

/// Two neighbours of which each record has one, and which look alike, are one value in two markups.
fn join_alternatives(table: &mut Table<'_>) {
    let mut at = 0;
    while at < table.columns.len() {
        let own = &table.columns[at];
        let later = table.columns.iter().enumerate().skip(at + 1);
        let mut near = later.filter(|(_, other)| other.role == own.role).take(4);
        match near.find(|(_, other)| is_alternative(table, own, other)) {
            Some((other, _)) => {
                let other = table.columns.remove(other);
                let own = &mut table.columns[at];
                own.values.extend(other.values);
                own.values.sort_by_key(|value| value.record);
                own.slots.extend(other.slots);
                own.label = own.label.take().or(other.label);
            }
            None => at += 1,
        }
    }
}

fn is_alternative<'p>(table: &Table<'p>, a: &Column<'p>, b: &Column<'p>) -> bool {
    let (few, many) = if a.values.len() < b.values.len() { (a, b) } else { (b, a) };
    let is_apart = || few.values.iter().all(|value| many.values_in(value.record).is_empty());
    let looks_alike = || {
        let texts: Vec<&str> = many.sample().map(|item| &*item.text).collect();
        let looks = Looks::of(&texts, many.role != Role::Text);
        few.mean(|item| looks.oddness(&item.text)) < 0.3
    };
    (a.values.len() + b.values.len()) * 10 >= table.records.len() * 8
        && a.label.as_ref().zip(b.label.as_ref()).is_none_or(|(ours, theirs)| ours == theirs)
        && is_apart()
        && !is_named_otherwise(a.model().element(), b.model().element())
        && looks_alike()
}

/// Rows of headings, and what has too few of the values that the other records have.
fn drop_strays(table: &mut Table<'_>) {
    let usual: Vec<&Column> = table.columns.iter().filter(|it| table.fill(it) >= 0.7).collect();
    let has_digit = |text: &str| text.contains(char::is_numeric);
    let is_numbered = |it: &&&Column| it.role == Role::Text && it.share(has_digit) >= 0.7;
    let numbered: Vec<_> = usual.iter().filter(is_numbered).collect();
    let is_sound = |(at, record): (usize, &Record)| {
        let filled = usual.iter().filter(|column| !column.values_in(at).is_empty()).count();
        let is_first = at == 0 || table.records[at - 1].owner != record.owner;
        let mut numbers = numbered.iter().flat_map(|column| column.values_in(at));
        let is_heading = is_first
            && usual.len() > 1
            && record.first.name() != "li"
            && !numbered.is_empty()
            && numbers.all(|value| is_wording(&value.item.text));
        !is_heading && (filled * 2 >= usual.len() || !table.lists.is_empty())
    };
    let sound: Vec<bool> = table.records.iter().enumerate().map(is_sound).collect();
    if sound.contains(&false) {
        table.retain_records(&sound);
    }
}

/// Without its label, or a label that nearly all the values begin with.
pub(super) fn without_label(mut column: Column<'_>) -> Column<'_> {
    let own =
        column.model().text.split_once([':', '：']).filter(|(_, rest)| !rest.starts_with('/'));
    let own = own.map(|(words, _)| words.trim_end().to_owned()).filter(|words| {
        is_wording(words) && column.share(|text| text.starts_with(words.as_str())) >= 0.8
    });
    let Some(label) = own.or(column.label.clone()) else { return column };
    let length = |text: &str| {
        let rest = text.strip_prefix(&label)?;
        let value = rest.trim_start_matches([':', '：', ' ']);
        (!rest.starts_with(char::is_lowercase)).then_some(text.len() - value.len())
    };
    if column.share(|text| length(text).is_some()) >= 0.8 {
        narrow(&mut column, |text| length(text).unwrap_or(0)..text.len());
        column.label = Some(label);
    }
    column
}

/// Without the punctuation that joins it to its neighbours. `None` if nothing else is there.
pub(super) fn trimmed(mut column: Column<'_>) -> Option<Column<'_>> {
    if column.role != Role::Text {
        return Some(column);
    }
    let is_usual = |column: &Column, test: fn(&str) -> bool| column.share(test) >= 0.6;
    let opens = is_usual(&column, |text| {
        text.starts_with([')', ']']) || text.starts_with(JOINTS) && !is_signed(text)
    });
    let closes = is_usual(&column, |text| text.ends_with(['(', '[']) || text.ends_with(JOINTS));
    let is_piece = column.is_piece;
    narrow(&mut column, |text| {
        let is_opening = |c: char| JOINTS.contains(&c) || matches!(c, ')' | ']');
        let is_closing = |c: char| JOINTS.contains(&c) || matches!(c, '(' | '[');
        let strips_start = (opens || is_piece) && !is_signed(text);
        let rest = if strips_start { text.trim_start_matches(is_opening) } else { text };
        let kept = if closes || is_piece { rest.trim_end_matches(is_closing) } else { rest };
        let start = text.len() - rest.len();
        start..start + kept.len()
    });
    column.values.first()?;
    let is_bracketed = column.share(|text| inside_brackets(text).len() < text.len()) >= 0.8;
    if is_bracketed {
        narrow(&mut column, inside_brackets);
    }
    let ends_a_sentence = |text: &str| {
        text.ends_with('.')
            && text
                .rsplit(' ')
                .next()
                .is_some_and(|it| it.len() > 4 || it.starts_with(char::is_numeric))
    };
    if is_piece && column.length() < 100.0 && column.share(ends_a_sentence) >= 0.8 {
        narrow(&mut column, |text| 0..text.strip_suffix('.').unwrap_or(text).len());
    }
    column.values.first()?;
    Some(without_label(column)).filter(|column| !column.values.is_empty())
}

fn is_signed(text: &str) -> bool {
    text.strip_prefix(['-', '–']).is_some_and(|rest| !rest.is_empty() && !rest.starts_with(' '))
}

/// Without a pair of brackets around it, or one that a cut has left open.
fn inside_brackets(text: &str) -> std::ops::Range<usize> {
    let count = |brackets: [char; 2]| text.matches(brackets).count();
    let (opened, closed) = (count(['(', '[']), count([')', ']']));
    let (starts, ends) = (text.starts_with(['(', '[']), text.ends_with([')', ']']));
    let is_pair = starts && ends && opened == 1 && closed == 1;
    usize::from(is_pair || starts && opened > closed)
        ..text.len() - usize::from(is_pair || ends && closed > opened)
}

/// Keeps of each value the given bytes, and drops those of which nothing is left.
pub(super) fn narrow(column: &mut Column<'_>, part: impl Fn(&str) -> std::ops::Range<usize>) {
    column.values.retain_mut(|value| {
        let (whole, part) = (&value.item.text, part(&value.item.text));
        let kept = &whole[part.clone()];
        let part = part.end - kept.trim_start().len()..part.start + kept.trim_end().len();
        if !part.is_empty() && part.len() < whole.len() {
            value.item = value.item.part(part.clone());
        }
        !part.is_empty()
    });
}
