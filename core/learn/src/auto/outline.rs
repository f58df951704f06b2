//! Where a page or an element has its text. Two that are made from one template agree in this.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use wrapsmith_page::Node;

use crate::kinship::steady_classes;

/// How many elements around a text say where it stands.
const DEPTH: usize = 3;

/// A kind of place, and a text that stands in one.
pub(super) type Placed<'p> = (u64, &'p str);

/// Each text that a person sees within the node.
pub(super) fn texts_of(top: Node<'_>) -> impl Iterator<Item = Placed<'_>> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let place = move |text: Node| {
        let is_telling = |up: &Node| up.is_block() || up.attribute("class").is_some();
        let around = text.ancestors().take_while(|up| up.id() != top.id()).filter(is_telling);
        let step = |sum, up: Node| hasher.hash_one((sum, up.name(), steady_classes(up).next()));
        around.take(DEPTH).fold(0, step)
    };
    top.region().visible_texts().map(move |text| (place(text), text.value().trim()))
}

/// For each kind of place, how much it counts.
pub(super) struct Outline(BTreeMap<u64, f32>);

impl Outline {
    /// Takes each text with its weight.
    pub fn of<'p>(texts: impl Iterator<Item = (Placed<'p>, f32)>) -> Self {
        let mut amounts: BTreeMap<u64, f32> = BTreeMap::new();
        for ((place, text), weight) in texts {
            *amounts.entry(place).or_default() += weight * text.len().min(80) as f32;
        }
        amounts.values_mut().for_each(|amount| *amount = amount.sqrt());
        Self(amounts)
    }

    /// From 0 to 1: how much of the two stands in places that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let share = |ours: &Self, theirs: &Self| {
            let shared = ours.0.iter().filter(|(place, _)| theirs.0.contains_key(place));
            shared.map(|it| it.1).sum::<f32>() / ours.0.values().sum::<f32>().max(f32::EPSILON)
        };
        f32::midpoint(share(self, other), share(other, self))
    }
}
