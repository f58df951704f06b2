//! Hands the visits that are due to the queue, and takes their outcomes in the order of the file. So the store and the
//! notices are the same however many workers there are.

use std::{
    cell::OnceCell,
    collections::HashMap,
    panic::resume_unwind,
    thread,
    time::{Duration, Instant},
};

use wrapsmith_fetch::threads::STACK_BYTES;
use wrapsmith_store::{Overview, Queue, Working};

use super::{Report, Reporter, Work};
use crate::{Error, Visit, file::Source, reading::Failure, store::PART};

/// So many visits may be ahead of the one that is waited for.
const AHEAD: usize = 512;
/// How many sources the planner reads at a time by itself.
const AT_ONCE: usize = 4;
/// After this time without an outcome, a round looks whether there is any worker.
const PATIENCE: Duration = Duration::from_secs(5);

type Document = Result<String, Failure>;

/// The round's own worker and its queue, from the first visit that needs them.
pub type Line = OnceCell<(Working, Queue<Visit>)>;

/// Gives a document for each source that is due.
pub(super) struct Visits<'w> {
    work: &'w Work<'w>,
    due: &'w [&'w Source],
    round: u64,
    /// For each of the first sources, whether it went into the queue.
    is_queued: Vec<bool>,
    arrived: HashMap<usize, Document>,
}

impl<'w> Visits<'w> {
    pub fn new(work: &'w Work<'w>, due: &'w [&'w Source]) -> Self {
        Self { work, due, round: fastrand::u64(..), is_queued: Vec::new(), arrived: HashMap::new() }
    }

    /// For each number in turn.
    pub fn take(&mut self, number: usize, report: Reporter) -> Result<Document, Error> {
        if self.is_queued.len() < number + AHEAD / 2 {
            self.submit_up_to(self.due.len().min(number + AHEAD))?;
        }
        let mut waits_since = Some(Instant::now());
        loop {
            if let Some(document) = self.arrived.remove(&number) {
                return Ok(document);
            } else if let Some(crawl) = &self.due[number].crawl {
                return Ok(self.work.crawled(self.due[number], crawl));
            } else if !self.is_queued[number] {
                self.read_from(number);
            } else if waits_since.take_if(|since| since.elapsed() > PATIENCE).is_none() {
                self.collect()?;
            } else if self.work.jobs == 0 && self.is_alone() {
                report(Report::NoWorker);
            }
        }
    }

    fn submit_up_to(&mut self, end: usize) -> Result<(), Error> {
        let mut jobs = Vec::new();
        for number in self.is_queued.len()..end {
            let visit = Visit::of(self.due[number], self.round, &self.work.fetcher);
            self.is_queued.push(visit.is_some());
            jobs.extend(visit.map(|visit| (number.to_string(), visit)));
        }
        if jobs.is_empty() { Ok(()) } else { Ok(self.work.queue()?.submit(jobs)?) }
    }

    fn collect(&mut self) -> Result<(), Error> {
        let (queue, mut keys) = (self.work.queue()?, Vec::new());
        let finished = queue.finished(PATIENCE)?;
        // The queue may be another round's by now.
        self.work.store.confirm_claim()?;
        for (key, outcome) in finished {
            let document = outcome.map_err(Failure::of).and_then(|it| it.map_err(Failure::from));
            self.arrived.insert(key.parse().map_err(Error::damaged)?, document);
            keys.push(key);
        }
        Ok(queue.forget(&keys)?)
    }

    fn read_from(&mut self, first: usize) {
        let numbers = (first..self.is_queued.len())
            .filter(|at| !self.is_queued[*at] && self.due[*at].crawl.is_none());
        let (due, fetcher) = (self.due, &*self.work.fetcher);
        thread::scope(|scope| {
            let read = |number: usize| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                (number, builder.spawn_scoped(scope, move || due[number].document(fetcher)))
            };
            for (number, thread) in numbers.take(AT_ONCE).map(read).collect::<Vec<_>>() {
                let document = match thread {
                    Ok(thread) => thread.join().unwrap_or_else(|bug| resume_unwind(bug)),
                    Err(_) => due[number].document(fetcher),
                };
                self.arrived.insert(number, document);
            }
        });
    }

    fn is_alone(&self) -> bool {
        Overview::of(&self.work.watch.store)
            .is_ok_and(|it| it.workers.iter().all(|it| it.is_planner))
    }
}

impl Work<'_> {
    fn queue(&self) -> Result<&Queue<Visit>, Error> {
        if let Some((_, queue)) = self.line.get() {
            return Ok(queue);
        }
        let (queue, fetcher) = (Queue::open(&self.watch.store, PART)?, self.fetcher.clone());
        // What a killed round has left would enter history under the wrong time.
        queue.forget(&queue.keys()?)?;
        let working = queue.work(self.jobs, move |visit: Visit| visit.run(&fetcher))?;
        Ok(&self.line.get_or_init(|| (working, queue)).1)
    }
}
