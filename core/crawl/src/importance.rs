//! Importance computed on line, with no link kept (OPIC; Abiteboul, Preda and Cobéna, 2003).
//!
//! Each page holds cash, and a visit shares it among the page's links. In the place of the virtual page that links to
//! all, *rain* falls evenly on every page: one unit at its birth, and one for each time that the crawl has gone over
//! all its pages. A page's importance is the cash that it has received for each unit of rain. That is PageRank, scaled
//! so that a page without links to it has 1.

use serde::{Deserialize, Serialize};

/// The share of a page's cash that its links get.
const DAMPING: f64 = 0.85;
/// History counts for so many units of rain, so that importance follows the links as they change.
const WINDOW: f64 = 8.0;

/// How much has fallen on a page that was there from the start.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rain(f64);

impl Rain {
    pub fn note_revisit(&mut self, pages: u64) {
        self.0 += 1.0 / pages.max(1) as f64;
    }
}

/// A page's account, apart from the cash that links have brought since its last visit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Purse {
    /// The cash that has passed through it, while `span` of rain fell.
    history: f64,
    span: f64,
    emptied: Rain,
}

impl Purse {
    pub fn new(now: Rain) -> Self {
        Self { history: 0.0, span: 0.0, emptied: Rain(now.0 - 1.0) }
    }

    pub fn importance(&self, cash: f64, now: Rain) -> f64 {
        let rain = now.0 - self.emptied.0;
        (self.history + cash + rain) / (self.span + rain)
    }

    /// Whether it holds back so much that its links must be read, even if the page has not changed.
    pub fn is_full(&self, cash: f64, now: Rain) -> bool {
        cash + now.0 - self.emptied.0 > WINDOW
    }

    /// Gives what each of the page's `links` gets.
    pub fn empty(&mut self, cash: f64, now: Rain, links: usize) -> f64 {
        let rain = now.0 - self.emptied.0;
        let kept = (WINDOW / (self.span + rain)).min(1.0);
        *self = Self {
            history: (self.history + cash + rain) * kept,
            span: (self.span + rain) * kept,
            emptied: now,
        };
        DAMPING * (cash + rain) / links.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Web {
        purses: Vec<Purse>,
        cash: Vec<f64>,
        rain: Rain,
    }

    impl Web {
        fn of(pages: usize) -> Self {
            let rain = Rain::default();
            Self { purses: vec![Purse::new(rain); pages], cash: vec![0.0; pages], rain }
        }

        fn visit(&mut self, page: usize, links: &[usize]) {
            self.rain.note_revisit(self.cash.len() as u64);
            let cash = std::mem::take(&mut self.cash[page]);
            let share = self.purses[page].empty(cash, self.rain, links.len());
            links.iter().for_each(|link| self.cash[*link] += share);
        }

        fn importance(&self, page: usize) -> f64 {
            self.purses[page].importance(self.cash[page], self.rain)
        }
    }

    #[test]
    fn it_tends_to_pagerank_in_any_order_of_visits_and_follows_a_change_of_links() {
        let (mut web, mut random) = (Web::of(3), fastrand::Rng::with_seed(1));
        let mut surf = |web: &mut Web, links: [&[usize]; 3]| {
            for _ in 0..600 {
                let page = [0, 0, 0, 1, 2][random.usize(..5)];
                web.visit(page, links[page]);
            }
        };
        let is_near = |value: f64, exact: f64| (value / exact - 1.0).abs() < 0.15;
        surf(&mut web, [&[2], &[2], &[]]);
        assert!(is_near(web.importance(0), 1.0) && is_near(web.importance(2), 1.0 + 2.0 * DAMPING));
        surf(&mut web, [&[], &[0], &[0]]);
        assert!(is_near(web.importance(2), 1.0) && is_near(web.importance(0), 1.0 + 2.0 * DAMPING));
    }
}
