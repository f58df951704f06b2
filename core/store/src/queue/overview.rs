//! What is in the queues, and who works on them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::tables::{self, PART, PLANNER};
use crate::{Error, Location, Result, Row, Store};

#[derive(Debug, Default, Serialize)]
pub struct Overview {
    pub backlogs: Vec<Backlog>,
    /// The processes that have a heartbeat.
    pub workers: Vec<Presence>,
}

/// The jobs of one planner.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Backlog {
    pub planner: String,
    pub waiting: u64,
    pub running: u64,
    /// Their planner has yet to take the outcomes.
    pub finished: u64,
}

#[derive(Debug, Serialize)]
pub struct Presence {
    /// The process's number and its machine, as in `4711@mercury`.
    pub name: String,
    pub is_planner: bool,
    pub running: u64,
}

impl Overview {
    pub fn of(store: &Location) -> Result<Self> {
        match Store::existing(&tables::location(store)) {
            Ok(tables) if tables.has(PART)? => {
                Ok(Self { backlogs: backlogs(&tables)?, workers: workers(&tables)? })
            }
            Ok(_) | Err(Error::Missing(_)) => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }
}

fn backlogs(tables: &Store) -> Result<Vec<Backlog>> {
    let sql = "SELECT job_type, COUNT(*) FILTER (WHERE status = 'Pending'),
            COUNT(*) FILTER (WHERE status = 'Queued'), COUNT(*) FILTER (WHERE done_at IS NOT NULL)
        FROM jobs GROUP BY job_type";
    let mut backlogs = tables.all(sql, [], |row| {
        let planner = row.text()?.split_once(' ').unwrap_or_default().1.into();
        Ok(Backlog {
            planner,
            waiting: row.count()?,
            running: row.count()?,
            finished: row.count()?,
        })
    })?;
    // A server would sort by its own locale.
    backlogs.sort_by(|a, b| a.planner.cmp(&b.planner));
    Ok(backlogs)
}

fn workers(tables: &Store) -> Result<Vec<Presence>> {
    let running = "SELECT COUNT(*) FROM jobs WHERE lock_by = workers.id AND status = 'Queued'";
    let sql = format!("SELECT id, ({running}) FROM workers WHERE {}", tables::is_alive(tables));
    let mut processes = BTreeMap::<_, u64>::new();
    for (id, running) in tables.all(&sql, [], |row: &mut Row| Ok((row.text()?, row.count()?)))? {
        let (name, role) =
            id.split_once(' ').and_then(|it| it.1.rsplit_once(' ')).unwrap_or_default();
        *processes.entry((name.to_owned(), role == PLANNER)).or_default() += running;
    }
    let presence = |((name, is_planner), running)| Presence { name, is_planner, running };
    Ok(processes.into_iter().map(presence).collect())
}
