//! Class names and ids, which a redesign often spells anew with the same words.

use super::{Clue, Clues, Pairs, is_same_word};
use crate::repair::setting::Setting;
use crate::vocabulary::Vocabulary;

/// What the names count at each level: the value's own, those inside it, and those around it.
const NEARNESS: [f32; 6] = [1.0, 0.7, 0.8, 0.55, 0.4, 0.25];

pub(super) fn weigh(pairs: &Pairs<'_>, vocabulary: &Vocabulary, clues: &mut Clues) {
    clues.set(Clue::SameNames, pairs.likeness(|old, new| cosine(&weighted(old), &weighted(new))));
    let says_so = |new: &Setting| {
        let levels = new.names.iter().zip(NEARNESS);
        levels.map(|(names, nearness)| nearness * vocabulary.affinity(names)).fold(0.0, f32::max)
    };
    clues.set(Clue::NamedSo, pairs.mean(says_so));
}

/// Each word once. One that also names the larger parts says little about this value.
fn weighted(setting: &Setting) -> Vec<(&str, f32)> {
    let mut all: Vec<(&str, f32)> = Vec::new();
    for (names, nearness) in setting.names.iter().zip(NEARNESS) {
        for word in names.split_whitespace() {
            match all.iter_mut().find(|(known, _)| *known == word) {
                Some((_, weight)) => *weight *= 0.8,
                None => all.push((word, nearness * nearness)),
            }
        }
    }
    all
}

fn cosine(old: &[(&str, f32)], new: &[(&str, f32)]) -> f32 {
    let length = |words: &[(&str, f32)]| words.iter().map(|(_, it)| it * it).sum::<f32>().sqrt();
    let shared = old.iter().filter_map(|(word, weight)| {
        new.iter().find(|(other, _)| is_same_word(word, other)).map(|(_, other)| weight * other)
    });
    // Where only distant parts have names, their agreeing proves little.
    (shared.sum::<f32>() / (length(old) * length(new)).max(0.8)).min(1.0)
}
