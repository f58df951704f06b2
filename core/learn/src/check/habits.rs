//! How a field stands in its records, so that one record that departs from it can be told.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, Region};

use super::{
    clue::names_of,
    reading::{Column, Item, Reading, element_of, overlap},
    stranger::kind_of_place,
    values::form,
};
use crate::lesson::spread;

/// How many approved records are surveyed.
const SURVEYED: usize = 300;
const MOST_FORMS: usize = 24;
/// The longest text that is searched for a value.
const SHORT: usize = 50;

/// Only two kinds of value can be told from other text: figures, by their signs, and the few words that recur.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Habits {
    /// Of prices, dates or codes as they stand on the page, before any filter. Empty for words that recur.
    forms: BTreeSet<String>,
    /// The markup of the values.
    homes: BTreeSet<String>,
    /// The kinds of place in which records have other text that could pass for a value.
    haunts: BTreeSet<String>,
    /// Some were crossed out, as a former price is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    are_struck: bool,
}

impl Habits {
    pub fn of<'p>(reading: &Reading<'p>, column: &Column<'p>) -> Option<Self> {
        let shown = || spread(&column.items, MOST_FORMS).filter_map(as_shown);
        let form_of = |text: String| pieces(&text).map(form).find(|form| form.len() > 2);
        let mut forms: Vec<String> = shown().filter_map(form_of).collect();
        if 2 * forms.len() <= shown().count() {
            forms.clear();
            let are_words = shown().any(|text| text.len() <= SHORT && form(&text) == "a");
            if !are_words || 2 * counts(column).len() > column.items.len() {
                return None;
            }
        }
        let regions = || spread(&column.items, SURVEYED).filter_map(|item| item.region);
        let are_struck = regions().any(|region| region.visible_texts().take(4).any(is_struck));
        let homes = regions().map(|region| markup_of(element_of(region))).collect();
        let habits =
            Self { forms: forms.into_iter().collect(), homes, haunts: BTreeSet::new(), are_struck };
        let (likes, holders) =
            (Likes::new(&habits, column), Vec::from_iter(0..reading.holders(column).len()));
        let others =
            spread(&holders, SURVEYED).flat_map(|at| likes.in_record(reading, column, *at));
        let haunts = others.map(|(text, _)| kind_of_place(text)).collect();
        Some(Self { haunts, ..habits })
    }

    pub fn merge(&mut self, other: Self) {
        self.forms.extend(other.forms);
        self.homes.extend(other.homes);
        self.haunts.extend(other.haunts);
        self.are_struck |= other.are_struck;
    }

    pub fn are_figures(&self) -> bool {
        !self.forms.is_empty()
    }

    pub fn is_home(&self, element: Node<'_>) -> bool {
        self.homes.contains(&markup_of(element))
    }

    /// Whether a text is crossed out, as no approved value was.
    pub fn is_struck_out(&self, text: Node<'_>) -> bool {
        !self.are_struck && is_struck(text)
    }

    pub fn is_haunt(&self, text: Node<'_>) -> bool {
        self.haunts.contains(&kind_of_place(text))
    }
}

/// Finds text that is like a field's values on one page.
pub(super) struct Likes<'a, 'p> {
    habits: &'a Habits,
    /// How often each value stands there, unless they are figures.
    counts: HashMap<&'p str, usize>,
}

impl<'a, 'p> Likes<'a, 'p> {
    pub fn new(habits: &'a Habits, column: &Column<'p>) -> Self {
        Self {
            habits,
            counts: if habits.are_figures() { HashMap::default() } else { counts(column) },
        }
    }

    /// The figure in a text, or all of it if several records have it as their value.
    pub fn in_text<'t>(&self, text: &'t str) -> Option<&'t str> {
        if !self.habits.are_figures() {
            return Some(text).filter(|text| self.counts.get(text).is_some_and(|count| *count > 1));
        }
        let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
        has_digit.then(|| pieces(text).find(|piece| self.habits.forms.contains(&form(piece))))?
    }

    /// Those in a record that the field does not take, each with its text node. A whole page has too many to tell.
    pub fn in_record(
        &self,
        reading: &Reading<'p>,
        column: &Column<'p>,
        holder: usize,
    ) -> impl Iterator<Item = (Node<'p>, &'p str)> {
        let is_own = move |text: Node<'p>| {
            let mut own = column.in_holder(holder).iter().filter_map(|item| item.region);
            own.any(|region| overlap(region, text.region()))
        };
        let record = (reading.holders(column).len() > 1).then(|| reading.scope(column, holder));
        let texts = record.into_iter().flat_map(Region::visible_texts);
        let likes = texts.filter_map(|text| Some((text, self.in_text(text.value().trim())?)));
        likes.filter(move |(text, _)| !is_own(*text))
    }
}

fn is_struck(text: Node<'_>) -> bool {
    text.ancestors().take(3).any(|it| matches!(it.name(), "s" | "del" | "strike"))
}

fn counts<'p>(column: &Column<'p>) -> HashMap<&'p str, usize> {
    let mut counts = HashMap::default();
    column.items.iter().for_each(|item| *counts.entry(item.text).or_default() += 1);
    counts
}

/// The whole words on the page that gave a value: "£8.50" for "8.5". `None` for what nobody sees.
pub(super) fn as_shown(item: &Item<'_>) -> Option<String> {
    let text = item.region.filter(|region| region.has_text())?.text();
    let Some(at) = text.find(item.text) else { return Some(text) };
    let (start, after) = (text[..at].rfind(' ').map_or(0, |space| space + 1), at + item.text.len());
    Some(text[start..text[after..].find(' ').map_or(text.len(), |space| after + space)].to_owned())
}

/// A short text, and then each of its words.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let short = Some(text).filter(|text| text.len() <= SHORT);
    let all = short.into_iter().flat_map(|text| [text].into_iter().chain(text.split_whitespace()));
    all.map(|piece| piece.trim_end_matches(['.', ',', ';']))
}

/// An element's tag and names, and the kinds of element with text inside: `p class=price del ins`.
fn markup_of(element: Node<'_>) -> String {
    let inner = element.descendants().filter(|it| it.is_element() && it.region().has_text());
    let inner: BTreeSet<&str> = inner.take(8).map(Node::name).collect();
    let names = names_of(element).filter(|name| !name.starts_with("id="));
    let parts = [element.name().to_owned()].into_iter().chain(names);
    parts.chain(inner.into_iter().map(str::to_owned)).collect::<Vec<_>>().join(" ")
}
