//! Proposes what one record is: an element around a marked value, a run of siblings that starts at
//! one, or a line.

use std::collections::BTreeMap;

use wrapsmith_page::{Node, Region};

use super::placing::Unit;
use super::{Block, Record};
use crate::kinship::{Build, least_strangeness, strangeness};
use crate::lesson::{Shown, spread};
use crate::paths::Hints;
use crate::paths::steps::named;

const MOST_LEVELS: usize = 10;
const MOST_ANCHORS: usize = 5;
const MOST_MODELS: usize = 8;

/// Cuts an element into records: the function's name in a script, and the function.
type Cutter = (&'static str, for<'p> fn(Region<'p>) -> Vec<Region<'p>>);
const CUTTERS: [Cutter; 2] =
    [("lines", |region| region.lines()), ("paragraphs", |region| region.paragraphs())];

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
    /// How much of the marked text is inside its record.
    share: f32,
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

    /// With only one record shown. If the page's title is one of its values, the page is about it.
    pub fn may_be_a_list(&self, block: &Block<'_, '_, 'p>) -> bool {
        let mut marks = block.teaching.units.iter().flat_map(|unit| &unit.marks);
        let is_title = |mark: &&Shown<'p>| {
            mark.place.node.self_and_ancestors().any(|node| node.name() == "h1")
        };
        let is_outside =
            |mark: &&Shown<'p>| self.likely.iter().all(|it| !it.region.contains(mark.place.node));
        let has_foreign_title =
            self.likely.len() < 5 && marks.any(|mark| is_title(&mark) && is_outside(&mark));
        !has_foreign_title
            && self.share >= 0.62
            && self.likely.windows(2).any(|pair| pair[0].parent == pair[1].parent)
    }

    pub fn models(&self) -> impl Iterator<Item = Node<'p>> {
        spread(&self.seeds, MOST_MODELS).map(|seed| seed.region.first())
    }

    /// Whether these are the fixed parts of larger records that hold more of the marks: groups
    /// differ in size, but each record has as many parts as the next.
    fn is_part_of(&self, larger: &Self) -> bool {
        let is_item = matches!(self.seeds[0].region.first().name(), "li" | "tr" | "article");
        if larger.share <= self.share || larger.likely.len() < 2 || is_item && self.share > 0.6 {
            return false;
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

/// The most promising first.
pub(super) fn propose<'p>(block: &Block<'_, '_, 'p>) -> Vec<Shape<'p>> {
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
    let mut by_size: BTreeMap<usize, Shape> = BTreeMap::new();
    for shape in shapes {
        let rank = |shape: &Shape| (shape.share, -shape.awkwardness());
        if by_size.get(&shape.likely.len()).is_none_or(|best| rank(&shape) > rank(best)) {
            by_size.insert(shape.likely.len(), shape);
        }
    }
    let fullest = by_size.values().map(|shape| shape.share).fold(0.0, f32::max);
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
        seeds().filter(|seed| seed.region.first().parent() == level.parent()).count() > 1
            && !units[0].is_click()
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
    if mark.page == anchor.page && level.contains(mark.place.first_node()) {
        return Some(level);
    }
    let scope = block.scopes[unit.parent].region;
    let is_apart = |node: &Node<'p>| {
        scope.contains(*node) && !(mark.page == anchor.page && node.contains(level))
    };
    let around: Vec<Node> =
        mark.place.first_node().self_and_ancestors().take_while(is_apart).collect();
    let model = Build::of(level.region());
    let unlikeness = |node: Node<'p>| {
        strangeness(node, level) - 0.5 * Build::of(node.region()).likeness([&model])
    };
    let namesakes = around
        .iter()
        .copied()
        .filter(|node| node.name() == level.name() && node.kind() == level.kind());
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
        for mark in
            unit.marks.iter().filter(|mark| std::ptr::eq(mark.place.node.page(), start.page()))
        {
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

/// The nodes of the block's scopes that have the tag of a seed and stand where one does.
fn kin<'a, 'p>(
    block: &'a Block<'_, '_, 'p>,
    seeds: &'a [Record<'p>],
) -> impl Iterator<Item = Record<'p>> {
    let models = || spread(seeds, MOST_MODELS).map(|seed| seed.region.first());
    let is_kin = move |node: Node<'p>| {
        models().any(|model| model.kind() == node.kind() && model.name() == node.name())
            && (node.is_element() || node.is_visible_text())
            && least_strangeness(node, models()) < 0.45
    };
    let in_scope = move |(parent, scope): (usize, &'a crate::lesson::Scope<'p>)| {
        scope
            .region
            .descendants()
            .filter(move |region| is_kin(region.first()))
            .map(move |region| Record { parent, region })
    };
    block.scopes.iter().enumerate().flat_map(in_scope)
}

