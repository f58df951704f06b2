//! The page's structured data outlives a redesign, and so points at the visible text that says the same.

use super::{Clue, Clues};
use crate::facts::{Bag, Facts};
use crate::item::Item;
use crate::repair::features::FieldFeatures;
use crate::vocabulary::Vocabulary;

/// What the new page states about one field.
pub(super) struct Stated<'a> {
    as_before: Vec<&'a Bag>,
    by_name: Vec<&'a Bag>,
}

impl<'a> Stated<'a> {
    pub fn new(facts: &'a Facts, old: &FieldFeatures, vocabulary: &Vocabulary) -> Self {
        let main = facts.main_kind();
        let is_named_so = |key: &str| {
            let (kind, property) = key.split_once('.').unwrap_or_default();
            let is_page_own = kind.is_empty()
                && !property.contains(['_', '-', '.'])
                && property.matches(':').count() < 2;
            (is_page_own || Some(kind) == main) && vocabulary.affinity(property) > 0.5
        };
        Self {
            as_before: facts.under(|key| old.stated_as.contains(key)),
            by_name: facts.under(is_named_so),
        }
    }

    pub fn weigh(&self, items: &[Item<'_>], clues: &mut Clues) {
        if self.as_before.is_empty() && self.by_name.is_empty() {
            return;
        }
        let bag = Bag::of(items);
        let best =
            |facts: &[&Bag]| facts.iter().map(|fact| bag.agreement(fact)).fold(0.0, f32::max);
        let (as_before, by_name) = (best(&self.as_before), best(&self.by_name));
        let most = as_before.max(by_name);
        clues.set(Clue::StatedAsBefore, as_before * as_before);
        clues.set(Clue::StatedByName, by_name * by_name);
        clues.set(Clue::StatedExactly, most.powi(12));
        clues.set(Clue::Contradicted, (1.0 - 2.0 * most).max(0.0));
    }
}
