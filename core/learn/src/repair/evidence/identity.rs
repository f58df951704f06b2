//! Whether the page calls a candidate something else than it called the field: "Shipping" where "Price" was.

use super::{Clue, Clues, Pairs, is_same_word};
use crate::repair::setting::Setting;

/// This share of the old values shows that only the name is new.
const SURVIVING: f32 = 0.25;

/// The candidate's new label or class, if nothing but its looks and its place says that it is the field.
pub(super) fn other_name(pairs: &Pairs<'_>, clues: &Clues) -> Option<String> {
    let vouching = [
        Clue::CaptionSaysSo,
        Clue::NamedSo,
        Clue::StatedAsBefore,
        Clue::StatedByName,
        Clue::OldRule,
    ];
    if clues.strength(Clue::Survivors) >= SURVIVING
        || vouching.iter().any(|clue| clues.strength(*clue) >= 0.5)
    {
        return None;
    }
    let mut names = pairs.new.iter().map(|new| name_unlike(new, pairs.old, clues));
    let first = names.next()??;
    names.all(|name| name == Some(first)).then(|| first.to_owned())
}

fn name_unlike<'s>(new: &'s Setting, old: &[Setting], clues: &Clues) -> Option<&'s str> {
    let own_words = |setting: &'s Setting| setting.own_names().split_whitespace();
    let old_words = || old.iter().flat_map(|setting| setting.own_names().split_whitespace());
    let keeps_a_word = own_words(new).any(|word| old_words().any(|it| is_same_word(word, it)));
    if new.caption.is_empty() {
        let has_new_class = !keeps_a_word && old_words().next().is_some();
        return Some(new.own_names()).filter(|names| has_new_class && !names.is_empty());
    }
    // A class that all values share stays when a label changes, so it speaks only for a value that had no label.
    let gained_label = keeps_a_word && old.iter().all(|setting| setting.caption.is_empty());
    let is_reworded = clues.strength(Clue::LikeCaption) > 0.0
        || old.iter().any(|old| {
            abbreviates(&old.caption, &new.caption) || abbreviates(&new.caption, &old.caption)
        });
    (!is_reworded && !gained_label).then_some(&new.caption)
}

/// Whether one label has a word of the other with letters left out, as "Qty" is "Quantity".
fn abbreviates(short: &str, long: &str) -> bool {
    let words = |label: &str| -> Vec<Vec<char>> {
        label
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .map(|word| word.chars().collect())
            .collect()
    };
    let is_short_for = |short: &[char], long: &Vec<char>| {
        let mut letters = long.iter();
        (3..=4).contains(&short.len())
            && short.first() == long.first()
            && short.iter().all(|letter| letters.any(|it| it == letter))
    };
    words(short).iter().any(|word| words(long).iter().any(|other| is_short_for(word, other)))
}
