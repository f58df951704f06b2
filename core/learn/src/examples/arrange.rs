//! Where a value stands in several places, picks the combination that lies closest together and
//! agrees across the examples.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use wrapsmith_page::NodeId;
use wrapsmith_schema::FieldPath;

use super::read::Wanted;
use crate::kinship::{furniture_around, strangeness};
use crate::places::Place;

/// How many places on each side of the pivot are weighed.
const NEAREST: usize = 6;
const MOST_PIVOTS: usize = 40;
/// How many other examples a place is compared with.
const MOST_PEERS: usize = 4;

pub(super) struct Choice<'a, 'p> {
    pub wanted: &'a Wanted,
    pub places: Rc<[Place<'p>]>,
    pub chosen: usize,
}

impl<'p> Choice<'_, 'p> {
    pub fn place(&self) -> &Place<'p> {
        &self.places[self.chosen]
    }
}

type Key = (FieldPath, NodeId, usize);
/// For each field, the places that some examples have for it.
type Peers<'a, 'p> = BTreeMap<FieldPath, Vec<(&'a [u32], Place<'p>)>>;

struct Arranger<'a, 'p> {
    peers: Peers<'a, 'p>,
    taken: HashSet<Key>,
    pivots: BTreeMap<&'a [u32], Place<'p>>,
}

pub(super) fn arrange(choices: &mut [Choice<'_, '_>]) {
    let mut groups: BTreeMap<&[u32], Vec<usize>> = BTreeMap::new();
    for (index, choice) in choices.iter().enumerate() {
        groups.entry(&choice.wanted.example).or_default().push(index);
    }
    // The first round leans on the values that stand only once, the second on the first's choices.
    for round in 0..2 {
        let mut peers = Peers::new();
        for choice in choices.iter().filter(|choice| round > 0 || choice.places.len() == 1) {
            let known = peers.entry(choice.wanted.field.clone()).or_default();
            known.extend(
                (known.len() < MOST_PEERS)
                    .then(|| (&choice.wanted.example[..], choice.place().clone())),
            );
        }
        let mut arranger = Arranger { peers, taken: HashSet::new(), pivots: BTreeMap::new() };
        groups.values().for_each(|group| arranger.arrange(choices, group));
    }
}

impl<'a, 'p> Arranger<'a, 'p> {
    fn arrange(&mut self, choices: &mut [Choice<'a, 'p>], group: &[usize]) {
        let rarity = |index: &&usize| {
            (choices[**index].places.len(), usize::MAX - choices[**index].wanted.text.len())
        };
        let Some(&pivot) = group.iter().min_by_key(rarity) else { return };
        let example: &[u32] = &choices[pivot].wanted.example;
        let outer = self.pivots.get(&example[..example.len() - 1]);
        let options = match outer {
            Some(outer) => near(&choices[pivot].places, outer),
            None => 0..choices[pivot].places.len().min(MOST_PIVOTS),
        };
        let around = |option: usize| {
            let centre = &choices[pivot].places[option];
            // A nested item follows what names its group.
            let mut total = outer.map_or(0.0, |outer| distance(centre, outer));
            let mut picks: Vec<usize> = Vec::new();
            for (done, choice) in group.iter().map(|index| &choices[*index]).enumerate() {
                let used = |at: usize| {
                    let same = |(other, pick): (&usize, &usize)| {
                        choices[*other].places[*pick] == choice.places[at]
                    };
                    group[..done].iter().zip(&picks).any(same)
                };
                let cost = |at: usize| {
                    distance(centre, &choice.places[at])
                        + self.misfit(choice, at, group[done] == pivot)
                        + if used(at) { 8.0 } else { 0.0 }
                };
                let options = if group[done] == pivot {
                    option..option + 1
                } else {
                    near(&choice.places, centre)
                };
                let (cost, pick) =
                    options.map(|at| (cost(at), at)).min_by(|a, b| a.0.total_cmp(&b.0))?;
                total += cost;
                picks.push(pick);
            }
            Some((total, picks))
        };
        let Some((_, picks)) = options.filter_map(around).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };
        for (index, pick) in group.iter().zip(picks) {
            choices[*index].chosen = pick;
            self.taken.insert(key(&choices[*index], pick));
        }
        self.pivots.insert(example, choices[pivot].place().clone());
    }

    /// What speaks against a place, wherever the example's other values are.
    fn misfit(&self, choice: &Choice<'a, 'p>, at: usize, is_pivot: bool) -> f32 {
        let place = &choice.places[at];
        let peers = self
            .peers
            .get(&choice.wanted.field)
            .into_iter()
            .flatten()
            .filter(|(_, peer)| peer != place);
        let unlike = peers
            .map(|(_, peer)| strangeness(place.node, peer.node))
            .min_by(f32::total_cmp)
            .unwrap_or(0.0);
        let is_taken = self.taken.contains(&key(choice, at));
        4.0 * unlike
            + furniture_around(place.node)
            + if place.span.is_some() { 2.0 } else { 0.0 }
            + if place.is_visible() || place.node.is_link() { 0.0 } else { 4.0 }
            + if is_taken { if is_pivot { 8.0 } else { 1.0 } } else { 0.0 }
    }
}

fn key(choice: &Choice<'_, '_>, at: usize) -> Key {
    let place = &choice.places[at];
    (choice.wanted.field.clone(), place.node.id(), place.shown.start)
}

fn near(places: &[Place<'_>], centre: &Place<'_>) -> std::ops::Range<usize> {
    let at = places.partition_point(|place| place.shown.start < centre.shown.start);
    at.saturating_sub(NEAREST)..places.len().min(at + NEAREST)
}

/// Grows with the part of the page that holds both, and with the text between them.
fn distance<'p>(a: &Place<'p>, b: &Place<'p>) -> f32 {
    let around = a.node.page().text_map().range(a.node.common_ancestor(b.node).region());
    let gap = a.shown.start.max(b.shown.start).saturating_sub(a.shown.end.min(b.shown.end));
    0.8 * (around.len() as f32 + 50.0).ln() + 0.4 * (gap as f32 + 10.0).ln()
}
