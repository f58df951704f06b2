//! What workers share: apalis's tables `jobs` and `workers`, and `hosts`. They hold nothing that has to be kept.
//!
//! In SQLite they are a file beside the store, so that no worker waits for a planner's transaction.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
    time::Duration,
};

use crate::{Location, Result, Store};

pub const PART: &str = "queue";
pub const MIGRATIONS: &[&str] = &["
    CREATE TABLE hosts (host TEXT PRIMARY KEY, holder TEXT, heir TEXT, asked BIGINT NOT NULL, ready BIGINT NOT NULL);
    CREATE INDEX hosts_by_holder ON hosts (holder);
    CREATE INDEX hosts_by_heir ON hosts (heir)
"];

pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// A worker counts as dead after so many.
pub const MISSED_HEARTBEATS: usize = 8;
pub const PLANNER: &str = "planner";

/// The names of all this process's workers, and its name as a host's holder, begin with this.
pub static PROCESS: LazyLock<String> = LazyLock::new(|| format!("{:016x}", fastrand::u64(..)));

pub fn file(store: &Path) -> PathBuf {
    store.canonicalize().unwrap_or_else(|_| store.into()).with_added_extension("queue")
}

pub fn location(store: &Location) -> Location {
    match store {
        Location::File(path) => file(path).into(),
        server => server.clone(),
    }
}

pub fn open(store: &Location) -> Result<Store> {
    let tables = Store::open(&location(store))?;
    // A file's last commits are lost only with its planner. A server's would bring back outcomes that have been taken.
    if let Location::File(_) = store {
        tables.run(tables.dialect().unhurried_commits, [])?;
    }
    Ok(tables)
}

/// A condition on a row of `workers`.
pub fn is_alive(tables: &Store) -> String {
    let (dialect, silence) = (tables.dialect(), HEARTBEAT.as_millis() * MISSED_HEARTBEATS as u128);
    format!("{} > {} - {silence}", dialect.last_heartbeat, dialect.now)
}

/// Removes dead workers, and hosts that nobody has asked for a day.
pub fn tidy(tables: &Store) -> Result<()> {
    let (is_alive, now) = (is_alive(tables), tables.dialect().now);
    let has_no_job = "NOT EXISTS (SELECT 1 FROM jobs WHERE lock_by = workers.id)";
    tables.run(&format!("DELETE FROM workers WHERE NOT {is_alive} AND {has_no_job}"), [])?;
    let is_stale = format!("holder IS NULL AND heir IS NULL AND ready < {now} - 86400000");
    tables.run(&format!("DELETE FROM hosts WHERE {is_stale}"), [])
}

/// Whoever has claimed a queue knows that its earlier planners are dead, and need not wait for their silence.
pub fn bury_planners(tables: &Store, queue: &str) -> Result<()> {
    let long_ago = tables.dialect().long_ago;
    let sql =
        format!("UPDATE workers SET last_seen = {long_ago} WHERE worker_type = $1 AND id LIKE $2");
    tables.run(&sql, [queue.into(), format!("% {PLANNER}").into()])
}
