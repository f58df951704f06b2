//! What no page with one record can tell alone, and many such pages can.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wrapsmith_schema::FieldPath;

use super::{Case, Symptom, SymptomKind, values::form};
use crate::outcome::quoted;

/// Fewer pages than this make no trend.
const LEAST_PAGES: usize = 8;
/// A field counts as gone once chance explains its absence less often than this.
const CHANCE: f64 = 0.02;

/// What one page shows of a field. It is no fault by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    field: FieldPath,
    seen: Seen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Seen {
    /// No value, where `had` approved pages had one and `lacked` had none.
    Nothing { had: usize, lacked: usize },
    /// A value that is unlike the approved ones, such as `was`.
    Odd { text: String, was: String },
    /// The value of a field that differed from one approved page to the next.
    Own(String),
}

impl Hint {
    /// The page's text that a message may come to quote.
    pub fn text_mut(&mut self) -> Option<&mut String> {
        match &mut self.seen {
            Seen::Odd { text, .. } | Seen::Own(text) => Some(text),
            Seen::Nothing { .. } => None,
        }
    }
}

pub(super) fn hint(Case { reading, portrait, column, .. }: Case) -> Option<Hint> {
    let look = portrait.look.as_ref().filter(|_| reading.holders(column).len() == 1)?;
    let is_odd = |text| {
        !look.are_links
            && !portrait.tolerated.contains(&SymptomKind::Misread)
            && !look.odd_among(&[text]).is_empty()
    };
    let always_differed =
        !portrait.repeats && portrait.values >= 3 && look.all_differ(portrait.values);
    let seen = match column.items.first().map(|item| item.text) {
        None => Seen::Nothing {
            had: portrait.filled,
            lacked: portrait.holders.saturating_sub(portrait.filled),
        },
        Some(text) if is_odd(text) => {
            Seen::Odd { text: text.into(), was: quoted(look.examples.first()?) }
        }
        Some(text) if always_differed && form(text) == "a" => Seen::Own(text.into()),
        Some(_) => return None,
    };
    Some(Hint { field: column.field.clone(), seen })
}

/// The hints of a run's pages of one kind. Their order does not matter.
#[derive(Default)]
pub struct Trend {
    pages: usize,
    fields: BTreeMap<FieldPath, Course>,
}

#[derive(Default)]
struct Course {
    absent: usize,
    /// How many approved pages had the field, and how many lacked it.
    approved: (usize, usize),
    odd: usize,
    /// An odd value and an approved one.
    example: Option<(String, String)>,
    first: Option<String>,
    like_first: usize,
}

impl Trend {
    /// Takes one more page that has a record.
    pub fn add(&mut self, hints: Vec<Hint>) {
        self.pages += 1;
        for Hint { field, seen } in hints {
            let course = self.fields.entry(field).or_default();
            match seen {
                Seen::Nothing { had, lacked } => {
                    course.absent += 1;
                    course.approved = (had, lacked);
                }
                Seen::Odd { text, was } => {
                    course.odd += 1;
                    course.example = course.example.take().into_iter().chain([(text, was)]).min();
                }
                Seen::Own(text) => {
                    let first = course.first.get_or_insert_with(|| text.clone());
                    course.like_first += usize::from(*first == text);
                }
            }
        }
    }

    pub fn symptoms(self) -> impl Iterator<Item = Symptom> {
        self.fields.into_iter().filter_map(move |(field, course)| {
            let (kind, text) = course.verdict(self.pages)?;
            Some(Symptom { field, kind, text })
        })
    }
}

impl Course {
    fn verdict(self, pages: usize) -> Option<(SymptomKind, String)> {
        let (filled, (had, lacked)) = (pages - self.absent, self.approved);
        if filled == 0 && pages >= LEAST_PAGES && chance_of_none(had, lacked, pages) < CHANCE {
            let approved = had + lacked;
            let text =
                format!("none of {pages} pages has it, and {had} of {approved} approved had");
            return Some((SymptomKind::Gone, text));
        }
        let text = if self.odd >= LEAST_PAGES && 10 * self.odd >= 9 * filled {
            let (text, was) = self.example?;
            let text = quoted(&text);
            format!("{} of {filled} pages have values such as {text}, unlike {was}", self.odd)
        } else if self.like_first >= LEAST_PAGES && self.like_first == filled {
            let text = quoted(&self.first?);
            format!("is {text} on all {filled} pages, where each approved page had its own")
        } else {
            return None;
        };
        Some((SymptomKind::Misread, text))
    }
}

/// By the rule of succession. One approved page does not count, since authors pick a page for having the field.
fn chance_of_none(had: usize, lacked: usize, pages: usize) -> f64 {
    (1..=pages).map(|page| (lacked + page) as f64 / (had + lacked + page) as f64).product()
}
