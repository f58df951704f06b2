//! The XQuery twins of our functions and filters. In their files, an empty line parts declarations.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::code::literal;
use crate::rule::date::zones::{LIKE_A_ZONE, LOWER_CASE_ZONE, NO_ZONE, Summer, ZONES, Zone};
use crate::rule::date::{FILLERS, LANGUAGES};
use crate::rule::number::SCALE_WORDS;

const FILES: [&str; 11] = [
    include_str!("helpers/layout.xq"),
    include_str!("helpers/filters.xq"),
    include_str!("helpers/text.xq"),
    include_str!("helpers/labels.xq"),
    include_str!("helpers/tables.xq"),
    include_str!("helpers/numbers.xq"),
    include_str!("helpers/dates.xq"),
    include_str!("helpers/zones.xq"),
    include_str!("helpers/markup.xq"),
    include_str!("helpers/xpath.xq"),
    include_str!("helpers/parts.xq"),
];

static DECLARATIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let words =
        [("scale-words", &SCALE_WORDS[..]), ("date-fillers", &FILLERS), ("months", &LANGUAGES)];
    let lists = words.map(|(name, words)| {
        let words: Vec<_> = words.iter().map(|word| literal(word)).collect();
        let between = if name == "months" { ",\n  " } else { ", " };
        format!("declare variable $local:{name} := (\n  {}\n);", words.join(between))
    });
    let patterns =
        [("like-a-zone", LIKE_A_ZONE), ("no-zone", NO_ZONE), ("lower-case-zone", LOWER_CASE_ZONE)]
            .map(|(name, pattern)| {
                format!("declare variable $local:{name} := {};", literal(pattern))
            });
    let files = FILES.map(|file| file.replace('\r', ""));
    let written = files.iter().flat_map(|file| file.trim().split("\n\n"));
    written.map(str::to_owned).chain(lists).chain(patterns).chain([zones()]).collect()
});

fn zones() -> String {
    let days = |Summer { start, end, since }| {
        let [start, end] = [start, end].map(|(month, day)| format!("'{month:02}-{day:02}'"));
        format!("'start': {start}, 'end': {end}, 'since': {since}")
    };
    let entries = ZONES.iter().flat_map(|&(names, zone)| {
        let members = match zone {
            Zone::Fixed(offset) => format!("'winter': '{offset}'"),
            Zone::Winter(offset, summer) => format!("'winter': '{offset}', {}", days(summer)),
            Zone::Seasonal([one, other], summer) => {
                format!("'winter': '{one}', 'summer': '{other}', {}", days(summer))
            }
            Zone::Ambiguous => String::new(),
        };
        names.split(' ').map(move |name| format!("  '{name}': map {{ {members} }}"))
    });
    format!(
        "declare variable $local:zones := map {{\n{}\n}};",
        entries.collect::<Vec<_>>().join(",\n")
    )
}

/// The declarations that `code` needs, directly or not.
pub(super) fn used_by(code: &str) -> Vec<&'static str> {
    let is_named = |declaration: &str, name| names_in(declaration).next() == Some(name);
    let (mut used, mut pending) = (HashSet::new(), vec![code]);
    while let Some(code) = pending.pop() {
        for name in names_in(code).filter(|name| used.insert(*name)) {
            pending.extend(DECLARATIONS.iter().map(String::as_str).find(|it| is_named(it, name)));
        }
    }
    let is_used = |it: &&str| names_in(it).next().is_some_and(|name| used.contains(name));
    DECLARATIONS.iter().map(String::as_str).filter(is_used).collect()
}

/// Whether it declares a variable, and needs no other declaration.
pub(super) fn is_constant(declaration: &str) -> bool {
    declaration.contains("declare variable") && names_in(declaration).count() == 1
}

/// In a declaration, the first is its own.
fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let is_end = |c: char| !c.is_ascii_lowercase() && c != '-';
    code.split("local:").skip(1).filter_map(move |rest| rest.split(is_end).next())
}
