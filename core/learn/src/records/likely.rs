//! Finds the likely records of a shape, before any rule is learned: what is built and placed like the seeds.

use wrapsmith_page::{Node, Region};

use super::fitting::shape;
use super::shapes::{Form, MOST_MODELS, Shape};
use super::{Block, Record};
use crate::kinship::{Build, is_named_otherwise, least_strangeness};
use crate::lesson::{Scope, spread};

/// Cuts an element into records: the function's name in a script, and the function.
pub(super) type Cutter = (&'static str, for<'p> fn(Region<'p>) -> Vec<Region<'p>>);
pub(super) const CUTTERS: [Cutter; 2] =
    [("lines", |region| region.lines()), ("paragraphs", |region| region.paragraphs())];

/// The nodes of the block's scopes that have the tag of a seed and stand where one does, at that
/// `position` among their like if one is given.
fn kin<'a, 'p>(
    block: &'a Block<'_, '_, 'p>,
    seeds: &'a [Record<'p>],
    position: Option<usize>,
) -> impl Iterator<Item = Record<'p>> {
    let models = || spread(seeds, MOST_MODELS).map(|seed| seed.region.first());
    let is_placed = move |node: Node<'p>| {
        let is_like = |other: &Node| other.kind() == node.kind() && other.name() == node.name();
        position
            .is_none_or(|at| node.preceding_siblings().filter(is_like).take(at).count() + 1 == at)
    };
    let is_kin = move |node: Node<'p>| {
        models().any(|model| model.kind() == node.kind() && model.name() == node.name())
            && (node.is_element() || node.is_visible_text())
            && is_placed(node)
            && least_strangeness(node, models()) < 0.45
            && !models().all(|model| is_named_otherwise(node, model))
    };
    let in_scope = move |(parent, scope): (usize, &'a Scope<'p>)| {
        scope
            .region
            .descendants()
            .filter(move |region| is_kin(region.first()))
            .map(move |region| Record { parent, region })
    };
    block.scopes.iter().enumerate().flat_map(in_scope)
}

pub(super) fn elements<'p>(block: &Block<'_, '_, 'p>, seeds: Vec<Record<'p>>) -> Option<Shape<'p>> {
    let builds: Vec<Build> =
        spread(&seeds, MOST_MODELS).map(|seed| Build::of(seed.region)).collect();
    let first = seeds.first()?.region.first();
    let position = is_slot(first, &seeds).then(|| first.position());
    let is_alike = |it: &Record| Build::of(it.region).likeness(&builds) >= 0.6;
    let likely = kin(block, &seeds, position).filter(is_alike).collect();
    shape(block, Form::Element, seeds, likely, builds)
}

/// Whether the element is one of the fixed parts of a larger thing that repeats, as a cell is of a row.
fn is_slot<'p>(node: Node<'p>, seeds: &[Record<'p>]) -> bool {
    let Some(parent) = node.parent() else { return false };
    let width = |parent: Node| {
        parent.children().filter(|child| child.name() == node.name()).take(40).count()
    };
    let peers = || {
        parent
            .following_siblings()
            .chain(parent.preceding_siblings())
            .filter(|peer| peer.name() == parent.name())
            .take(8)
    };
    let shares_parent = seeds
        .iter()
        .any(|seed| seed.region != node.region() && seed.region.first().parent() == Some(parent));
    !matches!(node.name(), "li" | "tr" | "article" | "option")
        && !shares_parent
        && node.region().visible_texts().take(3).count() < 3
        && peers().filter(|peer| width(*peer).abs_diff(width(parent)) <= 1).count() * 2
            > peers().count()
}

pub(super) fn runs<'p>(
    block: &Block<'_, '_, 'p>,
    mut seeds: Vec<Record<'p>>,
    followers: &[Node<'p>],
) -> Option<Shape<'p>> {
    seeds.sort();
    let builds: Vec<Build> =
        spread(&seeds, MOST_MODELS).map(|seed| Build::of_start(seed.region.first())).collect();
    let is_rival = |node: &&Node<'p>| {
        let starts = || seeds.iter().map(|seed| seed.region.first());
        starts().all(|start| start != **node) && starts().any(|start| start.name() == node.name())
    };
    let rivals: Vec<Build> =
        followers.iter().filter(is_rival).map(|node| Build::of_start(*node)).collect();
    let is_start = |it: &Record| {
        let (node, build) = (it.region.first(), Build::of_start(it.region.first()));
        let least = if rivals.is_empty() && node.is_element() { 0.4 } else { 0.55 };
        build.likeness(&builds) >= least && build.likeness(&builds) > build.likeness(&rivals)
    };
    let mut starts: Vec<Record> =
        kin(block, &seeds, None).filter(is_start).chain(seeds.iter().copied()).collect();
    starts.sort();
    starts.dedup();
    let in_scope = |starts: &[Record<'p>]| {
        let (parent, regions) =
            (starts[0].parent, starts.iter().map(|start| start.region).collect::<Vec<_>>());
        block.scopes[parent]
            .region
            .runs(&regions, &[])
            .into_iter()
            .map(move |region| Record { parent, region })
    };
    let likely = starts.chunk_by(|a, b| a.parent == b.parent).flat_map(in_scope).collect();
    shape(block, Form::Run, seeds, likely, builds)
}

pub(super) fn pieces<'p>(
    block: &Block<'_, '_, 'p>,
    inner: impl Iterator<Item = Record<'p>>,
    (name, cut): Cutter,
) -> Option<Shape<'p>> {
    let inner: Vec<Record> = inner.collect();
    let mut holders: Vec<Record> =
        inner.iter().filter_map(|it| Some(Record { region: it.region.parent()?, ..*it })).collect();
    holders.sort();
    holders.dedup();
    // What opens a line may be bare text in one and an element in the next.
    let is_within_a_line = |it: &Record<'p>| {
        let node = it.region.first();
        let around = node.parent().map(|parent| Record { region: parent.region(), ..*it });
        !node.is_block() && around.is_some_and(|it| holders.binary_search(&it).is_ok())
    };
    let mut holders: Vec<Record> =
        holders.iter().filter(|it| !is_within_a_line(it)).copied().collect();
    holders.extend(kin(block, &holders, None).collect::<Vec<_>>());
    holders.sort();
    holders.dedup();
    let all: Vec<Record> = holders
        .iter()
        .flat_map(|it| cut(it.region).into_iter().map(|region| Record { region, ..*it }))
        .collect();
    let holds = |piece: &&Record<'p>| {
        inner.iter().any(|it| it.parent == piece.parent && piece.region.contains(it.region.first()))
    };
    let seeds: Vec<Record> = all.iter().filter(holds).copied().collect();
    // An element with a few lines is a record with fields, unless two records were marked in one.
    let shares_holder =
        seeds.windows(2).any(|pair| pair[0].region.parent() == pair[1].region.parent());
    if !shares_holder && (holders.len() > 2 || all.len() < 3 * holders.len()) {
        return None;
    }
    let builds: Vec<Build> =
        spread(&seeds, MOST_MODELS).map(|seed| Build::of(seed.region)).collect();
    let likely =
        all.into_iter().filter(|piece| Build::of(piece.region).likeness(&builds) >= 0.6).collect();
    shape(block, Form::Pieces(name), seeds, likely, builds)
}
