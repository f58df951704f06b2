//! Whether values look like the old ones: their pattern, their size and their words.

use std::collections::{HashMap, HashSet};

use super::{Clue, Clues};
use crate::dates::is_date;
use crate::item::Item;
use crate::lesson::spread;
use crate::looks::{Looks, file_ending};
use crate::repair::features::{FieldFeatures, shortened};

const SAMPLE: usize = 12;

/// Sites change how they spell dates, so all dates are made to look the same.
fn levelled(text: &str) -> &str {
    if is_date(text) { "01/01/2000" } else { text }
}

/// Means over some values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    log_length: f32,
    digits: f32,
    capitals: f32,
    starts_with_digit: f32,
    ends_a_sentence: f32,
    dates: f32,
    labelled: f32,
    /// The length of the first number.
    size: f32,
}

impl Traits {
    pub fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let all: Vec<Self> = texts.map(Self::of_one).collect();
        let mean =
            |get: fn(&Self) -> f32| all.iter().map(get).sum::<f32>() / all.len().max(1) as f32;
        Self {
            log_length: mean(|it| it.log_length),
            digits: mean(|it| it.digits),
            capitals: mean(|it| it.capitals),
            starts_with_digit: mean(|it| it.starts_with_digit),
            ends_a_sentence: mean(|it| it.ends_a_sentence),
            dates: mean(|it| it.dates),
            labelled: mean(|it| it.labelled),
            size: mean(|it| it.size),
        }
    }

    fn of_one(value: &str) -> Self {
        let text = shortened(levelled(value));
        let share = |part: usize, all: usize| part as f32 / all.max(1) as f32;
        let count = |test: fn(char) -> bool| text.chars().filter(|c| test(*c)).count();
        let words = || text.split(' ').filter(|word| word.starts_with(char::is_alphabetic));
        let number = text.trim_start_matches(|c: char| !c.is_ascii_digit());
        let label = text.split_once(": ").map(|(label, _)| label);
        Self {
            log_length: (text.len() as f32 + 3.0).ln(),
            digits: share(count(char::is_numeric), count(char::is_alphanumeric)),
            capitals: share(
                words().filter(|it| it.starts_with(char::is_uppercase)).count(),
                words().count(),
            ),
            starts_with_digit: text.starts_with(char::is_numeric).into(),
            ends_a_sentence: text.ends_with(['.', '!', '?', '"', '”', '“', '。']).into(),
            dates: is_date(value).into(),
            labelled: (text.ends_with(':') || label.is_some_and(|it| it.split(' ').count() < 3))
                .into(),
            size: number.bytes().take_while(u8::is_ascii_digit).count().min(6) as f32,
        }
    }
}

/// The old values of a field.
pub(in crate::repair) struct Values {
    traits: Traits,
    looks: Looks,
    shapes: HashSet<String>,
    words: Words,
    variety: f32,
    per_record: f32,
    /// If they are links, the kinds of file that they lead to.
    endings: Option<HashSet<String>>,
}

impl Values {
    pub fn of(old: &FieldFeatures) -> Self {
        let texts: Vec<&str> = old.values.iter().map(|text| levelled(text)).collect();
        let are_links = old.settings.iter().any(|setting| setting.is_link);
        Self {
            endings: are_links.then(|| texts.iter().map(|link| ending(link)).collect()),
            traits: Traits::of(old.values.iter().map(String::as_str)),
            looks: Looks::of(&texts, are_links),
            shapes: texts.iter().filter_map(|text| shape(text)).collect(),
            words: Words::of(&texts),
            variety: old.distinct as f32 / old.count.max(1) as f32,
            per_record: old.count as f32 / old.filled.max(1) as f32,
        }
    }

    /// Whether values with these traits are worth a look.
    pub fn admit(&self, new: &Traits) -> bool {
        let old = &self.traits;
        self.endings.is_some()
            || (old.log_length - new.log_length).abs() < 1.9
                && (old.digits - new.digits).abs() < 0.9
                && (old.digits < 0.15 || new.digits > 0.0)
    }

    pub fn are_dates(&self) -> bool {
        self.traits.dates > 0.5
    }

