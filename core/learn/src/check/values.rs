//! What a field's values are like.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::reading::Column;
use crate::{lesson::spread, looks::Looks};

const MOST_EXAMPLES: usize = 10;
const MOST_FORMS: usize = 24;
const LONGEST_EXAMPLE: usize = 160;
/// Fewer values than this say little of the next one.
pub(super) const ENOUGH: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Values {
    /// One of each form first.
    pub examples: Vec<String>,
    forms: BTreeSet<String>,
    /// The least and the most bytes.
    pub lengths: (usize, usize),
    pub distinct: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub are_links: bool,
}

impl Values {
    pub fn of(column: &Column) -> Self {
        let texts: Vec<_> = column.items.iter().map(|item| item.text).collect();
        let mut forms = BTreeSet::new();
        let mut examples = texts.clone();
        examples.retain(|text| forms.len() < MOST_FORMS && forms.insert(form(text)));
        examples.extend(spread(&texts, MOST_EXAMPLES));
        let lengths = texts.iter().map(|text| text.len());
        Self {
            examples: first_distinct(examples.into_iter().map(|text| shortened(text).to_owned())),
            forms,
            lengths: (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0)),
            distinct: texts.iter().collect::<HashSet<_>>().len(),
            are_links: column.regions().any(|region| region.first().is_link()),
        }
    }

    pub fn merge(&mut self, other: Self) {
        // In turn, so that each page keeps a say.
        let (ours, theirs) = (std::mem::take(&mut self.examples), other.examples);
        let in_turn = (0..MOST_EXAMPLES).flat_map(|at| [ours.get(at), theirs.get(at)]).flatten();
        self.examples = first_distinct(in_turn.cloned());
        self.forms.extend(other.forms);
        self.lengths = (self.lengths.0.min(other.lengths.0), self.lengths.1.max(other.lengths.1));
        self.distinct += other.distinct;
        self.are_links |= other.are_links;
    }

    /// A quick test that nearly all good values pass.
    pub fn is_familiar(&self, text: &str) -> bool {
        (self.lengths.0 / 3..=3 * self.lengths.1 + 10).contains(&text.len())
            && self.forms.contains(&form(text))
    }

    /// The texts that are unlike every example.
    pub fn odd_among<'t>(&self, texts: &[&'t str]) -> Vec<&'t str> {
        let mut odd = texts.to_vec();
        odd.retain(|text| !self.is_familiar(text));
        if !odd.is_empty() {
            let examples: Vec<_> = self.examples.iter().map(String::as_str).collect();
            let looks = Looks::of(&examples, self.are_links);
            odd.retain(|text| {
                looks.oddness(shortened(text)) >= 0.6 || text.len() > 10 * self.lengths.1 + 100
            });
        }
        odd
    }

    /// Whether so many values were all different, on whichever pages they stood.
    pub fn all_differ(&self, values: usize) -> bool {
        self.examples.len() >= values.min(MOST_EXAMPLES)
    }

    pub fn has(&self, text: &str) -> bool {
        self.examples.iter().any(|example| example == text)
    }
}

fn first_distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(text.clone())).take(MOST_EXAMPLES).collect()
}

fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_EXAMPLE)]
}

/// `£9.9` for "£12.50" and `a9,9` for "May 3, 2024". Prose is `a`, whatever its punctuation.
pub(super) fn form(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(32)];
    if 5 * start.bytes().filter(u8::is_ascii_digit).count() < start.len() {
        return "a".into();
    }
    let mut form = String::new();
    for c in start.chars().filter(|c| *c != ' ') {
        let class = match c {
            '0'..='9' => '9',
            _ if c.is_alphabetic() => 'a',
            _ => c,
        };
        if !form.ends_with(class) {
            form.push(class);
        }
    }
    form
}

/// The one number in a text such as "£1,250.00", to compare it with another that is written alike.
pub(super) fn amount(text: &str) -> Option<f64> {
    let number = text.trim_matches(|c: char| !c.is_ascii_digit());
    // More than a currency or a unit around it makes it a code or an address.
    if text.len() > number.len() + 6 {
        return None;
    }
    let decimals = number.rsplit_once(['.', ',']).map(|(_, it)| it.len()).filter(|it| *it != 3);
    let digits: u64 = number.replace(['.', ',', ' '], "").parse().ok()?;
    Some(digits as f64 / 10_f64.powi(decimals.unwrap_or(0) as i32))
}

/// In how many of a few records the first field has the smaller amount, and in how many the greater.
pub(super) fn ranking(first: &Column, second: &Column, records: usize) -> (usize, usize) {
    let pairs = spread(&first.items, records).filter_map(|item| {
        Some((amount(item.text)?, amount(second.in_holder(item.holder).first()?.text)?))
    });
    pairs
        .fold((0, 0), |(less, more), (a, b)| (less + usize::from(a < b), more + usize::from(a > b)))
}
