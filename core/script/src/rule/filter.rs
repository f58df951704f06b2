//! The filters that may follow `=>`.

use std::collections::HashSet;
use std::ops::Range;

use regex::Regex;

use super::date::{self, Order};
use super::markup::View;
use super::notes::Notes;
use super::{Found, footnotes, number};
use crate::diagnostic::Span;
use crate::xpath::Allowance;

pub(crate) struct Entry {
    pub name: &'static str,
    pub usage: &'static str,
    pub argument: Argument,
}

/// What a filter takes, and how to make its action of that.
pub(crate) enum Argument {
    Pattern(fn(Regex) -> Action),
    Text(fn(String) -> Action),
    DecimalMark(fn(Option<char>) -> Action),
    DateOrder(fn(Option<Order>) -> Action),
    Replacement(fn(Regex, String) -> Action),
    Nothing(fn() -> Action),
}

pub(crate) static FILTERS: &[Entry] = &[
    Entry { name: "match", usage: "match('pattern')", argument: Argument::Pattern(Action::Match) },
    Entry { name: "split", usage: "split('pattern')", argument: Argument::Pattern(Action::Split) },
    Entry { name: "join", usage: "join('separator')", argument: Argument::Text(Action::Join) },
    Entry { name: "default", usage: "default('text')", argument: Argument::Text(Action::Default) },
    Entry {
        name: "number",
        usage: "number, number('.') or number(',')",
        argument: Argument::DecimalMark(Action::Number),
    },
    Entry {
        name: "date",
        usage: "date, date('dmy'), date('mdy'), date('ymd'), date('dm') or date('md')",
        argument: Argument::DateOrder(Action::Date),
    },
    Entry {
        name: "replace",
        usage: "replace('pattern', 'text')",
        argument: Argument::Replacement(Action::Replace),
    },
    Entry::plain("lower", || Action::Recase(str::to_lowercase)),
    Entry::plain("upper", || Action::Recase(str::to_uppercase)),
    Entry::plain("unique", || Action::Unique),
    Entry::plain("no-footnotes", || Action::NoFootnotes),
    Entry::plain("link", || Action::Link),
    Entry::plain("paragraphs", || Action::View(View::Paragraphs)),
    Entry::plain("html", || Action::View(View::InnerHtml)),
    Entry::plain("outer-html", || Action::View(View::OuterHtml)),
];

impl Entry {
    const fn plain(name: &'static str, action: fn() -> Action) -> Self {
        Self { name, usage: name, argument: Argument::Nothing(action) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Match(Regex),
    Split(Regex),
    Join(String),
    Default(String),
    Number(Option<char>),
    Date(Option<Order>),
    Replace(Regex, String),
    Recase(fn(&str) -> String),
    Unique,
    NoFootnotes,
    Link,
    View(View),
}

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub action: Action,
    pub span: Span,
}

impl Filter {
    /// Whether the filter can work on each value as it is found, without seeing the others.
    pub(crate) fn is_per_value(&self) -> bool {
        !matches!(self.action, Action::Join(_) | Action::Default(_) | Action::Unique)
    }

    /// Whether the filter needs values that have a place on the page.
    pub(crate) fn needs_path(&self) -> bool {
        self.reads_node() || matches!(self.action, Action::Link)
    }

    /// Whether the filter takes a node and not its text, and so must stand first.
    pub(crate) fn reads_node(&self) -> bool {
        matches!(self.action, Action::View(_))
    }

    pub(crate) fn is_default(&self) -> bool {
        matches!(self.action, Action::Default(_))
    }

