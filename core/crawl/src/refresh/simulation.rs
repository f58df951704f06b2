//! Adaptive refresh against a fixed interval, on pages whose rates of change it is not told.

use super::{DAY, Rate};

const PAGES: usize = 1000;
const DAYS: usize = 120;
const ROUNDS_A_DAY: usize = 4;
/// The share of the pages, and the mean number of days between their changes.
const MIX: [(f64, f64); 4] = [(0.1, 1.0), (0.2, 7.0), (0.3, 30.0), (0.4, 365.0)];

struct Page {
    importance: f64,
    /// For each round.
    changes: Vec<bool>,
}

#[derive(Clone, Default)]
struct Kept {
    rate: Rate,
    fetched: usize,
    is_stale: bool,
}

impl Kept {
    fn age(&self, round: usize) -> i64 {
        ((round - self.fetched) as f64 * DAY / ROUNDS_A_DAY as f64) as i64
    }
}

/// Importance has the power law of PageRank on the web, with exponent 2.1, and says nothing of the rate.
fn pages(seed: u64) -> Vec<Page> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut periods: Vec<f64> =
        MIX.iter().flat_map(|(share, days)| vec![*days; (share * PAGES as f64) as usize]).collect();
    random.shuffle(&mut periods);
    let page = |(rank, days): (usize, f64)| {
        let chance = 1.0 - (-1.0 / (days * ROUNDS_A_DAY as f64)).exp();
        Page {
            importance: (PAGES as f64 / (rank + 1) as f64).powf(1.0 / 1.1),
            changes: (0..DAYS * ROUNDS_A_DAY).map(|_| random.f64() < chance).collect(),
        }
    };
    periods.into_iter().enumerate().map(page).collect()
}

/// The mean share of the importance whose copy is up to date, from the first day on. A change comes in mid-round.
fn freshness(
    pages: &[Page],
    fetches_a_day: usize,
    urge: impl Fn(&Page, &Kept, usize) -> f64,
) -> f64 {
    let (mut copies, mut fresh) = (vec![Kept::default(); PAGES], 0.0);
    for round in 0..DAYS * ROUNDS_A_DAY {
        let mut order: Vec<_> =
            (0..PAGES).map(|at| (urge(&pages[at], &copies[at], round), at)).collect();
        let (chosen, ..) =
            order.select_nth_unstable_by(fetches_a_day / ROUNDS_A_DAY, |a, b| b.0.total_cmp(&a.0));
        for (_, at) in chosen.iter().filter(|(urge, _)| *urge > 0.0) {
            let copy = &mut copies[*at];
            copy.rate.observe(copy.age(round), copy.is_stale);
            (copy.fetched, copy.is_stale) = (round, false);
        }
        for (page, copy) in pages.iter().zip(&mut copies) {
            let was_fresh = !copy.is_stale;
            copy.is_stale |= page.changes[round];
            fresh += page.importance * (f64::from(was_fresh) + f64::from(!copy.is_stale)) / 2.0;
        }
    }
    fresh / pages.iter().map(|page| page.importance).sum::<f64>() / (DAYS * ROUNDS_A_DAY) as f64
}

#[test]
fn half_the_fetches_keep_pages_as_fresh_as_a_fixed_interval_does() {
    for (seed, fetches_a_day) in [(1, 504), (2, 144), (3, 144), (4, 72)] {
        let pages = pages(seed);
        let fixed = freshness(&pages, fetches_a_day, |_, copy, round| copy.age(round) as f64);
        let adaptive = freshness(&pages, fetches_a_day / 2, |page, copy, round| {
            page.importance * copy.rate.worth(copy.age(round))
        });
        println!(
            "{fetches_a_day} fetches a day: fixed {fixed:.3}; adaptive, with half, {adaptive:.3}"
        );
        assert!(adaptive >= fixed);
    }
}

#[test]
fn a_page_that_changes_at_every_visit_is_still_visited_in_the_end() {
    let mut restless = Rate::default();
    (0..50).for_each(|_| restless.observe(DAY as i64, true));
    assert!(restless.worth(60 * DAY as i64) > Rate::default().worth(2 * DAY as i64));
}
