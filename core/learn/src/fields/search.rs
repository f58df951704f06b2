//! Tries the proposed rules, cheapest first, until no dearer one can win.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use wrapsmith_page::Node;
use wrapsmith_script::{Found, RuleBody};

use super::Task;
use super::ranking::{Candidate, Ranked};
use super::test::{Test, Values};
use crate::cuts::{self, Excerpt};
use crate::kinship::furniture_around;
use crate::labels::cues;
use crate::lesson::{Scope, Shown, spread, values_in};
use crate::narrowing::{Item, narrow};
use crate::paths::{self, Hints, Proposal, Target, cheapest};
use crate::places::Place;
use crate::vocabulary::Vocabulary;

/// Rules this near the winner are its rivals.
pub(super) const RIVALRY: f32 = 0.8;
const NEEDLESS_CUT: f32 = 3.0;
const MOST_PATHS: usize = 900;
const MOST_TRIALS: usize = 1500;
/// The search ends after this many trials that do not better a rule which meets the marks.
const PATIENCE: usize = 140;
const MOST_CUT_PATHS: usize = 8;
const MOST_ALTERNATIVES: usize = 3;

/// The best rule, then the others that were ranked, best first.
pub(super) fn best<'p>(test: &Test<'_, '_, 'p>) -> Option<(Ranked<'p>, Vec<Ranked<'p>>)> {
    let mut ranked = rank(test);
    let narrower: Vec<Ranked> = ranked.iter().take(4).filter_map(|it| narrowed(test, it)).collect();
    ranked.extend(narrower);
    ranked.sort_by(|a, b| a.total().total_cmp(&b.total()));
    for _ in 0..MOST_ALTERNATIVES {
        let Some(better) = with_alternative(test, ranked.first()?, &ranked[1..]) else { break };
        ranked.insert(0, better);
    }
    let winner = (!ranked.is_empty()).then(|| ranked.remove(0))?;
    Some((winner, ranked))
}

struct Queued {
    path: Proposal,
    filter: Proposal,
}

impl Queued {
    fn cost(&self) -> f32 {
        self.path.cost + self.filter.cost
    }
}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        let ties = || {
            Proposal::by_cost(&other.path, &self.path)
                .then(Proposal::by_cost(&other.filter, &self.filter))
        };
        other.cost().total_cmp(&self.cost()).then_with(ties)
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Queued {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Queued {}

fn rank<'p>(test: &Test<'_, '_, 'p>) -> Vec<Ranked<'p>> {
    let unfiltered = |path| Queued { path, filter: Proposal::new("", 0.0) };
    let mut queue: BinaryHeap<Queued> = proposals(test).into_iter().map(unfiltered).collect();
    let marked: Vec<usize> =
        (0..test.scopes.len()).filter(|at| !test.wanted[*at].is_empty()).collect();
    let marked_scopes: Vec<Scope> = marked.iter().map(|at| test.scopes[*at]).collect();
    let (mut ranked, mut seen, mut least, mut cut_paths) =
        (Vec::new(), HashSet::new(), f32::INFINITY, 0);
    let (mut has_whole, mut last_trial) = (false, MOST_TRIALS);
    for trial in 0..MOST_TRIALS {
        let Some(next) =
            queue.pop().filter(|next| next.cost() < least + RIVALRY && trial < last_trial)
        else {
            break;
        };
        // Where whole texts meet the marks, a cut could only win by trimming values to look alike.
        let surcharge = if has_whole && !next.filter.text.is_empty() { NEEDLESS_CUT } else { 0.0 };
        if next.cost() + surcharge >= least + RIVALRY {
            continue;
        }
        let candidate = Candidate::new(test, &next.path, &next.filter.clone().dearer(surcharge));
        let Ok(rule) = RuleBody::parse(&candidate.body()) else { continue };
        let on_marked = values_in(&rule, &marked_scopes);
        let marks = || marked.iter().zip(&on_marked);
        let missed: usize = marks().map(|(at, found)| test.missed(*at, found).count()).sum();
        let meets_some = missed < marked.iter().map(|at| test.wanted[*at].len()).sum();
        let can_cut = missed > 0 && next.filter.text.is_empty() && cut_paths < MOST_CUT_PATHS;
        let excerpts = if can_cut { excerpts(test, marks()) } else { Vec::new() };
        // Once a rule meets every mark, one that misses some cannot win.
        let can_win = missed == 0 || meets_some && least > 30.0;
        if !can_win && excerpts.is_empty() {
            continue;
        }
        let values = if marked.len() == test.scopes.len() {
            on_marked
        } else {
            values_in(&rule, &test.scopes)
        };
        if !seen.insert(fingerprint(&values)) {
            continue;
        }
        if !excerpts.is_empty() {
            cut_paths += 1;
            let filters = cuts::propose(&excerpts, test.repeats());
            queue.extend(
                filters.into_iter().map(|filter| Queued { path: next.path.clone(), filter }),
            );
        }
        if can_win {
            let tried = Ranked::of(test, candidate, rule, values);
            if missed == 0 && tried.total() < least {
                last_trial = trial + PATIENCE;
            }
            least = least.min(tried.total());
            has_whole |= missed == 0 && next.filter.text.is_empty();
            ranked.push(tried);
        }
    }
    ranked.sort_by(|a, b| a.total().total_cmp(&b.total()));
    ranked
}

