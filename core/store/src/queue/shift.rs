//! One apalis worker on one queue, started anew whenever the database fails it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use apalis::prelude::{Attempt, BackendExt, WorkerBuilder, WorkerBuilderExt, WorkerError};
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use tokio::task::{JoinHandle, spawn_blocking};

use super::{
    backend::{Backend, Link, Pool},
    bell::Bell,
    tables::{HEARTBEAT, MISSED_HEARTBEATS, PLANNER, PROCESS},
};
use crate::{Error, store::RETRY_PAUSE};

/// A job whose worker has died so often is taken for the cause.
const MOST_DEATHS: usize = 3;
/// A worker that fails sooner than this after its start would do so again.
const SOUND_RUN: Duration = Duration::from_secs(3);

/// From the text of a job to that of its outcome.
pub type Handler = Arc<dyn Fn(String) -> Result<String, String> + Send + Sync>;

#[derive(Clone)]
pub struct Duty {
    pub queue: String,
    pub role: Role,
    pub at_once: usize,
    pub handler: Handler,
    pub bell: Arc<Bell>,
}

#[derive(Clone, Copy)]
pub enum Role {
    Planner,
    Worker,
}

/// A worker, until this is dropped. The jobs that it has by then go to another.
pub struct Working {
    task: JoinHandle<()>,
    /// Keeps the handler, which may block as it is dropped, from ending on the runtime's thread.
    duty: Duty,
    backend: Backend,
}

impl Duty {
    pub fn start(self, backend: &Backend) -> Working {
        let (duty, link) = (self.clone(), backend.link.clone());
        let task = backend.runtime().spawn(async move {
            futures_util::future::join(duty.persevere(&link), duty.bell.echo()).await;
        });
        Working { task, duty: self, backend: backend.clone() }
    }

    async fn persevere(&self, link: &Link) {
        loop {
            let start = Instant::now();
            let Err(cause) = self.serve(&link.pool).await else { return };
            match link.error_of_worker(cause) {
                Error::Lost { .. } => {}
                // As when it was suspended for so long that its row has been removed.
                Error::Failed { .. } if start.elapsed() > SOUND_RUN => {}
                failure => return self.bell.note_failure(failure),
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }

    async fn serve(&self, pool: &Pool) -> Result<(), WorkerError> {
        let duty = self.clone();
        let perform = move |job: String, attempt: Attempt| duty.clone().perform(job, attempt);
        macro_rules! serve {
            ($storage:ty, $config:ty, $pool:expr) => {{
                // apalis asks for a batch only when a place is free, so with batches of one no job waits in a worker.
                let config = <$config>::default().queue(&self.queue).batch_size(1).lock_tasks(false);
                let config = config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED_HEARTBEATS);
                let storage = <$storage>::new($pool).with_config(config);
                let storage = storage.poll_with_stream(self.bell.clone().stream());
                let worker = WorkerBuilder::new(self.new_name()).backend(storage);
                worker.concurrency(self.at_once).build(perform).run().await
            }};
        }
        match pool {
            Pool::Sqlite(pool) => serve!(SqliteStorage<String>, apalis_sqlite::Config, pool),
            Pool::Postgres(pool) => serve!(PostgresStorage<String>, apalis_postgres::Config, pool),
        }
    }

    /// Under an old name, the worker would keep alive the jobs whose outcomes it has lost.
    fn new_name(&self) -> String {
        let (machine, number) = (whoami::hostname().unwrap_or_default(), std::process::id());
        let role = if let Role::Planner = self.role { PLANNER } else { "worker" };
        format!("{}{:08x} {number}@{machine} {role}", *PROCESS, fastrand::u32(..))
    }

    async fn perform(self, job: String, attempt: Attempt) -> Result<String, String> {
        let ending = spawn_blocking(move || match attempt.current().saturating_sub(1) {
            ..MOST_DEATHS => (self.handler)(job),
            deaths => Err(format!("{deaths} workers ended while they were at this job")),
        });
        let outcome = ending.await.unwrap_or_else(|bug| Err(format!("a bug in Wrapsmith: {bug}")));
        self.bell.note_an_end();
        outcome
    }
}

impl Working {
    pub(super) fn bell(&self) -> &Bell {
        &self.duty.bell
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        self.task.abort();
        let _ = self.backend.runtime().block_on(&mut self.task);
    }
}
