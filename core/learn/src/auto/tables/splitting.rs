//! Splits a text that holds several values under a steady delimiter.

use std::ops::Range;

use super::tidying::{narrow, trimmed};
use super::{Column, Role};
use crate::auto::align::is_wording;
use crate::dates::date_in;
use crate::looks::Looks;

/// The share of the values that must have a delimiter.
const STEADY: f32 = 0.8;
const MOST_CUTS: usize = 4;
/// Longer texts are prose, whose punctuation parts no values.
const PROSE: f32 = 200.0;

/// Marks that are only ever used to part things, and marks that values may have in them.
const PLAIN: [&str; 7] = [" | ", " · ", " • ", " — ", " – ", " - ", " / "];
const AMBIGUOUS: [&str; 7] = ["; ", ": ", " (", " [", ", ", ". ", " "];

type Locate = Box<dyn Fn(&str) -> Option<Range<usize>>>;

struct Cut {
    /// Finds the delimiter in a text.
    locate: Locate,
    /// What the delimiter calls the value after it.
    label: Option<String>,
    /// The whole text may well be the value.
    is_doubtful: bool,
}

/// The values that the column holds, from left to right. A doubtful cut keeps the whole as well.
pub(super) fn pieces(column: Column<'_>) -> Vec<Column<'_>> {
    split(column, MOST_CUTS)
}

fn split(column: Column<'_>, cuts: usize) -> Vec<Column<'_>> {
    let Some(column) = trimmed(column) else { return Vec::new() };
    let may_be_cut = cuts > 0 && column.role == Role::Text && !column.repeats;
    let finders = [at_label, at_plain_mark, at_date, at_ambiguous_mark];
    let cut = finders.iter().filter(|_| may_be_cut).find_map(|find| find(&column));
    let Some(Cut { locate, label, is_doubtful }) = cut else { return vec![column] };

    let piece = Column { is_piece: true, ..column.clone() };
    let (mut left, mut right) = (piece.clone(), Column { label, ..piece });
    let side = |before: bool| {
        let texts = column.sample().filter_map(|item| {
            let at = locate(&item.text)?;
            Some(if before { &item.text[..at.start] } else { &item.text[at.end..] })
        });
        Looks::of(&texts.collect::<Vec<_>>(), false)
    };
    let (lefts, rights) = (side(true), side(false));
    let gap = |text: &str| match locate(text) {
        Some(gap) => gap,
        None if rights.oddness(text) + 0.1 < lefts.oddness(text) => 0..0,
        None => text.len()..text.len(),
    };
    narrow(&mut left, |text| 0..gap(text).start);
    narrow(&mut right, |text| gap(text).end..text.len());
    // Words that are always the same, as in "Filed 3 May", are the other piece's label.
    let is_weekday = column.is_of_dates()
        && column.share(|text| text.contains(", ")) > 0.5
        && left.share(|it| it.contains(',')) > 0.5;
    let is_wording_only =
        |it: &Column| it.values.is_empty() || it.is_constant() && is_wording(&it.model().text);
    let has_two_values = !is_wording_only(&left) && !is_wording_only(&right) || is_weekday;
    if is_wording_only(&left) {
        let words = left.values.drain(..).next().map(|value| value.item.text.into_owned());
        right.label = right.label.take().or(words).or(column.label.clone());
    }
    let whole = (is_doubtful && has_two_values).then_some(column);
    let sides = [left, right].into_iter().filter(|side| !side.values.is_empty());
    whole.into_iter().chain(sides.flat_map(|side| split(side, cuts - 1))).collect()
}

/// At "Filed:", or at an abbreviation before a number, such as "No.".
fn at_label(column: &Column<'_>) -> Option<Cut> {
    let text = column.model().text.to_string();
    let words: Vec<&str> = text.split(' ').take(60).collect();
    let ends_label = |at: &usize| {
        let is_number_next = words.get(at + 1).is_some_and(|it| it.starts_with(char::is_numeric));
        let is_abbreviation = words[*at]
            .strip_suffix('.')
            .is_some_and(|it| it.len() <= 3 && is_wording(it) && !it.contains('.'));
        words[*at].ends_with(':') || is_number_next && (is_abbreviation || words[*at] == "#")
    };
    let is_steady = |label: &String| {
        let is_in_date = |text: &str, at: usize| date_in(text).is_some_and(|it| it.contains(&at));
        let holds =
            |text: &str| find_words(text, label).is_some_and(|it| !is_in_date(text, it.start));
        (is_wording(label) || label == "#") && column.share(holds) >= STEADY
    };
    let longest = |end: usize| {
        (end.saturating_sub(2)..=end).map(|at| words[at..=end].join(" ")).find(is_steady)
    };
    let label = (0..words.len()).filter(ends_label).find_map(longest)?;
    // Several words at the start, as in "Gov. Reg. 12", are more likely part of the value.
    if label.contains(' ') && !label.ends_with(':') && text.starts_with(&label) {
        return None;
    }
    let is_doubtful = column.length() > PROSE || column.values.len() < 3;
    let name = label.trim_end_matches(':').to_owned();
    Some(Cut {
        locate: Box::new(move |text| find_words(text, &label)),
        label: Some(name),
        is_doubtful,
    })
}

/// A label is also found in the plural.
fn find_words(text: &str, label: &str) -> Option<Range<usize>> {
    let (stem, ending) = label.split_at(label.trim_end_matches(['.', ':']).len());
    let whole = |(at, _): (usize, &str)| {
        let rest = &text[at + stem.len()..];
        let rest = rest.strip_prefix('s').unwrap_or(rest).strip_prefix(ending)?;
        (!text[..at].ends_with(char::is_alphanumeric)).then(|| at..text.len() - rest.len())
    };
    text.match_indices(stem).find_map(whole)
}

fn at_plain_mark(column: &Column<'_>) -> Option<Cut> {
    let is_in_most = |mark: &&str| column.share(|text| text.contains(mark)) >= STEADY;
    let mark = PLAIN.into_iter().find(is_in_most).filter(|_| column.values.len() > 1)?;
    let (is_first, is_formatted) = better_end(column, mark);
    let is_dash = mark.contains(['-', '–', '—', '/']);
    let is_doubtful = is_dash && !is_formatted;
    (is_formatted || column.length() < PROSE).then(|| at_mark(mark, is_first, is_doubtful))
}

/// Before a date, or after one that the text begins with.
fn at_date(column: &Column<'_>) -> Option<Cut> {
    let is_part = |text: &str| date_in(text).is_some_and(|date| date.len() + 3 < text.len());
    if column.length() > PROSE || column.share(is_part) < STEADY {
        return None;
    }
    let begins = column.share(|text| date_in(text).is_some_and(|date| date.start < 2)) > 0.5;
    let locate = move |text: &str| {
        let date = date_in(text)?;
        Some(if begins { date.end..date.end } else { date.start..date.start })
    };
    let runs_on = |text: &str| {
        locate(text).is_some_and(|at| {
            !begins && text[..at.start].trim_end().ends_with(char::is_alphanumeric)
        })
    };
    let is_doubtful = column.is_of_dates() || column.share(runs_on) > 0.5;
    Some(Cut { locate: Box::new(locate), label: None, is_doubtful })
}

fn at_ambiguous_mark(column: &Column<'_>) -> Option<Cut> {
    if column.values.len() < 3 || column.length() > PROSE || column.is_of_dates() {
        return None;
    }
    let cut = |mark: &'static str| {
        if column.share(|text| text.contains(mark)) < STEADY {
            return None;
        }
        let (is_first, is_formatted) = better_end(column, mark);
        let is_once = column.share(|text| text.matches(mark).count() == 1) >= STEADY;
        let has_words = column.share(|text| text.split(' ').count() > 3) >= STEADY;
        let is_sound = match mark {
            " " | ". " => is_formatted && has_words,
            " (" | " [" => true,
            _ => is_formatted || is_once && column.length() < 80.0,
        };
        let is_first = is_first || matches!(mark, " (" | " [") && !is_formatted;
        is_sound.then(|| at_mark(mark, is_first, true))
    };
    AMBIGUOUS.into_iter().find_map(cut)
}

fn at_mark(mark: &'static str, is_first: bool, is_doubtful: bool) -> Cut {
    let locate = move |text: &str| {
        let at = if is_first { text.find(mark) } else { text.rfind(mark) };
        at.map(|at| at..at + mark.len())
    };
    Cut { locate: Box::new(locate), label: None, is_doubtful }
}

/// Whether to cut at the first mark or at the last, and whether that cuts off a number or a code.
fn better_end(column: &Column<'_>, mark: &str) -> (bool, bool) {
    let is_code = |text: &str| {
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        digits >= 3 && digits * 4 >= text.len()
            || digits > 0 && mark != " " && text.len() <= 2 * digits
    };
    let first = column.share(|text| text.split_once(mark).is_some_and(|it| is_code(it.0)));
    let last = column.share(|text| text.rsplit_once(mark).is_some_and(|it| is_code(it.1)));
    (first >= last || last < STEADY, first.max(last) >= STEADY)
}
