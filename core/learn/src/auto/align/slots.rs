//! Lines up the tokens of many rows, so that those which play one part share a slot.

use super::tokens::{Row, TEXT, Token};
use crate::lesson::spread;
use crate::names::words;

/// Aligning takes the product of the slots and a row's tokens. No template has this many parts.
const MOST_SLOTS: usize = 400;

/// Each slot's tokens, in the order of their rows.
pub(super) fn line_up(mut rows: Vec<Row<'_>>) -> Vec<Vec<Token<'_>>> {
    // The fullest rows come first, since they show the order of the most parts.
    rows.sort_by_key(|row| std::cmp::Reverse(row.len()));
    let mut slots: Vec<Vec<Token>> = Vec::new();
    for mut row in rows {
        let mut kept = 0;
        row.retain(|token| {
            kept += 1;
            kept <= MOST_SLOTS || token.list.is_some()
        });
        let homes = homes(&slots, &row);
        let mut earlier = std::mem::take(&mut slots).into_iter().enumerate().peekable();
        for (token, home) in row.into_iter().zip(homes) {
            while let Some((_, slot)) = earlier.next_if(|(at, _)| Some(*at) <= home) {
                slots.push(slot);
            }
            match slots.last_mut().filter(|_| home.is_some()) {
                Some(slot) => slot.push(token),
                None => slots.push(vec![token]),
            }
        }
        slots.extend(earlier.map(|(_, slot)| slot));
        slots.truncate(2 * MOST_SLOTS);
    }
    slots.iter_mut().for_each(|slot| slot.sort_by_key(|token| token.owner));
    with_moved_parts_joined(slots)
}

/// For each token the slot that it fills, if any: the best match that keeps the order of both.
fn homes(slots: &[Vec<Token<'_>>], row: &Row<'_>) -> Vec<Option<usize>> {
    // Most rows have every part, and need no search.
    let is_at_home =
        |(slot, token): (&Vec<Token>, &Token)| fit(&slot[0], token).is_some_and(|it| it > 1.2);
    if slots.len() == row.len() && slots.iter().zip(row).all(is_at_home) {
        return (0..row.len()).map(Some).collect();
    }
    let width = row.len() + 1;
    let mut best = vec![0.0_f32; (slots.len() + 1) * width];
    for (at, slot) in slots.iter().enumerate().rev() {
        for (place, token) in row.iter().enumerate().rev() {
            let cell = at * width + place;
            let fits = spread(slot, 3).filter_map(|model| fit(model, token));
            // Where nothing else decides, the part that more rows have is the likelier.
            let usual = 0.02 * (slot.len() as f32).ln();
            let matched = fits.reduce(f32::max).map(|it| it + usual + best[cell + width + 1]);
            best[cell] = matched.unwrap_or(0.0).max(best[cell + 1]).max(best[cell + width]);
        }
    }
    let (mut homes, mut at, mut place) = (vec![None; row.len()], 0, 0);
    while at < slots.len() && place < row.len() {
        let cell = at * width + place;
        if best[cell] == best[cell + 1] {
            place += 1;
        } else if best[cell] == best[cell + width] {
            at += 1;
        } else {
            homes[place] = Some(at);
            (at, place) = (at + 1, place + 1);
        }
    }
    homes
}

/// How well two tokens fit one slot, if at all.
fn fit(a: &Token<'_>, b: &Token<'_>) -> Option<f32> {
    if a.list.is_some() || b.list.is_some() {
        return (a.list == b.list).then_some(3.0);
    }
    if a.tag != b.tag || a.label.zip(b.label).is_some_and(|(ours, theirs)| ours != theirs) {
        return None;
    }
    let mut fit = 0.2 + 1.5 * a.likeness(b) + 0.2 * f32::from(a.gap == b.gap);
    fit += f32::from(a.text == b.text && !a.text.is_empty());
    if a.label != b.label && !(a.is_rich() && b.is_rich()) {
        fit -= 1.7;
    }
    if a.tag == TEXT {
        return (fit > 0.0).then_some(fit);
    }
    let id = a.first.attribute("id");
    fit += f32::from(id.is_some() && id == b.first.attribute("id"));
    fit += 0.5 * f32::from(!a.names.is_empty() && a.names == b.names);
    if a.first.is_cell() {
        let heading = |cell: &Token| cell.first.column_headings().next_back().map(|it| it.text());
        let is_level = a.first.position() == b.first.position();
        fit += 2.0 * f32::from(is_level)
            + 2.5 * f32::from(!is_level && heading(a).is_some_and(|it| Some(it) == heading(b)));
    } else if a.is_named_otherwise(b) && !is_variant(a, b) {
        return None;
    }
    (fit > 0.0).then_some(fit)
}

/// Whether the other class is only a state: `badge-new` for `badge-sold`, or any on a like record.
fn is_variant(a: &Token<'_>, b: &Token<'_>) -> bool {
    let is_twin = |ours: &&str, theirs: &&str| {
        let (ours, theirs): (Vec<_>, Vec<_>) = (words(ours).collect(), words(theirs).collect());
        ours == theirs || ours.len() > 2 && theirs.starts_with(&ours[..2]) && a.tag == "a"
    };
    a.names.iter().any(|ours| b.names.iter().any(|theirs| is_twin(ours, theirs)))
        || a.is_like_a_record() && b.is_like_a_record() && a.build_likeness(b) >= 0.7
}

/// A part that has a name of its own is the same part wherever it stands.
fn with_moved_parts_joined(slots: Vec<Vec<Token<'_>>>) -> Vec<Vec<Token<'_>>> {
    let mut joined: Vec<Vec<Token>> = Vec::new();
    let slot_counts = |tag: &str| slots.iter().filter(|slot| slot[0].tag == tag).count();
    let is_rare_tag: Vec<bool> = slots.iter().map(|it| slot_counts(it[0].tag) == 2).collect();
    for (slot, is_rare_tag) in slots.into_iter().zip(is_rare_tag) {
        let model = &slot[0];
        let is_named = model.list.is_some()
            || model.label.is_some()
            || !model.names.is_empty()
            || is_rare_tag && model.tag != TEXT;
        let is_same = |other: &&mut Vec<Token>| {
            let is_in = |token: &Token| other.binary_search_by_key(&token.owner, |it| it.owner);
            let theirs = &other[0];
            let is_named_so = (theirs.tag, theirs.label, theirs.is_label, &theirs.names)
                == (model.tag, model.label, model.is_label, &model.names);
            is_named
                && theirs.list == model.list
                && (model.list.is_some() || is_named_so)
                && slot.iter().all(|token| is_in(token).is_err())
        };
        match joined.iter_mut().find(is_same) {
            Some(other) => {
                other.extend(slot);
                other.sort_by_key(|token| token.owner);
            }
            None => joined.push(slot),
        }
    }
    joined
}
