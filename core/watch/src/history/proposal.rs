//! Proposes how a source's fields map onto a domain's: by their names, and by their values beside those of the sources
//! that are in the domain already.

use std::collections::{BTreeMap, HashSet};

use wrapsmith_schema::{Element, Field};
use wrapsmith_script::Reading;

use super::History;
use crate::{Error, Record, fields, shape::Shape};

/// How many records of each source are looked at.
const SAMPLE: usize = 500;
/// A name alone is enough, and so are values in common. The form of the values alone is, if it is all but the same.
const ENOUGH: f64 = 0.45;
#[rustfmt::skip]
const SYNONYMS: [&[&str]; 11] = [
    &["name", "title", "label", "designation", "headline", "caption"],
    &["price", "cost", "amount", "rate", "fee", "fare"],
    &["description", "info", "summary", "details", "about", "text", "blurb", "abstract"],
    &["id", "sku", "ref", "reference", "code", "number"],
    &["link", "url", "href", "page", "website"],
    &["image", "picture", "photo", "img", "thumbnail"],
    &["category", "kind", "type", "genre", "section", "tag"],
    &["date", "day", "published", "when"],
    &["address", "location", "place", "venue"],
    &["phone", "telephone", "tel"],
    &["author", "writer", "creator", "maker", "brand", "manufacturer"],
];

/// A field that holds text, with its path from the record and its values.
struct Leaf {
    field: Field,
    path: String,
    values: Vec<String>,
}

impl History<'_> {
    /// The text of a mapping's file.
    pub fn propose_mapping(&self, source: &str, domain: &str) -> Result<String, Error> {
        let (source, scope) = (self.watch.source(source)?, self.watch.scope(domain)?);
        let sample = |name: &str| -> Result<Vec<Record>, Error> {
            let last = self.store.last_version(name)?.map_or(0, |last| last.number);
            Ok(self.store.records(name, last)?.into_iter().take(SAMPLE).collect())
        };
        let mut peers = Vec::new();
        for member in &scope.members {
            let name = &self.watch.sources[member.source].name;
            if *name != source.name {
                peers.extend(sample(name)?.iter().filter_map(|record| member.view(record)));
            }
        }
        let (own, wanted) =
            (leaves(&source.shape, &sample(&source.name)?), leaves(&scope.shape, &peers));

        let pairs =
            wanted.iter().flat_map(|to| own.iter().map(move |from| (evidence(from, to), from, to)));
        let mut pairs: Vec<_> = pairs.filter(|((score, _), ..)| *score >= ENOUGH).collect();
        pairs.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        let (mut rules, mut taken) = (BTreeMap::new(), HashSet::new());
        for ((_, reason), from, to) in pairs {
            if !rules.contains_key(&to.field.path) && taken.insert(&from.path) {
                rules
                    .insert(&to.field.path, (format!("{}{}", from.path, filter(from, to)), reason));
            }
        }

        let name = &source.name;
        let mut text = format!("# One record of {name} as a record of {domain}.\nformat 1\n\n");
        let rule = |field: &Field| rules.get(&field.path).cloned();
        write_block(&scope.shape.schema.root(), &scope.shape, &rule, &mut text);
        let unused: Vec<_> = own
            .iter()
            .map(|it| it.path.as_str())
            .filter(|it| !taken.iter().any(|own| own == it))
            .collect();
        if !unused.is_empty() {
            text += &format!("\n# Not used: {}\n", unused.join(", "));
        }
        Ok(text)
    }
}

fn leaves(shape: &Shape, records: &[Record]) -> Vec<Leaf> {
    let elements: Vec<Element> = records.iter().map(Record::element).collect();
    let (mut leaves, mut pending) = (Vec::new(), shape.fields.clone());
    pending.reverse();
    while let Some((path, field)) = pending.pop() {
        if !field.is_block() {
            let values = elements.iter().flat_map(|record| values_at(record, &path)).collect();
            leaves.push(Leaf { field, path: path.replace("#text", "text()"), values });
        } else if !field.is_recursive() {
            let children = field.children().into_iter().rev();
            pending.extend(children.map(|child| (format!("{path}/{}", child.name()), child)));
        }
    }
    leaves
}

