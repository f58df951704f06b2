//! Pairs records that have no key in common by the words that they share, field by field.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use wrapsmith_schema::Element;
use wrapsmith_script::words_in;

use crate::fields;

/// Two records are one from this likeness on.
const ENOUGH: f64 = 0.6;
/// A record is compared only with those that share one of its rarest words, which keeps the search linear.
const RAREST_WORDS: usize = 4;
const RECORDS_FOR_A_WORD: usize = 16;
/// How many records are looked at to weigh the fields.
const SAMPLE: usize = 1000;

/// By field. A price or a date is one word.
type Words = BTreeMap<String, BTreeSet<String>>;

/// The place in the old and in the new version of each pair, out of the `gone` records and the `open` new ones.
pub fn pairs(gone: &[(usize, Element)], new: &[Element], open: Vec<usize>) -> Vec<(usize, usize)> {
    if gone.is_empty() || open.is_empty() {
        return Vec::new();
    }
    let weights = weights(new.iter().take(SAMPLE).chain(gone.iter().map(|it| &it.1).take(SAMPLE)));
    let before: Vec<Words> = gone.iter().map(|(_, record)| words(record)).collect();
    let mut holders = HashMap::<(&str, &str), Vec<usize>>::new();
    for (at, words) in before.iter().enumerate() {
        each(words).for_each(|word| holders.entry(word).or_default().push(at));
    }

    let mut scored = Vec::new();
    for to in open {
        let after = words(&new[to]);
        let mut lists: Vec<Vec<usize>> = Vec::new();
        for holders in each(&after).filter_map(|word| holders.get(&word)) {
            lists.push(holders.iter().copied().take(RECORDS_FOR_A_WORD).collect());
        }
        lists.sort_by_key(Vec::len);
        for at in lists.into_iter().take(RAREST_WORDS).flatten().collect::<BTreeSet<_>>() {
            let score = likeness(&before[at], &after, &weights);
            if score >= ENOUGH && gone[at].1.name == new[to].name {
                scored.push((score, gone[at].0, to));
            }
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut old_taken, mut new_taken) = (HashSet::new(), HashSet::new());
    let pairs = scored.into_iter().map(|(_, from, to)| (from, to));
    pairs
        .filter(|(from, to)| {
            !old_taken.contains(from) && new_taken.insert(*to) && old_taken.insert(*from)
        })
        .collect()
}

fn words(record: &Element) -> Words {
    let mut words = Words::new();
    for (field, value) in fields::values(record) {
        let own = words.entry(field.into()).or_default();
        if fields::is_wordy(&value) {
            own.extend(words_in(&value));
        } else {
            own.insert(value.into());
        }
    }
    words
}

fn each(words: &Words) -> impl Iterator<Item = (&str, &str)> {
    words.iter().flat_map(|(field, own)| own.iter().map(move |word| (&**field, &**word)))
}

/// A field counts as far as it tells records apart, which a few records cannot show. Amounts change more often than
/// words do, and count less.
fn weights<'e>(records: impl Iterator<Item = &'e Element> + Clone) -> HashMap<String, f64> {
    let mut seen = HashMap::<String, HashSet<_>>::new();
    let doubt = 4.0 / (records.clone().count() as f64).powi(2);
    for (field, value) in records.flat_map(fields::values) {
        seen.entry(field.into()).or_default().insert(value);
    }
    let weight = |values: HashSet<std::borrow::Cow<str>>| {
        let is_wordy = values.iter().any(|value| fields::is_wordy(value));
        ((values.len() as f64).ln() + doubt) * if is_wordy { 1.0 } else { 0.35 }
    };
    seen.into_iter().map(|(field, values)| (field, weight(values))).collect()
}

fn likeness(old: &Words, new: &Words, weights: &HashMap<String, f64>) -> f64 {
    let (mut shared, mut total) = (0.0, 0.0);
    for field in old.keys().chain(new.keys().filter(|field| !old.contains_key(*field))) {
        let weight = weights.get(field).copied().unwrap_or(1.0);
        total += weight;
        if let Some((old, new)) = old.get(field).zip(new.get(field)) {
            let common = old.intersection(new).count();
            shared += weight * common as f64 / (old.len() + new.len() - common).max(1) as f64;
        }
    }
    shared / total
}
