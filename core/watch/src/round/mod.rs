//! One round of work. A version and its events enter the store in one transaction, and a notice leaves it only once it
//! has arrived. So a round may be killed anywhere, and the next one goes on.

mod crawled;
mod delivering;
mod matching;
mod planning;
mod pulse;
mod sealing;
mod storing;
mod trouble;
mod visiting;

use std::sync::Arc;

use jiff::Timestamp;
pub use pulse::Pulse;
pub use trouble::Trouble;
use visiting::{Line, Visits};
use wrapsmith_engine::Fetcher;
use wrapsmith_store::Hosts;

use crate::{Error, Notice, Version, Watch, store::Store};

pub struct Round<'a> {
    pub watch: &'a Watch,
    /// The round makes one with the same options, which takes turns at each host with the store's workers.
    pub fetcher: &'a Fetcher,
    /// How many visits from the queue this process makes at a time.
    pub jobs: usize,
    pub now: Timestamp,
    pub pace: Pace,
}

/// Which sources a round visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Those that are due. One without a schedule is adaptive.
    Standing,
    /// Those that are due, and those without a schedule, for something outside starts the rounds.
    Once,
    /// All. Failed deliveries are tried again too, however recently they failed.
    Forced,
}

/// What a round tells as it goes.
#[derive(Debug)]
pub enum Report<'a> {
    /// With the new version, if anything has changed.
    Visited {
        source: &'a str,
        version: Option<Version>,
    },
    Broken {
        source: &'a str,
        trouble: &'a Trouble,
    },
    /// Visits wait in the queue, and nothing takes them.
    NoWorker,
    /// For a subscription that names no destination. One that cannot be shown is kept, if `arrival` is told why.
    Notice {
        notice: &'a Notice,
        arrival: &'a mut Result<(), String>,
    },
    Undelivered {
        subscription: &'a str,
        channel: &'a str,
        cause: &'a str,
        retry: Timestamp,
    },
}

type Reporter<'r> = &'r mut dyn FnMut(Report<'_>);

/// A round with the store to itself.
struct Work<'a> {
    watch: &'a Watch,
    fetcher: Arc<Fetcher>,
    jobs: usize,
    now: Timestamp,
    pace: Pace,
    line: Line,
    store: Store,
}

impl Round<'_> {
    /// Returns when there is next something to do.
    pub fn run(&self, mut report: impl FnMut(Report<'_>)) -> Result<Timestamp, Error> {
        let Self { watch, fetcher, jobs, now, pace } = *self;
        let now = Timestamp::from_second(now.as_second()).unwrap_or(now);
        let (store, line) = (Store::claim(&watch.store)?, Line::new());
        let fetcher = Hosts::polite(&watch.store, fetcher)?.into();
        let work = Work { watch, fetcher, jobs, now, pace, line, store };
        let next_visit = work.visit_sources(&mut report)?;
        let next_turn = work.store.retrying(|| work.seal())?;
        let next_retry = work.store.retrying(|| work.deliver(&mut report))?;
        Ok(next_visit.min(next_turn).min(next_retry))
    }
}

impl Work<'_> {
    /// Returns the time of the next visit.
    fn visit_sources(&self, report: Reporter) -> Result<Timestamp, Error> {
        let (due, mut next) = self.store.retrying(|| self.plan())?;
        let (sources, pulses): (Vec<_>, Vec<_>) = due.into_iter().unzip();
        let mut visits = Visits::new(self, &sources);
        for (number, (source, mut pulse)) in sources.iter().zip(pulses).enumerate() {
            match visits.take(number, report)?.and_then(|document| source.records(&document)) {
                Ok(records) => self.take_records(source, &mut pulse, &records, report)?,
                Err(failure) => self.take_failure(source, &mut pulse, &failure, report)?,
            }
            next = next.min(self.next_visit(source, &pulse));
        }
        Ok(next)
    }
}
