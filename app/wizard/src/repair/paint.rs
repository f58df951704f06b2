//! The outlines on the old and the new page.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::Color32;
use wrapsmith_engine::{Change, ChangeKind, Diff, Mark, MarkKind, Repair, Steps, Version};
use wrapsmith_page::{Node, NodeId, Page};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Event;

use super::Sheet;
use crate::fields::Fields;
use crate::view::{Look, Outline, Place};
use crate::{places, theme};

/// Of one set of candidates. More would slow the view and tell nothing new.
const MOST_ITEMS: usize = 300;
/// How many values of a field, and how many unchanged parts, tie the two pages together.
const ANCHORS: usize = 40;

/// All that can be drawn on one page.
#[derive(Default)]
pub struct Layers {
    /// Each corresponds to the other page's of the same index.
    pub anchors: Arc<[NodeId]>,
    changes: Vec<(ChangeKind, Outline)>,
    records: Vec<Outline>,
    values: Vec<(FieldPath, Outline)>,
    corrections: Vec<Outline>,
    /// What each step of the repair draws.
    steps: [Vec<Outline>; 4],
}

impl Layers {
    pub fn outlines(&self, sheet: Sheet, changes: &[ChangeKind]) -> Arc<[Outline]> {
        if let Some(step) = Sheet::STEPS.iter().position(|step| *step == sheet) {
            return self.steps[step].as_slice().into();
        }
        let changes = self.changes.iter().filter(|(kind, _)| changes.contains(kind));
        let changes = changes.map(|(_, outline)| outline);
        changes.chain(self.output()).chain(&self.corrections).cloned().collect()
    }

    /// A field's first value.
    pub fn spotlight(&self, field: &FieldPath) -> Arc<[Outline]> {
        self.first(field).map(|it| Outline { look: Look::Spotlight, ..it }).into_iter().collect()
    }

    /// An unseen outline that only brings a field's first value into view.
    pub fn focus(&self, field: &FieldPath) -> Arc<[Outline]> {
        let unseen = self.first(field).map(|it| Outline { colour: Color32::TRANSPARENT, ..it });
        unseen.into_iter().collect()
    }

    /// The field with the most values is the page's substance; a title may stand far above it.
    pub fn fullest_field(&self) -> Option<&FieldPath> {
        let mut counts: HashMap<&FieldPath, usize> = HashMap::new();
        self.values.iter().for_each(|(field, _)| *counts.entry(field).or_default() += 1);
        self.values.iter().rev().map(|(field, _)| field).max_by_key(|field| counts[field])
    }

    fn first(&self, field: &FieldPath) -> Option<Outline> {
        self.values.iter().find(|(own, _)| own.starts_with(field)).map(|(_, it)| it.clone())
    }

    fn output(&self) -> impl Iterator<Item = &Outline> {
        self.records.iter().chain(self.values.iter().map(|(_, outline)| outline))
    }

    fn of(
        version: &Version,
        fields: &Fields,
        changes: &[Change],
        side: fn(&Change) -> Option<NodeId>,
    ) -> Self {
        let page = version.sample.page();
        let changes = changes.iter().filter_map(|it| Some((it.kind, page.node(side(it)?)?)));
        let mut layers = Self { changes: change_outlines(changes.collect()), ..Self::default() };
        for step in &version.trace.steps {
            let outline = |place, look| Outline::new(place, look, fields.colour(&step.field));
            match &step.event {
                Event::Enter { region, kept: true }
                    if fields.row(&step.field).is_some_and(|row| row.field.repeats()) =>
                {
                    let place = page.region(*region).map(places::around);
                    layers.records.extend(place.map(|place| outline(place, Look::Record)));
                }
                Event::Value { region: Some(region), part, .. } => {
                    let Some(region) = page.region(*region) else { continue };
                    let place = places::of_value(region, part.clone());
                    layers.values.push((step.field.clone(), outline(place, Look::Inferred)));
                }
                _ => {}
            }
        }
        layers
    }

    fn nodes_of<'l>(&'l self, field: &'l FieldPath) -> impl Iterator<Item = NodeId> {
        self.values.iter().filter(move |(own, _)| own == field).map(|(_, it)| match it.place {
            Place::Nodes([first, _]) => first,
            Place::Text([start, _]) => start.node,
        })
    }
}

