//! Sorts tokens into kinds, and tells a kind that repeats from like things in fixed places.

use std::collections::HashMap;

use wrapsmith_page::Node;

use super::tokens::{Row, TEXT, Token};
use crate::lesson::spread;

/// How many kinds of one tag and label are told apart.
const MOST_KINDS: usize = 48;
const SAMPLE: usize = 24;

/// A token's row, and its place in that.
type Position = (usize, usize);
/// Tokens that may be the items of one list, in order.
pub(super) type Kind = Vec<Position>;

/// In the order in which they first appear.
pub(super) fn sorted(rows: &[Row<'_>]) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = Vec::new();
    let mut families: HashMap<_, Vec<usize>> = HashMap::new();
    for (number, row) in rows.iter().enumerate() {
        for (at, token) in row.iter().enumerate().filter(|(_, token)| token.list.is_none()) {
            let family = families.entry((token.tag, token.label, token.is_label)).or_default();
            let fit = |kind: &usize| {
                let ends = spread(&kinds[*kind], 3);
                let fits = ends.filter_map(|(row, at)| kinship(&rows[*row][*at], token));
                Some((*kind, fits.reduce(f32::max)?))
            };
            let best = family.iter().filter_map(fit).max_by(|a, b| a.1.total_cmp(&b.1));
            let kind = best.map(|(kind, _)| kind).or(family.get(MOST_KINDS).copied());
            let kind = kind.unwrap_or_else(|| {
                family.push(kinds.len());
                kinds.push(Kind::new());
                kinds.len() - 1
            });
            kinds[kind].push((number, at));
        }
    }
    kinds
}

/// How alike two tokens of one tag are, if they may be of one kind.
fn kinship(a: &Token<'_>, b: &Token<'_>) -> Option<f32> {
    if a.tag == TEXT {
        return Some(1.0);
    }
    let likeness = a.build_likeness(b);
    let is_named_alike = a.names == b.names;
    let needed = match a.tag {
        "tr" => needed_of_rows(a, b),
        _ if a.is_named_otherwise(b) && !(a.is_like_a_record() && b.is_like_a_record()) => {
            return None;
        }
        _ if a.is_named_otherwise(b) => 0.85,
        _ if is_named_alike && !a.names.is_empty() => 0.0,
        "p" | "li" | "div" if a.is_heading() != b.is_heading() => return None,
        "p" if opens_with_a_title(a) != opens_with_a_title(b) => return None,
        "li" | "p" | "ul" | "ol" | "dl" | "dd" | "dt" | "article" if is_named_alike => 0.0,
        _ if a.names.is_empty() == b.names.is_empty() => 0.5,
        _ if a.is_rich() || a.tag == "li" => 0.7,
        _ => return None,
    };
    (likeness >= needed).then_some(likeness + f32::from(is_named_alike))
}

/// Whether its first line is a link.
pub(super) fn opens_with_a_title(token: &Token<'_>) -> bool {
    let first = token.first.region().visible_texts().next();
    let link = first.and_then(|text| text.ancestors().take(3).find(|up| up.name() == "a"));
    let is_seen = |next: &Node| next.is_element() || next.is_visible_text();
    link.is_some_and(|it| it.following_siblings().find(is_seen).is_none_or(|next| next.is_block()))
}

fn needed_of_rows(a: &Token<'_>, b: &Token<'_>) -> f32 {
    let cells = |row: &Token, tag: &str| row.first.children().filter(|it| it.name() == tag).count();
    let (ours, theirs) = (cells(a, "td"), cells(b, "td"));
    match ours.abs_diff(theirs) {
        _ if a.text.is_empty() != b.text.is_empty() => 2.0,
        0 if ours >= 3 => 0.3,
        0 if ours == 1 && a.is_heading() != b.is_heading() => 2.0,
        0 => 0.55,
        _ if ours.min(theirs) >= 3 => 0.75,
        _ => 2.0,
    }
}

/// Whether most of the counts are one number.
pub(super) fn is_steady(counts: &[usize]) -> bool {
    let mut sorted = counts.to_vec();
    sorted.sort_unstable();
    let most = sorted.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
    most * 4 >= counts.len() * 3
}

/// Whether the tokens are items of a list: as like their neighbours as they are like the tokens
/// that stand in the same place of other rows.
pub(super) fn repeats<'p>(kind: &Kind, rows: &[Row<'p>]) -> bool {
    let groups: Vec<&[(usize, usize)]> = kind.chunk_by(|a, b| a.0 == b.0).collect();
    let counts: Vec<usize> = groups.iter().map(|group| group.len()).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    if most < 2 {
        return false;
    }
    let token = |(row, at): &(usize, usize)| &rows[*row][*at];
    let neighbours: Vec<_> = groups.iter().flat_map(|it| it.iter().zip(&it[1..])).collect();
    let peers: Vec<_> = groups.windows(2).flat_map(|pair| pair[0].iter().zip(pair[1])).collect();
    let compared = |likeness: fn(&Token<'p>, &Token<'p>) -> f32| {
        [&neighbours, &peers].map(|pairs| {
            let sum: f32 = spread(pairs, SAMPLE).map(|(a, b)| likeness(token(a), token(b))).sum();
            sum / pairs.len().clamp(1, SAMPLE) as f32
        })
    };
    let model = token(&kind[kind.len() / 2]);
    let is_boxed = |it: &Position| {
        token(it).is_rich() && token(it).first.descendants().any(|it| it.is_block())
    };
    if !model.first.is_cell()
        && spread(kind, SAMPLE).filter(|it| is_boxed(it)).count() * 2 > kind.len().min(SAMPLE)
    {
        // The sections of a page are alike on the outside too, but each holds other things.
        let [within, across] = compared(Token::outline_likeness);
        let least = if most > 8 { 0.5 } else { 0.65 };
        return within >= least && (within >= 0.85 || within >= across - 0.2);
    }
    let [within, across] = compared(Token::likeness);
    let is_item = matches!(model.tag, "li" | "tr" | "article" | "dt" | "dd") || model.is_label;
    let is_named = !model.names.is_empty() && kind.iter().all(|it| token(it).names == model.names);
    let is_likely = is_item || is_named || model.is_rich() || model.first.is_heading();
    let fewest = counts.iter().copied().min().unwrap_or(0);
    let slack = match groups.len() {
        _ if model.first.is_cell() => {
            return model.is_rich() && within > 0.85 && within > across - 0.05;
        }
        _ if most > 12 && (is_likely || !is_steady(&counts) || groups.len() < 3) => return true,
        1 | 2 if most >= 3 || is_likely || model.tag == "p" || model.is_heading() => 0.2,
        1 | 2 => return false,
        _ if is_steady(&counts) && fewest * 2 > most => match is_likely || most >= 5 {
            true => 0.04,
            false => return false,
        },
        _ if most <= 2 && !is_likely && !model.is_block() => return false,
        _ => 0.12,
    };
    within >= if is_item || model.tag == "p" { 0.45 } else { 0.6 } && within >= across - slack
}