fn values_at(element: &Element, path: &str) -> Vec<String> {
    match path.split_once('/') {
        Some((step, rest)) => element
            .children()
            .filter(|it| &*it.name == step)
            .flat_map(|it| values_at(it, rest))
            .collect(),
        None => fields::values(element).filter(|it| it.0 == path).map(|it| it.1.into()).collect(),
    }
}

/// How much speaks for a pair, and what.
fn evidence(from: &Leaf, to: &Leaf) -> (f64, &'static str) {
    let words = |leaf: &Leaf| {
        fields::name_words(
            leaf.path.trim_end_matches("/text()").rsplit('/').next().unwrap_or_default(),
        )
    };
    let (own, wanted) = (words(from), words(to));
    let likeness = |(a, b): (&String, &String)| match () {
        () if a == b => 0.9,
        () if SYNONYMS.iter().any(|group| group.contains(&&**a) && group.contains(&&**b)) => 0.8,
        () if strsim::normalized_levenshtein(a, b) >= 0.7 => 0.6,
        () => 0.0,
    };
    let pairs = own.iter().flat_map(|a| wanted.iter().map(move |b| (a, b)));
    let name = if own == wanted { 1.0 } else { pairs.map(likeness).fold(0.0, f64::max) };
    if from.values.is_empty() || to.values.is_empty() {
        return (name, "by its name");
    }
    let known: HashSet<String> = to.values.iter().map(|value| value.to_lowercase()).collect();
    let common = share(&from.values, |value| known.contains(&value.to_lowercase()));
    let distance: f64 =
        form(&from.values).iter().zip(form(&to.values)).map(|(a, b)| (a - b).abs()).sum();
    let reason = match (name > 0.0, common > 0.0) {
        (true, true) => "by its name and values",
        (true, false) => "by its name",
        (false, true) => "by its values",
        (false, false) => "a guess: only the form of its values is alike",
    };
    (name + common + (1.0 - distance).max(-0.5) / 2.0, reason)
}

fn share(values: &[String], test: impl Fn(&str) -> bool) -> f64 {
    values.iter().filter(|value| test(value)).count() as f64 / values.len().max(1) as f64
}

fn form(values: &[String]) -> [f64; 5] {
    let length = values.iter().map(String::len).sum::<usize>() as f64 / values.len() as f64;
    let distinct = values.iter().collect::<HashSet<_>>().len() as f64 / values.len() as f64;
    [
        share(values, fields::is_wordy),
        share(values, |value| value.contains("://") || value.starts_with('/')),
        share(values, |value| Reading::Amount.can_read(value)),
        length.ln_1p() / 6.0,
        distinct / 4.0,
    ]
}

/// What brings the values into the domain's spelling.
fn filter(from: &Leaf, to: &Leaf) -> &'static str {
    let mostly =
        |leaf: &Leaf, reading: Reading| share(&leaf.values, |it| reading.can_read(it)) > 0.8;
    let needs = |reading| mostly(to, reading) && !mostly(from, reading);
    match () {
        () if needs(Reading::Plain) => " => number",
        () if needs(Reading::Time) => " => date",
        () => "",
    }
}

/// A block or a field without a rule stands as a comment, to be filled in.
fn write_block(
    field: &Field,
    shape: &Shape,
    rule: &dyn Fn(&Field) -> Option<(String, &'static str)>,
    text: &mut String,
) {
    let (record, indent) = (shape.schema.record(), "  ".repeat(field.path.steps().count() - 1));
    let name = if field.is_text() { "." } else { field.name() };
    if field.is_block() && !field.is_recursive() {
        *text +=
            &format!("{indent}{name}{} {{\n", if field.path == record { " in /*" } else { "" });
        field.children().iter().for_each(|child| write_block(child, shape, rule, text));
        *text += &format!("{indent}}}\n");
        return;
    }
    let from = if field.path.starts_with(&record) { "" } else { "/*/" };
    *text += &match rule(field) {
        Some((body, reason)) => format!("{indent}{name} = {from}{body}    # {reason}\n"),
        None => format!("{indent}# {name} = ?\n"),
    };
}
