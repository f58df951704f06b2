//! One round of work. A version and its events enter the store in one transaction, and a notice leaves it only once it
//! has arrived. So a round may be killed anywhere, and the next one goes on.

mod delivering;
mod index;
mod matching;
mod pulse;
mod reading;
mod sealing;
mod storing;
mod trouble;

use std::{panic::resume_unwind, thread};

pub use index::Index;
use jiff::Timestamp;
pub use pulse::Pulse;
pub use trouble::Trouble;
use wrapsmith_engine::Fetcher;

use crate::{Error, Notice, Version, Watch, file::Source, store::Store};

/// How many sources are read at a time. The fetcher keeps them polite to each host.
const AT_ONCE: usize = 4;

pub struct Round<'a> {
    pub watch: &'a Watch,
    /// A new one for each round.
    pub fetcher: &'a Fetcher,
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
    /// For a subscription that names no destination.
    Notice(&'a Notice),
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
    fetcher: &'a Fetcher,
    now: Timestamp,
    pace: Pace,
    store: Store,
}

impl Round<'_> {
    /// Returns when there is next something to do.
    pub fn run(&self, mut report: impl FnMut(Report<'_>)) -> Result<Timestamp, Error> {
        let Self { watch, fetcher, now, pace } = *self;
        let now = Timestamp::from_second(now.as_second()).unwrap_or(now);
        let work = Work { watch, fetcher, now, pace, store: Store::claim(&watch.store)? };
        let next_visit = work.visit_sources(&mut report)?;
        let next_turn = work.seal()?;
        let next_retry = work.deliver(&mut report)?;
        Ok(next_visit.min(next_turn).min(next_retry))
    }
}

impl Work<'_> {
    fn visit_sources(&self, report: Reporter) -> Result<Timestamp, Error> {
        let (mut due, mut next) = (Vec::new(), Timestamp::MAX);
        let next_visit = |source: &Source, pulse: &Pulse| {
            pulse.next_visit(source.schedule.as_ref(), self.now, &self.watch.zone)
        };
        for source in &self.watch.sources {
            let pulse = self.store.pulse(&source.name)?;
            let is_asked_for =
                self.pace == Pace::Forced || self.pace == Pace::Once && source.schedule.is_none();
            match next_visit(source, &pulse) {
                time if is_asked_for || time <= self.now => due.push((source, pulse)),
                time => next = next.min(time),
            }
        }
        let fetcher = self.fetcher;
        for group in due.chunks_mut(AT_ONCE) {
            let readings: Vec<_> = thread::scope(|scope| {
                let sources = group.iter().map(|(source, _)| *source);
                let threads: Vec<_> =
                    sources.map(|it| scope.spawn(move || it.read(fetcher))).collect();
                threads
                    .into_iter()
                    .map(|it| it.join().unwrap_or_else(|bug| resume_unwind(bug)))
                    .collect()
            });
            for ((source, pulse), reading) in group.iter_mut().zip(readings) {
                match reading {
                    Ok(records) => self.take_records(source, pulse, &records, report)?,
                    Err(failure) => self.take_failure(source, pulse, &failure, report)?,
                }
                next = next.min(next_visit(source, pulse));
            }
        }
        Ok(next)
    }
}
