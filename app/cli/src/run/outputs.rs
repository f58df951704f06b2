//! Several outputs at once, so that one slow page holds up only its own.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use wrapsmith_engine::Job;

use crate::{Failure, Status};

/// Returns the status that outranks the others. After a failure no further job is begun.
pub fn each(
    jobs: &[Job],
    at_once: usize,
    run: impl Fn(&Job) -> Result<Status, Failure> + Sync,
) -> Result<Status, Failure> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut taken = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Relaxed)));
        let result = taken.try_fold(Status::Done, |status, job| Ok(worse(status, run(job)?)));
        result.inspect_err(|_| next.store(jobs.len(), Relaxed))
    };
    thread::scope(|scope| {
        // A system that refuses more threads only slows the run down.
        let workers = (1..at_once.min(jobs.len()))
            .flat_map(|_| thread::Builder::new().spawn_scoped(scope, work));
        let workers: Vec<_> = workers.collect();
        let own: Result<Status, Failure> = work();
        let mut results = workers
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        results.try_fold(own?, |status, other| Ok(worse(status, other?)))
    })
}

fn worse(one: Status, other: Status) -> Status {
    if one == Status::Done || other == Status::DoesNotFit { other } else { one }
}
