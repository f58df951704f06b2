//! Step three: groups the candidates of one block's fields into its records.

use rayon::prelude::*;
use wrapsmith_page::Node;

use super::align;
use super::evidence::{Clue, Wanted};
use super::recovery::Candidate;
use crate::assignment::{Assignment, Market};
use crate::item::{Item, Items, overlap};

/// How many of a field's candidates are tried as the anchors of the records, and as its values.
const ANCHORS: usize = 4;
const OFFERS: usize = 12;
/// How many ways to cut the page into records are weighed against each other in full.
const LAYOUTS: usize = 4;
/// What it costs if no record has a field that all had; if each has too many; if a value newly serves several.
const UNFILLED: f32 = 7.0;
const CROWDED: f32 = 2.0;
const NEWLY_SHARED: f32 = 4.0;
const NEWLY_A_HEADING: f32 = 1.2;
/// What a layout gains by the log of the number of its records.
const EXTENT: f32 = 1.5;
/// Values whose likeness is within this of a candidate's look as good.
const LOOK_ALIKE: f32 = 1.5;
/// Outweighs any evidence, for what the author marked.
const MARKED: f32 = 30.0;

/// A field with its candidates.
pub(super) struct Sought<'a, 'p> {
    pub wanted: Wanted<'a>,
    pub candidates: Vec<Candidate<'p>>,
    pub is_marked: bool,
    /// For each candidate, the first node of each item.
    starts: Vec<Vec<Node<'p>>>,
}

impl<'a, 'p> Sought<'a, 'p> {
    pub fn new(wanted: Wanted<'a>, candidates: Vec<Candidate<'p>>, is_marked: bool) -> Self {
        let starts =
            candidates.iter().map(|it| it.items.iter().map(Item::first_node).collect()).collect();
        Self { wanted, candidates, is_marked, starts }
    }
}

/// A candidate, as far as it fits a set of records.
#[derive(Clone, Debug, Default)]
pub(super) struct Offer<'p> {
    pub items: Items<'p>,
    /// The record of each item.
    pub records: Vec<usize>,
    pub reasons: Vec<&'static str>,
    /// The mean, against which a single value is odd or not.
    pub usual_oddness: f32,
    /// Its label is new, and other values on the page look as good: it may be another thing.
    pub is_doubtful: bool,
    pub other_name: Option<String>,
    score: f32,
}

/// The values that one field could have, or none, and how much worse the block would be for it.
pub(super) struct Alternative<'p> {
    pub items: Items<'p>,
    pub loss: f32,
}

pub(super) struct Configuration<'p> {
    /// A node of each record. A page that is one record has its root.
    pub anchors: Vec<Node<'p>>,
    /// For each field; without items if it is not found.
    pub chosen: Vec<Offer<'p>>,
    pub alternatives: Vec<Vec<Alternative<'p>>>,
}

/// One way to cut the page into records.
struct Layout<'p> {
    anchors: Vec<Node<'p>>,
    offers: Vec<Vec<Offer<'p>>>,
    market: Market,
    best: Assignment,
    /// What it gains by the number of its records.
    extent: f32,
}

pub(super) fn configure<'p>(fields: &[Sought<'_, 'p>], root: Node<'p>) -> Configuration<'p> {
    let mut layouts: Vec<Layout> =
        anchor_lists(fields, root).into_par_iter().map(|it| Layout::new(it, fields)).collect();
    layouts.sort_by(|a, b| b.score().total_cmp(&a.score()));
    layouts.truncate(LAYOUTS);
    let winner = &layouts[0];
    let alternatives = |field: usize| {
        let in_layout = |layout: &Layout<'p>| -> Vec<Alternative<'p>> {
            let picks = (0..layout.offers[field].len()).map(Some).chain([None]);
            let with = |pick: Option<usize>| Alternative {
                items: pick.map(|at| layout.offers[field][at].items.clone()).unwrap_or_default(),
                loss: winner.score()
                    - layout.extent
                    - layout.market.best(Some((field, pick))).score,
            };
            picks.map(with).collect()
        };
        layouts.iter().flat_map(in_layout).collect()
    };
    Configuration {
        anchors: winner.anchors.clone(),
        chosen: winner
            .best
            .picks
            .iter()
            .enumerate()
            .map(|(field, pick)| winner.offer(field, *pick))
            .collect(),
        alternatives: (0..fields.len()).map(alternatives).collect(),
    }
}

/// A field that stands once in each record marks the records. There is at least one list.
fn anchor_lists<'p>(fields: &[Sought<'_, 'p>], root: Node<'p>) -> Vec<Vec<Node<'p>>> {
    let columns = || fields.iter().filter(|field| field.wanted.role.is_in_list());
    let is_steady = |field: &Sought| {
        let Wanted { field, old, .. } = &field.wanted;
        !field.repeats() && !old.is_shared && old.fill() > 0.8
    };
    let has_steady = columns().any(is_steady);
    let mut lists: Vec<Vec<Node>> = Vec::new();
    for field in columns().filter(|field| !has_steady || is_steady(field)) {
        for mut anchors in field.starts.iter().take(ANCHORS).cloned() {
            anchors.dedup();
            lists.extend((!lists.contains(&anchors)).then_some(anchors));
        }
    }
    if lists.is_empty() { vec![vec![root]] } else { lists }
}

