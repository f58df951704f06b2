//! The runs of one wrapper: a few at once, a bounded number waiting, and one for all who ask the same.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex, Weak},
};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared, WeakShared},
};
use hyper::{StatusCode, body::Bytes};
use tokio::sync::Semaphore;
use wrapsmith_fetch::threads::lock;

use crate::reply::Refusal;

pub(crate) type Output = Result<Bytes, Refusal>;
type Run = BoxFuture<'static, Output>;

pub(crate) struct Queue<K> {
    /// Only its callers keep a run alive, so one that they have all left gives up its place.
    runs: Mutex<Vec<(K, WeakShared<Run>)>>,
    turns: Arc<Semaphore>,
    capacity: usize,
}

/// Tells a run whether anyone still waits for it.
pub(crate) struct Callers(Weak<()>);

impl Callers {
    pub fn have_left(&self) -> bool {
        self.0.strong_count() == 0
    }
}

impl<K: PartialEq> Queue<K> {
    pub fn new(at_once: NonZeroUsize, waiting: usize) -> Self {
        let at_once = at_once.get().min(Semaphore::MAX_PERMITS);
        let turns = Semaphore::new(at_once).into();
        Self { runs: Mutex::default(), turns, capacity: at_once.saturating_add(waiting) }
    }

    /// The run for `key` that is waiting or under way, or else a new one that does `work`.
    pub fn join(
        &self,
        key: K,
        work: impl FnOnce(Callers) -> Output + Send + 'static,
    ) -> Result<Shared<Run>, Refusal> {
        let mut runs = lock(&self.runs);
        runs.retain(|(_, run)| run.upgrade().is_some_and(|run| run.peek().is_none()));
        if let Some(run) = runs.iter().find(|it| it.0 == key).and_then(|it| it.1.upgrade()) {
            return Ok(run);
        }
        if runs.len() >= self.capacity {
            let message = "too many other requests are waiting; ask again soon";
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
        }
        let run = in_turn(self.turns.clone(), work).boxed().shared();
        runs.extend(run.downgrade().map(|run| (key, run)));
        Ok(run)
    }
}

async fn in_turn(
    turns: Arc<Semaphore>,
    work: impl FnOnce(Callers) -> Output + Send + 'static,
) -> Output {
    let (turn, waiting) = (turns.acquire_owned().await, Arc::new(()));
    let callers = Callers(Arc::downgrade(&waiting));
    let thread = tokio::task::spawn_blocking(move || {
        let _until_the_work_ends = turn;
        work(callers)
    });
    thread.await.unwrap_or_else(|fault| Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, fault)))
}
