//! Which hosts have a turn under way, and which rest after a failure.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use wrapsmith_store::Error;

use crate::{
    Turn,
    frontier::{Frontier, Taken},
    sites::Host,
};

/// The queue holds no more turns than this. It is the most that all workers together can be busy with.
const MOST_TURNS: usize = 2048;
/// The pages of a turn. It grows while the host keeps up.
const SIZES: [u64; 3] = [8, 32, 512];
/// After its first and second failure in a row. After a third a host is left until the next run.
const RESTS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];

#[derive(Default)]
pub(crate) struct Lanes {
    /// The number of pages ordered from each host.
    under_way: HashMap<usize, u64>,
    /// Until then, or for good.
    resting: HashMap<usize, Option<Instant>>,
    records: HashMap<usize, Record>,
    sent: usize,
}

#[derive(Clone, Copy, Default)]
struct Record {
    size: Option<u64>,
    failures: usize,
    /// When its last turn began, among all turns.
    last_turn: usize,
}

impl Lanes {
    pub fn is_free(&self, host: usize) -> bool {
        !self.under_way.contains_key(&host) && !self.resting.contains_key(&host)
    }

    pub fn ordered(&self) -> u64 {
        self.under_way.values().sum()
    }

    /// Whether no turn is under way.
    pub fn are_empty(&self) -> bool {
        self.under_way.is_empty()
    }

    /// Whether no host will have another either.
    pub fn are_idle(&self) -> bool {
        self.are_empty() && self.resting.values().all(Option::is_none)
    }

    /// The hosts whose rest is over.
    pub fn wake(&mut self) -> Vec<usize> {
        let now = Instant::now();
        self.resting
            .extract_if(|_, until| until.is_some_and(|it| it <= now))
            .map(|(host, _)| host)
            .collect()
    }

    /// Turns for the free hosts, those that have waited longest first. They share the `budget`.
    pub fn fill(
        &self,
        frontier: &mut Frontier<'_>,
        mut budget: u64,
    ) -> Result<Vec<(usize, Turn)>, Error> {
        let record = |host: &usize| self.records.get(host).copied().unwrap_or_default();
        let mut hosts: Vec<_> =
            frontier.stirred.iter().copied().filter(|host| self.is_free(*host)).collect();
        // A run may end before each host has had a turn, and the next must not begin with the same ones.
        fastrand::shuffle(&mut hosts);
        hosts.sort_by_key(|host| record(host).last_turn);
        let share = budget.div_ceil((hosts.len() + self.under_way.len()).max(1) as u64);
        let mut turns = Vec::new();
        for host in hosts {
            if budget == 0 || self.under_way.len() + turns.len() >= MOST_TURNS {
                break;
            }
            frontier.stirred.remove(&host);
            if let Some(turn) = frontier
                .turn(host, record(&host).size.unwrap_or(SIZES[1]).min(share).min(budget))?
            {
                budget -= turn.orders.len() as u64;
                turns.push((host, turn));
            }
        }
        Ok(turns)
    }

    pub fn send(&mut self, host: usize, pages: u64) {
        self.under_way.insert(host, pages);
        self.sent += 1;
        self.records.entry(host).or_default().last_turn = self.sent;
    }

    /// Returns how long a host that has failed rests, unless that is for good.
    pub fn receive(
        &mut self,
        number: usize,
        taken: &Taken,
        host: Option<&Host>,
    ) -> Option<Duration> {
        let Taken { pages, was_answered, .. } = *taken;
        let (ordered, record) =
            (self.under_way.remove(&number)?, self.records.entry(number).or_default());
        let size = if pages < ordered {
            2 * pages
        } else {
            record.size.unwrap_or(SIZES[1]).max(2 * pages)
        };
        record.size = Some(size.clamp(SIZES[0], SIZES[2]));
        if was_answered {
            record.failures = 0;
        }
        let host = host.filter(|host| host.trouble.is_some())?;
        // Nothing suggests that a host which has never answered will.
        let rest = RESTS.get(record.failures).copied().filter(|_| host.landing.is_some());
        record.failures += 1;
        self.resting.insert(number, rest.map(|rest| Instant::now() + rest));
        rest
    }
}
