//! Step four: has the learner make rules of the recovered records.

use std::collections::{BTreeMap, HashSet};

use wrapsmith_schema::FieldPath;

use super::RepairError;
use super::reading::{Plain, Reading};
use super::slips::Slips;
use super::survey::{Find, Survey};
use super::teaching::Syllabus;
use super::verdict::{LIKELY, lead};
use crate::{LearnedRule, Mark, MarkedPage, learn};

/// The learner is corrected this often with records that it missed.
const REFINEMENTS: usize = 1;

pub(super) struct Induction<'p> {
    /// Without the blocks that keep their path.
    pub rules: Vec<LearnedRule>,
    pub marks: Vec<Vec<Mark>>,
    /// What the rules read on each page.
    pub output: Vec<Reading<'p>>,
}

pub(super) fn induce<'p>(
    plain: &Plain,
    surveys: &[Survey<'_, 'p>],
    pages: &[MarkedPage<'p>],
    slips: &Slips,
) -> Result<Induction<'p>, RepairError> {
    let mut syllabi: Vec<Syllabus> = surveys.iter().map(Syllabus::new).collect();
    let kept = kept_blocks(plain, surveys, slips);
    let mut refinements = 0;
    loop {
        let marks_of = |(at, survey): (usize, &Survey)| {
            let mut marks =
                syllabi[at].marks(survey, &plain.schema, |find| is_trusted(find, surveys));
            marks.retain(|mark| {
                pages[at].marks.iter().all(|own| own.field != mark.field || own.spot != mark.spot)
            });
            [marks, pages[at].marks.to_vec(), slips.marks.get(at).cloned().unwrap_or_default()]
                .concat()
        };
        let marks: Vec<Vec<Mark>> = surveys.iter().enumerate().map(marks_of).collect();
        let marked: Vec<MarkedPage> = pages
            .iter()
            .zip(&marks)
            .map(|(it, marks)| MarkedPage { page: it.page, marks })
            .collect();
        let mut rules = learn(&plain.schema, &marked, &kept)?.rules;
        rules.retain(|rule| !kept.contains_key(&rule.field));

        let mut mended = plain.clone();
        rules.iter().try_for_each(|rule| mended.set(&rule.field, &rule.body))?;
        let output = mended.read_all(pages)?;
        let mut has_grown = false;
        if refinements < REFINEMENTS {
            for ((syllabus, survey), output) in syllabi.iter_mut().zip(surveys).zip(&output) {
                has_grown |= syllabus.add_missed(survey, output);
            }
        }
        if !has_grown {
            return Ok(Induction { rules, marks, output });
        }
        refinements += 1;
    }
}

/// A doubtful find on one page gives way to a clear one on another.
pub(super) fn is_trusted(find: &Find<'_, '_>, surveys: &[Survey<'_, '_>]) -> bool {
    let is_clear =
        |find: &Find| !find.chosen.items.is_empty() && lead(find, &find.chosen.items) >= LIKELY;
    surveys.len() == 1
        || is_clear(find)
        || !surveys
            .iter()
            .filter_map(|survey| survey.find(&find.field().path))
            .any(|it| is_clear(&it))
}

/// The blocks whose records are still the right ones, each with its path.
fn kept_blocks(
    plain: &Plain,
    surveys: &[Survey<'_, '_>],
    slips: &Slips,
) -> BTreeMap<FieldPath, String> {
    let mut kept = BTreeMap::new();
    let mut broken: Vec<FieldPath> = Vec::new();
    for block in plain
        .script
        .fields()
        .iter()
        .filter_map(|path| plain.schema.field(path))
        .filter(|it| it.is_block())
    {
        match plain.script.rule(&block.path) {
            None if block.repeats() => drop(kept.insert(block.path, ".".into())),
            None => {}
            Some(path) => {
                let is_inside_broken = broken.iter().any(|outer| block.path.starts_with(outer));
                if !is_inside_broken
                    && !slips.fields.contains_key(&block.path)
                    && surveys.iter().all(|survey| still_fits(&block.path, survey))
                {
                    kept.insert(block.path, path.into());
                } else {
                    broken.push(block.path);
                }
            }
        }
    }
    kept
}

/// Whether the block's old path selects each recovered record, one to a region, and little else.
fn still_fits<'p>(block: &FieldPath, survey: &Survey<'_, 'p>) -> bool {
    let regions = survey.old.regions(block);
    let region_of = |node| {
        let at = regions.partition_point(|region| region.first() <= node).checked_sub(1)?;
        regions[at].contains(node).then_some(at)
    };
    let holds = |find: Find<'_, 'p>| {
        let inside = find.chosen.items.iter().filter(|item| region_of(item.first_node()).is_some());
        let path = &find.field().path;
        let is_read_already = *find.chosen.items == *survey.old.items(path);
        !path.starts_with(block)
            || is_read_already
            || find.sought.wanted.old.is_shared
            || inside.count() * 10 >= find.chosen.items.len() * 9
    };
    let parts_records =
        survey.groups.iter().filter(|group| group.is_list && group.block == *block).all(|group| {
            let sound = group.sound_records();
            let used: HashSet<usize> =
                sound.iter().filter_map(|record| region_of(group.found.anchors[*record])).collect();
            sound.is_empty()
                || (used.len() == sound.len()
                    && survey.old.records(block) <= group.found.anchors.len())
        });
    parts_records && survey.groups.iter().flat_map(|group| group.finds()).all(holds)
}
