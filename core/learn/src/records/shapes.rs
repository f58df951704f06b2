//! What one record of a block may be, and which of those shapes are worth working out.

use std::collections::{BTreeMap, BTreeSet};

use wrapsmith_page::Node;

use super::{Block, Record, seeds};
use crate::kinship::Build;
use crate::lesson::spread;
use crate::paths::Hints;
use crate::paths::steps::named;

/// How many marked records the others are compared with.
pub(super) const MOST_MODELS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Element,
    Run,
    Pieces(&'static str),
}

pub(super) struct Shape<'p> {
    pub form: Form,
    /// What a path must select for the marked records: their elements, starts or pieces.
    pub seeds: Vec<Record<'p>>,
    /// The seeds, and the records that are built and placed like them.
    pub likely: Vec<Record<'p>>,
    pub builds: Vec<Build>,
    /// What looks like a record but is a heading of some, or a lower cell of one that is a column.
    pub excluded: BTreeSet<Record<'p>>,
    /// How much of the marked text is inside its record.
    pub share: f32,
}

impl<'p> Shape<'p> {
    /// Records that lean on much outside themselves are more likely parts of larger ones.
    pub fn discounted(&self, records: f32) -> f32 {
        records
            * (self.share + 0.35).min(1.0).powi(3)
            * (0.95 + 0.05 * self.share)
            * if self.form == Form::Element { 1.0 } else { 0.96 }
    }

    pub fn promise(&self) -> f32 {
        self.discounted(self.likely.len() as f32)
    }

    /// Whether some scope has two of its records.
    pub fn has_neighbours(&self) -> bool {
        self.likely.windows(2).any(|pair| pair[0].parent == pair[1].parent)
    }

    pub fn models(&self) -> impl Iterator<Item = Node<'p>> {
        spread(&self.seeds, MOST_MODELS).map(|seed| seed.region.first())
    }

    /// Whether these are the fixed parts of larger records that hold more of the marks: groups
    /// differ in size, but each record has as many parts as the next.
    fn is_part_of(&self, larger: &Self) -> bool {
        let is_item = matches!(self.seeds[0].region.first().name(), "li" | "tr" | "article");
        let is_one_text = !is_item
            && self.form == Form::Element
            && self.seeds.iter().all(|seed| seed.region.visible_texts().nth(1).is_none());
        let holds_more = larger.share > self.share || is_one_text && larger.share == self.share;
        let is_around = larger.seeds[0].region != self.seeds[0].region
            && larger.seeds[0].region.covers(self.seeds[0].region);
        if !holds_more || !is_around || larger.likely.len() < 2 || is_item && self.share > 0.6 {
            return false;
        }
        if is_one_text && self.is_cell_of(larger) {
            return true;
        }
        let parts_of = |whole: &Record<'p>| {
            let first = self.likely.partition_point(|part| {
                (part.parent, part.region.first()) < (whole.parent, whole.region.first())
            });
            self.likely[first..]
                .iter()
                .take_while(|part| {
                    part.parent == whole.parent && whole.region.contains(part.region.first())
                })
                .count()
        };
        let mut sizes: Vec<usize> = larger.likely.iter().map(parts_of).collect();
        sizes.sort_unstable();
        let usual = sizes[sizes.len() / 2];
        usual > 1 && sizes.iter().filter(|size| **size == usual).count() * 10 >= sizes.len() * 7
    }

    /// Whether the other's records are table rows, and each of these is all that was marked in a cell of one.
    fn is_cell_of(&self, rows: &Self) -> bool {
        let (node, row) = (self.seeds[0].region.first(), rows.seeds[0].region);
        let cell = node.self_and_ancestors().find(|around| around.is_cell());
        let is_alone_in = |cell: Node<'p>| {
            self.likely.iter().filter(|it| cell.contains(it.region.first())).count() == 1
        };
        cell.is_some_and(|cell| cell.parent() == row.as_node() && is_alone_in(cell))
    }

    /// Among shapes with the same records, lower for the one that a person would have boxed.
    fn awkwardness(&self) -> f32 {
        let node = self.seeds[0].region.first();
        let name = named(node, &Hints::default()).first().map_or(1.2, |step| step.cost.min(1.2));
        let has_siblings =
            self.likely.windows(2).any(|pair| pair[0].region.parent() == pair[1].region.parent());
        let is_item = matches!(node.name(), "li" | "tr" | "article");
        f32::from(self.form != Form::Element)
            + 0.5 * name
            + if has_siblings { 0.0 } else { 0.5 }
            + if is_item { 0.0 } else { 0.3 }
    }
}

/// The plainest first, then the most promising.
pub(super) fn propose<'p>(block: &Block<'_, '_, 'p>) -> Vec<Shape<'p>> {
    let mut by_size: BTreeMap<usize, Shape> = BTreeMap::new();
    for shape in seeds::shapes(block) {
        let rank = |shape: &Shape| (shape.share, -shape.awkwardness());
        if by_size.get(&shape.likely.len()).is_none_or(|best| rank(&shape) > rank(best)) {
            by_size.insert(shape.likely.len(), shape);
        }
    }
    // A page that is one record is weighed apart, and sets no bar for a list.
    let may_be_single = block.may_be_single();
    let contenders = by_size.values().filter(|shape| !may_be_single || shape.has_neighbours());
    let fullest = contenders.map(|shape| shape.share).fold(0.0, f32::max);
    let is_sound = |shape: &Shape<'p>| {
        shape.share >= 0.45 * fullest && !by_size.values().any(|larger| shape.is_part_of(larger))
    };
    let sound: Vec<bool> = by_size.values().map(is_sound).collect();
    let mut shapes: Vec<Shape> = by_size
        .into_values()
        .zip(sound)
        .filter_map(|(shape, is_sound)| is_sound.then_some(shape))
        .collect();
    shapes.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    // The plainest reading is always tried: the most records that hold all their marks.
    if let Some(plainest) = shapes.iter().position(|shape| shape.share == fullest) {
        shapes[..=plainest].rotate_right(1);
    }
    shapes
}
