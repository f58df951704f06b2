//! A good rule finds one value in each record.

use wrapsmith_page::{Node, Region};
use wrapsmith_script::Found;

use super::weigh;
use crate::dates::date_in;
use crate::fields::test::{Test, Values};
use crate::kinship::is_set_off;

pub(super) fn missing<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    let empty = values.iter().filter(|found| found.is_empty()).count();
    weigh(empty as f32, values.len()) * if test.task.field.is_optional() { 0.55 } else { 2.5 }
}

/// The first of several is right only by its position.
pub(super) fn ambiguous<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    let differ = |found: &&Vec<Found>| {
        !test.repeats() && found.iter().any(|value| value.text != found[0].text)
    };
    let share = values.iter().filter(differ).count() as f32 / values.len() as f32;
    share * if test.is_alone() || test.is_shared(values) { 1.3 } else { 0.75 }
}

/// Of the headings that records share, each record's own is the nearest. A rule that skips it finds fewer.
pub(super) fn distant<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if !test.is_shared(values) {
        return 0.0;
    }
    let mut sources: Vec<Region> =
        values.iter().filter_map(|found| found.first()?.region).collect();
    sources.dedup();
    // A heading of another rank is not a nearer one of the same kind.
    let rank = |node: Node<'p>| {
        node.self_and_ancestors().take(4).find(|it| it.is_heading()).map(Node::name)
    };
    let is_alike = |source: &&Region<'p>| {
        test.summary
            .marked_items
            .iter()
            .any(|item| rank(*item).is_none() || rank(*item) == rank(source.first()))
    };
    let alike = sources.iter().filter(is_alike).count();
    (values.len() as f32 / alike.max(1) as f32).ln()
        + weigh((sources.len() - alike) as f32, sources.len())
}

/// An optional text that is no heading, and that most records have to themselves, does not serve the records after them.
pub(super) fn overreaching<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if !test.task.field.is_optional() || !test.is_shared(values) {
        return 0.0;
    }
    let mut sources: Vec<Region> =
        values.iter().filter_map(|found| found.first()?.region).collect();
    let filled = sources.len();
    sources.dedup();
    let heads = |source: &Region| {
        source.first().self_and_ancestors().take(4).any(is_set_off)
            || date_in(&source.text()).is_some()
    };
    if sources.len() * 2 <= filled || sources.iter().take(3).any(heads) {
        return 0.0;
    }
    0.9 * weigh((filled - sources.len()) as f32, values.len())
}
