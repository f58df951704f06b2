//! How a crawl as a whole stands.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use wrapsmith_store::Error;

use crate::{
    importance::Rain,
    ledger::{Ledger, Topic},
};

pub(crate) const DAY: i64 = 86_400;
const MINUTES_KEPT: i64 = 60;
/// Fewer pages than this may well vanish together.
const LEAST_VANISHED: u64 = 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// From 1. Under a daily budget each day is a pass.
    pub pass: u64,
    pub began: i64,
    pub stage: Stage,
    /// When a page last came.
    pub active: i64,
    pub rain: Rain,
    /// The pages that a daily budget still allows, and when that was worked out.
    pub allowance: Option<(f64, i64)>,
    /// The number of pages fetched in each recent minute.
    minutes: VecDeque<(i64, u64)>,
    pub turnover: Turnover,
    /// What many pages together have shown to be wrong with each wrapper's edition.
    pub trends: BTreeMap<u64, Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stage {
    Running,
    /// At its budget.
    Stopped,
    #[default]
    Done,
    Daily,
}

/// What has become of pages with records in this pass.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Turnover {
    pub kept: u64,
    pub vanished: u64,
    pub appeared: u64,
}

impl State {
    pub fn load(ledger: Ledger<'_>) -> Result<Self, Error> {
        Ok(ledger.notes(Topic::State)?.pop().unwrap_or_default())
    }

    pub fn save(&self, ledger: Ledger<'_>) -> Result<(), Error> {
        ledger.set_notes(Topic::State, [(0, self)])
    }

    pub fn note_fetches(&mut self, pages: u64, now: i64) {
        self.active = now;
        self.allowance.iter_mut().for_each(|(left, _)| *left -= pages as f64);
        match self.minutes.back_mut() {
            Some((minute, count)) if *minute == now / 60 => *count += pages,
            _ => self.minutes.push_back((now / 60, pages)),
        }
        self.minutes.retain(|(minute, _)| now / 60 - minute < MINUTES_KEPT);
    }

    pub fn fetched_in_the_last(&self, minutes: i64, now: i64) -> u64 {
        self.minutes
            .iter()
            .filter(|(minute, _)| now / 60 - minute < minutes)
            .map(|(_, count)| count)
            .sum()
    }

    /// The budget comes evenly over the day, and no more than one day's is saved up.
    pub fn top_up(&mut self, daily: u64, now: i64) {
        let earned = |(left, then): (f64, i64)| {
            left + daily as f64 * (now - then).max(0) as f64 / DAY as f64
        };
        self.allowance = Some((self.allowance.map_or(f64::MAX, earned).min(daily as f64), now));
    }
}

impl Turnover {
    /// What the next pass begins with. A wall is no less one for standing a second day.
    pub fn carried_over(&self) -> Self {
        let vanished = self.doubt().map_or(0, |_| self.vanished - self.appeared);
        Self { vanished, ..Self::default() }
    }

    /// A login wall or a block that redirects every page must not pass for a site without products.
    pub fn doubt(&self) -> Option<String> {
        let Self { kept, vanished, appeared } = *self;
        (vanished >= LEAST_VANISHED && vanished > kept + 2 * appeared).then(|| {
            format!(
                "{vanished} of {} pages that had records are missing or lead elsewhere; if that is for good, begin anew with --name or --store",
                vanished + kept
            )
        })
    }
}
