//! Which addresses pay. An endless calendar or set of filters is just a pattern that has stopped paying.

mod parameters;
mod shapes;

pub(crate) use parameters::{Parameters, may_be_idle};
use serde::{Deserialize, Serialize};
pub(crate) use shapes::{Shapes, stem};

/// A pattern is closed after so many pages in a row without a gain, and one more for each gain that it has had.
const PATIENCE: u64 = 200;
/// All of a host's patterns that have never paid share so many pages, and one more for each ten gains of the others.
const HOST_PATIENCE: u64 = 2000;
/// A pattern counts as paying now if it gave a find within so many pages.
const LATELY: u64 = 50;
/// So many pages of a pattern may be asked for before anything is known of it.
const PROBE: u64 = 8;

/// What the first visit to a page brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gain {
    Nothing,
    /// New addresses of another pattern that is paying now.
    Lead,
    /// New records, or the addresses of pages that will have them.
    Find,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pattern {
    pub name: String,
    /// How many patterns that had never paid led to this one, each to the next.
    generation: u32,
    pub tried: u64,
    pub gains: u64,
    since_gain: u64,
    since_find: Option<u64>,
    /// The wrapper that fitted last.
    pub wrapper: Option<u64>,
}

impl Pattern {
    pub fn new(name: String, finder: Option<&Self>) -> Self {
        let generation = finder.filter(|it| it.gains == 0).map_or(0, |it| it.generation + 1);
        Self { name, generation, ..Self::default() }
    }

    /// A page that was fetched before counts only if it brings something.
    pub fn note(&mut self, gain: Gain, is_first_visit: bool) {
        if gain == Gain::Nothing && !is_first_visit {
            return;
        }
        self.tried += 1;
        self.gains += u64::from(gain > Gain::Nothing);
        self.since_gain = if gain > Gain::Nothing { 0 } else { self.since_gain + 1 };
        self.since_find =
            if gain == Gain::Find { Some(0) } else { self.since_find.map(|it| it + 1) };
    }

    pub fn is_paying(&self) -> bool {
        self.since_find.is_some_and(|pages| pages < LATELY)
    }

    pub fn is_closed(&self) -> bool {
        self.patience() == 0
    }

    fn patience(&self) -> u64 {
        (PATIENCE + self.gains).saturating_sub(self.since_gain)
    }

    /// Gives a closed pattern a few more pages, as the site may have changed.
    pub fn forgive(&mut self) {
        self.since_gain = self.since_gain.min(PATIENCE + self.gains - PROBE);
    }

    pub fn forget(&mut self) {
        (self.tried, self.since_gain) = (self.gains, 0);
    }

    /// Roughly the chance that its next page pays.
    fn promise(&self) -> f64 {
        let prior = 0.25f64.powi(self.generation.min(100) as i32);
        (self.gains as f64 + prior) / (self.tried + 1 + self.since_gain) as f64
    }
}

/// How many more pages a host's patterns that have never paid may have, when it has been `forgiven` so many times.
pub(crate) fn spare<'p>(patterns: impl Iterator<Item = &'p Pattern> + Clone, forgiven: u64) -> u64 {
    let gains: u64 = patterns.clone().map(|it| it.gains).sum();
    let wasted = patterns.filter(|it| it.gains == 0).map(|it| it.tried).sum();
    (HOST_PATIENCE + gains / 10 + forgiven * PATIENCE / 10).saturating_sub(wasted)
}

/// How many new addresses to take from each of a host's patterns, the best first, given how many wait in each.
pub(crate) fn choose<'p, K>(
    patterns: impl Iterator<Item = (K, &'p Pattern, u64)>,
    mut spare: u64,
) -> Vec<(K, u64)> {
    let mut open: Vec<_> =
        patterns.filter(|(_, it, waiting)| *waiting > 0 && !it.is_closed()).collect();
    open.sort_by(|(_, a, _), (_, b, _)| b.promise().total_cmp(&a.promise()));
    let some_pay = open.iter().any(|(_, pattern, _)| pattern.is_paying());
    let share = |(key, pattern, waiting): (K, &Pattern, u64)| {
        let mut count = waiting.min(pattern.patience()).min(PROBE + pattern.tried);
        if pattern.gains == 0 {
            // In small steps its patience reaches deeper.
            count = count.min(2 * PROBE);
            // The spare pages are kept until all that pays has shown where it leads.
            let is_probe = pattern.tried < PROBE && pattern.generation < 3;
            count = if some_pay && !is_probe { 0 } else { count.min(spare) };
            spare -= count;
        }
        (key, count)
    };
    open.into_iter().map(share).filter(|(_, count)| *count > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(gains: &[(Gain, u64)]) -> Pattern {
        let mut pattern = Pattern::default();
        gains.iter().for_each(|(gain, pages)| (0..*pages).for_each(|_| pattern.note(*gain, true)));
        pattern
    }

    fn chosen(patterns: &[Pattern]) -> Vec<(usize, u64)> {
        choose(
            patterns.iter().enumerate().map(|(at, pattern)| (at, pattern, 1000)),
            spare(patterns.iter(), 0),
        )
    }

    #[test]
    fn a_pattern_is_borne_with_as_long_as_it_has_paid() {
        assert!(after(&[(Gain::Nothing, PATIENCE)]).is_closed());
        assert!(!after(&[(Gain::Find, 500), (Gain::Nothing, PATIENCE + 499)]).is_closed());
        let mut spent = after(&[(Gain::Find, 500), (Gain::Nothing, PATIENCE + 500)]);
        assert!(spent.is_closed());
        spent.forgive();
        assert_eq!(chosen(&[spent]), [(0, PROBE)]);
    }

    #[test]
    fn what_pays_comes_first_and_what_never_has_waits() {
        let [calendar, unknown, products] =
            [&[(Gain::Nothing, 20)][..], &[], &[(Gain::Find, 40)]].map(after);
        let order = |patterns: &[Pattern]| {
            chosen(patterns).into_iter().map(|(at, _)| at).collect::<Vec<_>>()
        };
        assert_eq!(
            order(&[calendar.clone(), Pattern::new(String::new(), Some(&unknown)), products]),
            [2, 1]
        );
        assert_eq!(order(&[calendar]), [0]);
    }

    #[test]
    fn a_host_that_breeds_patterns_runs_out_of_patience() {
        let mut patterns = vec![after(&[(Gain::Nothing, 1)]); HOST_PATIENCE as usize - 3];
        assert_eq!(chosen(&patterns).iter().map(|(_, count)| count).sum::<u64>(), 3);
        patterns.push(after(&[(Gain::Nothing, 3)]));
        assert_eq!(chosen(&patterns), []);
    }
}
