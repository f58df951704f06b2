//! Signals between a worker and the thread that started it, so that neither has to ask the database often.

use std::{
    sync::{Arc, Condvar, Mutex},
    task::Poll,
    time::{Duration, Instant},
};

use futures_util::{Stream, stream, task::AtomicWaker};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use wrapsmith_fetch::threads::lock;

use crate::{Error, Result};

/// How often a planner looks for the outcomes of other processes.
const LOOK: Duration = Duration::from_millis(20);
/// How often it looks while apalis is storing one of its own process.
const CLOSE_LOOK: Duration = Duration::from_millis(2);
const ECHO: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Bell {
    worker: AtomicWaker,
    rung: Notify,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    last_end: Option<Instant>,
    failure: Option<Error>,
}

impl Bell {
    /// Makes the worker look at its queue. By itself it does so at each heartbeat, and when a job ends.
    pub fn ring(&self) {
        self.worker.wake();
        self.rung.notify_one();
    }

    /// What the worker listens to.
    pub fn stream(self: Arc<Self>) -> impl Stream<Item = ()> + Unpin + Send + 'static {
        stream::poll_fn(move |context| {
            self.worker.register(context.waker());
            Poll::Pending
        })
    }

    /// A worker that is woken while it asks for a job, and gets none, goes back to sleep. So each ring is repeated.
    pub async fn echo(&self) {
        loop {
            self.rung.notified().await;
            loop {
                sleep(ECHO).await;
                self.worker.wake();
                if timeout(ECHO * 10, self.rung.notified()).await.is_err() {
                    break self.worker.wake();
                }
            }
        }
    }

    pub fn note_an_end(&self) {
        lock(&self.state).last_end = Some(Instant::now());
        self.changed.notify_all();
        self.rung.notify_one();
    }

    pub fn note_failure(&self, failure: Error) {
        lock(&self.state).failure = Some(failure);
        self.changed.notify_all();
    }

    /// Gives the error that the worker has ended with.
    pub fn check(&self) -> Result<()> {
        lock(&self.state).failure.clone().map_or(Ok(()), Err)
    }

    /// Returns when it is worth looking for outcomes again.
    pub fn wait_for_an_end(&self, limit: Duration) -> Result<()> {
        let state = lock(&self.state);
        let is_storing = state.last_end.is_some_and(|end| end.elapsed() < LOOK);
        let pause = if is_storing { CLOSE_LOOK } else { LOOK };
        drop(self.changed.wait_timeout(state, pause.min(limit)));
        self.check()
    }
}