    pub(super) fn apply<'p>(
        &self,
        values: &mut Vec<Found<'p>>,
        allowance: &Allowance,
        notes: &mut Notes,
    ) {
        match &self.action {
            Action::Match(pattern) => values.retain_mut(|value| {
                matched(pattern, &value.text)
                    .and_then(|range| value.part(range))
                    .map(|part| *value = part)
                    .is_some()
            }),
            Action::Split(pattern) => {
                let parts = values.iter().flat_map(|value| split(pattern, value)).zip(1..);
                *values = parts
                    .map_while(|(part, count)| allowance.fits(count, 0).then_some(part))
                    .collect()
            }
            Action::Join(separator) => join(values, separator, allowance),
            Action::Default(text) if values.is_empty() => {
                values.push(Found::constant(text.clone()))
            }
            Action::Default(_) => {}
            Action::Number(mark) => {
                for value in values {
                    notes.read(self, value, |text, column| number::read(text, *mark, column));
                }
            }
            Action::Date(order) => {
                for value in values {
                    notes.read(self, value, |text, column| date::read(text, *order, column));
                }
            }
            Action::Replace(pattern, text) => {
                let mut bytes = 0;
                rewrite(values, |value| {
                    Some(replaced(&value.text, pattern, text, allowance, &mut bytes))
                })
            }
            Action::Recase(recase) => rewrite(values, |value| Some(recase(&value.text))),
            Action::NoFootnotes => rewrite(values, |value| Some(footnotes::without(value))),
            Action::Link => {
                rewrite(values, |value| Some(value.region?.page().resolve(&value.text)))
            }
            Action::View(view) => rewrite(values, |value| Some(view.of(value.region?))),
            Action::Unique => {
                let mut seen = HashSet::new();
                values.retain(|value| seen.insert(value.text.clone()));
            }
        }
    }
}

/// A value for which `change` gives nothing stays as it is, and one that it leaves empty is dropped.
fn rewrite(values: &mut Vec<Found<'_>>, mut change: impl FnMut(&Found) -> Option<String>) {
    values.retain_mut(|value| {
        if let Some(text) = change(value).filter(|text| *text != value.text) {
            value.rewrite(text);
        }
        !value.text.is_empty()
    });
}

/// The first group that took part in the match, or all of it if the pattern has no groups.
fn matched(pattern: &Regex, text: &str) -> Option<Range<usize>> {
    if pattern.captures_len() == 1 {
        return pattern.find(text).map(|found| found.range());
    }
    pattern.captures(text)?.iter().skip(1).flatten().next().map(|group| group.range())
}

fn split<'p>(pattern: &Regex, value: &Found<'p>) -> impl Iterator<Item = Found<'p>> {
    let end = value.text.len();
    let gaps =
        pattern.find_iter(&value.text).map(|gap| gap.range()).chain(std::iter::once(end..end));
    let mut from = 0;
    gaps.filter_map(move |gap| value.part(std::mem::replace(&mut from, gap.end)..gap.start))
}

/// `bytes` counts what replacing has written, since a replacement can be far longer than its match.
fn replaced(
    text: &str,
    pattern: &Regex,
    by: &str,
    allowance: &Allowance,
    bytes: &mut usize,
) -> String {
    let (mut result, mut from) = (String::new(), 0);
    let mut add = |found: Range<usize>, expand: &dyn Fn(&mut String)| {
        result += &text[std::mem::replace(&mut from, found.end)..found.start];
        expand(&mut result);
        allowance.fits(0, *bytes + result.len())
    };
    let fits = if by.contains('$') {
        pattern.captures_iter(text).all(|it| add(it.get_match().range(), &|to| it.expand(by, to)))
    } else {
        pattern.find_iter(text).all(|it| add(it.range(), &|to| to.push_str(by)))
    };
    *bytes += result.len();
    if fits { (result + &text[from..]).trim().into() } else { String::new() }
}

/// The joined value keeps the place of its first part.
fn join(values: &mut Vec<Found<'_>>, separator: &str, allowance: &Allowance) {
    let bytes = values.iter().map(|value| value.text.len() + separator.len()).sum();
    if !allowance.fits(0, bytes) {
        values.clear();
    } else if values.len() > 1 {
        let text =
            values.iter().map(|value| value.text.as_str()).collect::<Vec<_>>().join(separator);
        values.truncate(1);
        values[0].rewrite(text);
    }
}
