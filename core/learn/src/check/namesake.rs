//! Markup that is named after a field. Where the field is missing and such a name is new, the value has moved there.

use std::collections::BTreeSet;

use wrapsmith_page::Node;

use super::{
    Case,
    clue::NAMING_ATTRIBUTES,
    reading::{Column, Reading},
    wording,
};
use crate::{kinship::furniture_around, outcome::quoted, vocabulary::Vocabulary};

/// With more than this, the field's name is a common word of the site's markup, and tells nothing.
const MOST: usize = 24;
const LEAST_AFFINITY: f32 = 0.7;

/// Those of an approved page, where they stood beside the field's own value.
pub(super) fn known(reading: &Reading, column: &Column) -> Option<BTreeSet<String>> {
    let names: BTreeSet<_> = all(reading, column).map(|(name, _)| name.to_owned()).collect();
    (names.len() <= MOST).then_some(names)
}

pub(super) fn newcomer(Case { reading, column, portrait, .. }: Case) -> Option<String> {
    let (known, look) = (portrait.namesakes.as_ref()?, portrait.look.as_ref()?);
    let mut unknown = all(reading, column).filter(|(name, _)| !known.contains(*name));
    unknown.find_map(|(name, element)| {
        let text = element.text();
        let is_value = !text.is_empty()
            && look.is_familiar(&text)
            && !wording::says_nothing(&text)
            && !reading.takes(element.region())
            && furniture_around(element) == 0.0;
        is_value.then(|| format!("new markup named {name} holds {}", quoted(&text)))
    })
}

fn all<'p>(reading: &Reading<'p>, column: &Column) -> impl Iterator<Item = (&'p str, Node<'p>)> {
    let field = reading.schema.field(column.field);
    let vocabulary = field.as_ref().map(Vocabulary::of).unwrap_or_default();
    let attributes = reading.page.root().region().attributes_named(NAMING_ATTRIBUTES);
    // A page uses few lists of names, each many times.
    let mut known: foldhash::HashMap<&str, Vec<&str>> = Default::default();
    // Names with digits differ from page to page, so each would be new.
    let speaks = move |name: &&str| {
        !name.contains(|c: char| c.is_ascii_digit()) && vocabulary.affinity(name) >= LEAST_AFFINITY
    };
    attributes.flat_map(move |attribute| {
        let names = attribute.value();
        let speaking = known
            .entry(names)
            .or_insert_with(|| names.split_ascii_whitespace().filter(&speaks).collect());
        speaking.clone().into_iter().filter_map(move |name| Some((name, attribute.parent()?)))
    })
}
