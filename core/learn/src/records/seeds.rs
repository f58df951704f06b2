//! Finds the marked records under each shape: an element around a marked value, a run of siblings
//! that starts at one, or a line.

use wrapsmith_page::Node;

use super::likely::{CUTTERS, elements, pieces, runs};
use super::placing::Unit;
use super::shapes::{MOST_MODELS, Shape};
use super::{Block, Record};
use crate::kinship::{Build, is_named_otherwise, strangeness};
use crate::lesson::Shown;

const MOST_LEVELS: usize = 10;
const MOST_ANCHORS: usize = 5;

pub(super) fn shapes<'p>(block: &Block<'_, '_, 'p>) -> Vec<Shape<'p>> {
    let mut shapes: Vec<Shape> = Vec::new();
    let mut tried = Vec::new();
    for (parent, anchor) in anchors(block) {
        let scope = block.scopes[parent].region;
        let is_within = |node: &Node<'p>| {
            scope.contains(*node)
                && node.region() != scope
                && !matches!(node.name(), "body" | "html")
        };
        let levels = anchor
            .place
            .first_node()
            .self_and_ancestors()
            .filter(|node| node.is_element() || node.is_visible_text());
        for level in levels.take_while(is_within).take(MOST_LEVELS) {
            if !tried.contains(&(parent, level)) {
                tried.push((parent, level));
                shapes.extend(at_level(block, anchor, level));
            }
        }
    }
    shapes
}

/// One mark for each of the first few fields, those that stand once in a record before the others.
fn anchors<'l, 'p>(block: &Block<'_, 'l, 'p>) -> Vec<(usize, &'l Shown<'p>)> {
    let mut anchors: Vec<(usize, &Shown)> = Vec::new();
    for unit in &block.teaching.units {
        for mark in &unit.marks {
            anchors.extend(
                anchors
                    .iter()
                    .all(|(_, other)| other.field != mark.field)
                    .then_some((unit.parent, *mark)),
            );
        }
    }
    anchors.sort_by_key(|(_, mark)| !block.teaching.is_single(mark));
    anchors.truncate(MOST_ANCHORS);
    anchors
}

fn at_level<'p>(block: &Block<'_, '_, 'p>, anchor: &Shown<'p>, level: Node<'p>) -> Vec<Shape<'p>> {
    let units = &block.teaching.units;
    let starts: Vec<Option<Node>> =
        units.iter().map(|unit| counterpart(block, unit, anchor, level)).collect();
    if units.iter().zip(&starts).any(|(unit, start)| start.is_none() && !unit.is_click()) {
        return Vec::new();
    }
    let seeds = || {
        units.iter().zip(&starts).filter_map(|(unit, start)| {
            Some(Record { parent: unit.parent, region: (*start)?.region() })
        })
    };
    let mut shapes = Vec::new();
    if level.is_element() {
        shapes.extend(elements(block, seeds().collect()));
    }
    let followers = followers(units, &starts, level);
    let is_row_of_records = || {
        !units[0].is_click()
            && seeds().any(|seed| {
                seed.region != level.region() && seed.region.first().parent() == level.parent()
            })
    };
    if !followers.is_empty() && (!level.is_cell() || is_row_of_records()) {
        // A click on a follower's like was taken for a start; only the anchor's field says where runs start.
        let is_start = |unit: &&Unit| !unit.is_click() || unit.marks[0].field == anchor.field;
        let starts = units.iter().zip(&starts).filter(|(unit, _)| is_start(unit));
        let seeds = starts.filter_map(|(unit, start)| {
            Some(Record { parent: unit.parent, region: (*start)?.region() })
        });
        shapes.extend(runs(block, seeds.collect(), &followers));
    }
    if level
        .parent()
        .is_some_and(|parent| parent.children().any(|child| matches!(child.name(), "br" | "hr")))
    {
        shapes.extend(CUTTERS.iter().filter_map(|cutter| pieces(block, seeds(), *cutter)));
    }
    shapes
}

/// The node that is to this unit's marks what `level` is to the anchor.
fn counterpart<'p>(
    block: &Block<'_, '_, 'p>,
    unit: &Unit<'_, 'p>,
    anchor: &Shown<'p>,
    level: Node<'p>,
) -> Option<Node<'p>> {
    let mark = unit
        .marks
        .iter()
        .find(|mark| std::ptr::eq(**mark, anchor))
        .or(unit.marks.iter().find(|mark| mark.field == anchor.field))
        .unwrap_or(&unit.marks[0]);
    if level.contains(mark.place.first_node()) {
        return Some(level);
    }
    let scope = block.scopes[unit.parent].region;
    let is_apart = |node: &Node<'p>| scope.contains(*node) && !node.contains(level);
    let around: Vec<Node> =
        mark.place.first_node().self_and_ancestors().take_while(is_apart).collect();
    let model = Build::of(level.region());
    let unlikeness = |node: Node<'p>| {
        strangeness(node, level) - 0.5 * Build::of(node.region()).likeness([&model])
    };
    let is_namesake = |node: &Node<'p>| node.name() == level.name() && node.kind() == level.kind();
    let may_be_it =
        |node: &Node<'p>| mark.field == anchor.field || !is_named_otherwise(*node, level);
    let namesakes = around.iter().copied().filter(is_namesake).filter(may_be_it);
    let nearest = namesakes.map(|node| (unlikeness(node), node)).min_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((unlikeness, node)) if mark.field == anchor.field || unlikeness < 0.0 => Some(node),
        // Records of one list may differ in their tag, but they are still siblings.
        _ => around.last().copied().filter(|node| {
            mark.field == anchor.field && node.parent() == level.parent() && node.is_element()
        }),
    }
}

/// The later siblings of a start that hold more marks of its record.
fn followers<'p>(
    units: &[Unit<'_, 'p>],
    starts: &[Option<Node<'p>>],
    level: Node<'p>,
) -> Vec<Node<'p>> {
    let mut found = Vec::new();
    for (unit, start) in units.iter().zip(starts).take(MOST_MODELS * 2) {
        let start = if unit.is_click() { level } else { start.unwrap_or(level) };
        for mark in &unit.marks {
            let sibling = mark
                .place
                .first_node()
                .self_and_ancestors()
                .find(|node| node.parent() == start.parent());
            found.extend(sibling.filter(|node| *node > start));
        }
    }
    found
}
