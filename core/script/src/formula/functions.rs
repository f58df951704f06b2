//! What XPath 1.0 lacks for asking about records: prices as pages spell them, times, and words.

use std::collections::HashSet;

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

use crate::rule::plain_number;
use crate::xpath::Value;
use crate::xpath::functions::Parameter::{Anything, Text};
use crate::xpath::functions::{Call, Function};
use crate::xpath::tree::Type;

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("amount", &[Text], Type::Number, |call| Value::Number(amount_in(&call.text(0)))),
    Function::new("fall", &[Text, Text], Type::Number, fall),
    Function::new("time", &[Text], Type::Number, time),
    Function::new("has-words", &[Anything, Text], Type::Boolean, has_words),
];

/// How a formula makes a number of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Plain,
    Amount,
    Time,
}

impl Reading {
    pub fn can_read(self, text: &str) -> bool {
        match self {
            Self::Plain => !Value::Text(text.into()).to_number().is_nan(),
            Self::Amount => !amount_in(text).is_nan(),
            Self::Time => time_in(text, &TimeZone::UTC).is_some(),
        }
    }

    /// The number that a page means by a text such as `1.299,00 €`.
    pub fn amount(text: &str) -> Option<f64> {
        Some(amount_in(text)).filter(|amount| !amount.is_nan())
    }
}

/// What XPath reads as a number is one, so the `1.299` that `=> number` wrote is in no doubt.
fn amount_in(text: &str) -> f64 {
    match Value::Text(text.into()).to_number() {
        plain if !plain.is_nan() => plain,
        _ => plain_number(text).and_then(|plain| plain.parse().ok()).unwrap_or(f64::NAN),
    }
}

/// By what share of itself an amount fell. Rounded, so that a cut of exactly a tenth is not just under one.
fn fall<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let [old, new] = [0, 1].map(|at| amount_in(&call.text(at)));
    Value::Number(((old - new) / old.abs() * 1e9).round() / 1e9)
}

/// A date or a time as ISO 8601 writes it. `zone` counts where it has no offset.
pub fn time_in(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    let local = || zone.to_timestamp(text.trim().parse::<DateTime>().ok()?).ok();
    text.trim().parse().ok().or_else(local)
}

fn time<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let zone = match call.focus.session.param("zone") {
        "" => TimeZone::system(),
        name => TimeZone::get(name).unwrap_or(TimeZone::UTC),
    };
    Value::Number(time_in(&call.text(0), &zone).map_or(f64::NAN, |time| time.as_second() as f64))
}

/// In lower case. In scripts that put no space between words, each character counts as one.
pub fn words_in(text: &str) -> impl Iterator<Item = String> {
    let stands_alone = |c| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}');
    let runs = text.split(|c: char| !c.is_alphanumeric());
    let pieces = runs.flat_map(move |run| run.split_inclusive(stands_alone));
    let words = pieces.flat_map(move |piece| {
        let before = piece.strip_suffix(stands_alone).unwrap_or(piece);
        [before, &piece[before.len()..]]
    });
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn has_words<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let present: HashSet<String> = call.focus.value(&call.arguments[0]).words().collect();
    let wanted = call.text(1);
    let mut wanted = words_in(&wanted).peekable();
    Value::Boolean(wanted.peek().is_some() && wanted.all(|word| present.contains(&word)))
}

impl Value<'_, '_> {
    /// The words of all its nodes. An element's edge parts words.
    pub fn words(self) -> impl Iterator<Item = String> {
        let mut words = Vec::new();
        match self {
            Self::Nodes(regions) => {
                let nodes = regions.iter().flat_map(|region| region.nodes());
                for node in nodes.flat_map(|node| [node].into_iter().chain(node.descendants())) {
                    words.extend(words_in(node.value()));
                }
            }
            other => words.extend(words_in(&other.into_text())),
        }
        words.into_iter()
    }
}