    /// From 0, like an old value, to 1.
    pub fn oddness(&self, text: &str) -> f32 {
        self.looks.oddness(&shortened(levelled(text)))
    }

    pub(super) fn weigh(&self, items: &[Item<'_>], clues: &mut Clues) {
        let sample = || spread(items, SAMPLE).map(|item| &*item.text);
        let (old, new) = (&self.traits, Traits::of(sample()));
        let gap = |get: fn(&Traits) -> f32| (get(old) - get(&new)).abs();
        clues.set(Clue::OtherLength, (gap(|it| it.log_length) - 0.25).max(0.0));
        clues.set(Clue::OtherDigits, gap(|it| it.digits));
        clues.set(Clue::OtherCapitals, gap(|it| it.capitals));
        clues.set(Clue::OtherEdges, gap(|it| it.starts_with_digit) + gap(|it| it.ends_a_sentence));
        clues.set(Clue::OtherKind, gap(|it| it.dates));
        clues.set(Clue::OtherSize, if old.digits > 0.25 { gap(|it| it.size) } else { 0.0 });
        clues.set(Clue::Labelled, (new.labelled - old.labelled).max(0.0));

        let texts: Vec<&str> = sample().map(levelled).collect();
        let mean = |get: &dyn Fn(&str) -> f32| {
            texts.iter().map(|it| get(it)).sum::<f32>() / texts.len() as f32
        };
        clues.set(Clue::Odd, mean(&|text| self.looks.oddness(&shortened(text))));
        clues.set(
            Clue::SameShape,
            mean(&|text| shape(text).is_some_and(|it| self.shapes.contains(&it)).into()),
        );
        clues.set(Clue::SameWords, self.words.likeness(&Words::of(&texts)));

        if let Some(endings) = &self.endings {
            clues.set(Clue::SameFileKind, mean(&|link| endings.contains(&ending(link)).into()));
            clues.set(
                Clue::Document,
                mean(&|link| {
                    (is_document(link) && endings.iter().any(|it| is_document(it))).into()
                }),
            );
        }

        let count = items.len() as f32;
        let variety =
            items.iter().map(|item| &item.text).collect::<HashSet<_>>().len() as f32 / count;
        clues.set(Clue::OtherVariety, (self.variety - variety).max(0.0));
        clues.set(Clue::Many, count.min(40.0).ln());
        clues.set(Clue::OtherCount, (count / self.per_record.max(1.0)).ln().abs());
    }
}

fn ending(link: &str) -> String {
    file_ending(link).to_ascii_lowercase()
}

/// Whether the link leads to a file, and not to another page.
fn is_document(link: &str) -> bool {
    !matches!(&*ending(link), "" | ".htm" | ".html" | ".php" | ".asp" | ".aspx" | ".jsp")
}

/// `$9.9` of "$14.98". Only a short value with a digit has one.
fn shape(text: &str) -> Option<String> {
    let class = |c: char| {
        if c.is_numeric() {
            '9'
        } else if c.is_alphabetic() {
            'a'
        } else {
            c
        }
    };
    (text.len() < 40 && text.contains(char::is_numeric)).then(|| {
        let mut classes: Vec<char> = text.chars().map(class).collect();
        classes.dedup();
        classes.into_iter().collect()
    })
}

/// How many values have each word or telling sign.
struct Words(HashMap<String, f32>);

impl Words {
    fn of(texts: &[&str]) -> Self {
        let mut counts = HashMap::new();
        for text in texts {
            let text = shortened(text).to_lowercase();
            let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            for word in words
                .chain(text.matches(['$', '€', '£', '¥', '%', '@', ',']))
                .collect::<HashSet<_>>()
            {
                *counts.entry(word.to_owned()).or_default() += 1.0;
            }
        }
        Self(counts)
    }

    /// From 0 to 1.
    fn likeness(&self, other: &Self) -> f32 {
        let product = |a: &Self, b: &Self| -> f32 {
            a.0.iter().filter_map(|(word, count)| Some(count * b.0.get(word)?)).sum()
        };
        product(other, self) / (product(self, self) * product(other, other)).sqrt().max(1.0)
    }
}
