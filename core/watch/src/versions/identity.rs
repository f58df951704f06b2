//! Which record of a new version is which of the old: equal ones first, then by a key, then by likeness.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

use wrapsmith_schema::Element;

use super::{Record, digest, likeness};
use crate::{fields, xml};

#[derive(Clone, Debug)]
pub enum Identity {
    /// The author's.
    Key(Vec<String>),
    /// A page is one record, whatever it says.
    Page,
    Inferred,
}

/// A new version beside the old. Its records have no ids yet.
pub struct Pairing {
    /// For each new record, its place in the old version.
    pub partners: Vec<Option<usize>>,
    /// Empty if there is none.
    key: Vec<String>,
}

impl Pairing {
    pub fn of(old: &[Record], new: &[Element], lines: &[String], identity: &Identity) -> Self {
        let mut pairing = Self { partners: vec![None; new.len()], key: Vec::new() };
        let all_old = old.iter().map(|it| Some(it.xml())).enumerate();
        pairing.pair_equal(all_old, |at| Some(lines[at].as_str()));

        let gone = pairing.unpaired(old.len()).map(|at| (at, old[at].element()));
        let mut gone: Vec<(usize, Element)> = gone.collect();
        let mut is_final = true;
        match identity {
            Identity::Key(key) => pairing.key.clone_from(key),
            Identity::Page if old.len() == 1 && new.len() == 1 => pairing.partners[0] = Some(0),
            _ => (pairing.key, is_final) = infer_key(&gone, new, &pairing.partners),
        }
        let key = pairing.key.clone();
        let keys = gone.iter().map(|(at, record)| (*at, key_of(record, &key)));
        pairing.pair_equal(keys, |at| key_of(&new[at], &key));

        let is_open = |record: &Element| !is_final || key_of(record, &key).is_none();
        let unpaired: HashSet<usize> = pairing.unpaired(old.len()).collect();
        gone.retain(|(at, record)| unpaired.contains(at) && is_open(record));
        let open =
            (0..new.len()).filter(|at| pairing.partners[*at].is_none() && is_open(&new[*at]));
        for (from, to) in likeness::pairs(&gone, new, open.collect()) {
            pairing.partners[to] = Some(from);
        }
        pairing
    }

    /// Several with one value pair off in order.
    fn pair_equal<K: Eq + Hash>(
        &mut self,
        old: impl DoubleEndedIterator<Item = (usize, Option<K>)>,
        value_of_new: impl Fn(usize) -> Option<K>,
    ) {
        let mut waiting = HashMap::<K, Vec<usize>>::with_capacity(old.size_hint().0);
        for (at, value) in old.rev().filter_map(|(at, value)| Some((at, value?))) {
            waiting.entry(value).or_default().push(at);
        }
        for (at, partner) in self.partners.iter_mut().enumerate().filter(|it| it.1.is_none()) {
            *partner = value_of_new(at).and_then(|value| waiting.get_mut(&value)?.pop());
        }
    }

    /// The places of the old records that have no partner.
    pub fn unpaired(&self, old_count: usize) -> impl Iterator<Item = usize> + use<> {
        let mut is_paired = vec![false; old_count];
        self.partners.iter().flatten().for_each(|at| is_paired[*at] = true);
        (0..old_count).filter(move |at| !is_paired[*at])
    }

    /// What a record is known by if it goes and comes back.
    pub fn mark(&self, record: &Element) -> u64 {
        digest(&key_of(record, &self.key).unwrap_or_else(|| xml::line(record)))
    }
}

/// `None` for a record that has none of the fields.
fn key_of(record: &Element, key: &[String]) -> Option<String> {
    let values: Vec<_> = key.iter().map(|field| fields::value(record, field)).collect();
    values.iter().any(Option::is_some).then(|| {
        let values = values.iter().map(|it| it.as_deref().unwrap_or_default());
        values.fold(record.name.to_string(), |key, value| key + "\0" + value)
    })
}

/// The key, and whether it is an identifier, which a record never changes. A title may be corrected.
fn infer_key(
    gone: &[(usize, Element)],
    new: &[Element],
    partners: &[Option<usize>],
) -> (Vec<String>, bool) {
    let Some(sample) = new.first().or(gone.first().map(|(_, record)| record)) else {
        return (Vec::new(), false);
    };
    let named = |test: fn(&[String]) -> bool| {
        let fields = fields::values(sample).map(|(field, _)| field.into_owned());
        fields.filter(move |field| test(&fields::name_words(field))).map(|field| (field, true))
    };
    // In a list of one, any field would pass for a title.
    let title = fields::title_field(sample)
        .filter(|it| new.len().max(gone.len()) > 1 || fields::is_named_as_title(it));
    let candidates = named(is_identifier).chain(named(is_link)).chain(title.map(|it| (it, false)));

    let equal = partners.iter().flatten().count();
    let survivors = |field: &str| {
        let after = distinct_values(new.iter(), field)?;
        let before = distinct_values(gone.iter().map(|(_, record)| record), field)?;
        Some(equal + before.intersection(&after).count())
    };
    let unique: Vec<_> = candidates.filter_map(|it| Some((survivors(&it.0)?, it))).collect();
    // A link that holds a session's number is unique too, but never the same twice.
    let most = unique.iter().map(|(survivors, _)| *survivors).max().unwrap_or_default();
    let best = unique.into_iter().find(|(survivors, _)| 2 * survivors >= most);
    best.map_or((Vec::new(), false), |(_, (field, is_final))| (vec![field], is_final))
}

/// `None` unless each record has a value of its own.
fn distinct_values<'e>(
    records: impl ExactSizeIterator<Item = &'e Element>,
    field: &str,
) -> Option<HashSet<std::borrow::Cow<'e, str>>> {
    let mut values = HashSet::with_capacity(records.len());
    for record in records {
        values.insert(fields::value(record, field)?).then_some(())?;
    }
    Some(values)
}

fn is_identifier(words: &[String]) -> bool {
    const ANYWHERE: [&str; 9] =
        ["id", "sku", "isbn", "ean", "gtin", "asin", "doi", "uuid", "docket"];
    const ALONE: [&str; 4] = ["key", "code", "ref", "reference"];
    words.iter().any(|word| ANYWHERE.contains(&word.as_str()))
        || matches!(words, [word] if ALONE.contains(&word.as_str()))
}

fn is_link(words: &[String]) -> bool {
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    has(&["link", "url", "href", "permalink"])
        && !has(&["image", "img", "photo", "picture", "thumbnail", "logo"])
}
