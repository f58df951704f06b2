//! The words that name a value: its label, its column's heading, the heading above it.

use super::{Clue, Clues, Pairs, is_same_word};
use crate::item::Item;
use crate::repair::setting::Setting;
use crate::vocabulary::Vocabulary;

pub(super) fn weigh(
    pairs: &Pairs<'_>,
    vocabulary: &Vocabulary,
    items: &[Item<'_>],
    clues: &mut Clues,
) {
    let captions = |old: &Setting, new: &Setting| {
        let with_new = |old: &str| likeness(old, &new.caption).max(likeness(old, &new.lead));
        with_new(&old.caption).max(with_new(&old.lead))
    };
    let like = pairs.likeness(captions);
    clues.set(Clue::LikeCaption, like);
    clues.set(Clue::SameCaption, pairs.likeness(|old, new| captions(old, new).powi(4)));
    let had_caption = pairs.old.iter().all(|old| !old.caption.is_empty());
    let has_caption = pairs.mean(|new| (!new.caption.is_empty()).into());
    clues.set(Clue::OtherCaption, f32::from(had_caption) * (has_caption - like).max(0.0));

    // A short value may hold its own label, as "Serves 4" does.
    let own = items
        .first()
        .map(|item| &*item.text)
        .filter(|text| text.len() < 25 && text.contains(char::is_numeric));
    let says_so = |new: &Setting| {
        let texts = [&*new.caption, &*new.lead].into_iter().chain(own);
        texts.map(|text| vocabulary.affinity(text)).fold(0.0, f32::max)
    };
    clues.set(Clue::CaptionSaysSo, pairs.mean(says_so));

    let over_first = |measure: &dyn Fn(&str) -> f32| {
        let first = pairs.new.first();
        first.map_or(0.0, |first| measure(&first.heading).max(measure(&first.lead)))
    };
    let as_before =
        |new: &str| pairs.old.iter().map(|old| likeness(&old.heading, new)).fold(0.0, f32::max);
    clues.set(Clue::SameHeading, over_first(&as_before));
    clues.set(Clue::HeadingSaysSo, over_first(&|new| vocabulary.affinity(new)));
}

/// From 0 to 1: the share of their words that two labels have in common.
fn likeness(old: &str, new: &str) -> f32 {
    if old.is_empty() || new.is_empty() {
        return 0.0;
    }
    // The text of a link may be a number that differs from record to record.
    let levelled = |text: &str| text.to_lowercase().replace(char::is_numeric, "9");
    let (old, new) = (levelled(old), levelled(new));
    let (old, new) = (words(&old), words(&new));
    let shared =
        old.iter().filter(|word| new.iter().any(|other| is_same_word(word, other))).count();
    (2.0 * shared as f32 / (old.len() + new.len()).max(1) as f32).min(1.0)
}

/// Without the likes of "by" and "on", unless there is nothing else.
fn words(label: &str) -> Vec<&str> {
    let all = || label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let telling: Vec<&str> = all().filter(|word| word.len() > 2).collect();
    if telling.is_empty() { all().collect() } else { telling }
}
