//! Picks the few records that are handed to the learner, and makes marks of them.

use std::collections::{BTreeSet, HashSet};

use wrapsmith_schema::{FieldPath, Schema};

use super::reading::Reading;
use super::survey::{Find, Group, Survey, blocks_around};
use crate::item::Item;
use crate::lesson::spread;
use crate::{Mark, MarkKind};

const RECORDS: usize = 5;
const INNER_RECORDS: usize = 3;
/// Of a repeating field: in a record of a list, and in a page's one record.
const ITEMS: usize = 4;
const PAGE_ITEMS: usize = 60;

/// For each group of a page, the records to teach.
pub(super) struct Syllabus(Vec<BTreeSet<usize>>);

impl Syllabus {
    pub fn new(survey: &Survey<'_, '_>) -> Self {
        let mut taught: Vec<BTreeSet<usize>> = Vec::new();
        for group in &survey.groups {
            let mut sound = group.sound_records();
            let mut chosen: BTreeSet<usize> = match survey.outer_records(group) {
                Some((outer, owners)) => {
                    sound.retain(|record| {
                        owners[*record].is_some_and(|it| taught[outer].contains(&it))
                    });
                    let families = sound.chunk_by(|a, b| owners[*a] == owners[*b]);
                    families.flat_map(|family| spread(family, INNER_RECORDS)).copied().collect()
                }
                None => spread(&sound, RECORDS).chain(sound.get(1)).copied().collect(),
            };
            for find in group.finds() {
                let shows = |record: &&usize| !find.items_in(**record).is_empty();
                if chosen.iter().filter(shows).count() < 2 {
                    chosen.extend(sound.iter().filter(shows).take(2));
                }
            }
            taught.push(chosen);
        }
        Self(taught)
    }

    /// Adds some sound records that the learned rules read otherwise. False if there is none.
    pub fn add_missed<'p>(&mut self, survey: &Survey<'_, 'p>, output: &Reading<'p>) -> bool {
        let mut has_grown = false;
        for (group, taught) in survey.groups.iter().zip(&mut self.0) {
            let mut missed = BTreeSet::new();
            let sound = group.sound_records();
            for find in group.finds() {
                let read: HashSet<&str> =
                    output.items(&find.field().path).iter().map(|it| &*it.text).collect();
                let is_missed = |record: &&usize| {
                    find.items_in(**record).iter().any(|it| !read.contains(&*it.text))
                };
                missed.extend(
                    sound.iter().filter(is_missed).filter(|record| !taught.contains(record)),
                );
            }
            has_grown |= !missed.is_empty();
            taught.extend(spread(&Vec::from_iter(missed), RECORDS));
        }
        has_grown
    }

    pub fn marks(
        &self,
        survey: &Survey<'_, '_>,
        schema: &Schema,
        is_trusted: impl Fn(&Find) -> bool,
    ) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (group, taught) in survey.groups.iter().zip(&self.0) {
            let lineage = Lineage::of(survey, group);
            let most = if group.is_list { ITEMS } else { PAGE_ITEMS };
            for find in group.finds().filter(&is_trusted) {
                let field = &find.field().path;
                for &record in taught {
                    let example = lineage.example(schema, field, record);
                    let spots = spread(find.items_in(record), most).filter_map(Item::spot);
                    let mark = |spot| Mark {
                        field: field.clone(),
                        kind: MarkKind::Value,
                        spot,
                        example: example.clone(),
                    };
                    marks.extend(spots.map(mark));
                }
            }
        }
        marks
    }
}

/// A group's block and the lists around it, each with the record of the next that its own are in.
struct Lineage<'s>(Vec<(&'s FieldPath, Vec<Option<usize>>)>);

impl<'s> Lineage<'s> {
    fn of<'a, 'p>(survey: &'s Survey<'a, 'p>, mut group: &'s Group<'a, 'p>) -> Self {
        let mut lists = Vec::new();
        while let Some((outer, owners)) = survey.outer_records(group) {
            lists.push((&group.block, owners));
            group = &survey.groups[outer];
        }
        lists.push((&group.block, Vec::new()));
        Self(lists)
    }

    /// The number of the record in each repeating block around the field, the outermost first.
    fn example(&self, schema: &Schema, field: &FieldPath, mut record: usize) -> Vec<u32> {
        let repeats = |block: &FieldPath| schema.field(block).is_some_and(|it| it.repeats());
        let mut number_in = |block: FieldPath| {
            let Some((_, owners)) = self.0.iter().find(|(list, _)| **list == block) else {
                return 0;
            };
            let outer = owners.get(record).copied().flatten().unwrap_or(0);
            std::mem::replace(&mut record, outer) as u32
        };
        let mut example: Vec<u32> =
            blocks_around(field).filter(repeats).map(&mut number_in).collect();
        example.reverse();
        if example.is_empty() { vec![0] } else { example }
    }
}
