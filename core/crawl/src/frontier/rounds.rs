//! Spends a daily budget on the pages that are most worth it.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use wrapsmith_store::Error;

use super::Frontier;
use crate::{
    ledger::{Due, Fault, Kind, Page, Topic},
    state::{DAY, Stage},
    turn::Role,
};

/// What a page's importance is multiplied by, if a subscription's condition picks it out, and if a sitemap says that
/// it has changed.
const WISHED: f64 = 10.0;
const STALE: f64 = 10.0;
/// And if it neither has records nor is of a pattern that has led to any.
const IDLE: f64 = 0.02;

impl Frontier<'_> {
    pub fn begin_round(&mut self, daily: u64, is_outdated: bool, now: i64) -> Result<(), Error> {
        // A cron that comes a little early each day still begins one.
        let is_new_day =
            self.state.stage != Stage::Daily || now - self.state.began >= DAY - DAY / 24;
        if is_new_day || is_outdated {
            self.begin_pass(now);
        }
        if is_outdated {
            self.make_rest_due()?;
        }
        self.state.stage = Stage::Daily;
        self.state.top_up(daily, now);
        Ok(())
    }

    pub fn allowance(&self) -> u64 {
        self.state.allowance.map_or(0, |(left, _)| left as u64)
    }

    /// Makes known pages due. Unless it may have `all` of the allowance, half is left for any new addresses.
    pub fn choose_refreshes(&mut self, all: bool, now: i64) -> Result<(), Error> {
        let sure: u64 = self.sites.groups.iter().map(|group| group.due(Due::Yes)).sum();
        let (allowance, unsure) = (self.allowance(), self.backlog() - sure);
        let room = match all {
            true => allowance,
            false => (allowance - unsure.min(allowance / 2)).saturating_sub(sure),
        };
        if room == 0 {
            return Ok(());
        }
        self.pay()?;
        let wished: HashSet<u64> =
            self.ledger.notes::<Vec<u64>>(Topic::Wishes)?.into_iter().flatten().collect();
        let mut best = BinaryHeap::new();
        self.ledger.scan(|pages| {
            for page in pages.iter().filter(|page| page.marks.due == Due::No) {
                let worth =
                    self.worth(page, now) * if wished.contains(&page.id) { WISHED } else { 1.0 };
                // The bits of positive numbers are in the same order as they.
                best.extend((worth > 0.0).then_some(Reverse((worth.to_bits(), page.id))));
                if best.len() as u64 > room {
                    best.pop();
                }
            }
            Ok::<_, Error>(())
        })?;
        self.ledger.make_due(best.into_iter().map(|Reverse((_, id))| id))?;
        self.recount()
    }

    fn worth(&self, page: &Page, now: i64) -> f64 {
        let Page { marks, memory, .. } = page;
        let is_todays = page.pass == self.state.pass;
        let use_of_it = match marks.kind {
            // What fails has one try a day.
            _ if marks.fault == Fault::Failed && is_todays => return 0.0,
            Kind::Gone if page.cash == 0.0 => return 0.0,
            // Little links to a sitemap, and all else is found through it.
            Kind::Sitemap if !is_todays => return f64::MAX,
            Kind::Gone if memory.role != Role::Link => IDLE,
            Kind::Records | Kind::Sitemap => 1.0,
            Kind::Copy => IDLE,
            _ if self.sites.groups[marks.pattern].pattern.gains > 0 => 1.0,
            _ => IDLE,
        };
        let importance = memory.purse.importance(page.cash, self.state.rain);
        let raise = self.plan.raise_of(&page.address).unwrap_or(1.0)
            * if page.is_stale { STALE } else { 1.0 };
        use_of_it * importance * raise * memory.rate.unwrap_or_default().worth(now - page.visited)
    }
}
