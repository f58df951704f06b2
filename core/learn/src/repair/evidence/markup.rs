//! The elements that hold a value, and the part of the page that it is in.

use wrapsmith_page::NodeKind;

use super::{Clue, Clues, Pairs};
use crate::item::Item;
use crate::lesson::spread;
use crate::repair::setting::Setting;

pub(super) fn weigh(pairs: &Pairs<'_>, items: &[Item<'_>], clues: &mut Clues) {
    let has = |setting: &Setting, tag: &str| setting.tags.split(' ').any(|own| own == tag);
    let same_tag = |old: &Setting, new: &Setting| {
        old.tags.split(' ').any(|tag| !matches!(tag, "div" | "span") && has(new, tag)).into()
    };
    clues.set(Clue::SameTag, pairs.likeness(same_tag));
    clues.set(
        Clue::MainHeading,
        pairs.likeness(|old, new| (has(old, "h1") && has(new, "h1")).into()),
    );
    clues.set(
        Clue::OtherLinking,
        1.0 - pairs.likeness(|old, new| (old.is_linked == new.is_linked).into()),
    );
    clues.set(Clue::Aside, 1.0 - pairs.likeness(|old, new| (old.is_aside || !new.is_aside).into()));
    let moved = |new: &Setting| {
        let gaps = pairs.old.iter().map(|old| old.distance.abs_diff(new.distance));
        f32::from(gaps.min().unwrap_or(0).min(6))
    };
    clues.set(Clue::Moved, pairs.mean(moved));

    let share = |test: fn(&Item<'_>) -> bool| {
        let sample: Vec<_> = spread(items, 24).collect();
        sample.iter().filter(|item| test(item)).count() as f32 / sample.len() as f32
    };
    clues.set(Clue::Fragment, share(is_fragment));
    clues.set(Clue::Compound, share(is_compound));
}

/// Whether more than a label shares the item's line.
fn is_fragment(item: &Item<'_>) -> bool {
    let map = item.node.page().text_map();
    let block = item.node.self_and_ancestors().find(|node| node.is_block());
    let Some(block) = block.filter(|_| item.is_visible()) else { return false };
    let line = map.range(block.region());
    let before = &map.text()[line.start..item.shown.start];
    let after = &map.text()[item.shown.end..line.end];
    let is_alone =
        item.node.kind() != NodeKind::Text && block.children().take(40).any(|it| it.name() == "br");
    !is_alone
        && (after.contains(char::is_alphanumeric)
            || before.len() > 30
            || before.contains(char::is_numeric))
}

/// Whether the item's text runs over several blocks.
fn is_compound(item: &Item<'_>) -> bool {
    let page = item.node.page();
    let block_at = |at| page.text_map().node_at(page, at).ancestors().find(|node| node.is_block());
    item.is_visible() && block_at(item.shown.start) != block_at(item.shown.end - 1)
}
