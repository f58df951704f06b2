//! Old values that are still on the page.

use super::{Clue, Clues};
use crate::item::Item;
use crate::repair::features::{FieldFeatures, shortened};

/// A shorter text, such as "4", may turn up anywhere.
const TELLING_LENGTH: f32 = 8.0;

pub(super) fn weigh(old: &FieldFeatures, items: &[Item<'_>], clues: &mut Clues) {
    let survives = |value: &&String| {
        items.iter().any(|item| item.text.len() >= value.len() && shortened(&item.text) == **value)
    };
    let mut values: Vec<&String> = old.values.iter().collect();
    values.sort_unstable();
    values.dedup();
    let worth = |value: &String| (value.len() as f32 / TELLING_LENGTH).min(1.0);
    let found: f32 = values.iter().copied().filter(survives).map(worth).sum();
    clues.set(Clue::Survivors, found / values.len().clamp(1, items.len().max(1)) as f32);
}
