//! Betters the best simple rules with conditions and with second paths.

use super::Task;
use super::ranking::{Candidate, Ranked};
use super::search::rank;
use super::test::Test;
use crate::lesson::Shown;
use crate::narrowing::{Item, narrow};
use crate::paths::Proposal;

const MOST_ALTERNATIVES: usize = 3;

/// The best rule, then the others that were ranked, best first.
pub(super) fn best<'p>(test: &Test<'_, '_, 'p>) -> Option<(Ranked<'p>, Vec<Ranked<'p>>)> {
    let mut ranked = rank(test);
    let narrower: Vec<Ranked> = ranked.iter().take(4).filter_map(|it| narrowed(test, it)).collect();
    ranked.extend(narrower);
    // Two plain paths may serve better than one pattern that is stretched over all the marks.
    let is_plain = |it: &&Ranked| it.candidate.sources[0].1.is_empty();
    let plain = ranked
        .iter()
        .find(is_plain)
        .filter(|plain| plain.broken_marks > 0.0 && ranked[0].broken_marks == 0.0);
    let two_paths = plain.and_then(|plain| with_alternative(test, plain, &[]));
    ranked.extend(two_paths);
    ranked.sort_by(|a, b| a.total().total_cmp(&b.total()));
    for _ in 0..MOST_ALTERNATIVES {
        let Some(better) = with_alternative(test, ranked.first()?, &ranked[1..]) else { break };
        ranked.insert(0, better);
    }
    let winner = (!ranked.is_empty()).then(|| ranked.remove(0))?;
    Some((winner, ranked))
}

/// The rule with conditions that leave out what was rejected, and what does not belong in a list.
fn narrowed<'p>(test: &Test<'_, '_, 'p>, wide: &Ranked<'p>) -> Option<Ranked<'p>> {
    let [(path, filter)] = &wide.candidate.sources[..] else { return None };
    let (models, mut items) = (test.models(&wide.values), Vec::new());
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
                () if test.repeats() => test.item_worth(&models, test.scopes[at], region),
                () => 0.6 - test.summary.looks.oddness(&value.text).min(0.55),
            };
            items.push(Item { region, worth });
        }
    }
    let path = if path.ends_with('.') { format!("({path})") } else { path.clone() };
    let label = wide.candidate.path_label.clone();
    let narrow =
        narrow(&Proposal { label, ..Proposal::new(&path, wide.candidate.cost) }, &mut items, None);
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
