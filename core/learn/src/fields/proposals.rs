//! Gathers the paths and the excerpts that a field's marks suggest.

use wrapsmith_page::Node;
use wrapsmith_script::Found;

use super::Task;
use super::test::Test;
use crate::cuts::Excerpt;
use crate::kinship::furniture_around;
use crate::labels::cues;
use crate::lesson::{Scope, Shown, spread};
use crate::paths::{self, Hints, Proposal, Target, cheapest};
use crate::places::Place;
use crate::vocabulary::Vocabulary;

const MOST_PATHS: usize = 900;

pub(super) fn proposals<'p>(test: &Test<'_, '_, 'p>) -> Vec<Proposal> {
    let marks: Vec<(Scope, &Shown)> = test
        .scopes
        .iter()
        .zip(&test.wanted)
        .flat_map(|(scope, marks)| marks.iter().map(|mark| (*scope, *mark)))
        .collect();
    let mut found = Vec::new();
    for &(scope, mark) in spread(&marks, 3) {
        for (place, cost) in places(test.task, scope, mark) {
            let hints = Hints {
                vocabulary: Vocabulary::of(test.task.field),
                cues: if test.repeats() { Vec::new() } else { cues(&place) },
                repeats: test.repeats(),
                is_alone: test.is_alone(),
                data: test.task.data().map(Into::into).collect(),
            };
            let paths =
                paths::propose(&Target { record: scope.region, place: &place, hints: &hints });
            found.extend(paths.into_iter().map(|path| path.dearer(cost)));
        }
    }
    cheapest(found, MOST_PATHS)
}

/// Where a rule may read the marked text, with the cost of each place. A click means its own
/// place, but an example is as well served by any copy of its text in the record.
fn places<'p>(task: &Task<'_, 'p>, scope: Scope<'p>, mark: &Shown<'p>) -> Vec<(Place<'p>, f32)> {
    if mark.is_click() {
        return vec![(mark.place.clone(), 0.0)];
    }
    let all = task.lesson.finders[mark.page].places(&mark.text);
    let start = scope.region.page().text_map().range(scope.region).start;
    let above = all.iter().rfind(|place| place.is_visible() && place.shown.end <= start);
    let inside: Vec<&Place> = all.iter().filter(|place| place.is_in(scope.region)).collect();
    let above = above.filter(|_| !inside.iter().any(|place| place.is_visible()));
    let is_companion = |other: &&Shown<'p>| {
        (other.page, other.example, other.kind) == (mark.page, mark.example, mark.kind)
            && other.field != mark.field
    };
    let companions: Vec<Node> = task
        .lesson
        .marks
        .iter()
        .filter(|_| scope.is_page())
        .filter(is_companion)
        .map(|other| other.place.node)
        .collect();
    // Of two copies, the one among the record's other values is the record's own.
    let reach = |place: &Place<'p>| {
        let size = |other: &Node<'p>| {
            (place.node.page().text_map().range(place.node.common_ancestor(*other).region()).len()
                as f32)
                .ln_1p()
        };
        companions.iter().map(size).sum::<f32>() / companions.len().max(1) as f32
    };
    let least_reach = inside
        .iter()
        .filter(|place| place.span.is_none())
        .map(|place| reach(place))
        .fold(f32::INFINITY, f32::min);
    let cost = |place: &Place<'p>| match scope.is_page() {
        true => {
            1.2 * furniture_around(place.node)
                + (0.5 * (reach(place) - least_reach)).clamp(0.0, 0.5)
        }
        false => 0.0,
    };
    let mut places: Vec<(Place, f32)> =
        inside.into_iter().chain(above).map(|place| (place.clone(), cost(place))).collect();
    let rank = |(place, cost): &(Place, f32)| {
        cost + f32::from(place.span.is_some()) + 0.5 * f32::from(!place.is_visible())
    };
    places.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    places.truncate(6);
    if places.iter().all(|(place, _)| *place != mark.place) {
        places.push((mark.place.clone(), cost(&mark.place)));
    }
    places
}

/// For each mark, the found text that holds it; none if no mark needs a cut.
pub(super) fn excerpts<'a, 'p: 'a>(
    test: &Test<'_, '_, 'p>,
    marks: impl Iterator<Item = (&'a usize, &'a Vec<Found<'p>>)>,
) -> Vec<Excerpt> {
    let excerpt = |mark: &Shown<'p>, found: &[Found<'p>]| {
        let at_place = found.iter().find_map(|value| {
            let region = value
                .region
                .filter(|region| mark.place.is_visible() && mark.place.is_in(*region))?;
            Some((value, mark.place.shown.start - region.page().text_map().range(region).start))
        });
        let anywhere =
            || found.iter().take(3).find_map(|value| Some((value, value.text.find(&mark.text)?)));
        let (value, start) = at_place
            .filter(|(value, start)| {
                value.text.get(*start..).is_some_and(|rest| rest.starts_with(&mark.text))
            })
            .or_else(anywhere)?;
        Some(Excerpt { text: value.text.clone(), value: start..start + mark.text.len() })
    };
    let each: Vec<Option<Excerpt>> = marks
        .flat_map(|(at, found)| test.wanted[*at].iter().map(|mark| excerpt(mark, found)))
        .collect();
    let held: Vec<Excerpt> = each.iter().flatten().cloned().collect();
    let needs_cut = held.iter().any(|excerpt| excerpt.value.len() < excerpt.text.len());
    if needs_cut && held.len() * 2 > each.len() { held } else { Vec::new() }
}