/// Rules that find the same have the same evidence, so only the cheapest of them matters.
fn fingerprint(values: &Values<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for found in values {
        found.len().hash(&mut hasher);
        found.iter().for_each(|value| {
            (&value.text, value.region.map(|region| region.id())).hash(&mut hasher)
        });
    }
    hasher.finish()
}

fn proposals<'p>(test: &Test<'_, '_, 'p>) -> Vec<Proposal> {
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
fn excerpts<'a, 'p: 'a>(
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

/// The rule with conditions that leave out what was rejected, and what does not belong in a list.
fn narrowed<'p>(test: &Test<'_, '_, 'p>, wide: &Ranked<'p>) -> Option<Ranked<'p>> {
    let [(path, filter)] = &wide.candidate.sources[..] else { return None };
    let mut items = Vec::new();
    for (at, found) in wide.values.iter().enumerate() {
        for (index, value) in test.taken(found).iter().enumerate() {
            let region = value.region?;
            let worth = match () {
                () if test.is_rejected(at, found, index) => f32::NEG_INFINITY,
                () if test.wanted[at].iter().any(|mark| mark.is(value)) => f32::INFINITY,
                () if test.repeats()
                    && test.ends(at, found).is_some_and(|ends| ends.doubt(index) > 0.0) =>
                {
                    -0.3
                }
                () if test.repeats() => test.item_worth(test.scopes[at], region),
                () => 0.6 - test.looks.oddness(&value.text).min(0.55),
            };
            items.push(Item { region, worth });
        }
    }
    let path = if path.ends_with('.') { format!("({path})") } else { path.clone() };
    let narrow = narrow(&Proposal::new(&path, wide.candidate.cost), &mut items, &[]);
    (narrow.text != path)
        .then(|| Ranked::on(test, Candidate::new(test, &narrow, &Proposal::new(filter, 0.0))))?
}

/// The winner with a second path, for the marks or the records where it finds nothing, if that is better.
fn with_alternative<'p>(
    test: &Test<'_, '_, 'p>,
    winner: &Ranked<'p>,
    rivals: &[Ranked<'p>],
) -> Option<Ranked<'p>> {
    let missed: Vec<&Shown> =
        winner.values.iter().enumerate().flat_map(|(at, found)| test.missed(at, found)).collect();
    let for_missed;
    let others: Vec<&Ranked> = if missed.is_empty() {
        let fills = |rival: &&Ranked| {
            winner
                .values
                .iter()
                .zip(&rival.values)
                .any(|(ours, theirs)| ours.is_empty() && !theirs.is_empty())
        };
        rivals.iter().filter(|_| !test.task.field.is_optional()).filter(fills).take(6).collect()
    } else {
        let marks = test
            .task
            .marks
            .iter()
            .filter(|placed| missed.iter().any(|mark| std::ptr::eq(*mark, placed.mark)));
        let task = Task { marks: marks.copied().collect(), ..*test.task };
        let is_open = |at: &usize| {
            test.repeats()
                || winner.values[*at].is_empty()
                || test.missed(*at, &winner.values[*at]).next().is_some()
        };
        let open = (0..test.scopes.len()).filter(is_open).map(|at| test.chosen[at]).collect();
        for_missed = rank(&Test::new(&task, open));
        for_missed.iter().take(10).collect()
    };
    let own = &winner.candidate;
    let combined = others.iter().flat_map(|other| {
        let other = &other.candidate;
        let joined = own.joined_with(other).filter(|_| test.repeats());
        [Some(own.or_else(other)), Some(other.or_else(own)), joined].into_iter().flatten()
    });
    let best = combined
        .filter_map(|candidate| Ranked::on(test, candidate))
        .min_by(|a, b| a.total().total_cmp(&b.total()))?;
    (best.total() < winner.total()).then_some(best)
}
