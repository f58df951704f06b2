//! Jobs on apalis. Each planner has a queue of its own, which its own worker and any number of others serve.
//!
//! apalis hands a job to one worker, keeps its outcome, and gives it to another if that worker's heartbeat ends.

mod backend;
mod bell;
mod overview;
mod shift;
pub(crate) mod tables;
mod worker;

use std::{
    collections::HashSet,
    marker::PhantomData,
    sync::Arc,
    time::{Duration, Instant},
};

pub(crate) use backend::Backend;
use bell::Bell;
pub use overview::{Backlog, Overview, Presence};
use serde::{Serialize, de::DeserializeOwned};
pub use shift::Working;
use shift::{Duty, Handler, Role};
pub use worker::{News, Worker};

use crate::{Cell, Location, Result, Row, Store, store::outlasting};

/// Plain data that says all that a worker needs. It may be done twice, but gives one outcome.
pub trait Job: Serialize + DeserializeOwned + Send + 'static {
    /// One word.
    const KIND: &'static str;
    type Outcome: Serialize + DeserializeOwned + Send;
}

/// A job's key, and its outcome or why it has none.
pub type Finished<J> = (String, Result<<J as Job>::Outcome, String>);

/// The jobs of one planner. Every call outlasts a restart of the database.
pub struct Queue<J> {
    name: String,
    backend: Backend,
    tables: Store,
    bell: Arc<Bell>,
    kind: PhantomData<J>,
}

impl<J: Job> Queue<J> {
    /// Only one planner may have the `owner`'s queue open: see [`Store::claim`].
    pub fn open(location: &Location, owner: &str) -> Result<Self> {
        let (backend, tables) = outlasting(|| Backend::open(location))?;
        tables.retrying(|| tables::tidy(&tables))?;
        let name = format!("{} {owner}", J::KIND);
        Ok(Self { name, backend, tables, bell: Arc::default(), kind: PhantomData })
    }

    /// A key that is in the queue already is left as it is.
    pub fn submit(&self, jobs: impl IntoIterator<Item = (String, J)>) -> Result<()> {
        let jobs: Vec<_> = jobs.into_iter().map(|(key, job)| (key, json(&job))).collect();
        if jobs.is_empty() {
            return Ok(());
        }
        // On PostgreSQL, apalis refuses a whole batch for one key that it has.
        outlasting(|| {
            let mut known: HashSet<String> = self.keys()?.into_iter().collect();
            self.backend.push(&self.name, jobs.iter().filter(|(key, _)| known.insert(key.clone())))
        })?;
        self.bell.ring();
        Ok(())
    }

    /// Waits until a job has ended. It is given again and again, until it is forgotten.
    pub fn finished(&self, wait: Duration) -> Result<Vec<Finished<J>>> {
        let sql = "SELECT idempotency_key, CAST(last_result AS TEXT) FROM jobs
            WHERE job_type = $1 AND status IN ('Done', 'Failed', 'Killed') LIMIT 64";
        let read = |row: &mut Row| Ok((row.text()?, outcome::<J>(row.json()?)));
        let start = Instant::now();
        loop {
            let ask = || self.tables.all(sql, [self.name.as_str().into()], read);
            let finished = self.tables.retrying(ask)?;
            match wait.checked_sub(start.elapsed()) {
                Some(left) if finished.is_empty() => self.bell.wait_for_an_end(left)?,
                _ => return Ok(finished),
            }
        }
    }

    /// Removes jobs, finished or not. The outcome of one that is under way never comes.
    pub fn forget(&self, keys: &[String]) -> Result<()> {
        let sql = "DELETE FROM jobs WHERE job_type = $1 AND idempotency_key IN ({rows})";
        let rows = || keys.iter().map(|key| [Cell::from(key.as_str())]);
        self.tables.retrying(|| self.tables.many(sql, [self.name.as_str().into()], rows()))
    }

    /// Of all the jobs that have not been forgotten.
    pub fn keys(&self) -> Result<Vec<String>> {
        let sql = "SELECT idempotency_key FROM jobs WHERE job_type = $1";
        self.tables.retrying(|| self.tables.all(sql, [self.name.as_str().into()], Row::text))
    }

    /// Starts the planner's own worker, which takes no other planner's jobs. With no places, it only has a heartbeat.
    pub fn work(
        &self,
        at_once: usize,
        handler: impl Fn(J) -> J::Outcome + Send + Sync + 'static,
    ) -> Result<Working> {
        self.tables.retrying(|| tables::bury_planners(&self.tables, &self.name))?;
        let (queue, bell) = (self.name.clone(), self.bell.clone());
        let duty = Duty { queue, role: Role::Planner, at_once, handler: on_text(handler), bell };
        Ok(duty.start(&self.backend))
    }
}

impl<J> Drop for Queue<J> {
    /// Spares others the wait for the silence of the planner's own worker.
    fn drop(&mut self) {
        let _ = tables::bury_planners(&self.tables, &self.name);
    }
}

/// Jobs and outcomes travel as the text of their JSON. apalis would keep an outcome as `jsonb`, which has no U+0000,
/// and a worker of its would end at a job that it cannot read.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn on_text<J: Job>(handler: impl Fn(J) -> J::Outcome + Send + Sync + 'static) -> Handler {
    Arc::new(move |job| Ok(json(&handler(serde_json::from_str(&job).map_err(unreadable)?))))
}

fn outcome<J: Job>(stored: Result<String, String>) -> Result<J::Outcome, String> {
    serde_json::from_str(&stored?).map_err(unreadable)
}

fn unreadable(cause: serde_json::Error) -> String {
    format!("the planner and the worker may be different versions of Wrapsmith: {cause}")
}