fn elements<'p>(block: &Block<'_, '_, 'p>, seeds: Vec<Record<'p>>) -> Option<Shape<'p>> {
    let builds: Vec<Build> =
        spread(&seeds, MOST_MODELS).map(|seed| Build::of(seed.region)).collect();
    let first = seeds.first()?.region.first();
    let position = is_slot(first, &seeds).then(|| first.position());
    let is_alike = |it: &Record| {
        position.is_none_or(|at| it.region.first().position() == at)
            && Build::of(it.region).likeness(&builds) >= 0.6
    };
    let likely = kin(block, &seeds).filter(is_alike).collect();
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

fn runs<'p>(
    block: &Block<'_, '_, 'p>,
    mut seeds: Vec<Record<'p>>,
    followers: &[Node<'p>],
) -> Option<Shape<'p>> {
    seeds.sort();
    let builds: Vec<Build> =
        spread(&seeds, MOST_MODELS).map(|seed| Build::of_start(seed.region.first())).collect();
    let later: Vec<Build> = followers
        .iter()
        .filter(|node| seeds.iter().all(|seed| seed.region != node.region()))
        .map(|node| Build::of_start(*node))
        .collect();
    let is_start = |it: &Record| {
        let build = Build::of_start(it.region.first());
        build.likeness(&builds) >= 0.55 && build.likeness(&builds) > build.likeness(&later)
    };
    let mut starts: Vec<Record> =
        kin(block, &seeds).filter(is_start).chain(seeds.iter().copied()).collect();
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

fn pieces<'p>(
    block: &Block<'_, '_, 'p>,
    inner: impl Iterator<Item = Record<'p>>,
    (name, cut): Cutter,
) -> Option<Shape<'p>> {
    let inner: Vec<Record> = inner.collect();
    let mut holders: Vec<Record> =
        inner.iter().filter_map(|it| Some(Record { region: it.region.parent()?, ..*it })).collect();
    holders.sort();
    holders.dedup();
    holders.extend(kin(block, &holders).collect::<Vec<_>>());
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

/// The shape, if the marks can be of its records.
fn shape<'p>(
    block: &Block<'_, '_, 'p>,
    form: Form,
    mut seeds: Vec<Record<'p>>,
    mut likely: Vec<Record<'p>>,
    builds: Vec<Build>,
) -> Option<Shape<'p>> {
    seeds.sort();
    seeds.dedup();
    seeds.first()?;
    if form != Form::Run {
        let holds_seed = |it: &Record<'p>| {
            seeds
                .get(seeds.partition_point(|seed| seed <= it))
                .is_some_and(|seed| seed.parent == it.parent && it.region.covers(seed.region))
        };
        likely.retain(|it| !holds_seed(it));
        likely.extend(&seeds);
        likely.sort();
        likely.dedup_by(|next, kept| next.parent == kept.parent && kept.region.covers(next.region));
    }
    let teaching = &block.teaching;
    let homes: Vec<Option<usize>> =
        teaching.units.iter().map(|unit| unit.record(&likely)).collect();
    let (mut inside, mut all) = (0.0, 0.0);
    for (unit, home) in teaching.units.iter().zip(&homes) {
        let home = likely[(*home)?];
        for mark in &unit.marks {
            let is_inside = mark.place.is_in(home.region) || home.has_below(mark.place.node);
            if !is_inside && !teaching.is_single(mark) {
                return None;
            }
            // What records share is a heading above them, hardly ever something after them.
            let trails = !is_inside && mark.place.node > home.region.first();
            let weight = mark.weight()
                / unit.marks.iter().filter(|other| other.field == mark.field).count() as f32;
            inside += if is_inside { weight } else { 0.0 };
            all += if trails { 4.0 * weight } else { weight };
        }
    }
    teaching.fit(homes.into_iter()).then_some(Shape {
        form,
        seeds,
        likely,
        builds,
        share: inside / all,
    })
}
