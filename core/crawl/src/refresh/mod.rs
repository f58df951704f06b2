//! What it is worth to fetch a page again now. Changes are taken to come at random, at a rate of the page's own.

use serde::{Deserialize, Serialize};

const DAY: f64 = 86_400.0;
/// What is left of the past at each visit.
const MEMORY: f64 = 0.95;
/// Before it is observed, a page counts as having had so many changes in so many days.
const PRIOR: (f64, f64) = (0.3, 2.0);
/// In changes a day. It makes age count on every page, even one that changes too fast ever to be fresh.
const LEAST_RATE: f64 = 1.0 / 1000.0;
/// A page that is less likely to have changed is left alone, whatever the budget.
const LEAST_CHANCE: f64 = 0.02;

/// How often a page has lately changed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rate {
    changes: f64,
    days: f64,
}

impl Rate {
    pub fn per_day(self) -> f64 {
        (self.changes + PRIOR.0) / (self.days + PRIOR.1)
    }

    pub fn observe(&mut self, seconds: i64, has_changed: bool) {
        let days = seconds.max(1) as f64 / DAY;
        // One visit sees one change, however many there were.
        let expected = self.per_day() * days;
        let changes = if has_changed { expected / -(-expected).exp_m1() } else { 0.0 };
        *self = Self { changes: self.changes * MEMORY + changes, days: self.days * MEMORY + days };
    }

    /// The days of freshness that a fetch at this age gains over a later one. Always fetching the page where this
    /// times its weight is greatest gives the most weighted freshness for a budget (Azar and others, 2018).
    pub fn worth(self, seconds: i64) -> f64 {
        let (days, rate) = (seconds.max(0) as f64 / DAY, self.per_day());
        let gain = |rate: f64| (1.0 - (-rate * days).exp() * (1.0 + rate * days)) / rate;
        if rate * days < LEAST_CHANCE { 0.0 } else { gain(rate) + gain(LEAST_RATE) }
    }
}

#[cfg(test)]
mod simulation;
