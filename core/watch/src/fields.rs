//! A record as named values. A field is `name`, `@name` or `#text`, as in a script.

use std::{borrow::Cow, collections::BTreeMap};

use wrapsmith_schema::{Content, Element, FieldPath};

use crate::xml;

/// Each value with its field. A nested element is one value.
pub fn values(record: &Element) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    let attributes =
        record.attributes.iter().map(|(name, value)| (format!("@{name}").into(), value.into()));
    attributes.chain(record.content.iter().map(|content| match content {
        Content::Text(text) => (FieldPath::TEXT.into(), text.into()),
        Content::Element(child) => ((*child.name).into(), text(child)),
    }))
}

/// The values of one field, as one text.
pub fn value<'e>(record: &'e Element, field: &str) -> Option<Cow<'e, str>> {
    match field.strip_prefix('@') {
        Some(name) => record.attribute(name).map(Cow::from),
        None if field == FieldPath::TEXT => record.texts().map(Cow::from).reduce(joined),
        None => record.children().filter(|it| &*it.name == field).map(text).reduce(joined),
    }
}

fn joined<'t>(first: Cow<'t, str>, second: Cow<'t, str>) -> Cow<'t, str> {
    (first.into_owned() + "; " + &second).into()
}

fn text(element: &Element) -> Cow<'_, str> {
    match (&element.attributes[..], &element.content[..]) {
        ([], []) => "true".into(),
        ([], [Content::Text(text)]) => text.into(),
        _ => values(element).map(|(_, value)| value).collect::<Vec<_>>().join(" · ").into(),
    }
}

/// Whether a text reads as words, unlike a price or a date.
pub fn is_wordy(text: &str) -> bool {
    let count = |test: fn(char) -> bool| text.chars().filter(|c| test(*c)).count();
    count(char::is_alphabetic) > count(char::is_numeric) && !text.contains("://")
}

/// The words of a field's name: `productId` and `@product_id` both have `product` and `id`.
pub fn name_words(field: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in field.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    wrapsmith_script::words_in(&spaced).collect()
}

pub fn is_named_as_title(field: &str) -> bool {
    name_words(field).last().is_some_and(|word| ["name", "title", "headline"].contains(&&**word))
}

/// The field that a person would call the record by.
pub fn title_field(record: &Element) -> Option<String> {
    let rank = |(field, value): &(Cow<str>, Cow<str>)| {
        (!is_named_as_title(field), !is_wordy(value), field.starts_with('@'))
    };
    values(record).min_by_key(rank).map(|(field, _)| field.into())
}

pub fn title(record: &Element) -> String {
    let value = title_field(record).and_then(|field| value(record, &field));
    value.map_or_else(|| record.name.to_string(), Cow::into_owned)
}

/// How one field differs between two states of a record.
pub struct Difference {
    pub field: String,
    /// The number of its values, before and after.
    pub counts: [usize; 2],
    /// Whether a value is only in the old state, and whether one is only in the new.
    pub has_own: [bool; 2],
}

/// The same items in another order make no difference.
pub fn differences(old: &Element, new: &Element) -> Vec<Difference> {
    let mut by_field = BTreeMap::<String, [Vec<String>; 2]>::new();
    for (side, record) in [old, new].into_iter().enumerate() {
        let plain = values(record).filter(|(field, _)| field.starts_with(['@', '#']));
        let elements = record.children().map(|it| ((*it.name).into(), xml::line(it).into()));
        for (field, value) in plain.chain(elements) {
            by_field.entry(field.into()).or_default()[side].push(value.into());
        }
    }
    let differing = by_field.into_iter().filter_map(|(field, mut sides)| {
        sides.iter_mut().for_each(|values| values.sort_unstable());
        let has_own = [0, 1]
            .map(|side| sides[side].iter().any(|it| sides[1 - side].binary_search(it).is_err()));
        let counts = sides.each_ref().map(Vec::len);
        (sides[0] != sides[1]).then_some(Difference { field, counts, has_own })
    });
    differing.collect()
}
