//! What is known of each source beside its versions: its pulse, and what its watch file plans for it.

use jiff::Timestamp;

use super::{Cell, Row, Store};
use crate::{Error, round::Pulse};

#[derive(PartialEq)]
pub struct Plan {
    pub source: String,
    /// The watch file's path.
    pub watch: String,
    /// The address, without secrets. A saved page has none.
    pub start: String,
    pub due: Timestamp,
}

impl Store {
    pub fn pulse(&self, source: &str) -> Result<Pulse, Error> {
        let sql = "SELECT pulse FROM sources WHERE name = $1";
        self.first(sql, [source.into()], Row::json).map(Option::unwrap_or_default)
    }

    pub fn set_pulse(&self, source: &str, pulse: &Pulse) -> Result<(), Error> {
        let sql = "INSERT INTO sources VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET pulse = excluded.pulse";
        self.run(sql, [source.into(), Cell::json(pulse)])
    }

    pub fn set_due(&self, source: &str, due: Timestamp) -> Result<(), Error> {
        self.run("UPDATE plans SET due = $2 WHERE source = $1", [source.into(), due.into()])
    }

    /// Of the sources that were in their watch file at its last round.
    pub fn plans(&self) -> Result<Vec<Plan>, Error> {
        self.all("SELECT source, watch, start, due FROM plans", [], |row| {
            Ok(Plan {
                source: row.text()?,
                watch: row.text()?,
                start: row.text()?,
                due: row.time()?,
            })
        })
    }

    pub fn replan(&self, changed: &[Plan], dropped: &[Plan]) -> Result<(), Error> {
        let names = changed.iter().chain(dropped).map(|plan| [plan.source.as_str().into()]);
        let rows = changed.iter().map(|Plan { source, watch, start, due }| {
            [source.as_str().into(), watch.as_str().into(), start.as_str().into(), (*due).into()]
        });
        self.database.many("DELETE FROM plans WHERE source IN ({rows})", [], names)?;
        Ok(self.database.many("INSERT INTO plans VALUES {rows}", [], rows)?)
    }
}
