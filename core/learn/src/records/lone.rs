//! With only one record marked: is it one of a list, or is the page about it?

use std::collections::{BTreeMap, BTreeSet};

use super::Block;
use super::shapes::Shape;
use crate::lesson::Shown;
use crate::vocabulary::Vocabulary;

/// So many like things are a list, whatever the page's title is marked as.
const MANY: usize = 5;

fn is_page_title(mark: &Shown<'_>) -> bool {
    mark.place.node.self_and_ancestors().any(|node| node.name() == "h1")
}

impl<'p> Shape<'p> {
    /// If the page's title is one of the record's values, the page is about it, unless the record
    /// stands by itself. Then the title is a heading over all of them.
    pub fn may_be_a_list(&self, block: &Block<'_, '_, 'p>) -> bool {
        let marks = block.teaching.units.iter().flat_map(|unit| &unit.marks).copied();
        let (inside, outside): (Vec<&Shown>, Vec<&Shown>) =
            marks.partition(|mark| self.holds(mark));
        // An author who began by clicking in a list is after that list.
        let first = &block.teaching.units[0];
        let least_share = if first.is_click() && self.holds(first.marks[0]) { 0.4 } else { 0.62 };
        let titles: Vec<&Shown> = outside.iter().copied().filter(|it| is_page_title(it)).collect();
        let is_under_the_title = !titles.is_empty()
            && inside.len() >= outside.len() - titles.len()
            && self.stands_by_itself(&inside, &titles);
        (is_under_the_title
            || self.share >= least_share && (titles.is_empty() || self.likely.len() >= MANY))
            && !self.scatters_clicks(block)
            && self.has_neighbours()
    }

    /// Whether the record has a title of its own, by its markup or by the names of the marked fields.
    fn stands_by_itself(&self, inside: &[&Shown<'p>], page_titles: &[&Shown<'p>]) -> bool {
        let names_it =
            |mark: &&Shown| Vocabulary::of_name(mark.field.key()).affinity("title") > 0.5;
        let is_in_a_heading =
            |mark: &&Shown| mark.place.node.self_and_ancestors().take(4).any(|it| it.is_heading());
        let has_linked_heading = self.models().all(|record| {
            let mut links = record.descendants().filter(|node| node.name() == "a");
            links.any(|link| {
                link.parent().into_iter().chain(link.children()).any(|it| it.is_heading())
            })
        });
        has_linked_heading
            || inside.iter().any(is_in_a_heading)
            || !page_titles.iter().any(names_it) && inside.iter().any(names_it)
    }

    fn holds(&self, mark: &Shown<'p>) -> bool {
        self.likely.iter().any(|it| mark.place.is_in(it.region))
    }

    /// Whether each of several pages has its one record's clicks in different ones of these.
    fn scatters_clicks(&self, block: &Block<'_, '_, 'p>) -> bool {
        let mut homes: BTreeMap<usize, BTreeSet<_>> = BTreeMap::new();
        for unit in block.teaching.units.iter().filter(|unit| unit.is_click()) {
            homes.entry(unit.parent).or_default().insert(unit.record(&self.likely));
        }
        homes.len() > 1 && homes.values().all(|records| records.len() > 1)
    }
}
