//! Whether the marks can be of a shape's records, and how much of them the records hold.

use std::collections::BTreeSet;

use wrapsmith_page::Node;

use super::placing::Unit;
use super::shapes::{Form, MOST_MODELS, Shape};
use super::{Block, Record};
use crate::kinship::Build;
use crate::lesson::{Shown, spread};
use crate::paths::MOST_ROWS;

/// What holds a value of an example without being its record, and all that is built more like that.
fn headings<'p>(
    block: &Block<'_, '_, 'p>,
    form: Form,
    seeds: &[Record<'p>],
    likely: &[Record<'p>],
) -> Vec<Record<'p>> {
    let units = block
        .teaching
        .units
        .iter()
        .filter(|unit| !unit.is_click() && form == Form::Element)
        .take(MOST_MODELS);
    let holder = |parent: usize, mark: &Shown<'p>| {
        likely.iter().find(|it| it.parent == parent && mark.place.is_in(it.region))
    };
    let holders =
        units.flat_map(|unit| unit.marks.iter().filter_map(|mark| holder(unit.parent, mark)));
    let of_headings: Vec<Build> =
        holders.filter(|it| !seeds.contains(it)).map(|it| Build::of(it.region)).collect();
    let of_records: Vec<Build> =
        spread(seeds, MOST_MODELS).map(|seed| Build::of(seed.region)).collect();
    let is_row_of_headings = |row: Node<'p>| {
        let mut cells = row.children().filter(|cell| cell.is_cell()).peekable();
        cells.peek().is_some() && cells.all(|cell| cell.name() == "th")
    };
    let is_heading = |it: &&Record<'p>| {
        is_row_of_headings(it.region.first()) && !is_row_of_headings(seeds[0].region.first())
            || !of_headings.is_empty() && {
                let build = Build::of(it.region);
                build.likeness(&of_headings) > build.likeness(&of_records)
            }
    };
    likely.iter().filter(is_heading).copied().collect()
}

/// If marks stand under a seed in its column, each record takes the cells down to that row.
fn inner_cells<'p>(
    block: &Block<'_, '_, 'p>,
    seeds: &[Record<'p>],
    likely: &[Record<'p>],
) -> BTreeSet<Record<'p>> {
    let depth_of = |unit: &Unit<'_, 'p>| {
        let seed = seeds[unit.record(seeds)?];
        let is_other_field = |mark: &&&Shown<'p>| {
            !seeds.iter().any(|seed| mark.place.is_in(seed.region)) || !unit.is_click()
        };
        let row_of = |mark: &&Shown<'p>| {
            seed.region
                .cells_below()
                .take(MOST_ROWS)
                .position(|cell| cell.contains(mark.place.node))
        };
        unit.marks.iter().filter(is_other_field).filter_map(row_of).max()
    };
    let mut inner = BTreeSet::new();
    if let Some(depth) = block.teaching.units.iter().take(MOST_MODELS).filter_map(depth_of).max() {
        for record in likely {
            if !inner.contains(record) {
                let below = record.region.cells_below().take(depth + 1);
                inner.extend(below.map(|cell| Record { region: cell.region(), ..*record }));
            }
        }
    }
    inner
}

/// The shape, if the marks can be of its records.
pub(super) fn shape<'p>(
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
    let mut excluded = inner_cells(block, &seeds, &likely);
    excluded.extend(headings(block, form, &seeds, &likely));
    likely.retain(|it| !excluded.contains(it) || seeds.contains(it));
    let homes: Vec<Option<usize>> =
        teaching.units.iter().map(|unit| unit.record(&likely)).collect();
    let (mut inside, mut all) = (0.0, 0.0);
    for (unit, home) in teaching.units.iter().zip(&homes) {
        let home = likely[(*home)?];
        let next_seed = seeds.get(seeds.partition_point(|seed| *seed < home));
        if !unit.is_click()
            && next_seed.is_none_or(|seed| seed.region.first() != home.region.first())
        {
            return None;
        }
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
        excluded,
        share: inside / all,
    })
}