/// The old page's layers and the new page's.
pub fn layers(repair: &Repair, diff: &Diff, fields: &Fields) -> (Layers, Layers) {
    let changes = &diff.comparison.changes;
    let old = diff.old.as_ref().map(|old| Layers::of(old, fields, changes, |it| it.old));
    let (mut old, mut new) =
        (old.unwrap_or_default(), Layers::of(&diff.new, fields, changes, |it| it.new));

    let page = diff.new.sample.page();
    let marked = |marks: &[Mark]| -> Vec<Outline> {
        let values = marks.iter().filter(|mark| mark.kind == MarkKind::Value);
        let outline = |mark: &Mark| {
            let place = places::of_spot(page, &mark.spot)?;
            Some(Outline::new(place, Look::Clicked, fields.colour(&mark.field)))
        };
        values.filter_map(outline).collect()
    };
    new.corrections = marked(repair.pages()[0].marks());
    let taught = new.output().cloned().chain(marked(repair.project().samples()[0].marks()));
    new.steps = [
        Vec::new(),
        items(page, repair.steps(), fields),
        blocks(page, repair.steps(), fields),
        taught.collect(),
    ];
    old.steps = std::array::from_fn(|_| old.output().cloned().collect());

    let like_values = diff.fields.iter().flat_map(|it| {
        spread(&Vec::from_iter(old.nodes_of(&it.field).zip(new.nodes_of(&it.field))))
    });
    let (in_old, in_new): (Vec<_>, Vec<_>) =
        like_values.chain(spread(&diff.comparison.pairs)).unzip();
    (old.anchors, new.anchors) = (in_old.into(), in_new.into());
    (old, new)
}

pub fn change_colour(kind: ChangeKind) -> Color32 {
    match kind {
        ChangeKind::Inserted => Color32::from_rgb(0x22, 0xc5, 0x5e),
        ChangeKind::Deleted => Color32::from_rgb(0xef, 0x44, 0x44),
        ChangeKind::Moved => Color32::from_rgb(0x38, 0xbd, 0xf8),
        ChangeKind::Changed => Color32::from_rgb(0xf5, 0x9e, 0x0b),
    }
}

/// Of renamed elements within each other only the innermost is marked: the rest would draw a maze.
fn change_outlines(changes: Vec<(ChangeKind, Node<'_>)>) -> Vec<(ChangeKind, Outline)> {
    let is_renamed = |kind, node: Node<'_>| kind == ChangeKind::Changed && node.is_element();
    let mut holders = HashSet::new();
    for (_, node) in changes.iter().filter(|(kind, node)| is_renamed(*kind, *node)) {
        // The ancestors of a known holder are known too.
        _ = node.ancestors().all(|around| holders.insert(around.id()));
    }
    let outline = |(kind, node): (ChangeKind, Node<'_>)| {
        let look = match kind {
            ChangeKind::Moved => Look::Moved,
            _ if !is_renamed(kind, node) => Look::Tinted,
            _ if holders.contains(&node.id()) => return None,
            _ => Look::Renamed,
        };
        Some((kind, Outline::new(Place::Nodes([node.id(); 2]), look, change_colour(kind))))
    };
    changes.into_iter().filter_map(outline).collect()
}

/// Each field's likeliest items are boxed, and their rivals underlined.
fn items(page: &Page, steps: &Steps, fields: &Fields) -> Vec<Outline> {
    let mut outlines = Vec::new();
    for candidates in steps.items.chunk_by(|a, b| a.field == b.field) {
        for (rank, items) in candidates.iter().enumerate() {
            let look = if rank == 0 && items.score > 0.0 { Look::Inferred } else { Look::Label };
            let spots = items.spots.iter().take(MOST_ITEMS);
            let found = spots.filter_map(|spot| places::of_spot(page, spot));
            outlines.extend(found.map(|it| Outline::new(it, look, fields.colour(&items.field))));
        }
    }
    outlines
}

fn blocks(page: &Page, steps: &Steps, fields: &Fields) -> Vec<Outline> {
    let mut outlines = Vec::new();
    for block in &steps.blocks {
        let nodes = block.items.iter().filter_map(|(_, spot)| page.node(spot.node));
        let nodes = nodes.map(|node| places::shown(node).id());
        let ends = nodes.clone().min().zip(nodes.max());
        let colour = if block.is_full { theme::page::GOOD } else { theme::page::WARNING };
        outlines.extend(ends.map(|it| Outline::new(Place::Nodes(it.into()), Look::Block, colour)));
        outlines.extend(block.items.iter().filter_map(|(field, spot)| {
            Some(Outline::new(places::of_spot(page, spot)?, Look::Inferred, fields.colour(field)))
        }));
    }
    outlines
}

fn spread(pairs: &[(NodeId, NodeId)]) -> Vec<(NodeId, NodeId)> {
    pairs.iter().step_by(pairs.len().div_ceil(ANCHORS).max(1)).copied().collect()
}
