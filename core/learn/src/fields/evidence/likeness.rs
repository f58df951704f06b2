//! A good rule's values resemble the marked ones, and so does what stands around them.

use wrapsmith_script::Found;

use super::weigh;
use crate::fields::source;
use crate::fields::test::{Test, Values};
use crate::lesson::Scope;
use crate::looks::Looks;

/// Values of one kind differ this much anyway.
const NATURAL: f32 = 0.12;

fn firsts<'a, 'p>(
    test: &'a Test<'_, '_, 'p>,
    values: &'a Values<'p>,
) -> impl Iterator<Item = (Scope<'p>, &'a Found<'p>)> {
    test.scopes.iter().zip(values).filter_map(|(scope, found)| Some((*scope, found.first()?)))
}

pub(super) fn odd_values<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if test.repeats() {
        return 0.0;
    }
    let oddness = firsts(test, values)
        .map(|(_, value)| (test.summary.looks.oddness(&value.text) - NATURAL).max(0.0))
        .sum();
    1.6 * weigh(oddness, values.len())
}

/// A cut in the wrong place may leave a likely value, but not a likely rest.
pub(super) fn odd_remainders<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if values.iter().flatten().all(|value| value.span.is_none()) {
        return 0.0;
    }
    let sides = |found: &Vec<Found<'p>>| {
        let value = found.first()?;
        let (whole, span) =
            (value.region?.value(), value.span.clone().unwrap_or(0..value.text.len()));
        Some([whole.get(..span.start)?.trim().to_owned(), whole.get(span.end..)?.trim().to_owned()])
    };
    let all: Vec<Option<[String; 2]>> = values.iter().map(sides).collect();
    let of_side = |side: usize| {
        let marked = all.iter().zip(&test.wanted).filter(|(_, marks)| !marks.is_empty());
        let examples: Vec<&str> =
            marked.filter_map(|(sides, _)| Some(sides.as_ref()?[side].as_str())).collect();
        let looks = Looks::of(&examples, false);
        let edge = |text: &str| {
            let c = if side == 0 { text.chars().next_back() } else { text.chars().next() };
            c.map(|c| if c.is_alphanumeric() { 'a' } else { c })
        };
        let has_new_edge = |text: &str| {
            !text.is_empty() && examples.iter().all(|example| edge(example) != edge(text))
        };
        let oddness = |text: &str| {
            (looks.oddness(text) - NATURAL).max(0.0) + 0.6 * f32::from(has_new_edge(text))
        };
        let oddness = all.iter().flatten().map(|sides| oddness(&sides[side]));
        if examples.is_empty() { 0.0 } else { oddness.sum() }
    };
    1.0 * weigh(of_side(0) + of_side(1), values.len())
}

/// The marked values have a label; one without it has slid in from a neighbour.
pub(super) fn unlabelled<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    let Some(label) = &test.summary.label else { return 0.0 };
    let lacks_it =
        |value: &&Found| value.region.is_some_and(|region| !region.is_labelled(&label.text));
    let weight = if test.task.field.is_optional() { 1.6 } else { 0.5 };
    let unmarked = values.iter().zip(&test.wanted).filter(|(_, marks)| marks.is_empty());
    weight
        * weigh(
            unmarked.filter_map(|(found, _)| found.first()).filter(lacks_it).count() as f32,
            values.len(),
        )
}

/// A value that another field reads too has slid into this one's place.
pub(super) fn borrowed<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    if test.task.taken.is_empty() {
        return 0.0;
    }
    let is_borrowed = |(scope, value): &(Scope, &Found)| {
        source(scope.page, value).is_some_and(|it| test.task.taken.contains(&it))
    };
    let all = test
        .scopes
        .iter()
        .zip(values)
        .flat_map(|(scope, found)| test.taken(found).iter().map(|value| (*scope, value)));
    3.0 * weigh(all.clone().filter(is_borrowed).count() as f32, all.count())
}