impl<'p> Layout<'p> {
    fn new(anchors: Vec<Node<'p>>, fields: &[Sought<'_, 'p>]) -> Self {
        let offers: Vec<Vec<Offer>> = fields.iter().map(|field| offers(field, &anchors)).collect();
        let scores =
            offers.iter().map(|offers| offers.iter().map(|it| it.score).collect()).collect();
        let market = Market::new(scores, |(a, ours), (b, theirs)| {
            !fields[a].wanted.old.overlaps.contains(&fields[b].wanted.field.path)
                && overlap(&offers[a][ours].items, &offers[b][theirs].items) > 0.3
        });
        let best = market.best(None);
        let picked = best.picks.iter().zip(&offers).filter_map(|(pick, all)| all.get((*pick)?));
        let mut filled: Vec<usize> =
            picked.map(|it| it.records.chunk_by(|a, b| a == b).count()).collect();
        filled.sort_unstable();
        let extent = EXTENT * (filled.get(filled.len() / 2).copied().unwrap_or(1) as f32).ln();
        Self { anchors, offers, market, best, extent }
    }

    fn score(&self) -> f32 {
        self.best.score + self.extent
    }

    fn offer(&self, field: usize, pick: Option<usize>) -> Offer<'p> {
        pick.map(|offer| self.offers[field][offer].clone()).unwrap_or_default()
    }
}

fn offers<'p>(field: &Sought<'_, 'p>, anchors: &[Node<'p>]) -> Vec<Offer<'p>> {
    let wanted = &field.wanted;
    let bonus = if field.is_marked { MARKED } else { 0.0 };
    let mut offers: Vec<Offer> = Vec::new();
    for (candidate, starts) in field.candidates.iter().zip(&field.starts) {
        // Fitting only costs, and the later candidates are no better.
        if offers.iter().filter(|it| it.score >= candidate.score + bonus).count() >= OFFERS {
            break;
        }
        let items = &candidate.items;
        let is_as_good = |other: &Candidate<'p>| {
            other.likeness > candidate.likeness - LOOK_ALIKE && overlap(&other.items, items) == 0.0
        };
        let is_doubtful =
            candidate.clues.is_relabelled() && field.candidates.iter().any(is_as_good);
        let mut offer = |pairs: Vec<(usize, usize)>, cost: f32| {
            let score = candidate.score - cost + bonus;
            let has_a_chance = offers.iter().filter(|it| it.score >= score).count() < OFFERS;
            offers.extend((has_a_chance && !pairs.is_empty()).then(|| Offer {
                items: match pairs.iter().map(|(_, item)| *item).eq(0..items.len()) {
                    true => items.clone(),
                    false => pairs.iter().map(|(_, item)| items[*item].clone()).collect(),
                },
                records: pairs.iter().map(|(record, _)| *record).collect(),
                reasons: candidate.clues.reasons(),
                is_doubtful,
                other_name: candidate.other_name.clone(),
                usual_oddness: candidate.clues.strength(Clue::Odd),
                score,
            }));
        };
        if !wanted.role.is_in_list() {
            offer((0..items.len()).map(|item| (0, item)).collect(), 0.0);
            continue;
        }
        let unfilled = |filled: usize| {
            let fill = filled as f32 / anchors.len() as f32;
            let expected = if wanted.field.is_optional() { 0.6 } else { 1.0 } * wanted.old.fill();
            UNFILLED * (expected - fill).max(0.0)
        };
        let owners = align::own(anchors, starts).into_iter().enumerate();
        let mut pairs: Vec<_> = owners.filter_map(|(item, record)| Some((record?, item))).collect();
        let (all, filled) = (pairs.len(), pairs.chunk_by(|a, b| a.0 == b.0).count());
        if !wanted.field.repeats() {
            pairs.dedup_by_key(|(record, _)| *record);
        }
        // The candidate was credited for all its items, but only those in these records count.
        let left_out = (items.len() as f32 / pairs.len().max(1) as f32).ln();
        let crowded = CROWDED * (1.0 - pairs.len() as f32 / all.max(1) as f32);
        offer(pairs, unfilled(filled) + crowded + left_out);
        if filled < anchors.len()
            && !wanted.field.repeats()
            && (wanted.old.is_shared || wanted.old.fill() > 0.95)
        {
            let heads = align::shared(anchors, starts).into_iter().enumerate();
            let pairs: Vec<_> = heads.filter_map(|(record, item)| Some((record, item?))).collect();
            let used = pairs.chunk_by(|a, b| a.1 == b.1).count();
            let left_out = (items.len() as f32 / used.max(1) as f32).ln();
            // Of two kinds of heading, the nearer is the likelier.
            let stretch = 0.7 * (pairs.len() as f32 / used.max(1) as f32).ln();
            let is_heading = items[0].node.self_and_ancestors().take(3).any(Node::is_heading);
            let novelty = match wanted.old.is_shared {
                true => 0.0,
                false if is_heading || wanted.values.are_dates() => NEWLY_A_HEADING,
                false => NEWLY_SHARED,
            };
            let cost = unfilled(pairs.len()) + novelty + left_out + stretch;
            offer(pairs, cost);
        }
    }
    offers.sort_by(|a, b| b.score.total_cmp(&a.score));
    offers.truncate(OFFERS);
    offers
}
