//! apalis on one database or the other.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use apalis::prelude::{Task, TaskBuilder, WorkerError};
use apalis_core::backend::finalize::DurableError;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use sqlx::{
    Executor, PgConnection, PgPool, SqlitePool,
    migrate::MigrateError,
    pool::PoolOptions,
    sqlite::{SqliteConnectOptions, SqliteSynchronous},
};
use tokio::runtime::{Builder, Handle, Runtime};
use wrapsmith_fetch::threads::STACK_BYTES;

use super::{json, tables};
use crate::{
    Error, Location, Result, Store,
    database::{ISOLATION, PATIENCE},
};

/// A pool tries so long to connect, which hides a short restart from its workers.
const CONNECTING: Duration = Duration::from_secs(10);
/// PostgreSQL holds a job back until the planner's time has come on its own clock.
const CLOCK_ERROR: Duration = Duration::from_secs(24 * 3600);

/// The connections, and the threads on which they and the jobs run.
#[derive(Clone)]
pub struct Backend {
    pub link: Link,
    threads: Arc<Threads>,
}

#[derive(Clone)]
pub struct Link {
    pub pool: Pool,
    location: Location,
}

#[derive(Clone)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

struct Threads {
    runtime: Option<Runtime>,
    handle: Handle,
    pool: Pool,
}

impl Backend {
    /// Makes the tables if there are none.
    pub fn open(store: &Location) -> Result<(Self, Store)> {
        let tables = tables::open(store)?;
        let mut builder = Builder::new_multi_thread();
        builder
            .worker_threads(1)
            .max_blocking_threads(usize::MAX / 2)
            .thread_stack_size(STACK_BYTES);
        let runtime = builder.enable_all().build().map_err(|cause| Error::failed(store, cause))?;
        let (pool, handle) =
            (runtime.block_on(async { Pool::of(store) })?, runtime.handle().clone());
        let link = Link { pool: pool.clone(), location: store.clone() };
        let backend =
            Self { link, threads: Threads { runtime: Some(runtime), handle, pool }.into() };
        backend.runtime().block_on(backend.link.migrate())?;
        tables.migrate(tables::PART, tables::MIGRATIONS).map(|()| (backend, tables))
    }

    pub fn runtime(&self) -> &Handle {
        &self.threads.handle
    }

    /// Adds jobs, each a key and a text.
    pub fn push<'j>(
        &self,
        queue: &str,
        jobs: impl Iterator<Item = &'j (String, String)>,
    ) -> Result<()> {
        let task = |(key, job): &(String, String)| {
            let task = TaskBuilder::new(json(job).into_bytes()).idempotency_key(key);
            // A job that has failed would fail again. One whose worker died is handed out whatever this says.
            task.max_attempts(1).run_at_time(SystemTime::now() - CLOCK_ERROR).build()
        };
        let pushing = self.link.push(queue, jobs.map(task).collect());
        self.runtime().block_on(pushing).map_err(|cause| self.link.error(cause))
    }
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Link {
    async fn migrate(&self) -> Result<()> {
        let result = match &self.pool {
            Pool::Postgres(pool) => PostgresStorage::migrations().run(pool).await,
            // Not `setup`, which turns off syncing. Nothing keeps two processes from starting one migration, and the
            // one that fails at it finds it done when it looks again.
            Pool::Sqlite(pool) => {
                let migrator = SqliteStorage::migrations();
                let mut result = migrator.run(pool).await;
                for _ in migrator.iter() {
                    if result.is_err() {
                        result = migrator.run(pool).await;
                    }
                }
                result
            }
        };
        result.map_err(|cause| match cause {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => {
                Error::of_sqlx(&self.location, cause)
            }
            cause => Error::failed(&self.location, cause),
        })
    }

    async fn push(&self, queue: &str, tasks: Vec<Task<Vec<u8>>>) -> Result<(), Cause> {
        match &self.pool {
            Pool::Sqlite(pool) => {
                let mut transaction = pool.begin().await?;
                apalis_sqlite::queries::push_tasks(&mut *transaction, queue, &tasks).await?;
                Ok(transaction.commit().await?)
            }
            Pool::Postgres(pool) => {
                let mut connection = pool.acquire().await?;
                Ok(apalis_postgres::queries::push_tasks(&mut *connection, queue, tasks).await?)
            }
        }
    }

    pub fn error_of_worker(&self, cause: WorkerError) -> Error {
        match cause {
            WorkerError::BackendError(cause) => self.error(
                (unwrapped::<apalis_postgres::Error>(cause))
                    .or_else(unwrapped::<apalis_sqlite::Error>)
                    .unwrap_or_else(|other| other),
            ),
            cause => Error::failed(&self.location, cause),
        }
    }

    fn error(&self, cause: Cause) -> Error {
        use {apalis_postgres::Error as Postgres, apalis_sqlite::Error as Sqlite};
        let of_sqlx = |cause| Error::of_sqlx(&self.location, cause);
        let other = |cause: &dyn ToString| Error::failed(&self.location, cause.to_string());
        let of_postgres =
            |it| if let Postgres::Database(it) = it { of_sqlx(it) } else { other(&it) };
        let of_sqlite = |it| if let Sqlite::Database(it) = it { of_sqlx(it) } else { other(&it) };
        (cause.downcast().map(|it| of_sqlx(*it)))
            .or_else(|cause| cause.downcast().map(|it| of_postgres(*it)))
            .or_else(|cause| cause.downcast().map(|it| of_sqlite(*it)))
            .unwrap_or_else(|cause| other(&cause))
    }
}

/// A worker wraps the error of its database in one that does not name it as its source.
fn unwrapped<E: std::error::Error + Send + Sync + 'static>(cause: Cause) -> Result<Cause, Cause> {
    Ok(match *cause.downcast::<DurableError<E, serde_json::Error>>()? {
        DurableError::PollNextError(cause) => cause.into(),
        other => other.into(),
    })
}

impl Pool {
    fn of(store: &Location) -> Result<Self> {
        Ok(match store {
            Location::File(path) => {
                let options = SqliteConnectOptions::new().filename(tables::file(path));
                let options = options.busy_timeout(PATIENCE).synchronous(SqliteSynchronous::Normal);
                // Every use of it writes, so more connections would only wait for each other.
                let pool = PoolOptions::new().max_connections(1).acquire_timeout(PATIENCE);
                Self::Sqlite(pool.test_before_acquire(false).connect_lazy_with(options))
            }
            Location::Postgres(address) => {
                let pool = PoolOptions::<sqlx::Postgres>::new()
                    .max_connections(2)
                    .acquire_timeout(CONNECTING);
                let pool = pool.after_connect(|connection: &mut PgConnection, _| {
                    Box::pin(async move { connection.execute(ISOLATION).await.map(drop) })
                });
                Self::Postgres(pool.connect_lazy_with(address.options()?))
            }
        })
    }
}

impl Drop for Threads {
    /// Does not wait for jobs that are under way.
    fn drop(&mut self) {
        let closing = async {
            match &self.pool {
                Pool::Sqlite(pool) => pool.close().await,
                Pool::Postgres(pool) => pool.close().await,
            }
        };
        let _ =
            self.handle.block_on(async { tokio::time::timeout(tables::HEARTBEAT, closing).await });
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
