//! Threads for the pages of a run. A slow host holds up only its own share of them.

use std::{
    collections::{HashMap, VecDeque},
    num::NonZeroUsize,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::{self, Scope},
};

use futures_channel::oneshot;
use wrapsmith_fetch::{
    Source,
    threads::{STACK_BYTES, lock},
};

const MAX_THREADS: usize = 128;

type Job<'env> = Box<dyn FnOnce() + Send + 'env>;
/// A host, or none for the disk.
type LaneName = Option<String>;

pub(super) struct Pool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    shared: Arc<Shared<'env>>,
    cores: usize,
    per_host: usize,
}

#[derive(Default)]
struct Shared<'env> {
    state: Mutex<State<'env>>,
    has_work: Condvar,
}

#[derive(Default)]
struct State<'env> {
    ready: VecDeque<(LaneName, Job<'env>)>,
    lanes: HashMap<LaneName, Lane<'env>>,
    /// Jobs that are ready or running.
    admitted: usize,
    threads: usize,
    is_closed: bool,
}

#[derive(Default)]
struct Lane<'env> {
    admitted: usize,
    waiting: VecDeque<Job<'env>>,
}

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

impl<'scope, 'env> Pool<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, per_host: usize) -> Self {
        Self { scope, shared: Arc::default(), cores: cores(), per_host }
    }

    /// Queues `work` on the page at `source` at once, whether or not the result is awaited yet.
    pub fn spawn<T: Send + 'env, W: FnOnce() -> T + Send + 'env>(
        &self,
        source: &Source,
        work: W,
    ) -> impl Future<Output = T> + use<T, W> {
        let (sender, receiver) = oneshot::channel();
        let job: Job = Box::new(move || drop(sender.send(work())));
        // Some threads parse while the host's full share of requests is under way.
        let (name, limit) = match source {
            Source::Address(it) => (it.host_str().map(str::to_owned), self.per_host + self.cores),
            _ => (None, self.cores),
        };
        let mut state = self.shared.lock();
        let lane = state.lanes.entry(name.clone()).or_default();
        if lane.admitted < limit {
            lane.admitted += 1;
            state.admitted += 1;
            state.ready.push_back((name, job));
            self.shared.has_work.notify_one();
            if state.threads < state.admitted.min(MAX_THREADS.max(limit)) {
                state.threads += usize::from(self.start_thread(state.threads));
            }
        } else {
            lane.waiting.push_back(job);
        }
        async { receiver.await.expect("a result is missing only if its thread panicked") }
    }

    /// A system that refuses more threads only slows the run down.
    fn start_thread(&self, running: usize) -> bool {
        let shared = self.shared.clone();
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let started = builder.spawn_scoped(self.scope, move || shared.work());
        assert!(started.is_ok() || running > 0, "the system starts no thread");
        started.is_ok()
    }
}

impl Drop for Pool<'_, '_> {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.has_work.notify_all();
    }
}

impl<'env> Shared<'env> {
    fn lock(&self) -> MutexGuard<'_, State<'env>> {
        lock(&self.state)
    }

    fn work(&self) {
        let mut state = self.lock();
        while !state.is_closed {
            let Some((name, job)) = state.ready.pop_front() else {
                state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(state);
            job();
            state = self.lock();
            state.release(name);
        }
    }
}

impl State<'_> {
    /// Gives a finished job's place to the next of its lane.
    fn release(&mut self, name: LaneName) {
        let Some(lane) = self.lanes.get_mut(&name) else { return };
        if let Some(job) = lane.waiting.pop_front() {
            return self.ready.push_back((name, job));
        }
        self.admitted -= 1;
        lane.admitted -= 1;
        if lane.admitted == 0 {
            self.lanes.remove(&name);
        }
    }
}
