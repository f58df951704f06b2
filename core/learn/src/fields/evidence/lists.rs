//! A good rule for a repeating field finds all the items that are like the marked ones, each once.

use std::collections::HashSet;

use wrapsmith_page::{Node, Region};
use wrapsmith_script::Found;

use crate::fields::test::{Test, Values, item_of};
use crate::kinship::least_strangeness;
use crate::lesson::Scope;

fn unmarked<'a, 'p>(
    test: &'a Test<'_, '_, 'p>,
    at: usize,
    found: &'a [Found<'p>],
) -> impl Iterator<Item = Region<'p>> {
    let items =
        found.iter().filter(move |value| !test.wanted[at].iter().any(|mark| mark.is(value)));
    items.filter_map(|value| value.region)
}

pub(super) fn strays<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if !test.repeats() {
        return 0.0;
    }
    let models = test.models(values);
    let harm = |(at, found): (usize, &Vec<Found<'p>>)| -> f32 {
        let items = unmarked(test, at, found).take(200);
        items
            .map(|region| (0.25 - test.item_worth(&models, test.scopes[at], region)).max(0.0))
            .sum()
    };
    2.0 * values.iter().enumerate().map(harm).sum::<f32>().ln_1p()
}

/// A list that the page shows twice, or an item that holds other items.
pub(super) fn repeated<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    let in_scope = |found: &Vec<Found<'p>>| {
        let twins =
            found.len() - found.iter().map(|value| &value.text).collect::<HashSet<_>>().len();
        let nests = |pair: &&[Found<'p>]| {
            pair[0].region.zip(pair[1].region).is_some_and(|(a, b)| a != b && a.covers(b))
        };
        found.windows(2).filter(nests).count() + if twins * 3 >= found.len() { twins } else { 0 }
    };
    if test.repeats() {
        1.5 * (values.iter().map(in_scope).sum::<usize>() as f32).ln_1p()
    } else {
        0.0
    }
}

/// Items before the first example or after the last are suspect, above all those of another list.
pub(super) fn beyond_the_marks<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    let in_scope = |(at, found): (usize, &Vec<Found<'p>>)| {
        let Some(ends) = test.ends(at, found) else { return 0.0 };
        let list_of =
            |index: usize| item_of(found[index].region?.first(), test.scopes[at].region).parent();
        let doubt = |index: usize| {
            let is_same_list = list_of(index) == list_of(index.clamp(ends.first, ends.last));
            ends.doubt(index) * if is_same_list { 0.6 } else { 1.0 }
        };
        1.5 * (0..found.len()).map(doubt).sum::<f32>().ln_1p()
    };
    values.iter().enumerate().map(in_scope).sum()
}

/// The items that stand just as the marked ones do, in each scope.
fn kin<'p>(test: &Test<'_, '_, 'p>) -> Vec<Vec<Node<'p>>> {
    let in_scope = |(at, scope): (usize, &Scope<'p>)| {
        let marks = &test.wanted[at];
        let named_ends = (marks.len() > 2 && !marks[0].is_click()).then(|| {
            let nodes = marks.iter().map(|mark| mark.place.node);
            nodes.clone().min().zip(nodes.max())
        });
        let is_kin = |node: &Node<'p>| {
            test.summary
                .marked_items
                .iter()
                .any(|item| item.name() == node.name() && item.kind() == node.kind())
                && named_ends.flatten().is_none_or(|(first, last)| (first..=last).contains(node))
                && least_strangeness(*node, test.summary.marked_items.iter().copied()) < 0.15
                && (node.region().has_text() || node.is_link())
                && test.item_worth(&test.summary.marked_items, *scope, node.region()) > 0.0
        };
        scope.region.descendants().map(Region::first).filter(is_kin).collect()
    };
    test.scopes.iter().enumerate().map(in_scope).collect()
}

pub(super) fn left_out<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if !test.repeats() {
        return 0.0;
    }
    let in_scope = |(kin, found): (&Vec<Node<'p>>, &Vec<Found<'p>>)| {
        let regions: Vec<Region> = found.iter().filter_map(|value| value.region).collect();
        let texts: HashSet<&str> = found.iter().map(|value| value.text.as_str()).collect();
        let is_found = |node: &&Node<'p>| {
            let next = regions.partition_point(|region| region.first() < **node);
            regions.get(next).is_some_and(|region| node.contains(region.first()))
                || next.checked_sub(1).is_some_and(|before| regions[before].contains(**node))
                || texts.contains(node.page().text_map().text_of(node.region()))
        };
        kin.len() - kin.iter().filter(is_found).count()
    };
    let missed: usize = test.kin.get_or_init(|| kin(test)).iter().zip(values).map(in_scope).sum();
    1.2 * (missed as f32).ln_1p()
}
