//! Tries the proposed rules, cheapest first, until no dearer one can win.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use wrapsmith_script::RuleBody;

use super::proposals::{excerpts, proposals};
use super::ranking::{Candidate, Ranked};
use super::test::{Test, Values};
use crate::cuts;
use crate::lesson::{Scope, values_in};
use crate::paths::Proposal;

/// Rules this near the winner are its rivals.
pub(super) const RIVALRY: f32 = 0.8;
const NEEDLESS_CUT: f32 = 3.0;
const MOST_TRIALS: usize = 1500;
/// The search ends after this many trials that do not better a rule which meets the marks.
const PATIENCE: usize = 140;
const MOST_CUT_PATHS: usize = 8;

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

/// The rules that were tried and meet some mark, best first.
pub(super) fn rank<'p>(test: &Test<'_, '_, 'p>) -> Vec<Ranked<'p>> {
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
