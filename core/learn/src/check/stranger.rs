//! Text that is much like a field's values, in a kind of place that had none such. Where the field is missing, the
//! value has moved there.

use std::collections::BTreeSet;

use wrapsmith_page::Node;

use super::{
    Case,
    clue::{names_of, place_of},
    reading::{Column, Reading},
    values::{Values, form},
    wording,
};
use crate::{
    kinship::furniture_around, labels::label_before, outcome::quoted, vocabulary::Vocabulary,
};

/// Longer values are told by their bulk.
const LONGEST: usize = 100;
/// How many bytes of text before a record's first value and after its last still count as the record's.
const MARGIN: usize = 400;

/// The kinds of place in which an approved page has other text that could pass for a value.
pub(super) fn haunts(reading: &Reading, look: &Values) -> Option<BTreeSet<String>> {
    let texts =
        spare_texts(reading, 4 * MARGIN).filter(|text| look.is_familiar(text.value().trim()));
    (look.lengths.1 <= LONGEST && !look.are_links).then(|| texts.map(kind_of_place).collect())
}

pub(super) fn newcomer(Case { reading, column, portrait, .. }: Case) -> Option<String> {
    let (haunts, look) = (portrait.haunts.as_ref()?, portrait.look.as_ref()?);
    let is_value = |node: &Node| {
        let text = node.value().trim();
        look.examples.iter().any(|example| is_written_like(text, example))
            && !wording::says_nothing(text)
            && !haunts.contains(&kind_of_place(*node))
            && !is_labelled_otherwise(*node, text, reading, column)
            && is_on_its_own(*node)
    };
    let text = spare_texts(reading, MARGIN).find(is_value)?;
    Some(format!(
        "{} is like its values, and stands where nothing such stood",
        quoted(text.value().trim())
    ))
}

/// The texts among the record's values that no rule takes.
fn spare_texts<'p>(reading: &Reading<'p>, margin: usize) -> impl Iterator<Item = Node<'p>> {
    let map = reading.page.text_map();
    let values = reading.columns.iter().flat_map(|it| &it.items).filter(|it| !it.text.is_empty());
    let shown =
        values.filter_map(|it| it.region).filter(|it| std::ptr::eq(it.page(), reading.page));
    let ranges = shown.map(|it| map.range(it)).filter(|it| !it.is_empty());
    let extent =
        ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..map.text().len());
    let near = extent.start.saturating_sub(margin)..extent.end + margin;
    reading.page.root().region().visible_texts().filter(move |text| {
        near.contains(&map.range(text.region()).start)
            && text.value().trim().len() <= LONGEST
            && !reading.takes(text.region())
            && furniture_around(*text) == 0.0
    })
}

/// The nearest name around a text, and the last few tags down to it: `class=facts dl dd`.
pub(super) fn kind_of_place(text: Node<'_>) -> String {
    let nameless = text.ancestors().take_while(|it| names_of(*it).next().is_none());
    let mut steps: Vec<String> = nameless.take(3).map(|it| it.name().to_owned()).collect();
    steps.extend(text.ancestors().flat_map(names_of).next());
    steps.reverse();
    steps.join(" ")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The word after a figure. A duration may be in any of its units.
fn unit(text: &str) -> Option<String> {
    const TIME: [&str; 9] =
        ["h", "hr", "hour", "std", "stunden", "min", "minute", "minuten", "minuto"];
    let word = words(text).last()?.to_lowercase();
    let word = word.trim_end_matches('s');
    Some(if TIME.contains(&word) { "min" } else { word }.to_owned())
}

/// A figure has the same unit or the same signs. Words are about as many, and have their capitals alike.
fn is_written_like(text: &str, example: &str) -> bool {
    let count = |text: &str| text.split(' ').count();
    if text.contains(char::is_numeric) != example.contains(char::is_numeric)
        || count(text).abs_diff(count(example)) > 2 + example.len() / 20
    {
        return false;
    }
    if example.contains(char::is_numeric) {
        let has_signs = form(example).len() > 2;
        return form(text) == form(example) && (has_signs || unit(example).is_none())
            || unit(example).is_some() && unit(text) == unit(example);
    }
    let style = |text: &str| {
        let is_capital = |word: &str| word.starts_with(char::is_uppercase);
        let capitals = (words(text).next().map(is_capital), words(text).last().map(is_capital));
        (capitals, text.contains(char::is_lowercase), text.ends_with(char::is_alphabetic))
    };
    style(text) == style(example)
}

pub(super) fn is_labelled_otherwise<'p>(
    node: Node<'p>,
    value: &str,
    reading: &Reading<'p>,
    column: &Column<'p>,
) -> bool {
    let place = place_of(node.region(), value);
    let label = place.and_then(|place| label_before(&place, reading.page.root().region()));
    label.is_some_and(|it| {
        it.is_evident && Vocabulary::of_name(column.field.key()).affinity(&it.text) == 0.0
    })
}

/// Not a heading, a label, a control, or a few words of a sentence.
fn is_on_its_own(text: Node<'_>) -> bool {
    let is_wording = |it: Node| {
        it.is_heading() || matches!(it.name(), "dt" | "th" | "label" | "button" | "figcaption")
    };
    let line = text.ancestors().find(|it| it.is_block()).unwrap_or(text);
    let (own, whole) = (text.value().trim(), text.page().text_map().text_of(line.region()));
    // One word or number could be anything, so it must not be a part of a line or of a list either.
    let is_telling =
        own.contains(' ') || form(own).len() > 2 || own == whole && line.name() != "li";
    is_telling && whole.len() <= 2 * LONGEST && !text.ancestors().take(3).any(is_wording)
}
