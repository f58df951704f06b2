//! When each source was broken, and what it takes to enter versions between others.

use std::{collections::HashMap, ops::Range};

use jiff::Timestamp;

use super::{Row, Store};
use crate::Error;

impl Store {
    pub fn begin_break(&self, source: &str, time: Timestamp) -> Result<(), Error> {
        let sql = "INSERT INTO breaks VALUES ($1, $2, NULL) ON CONFLICT (source, began) DO UPDATE SET ended = NULL";
        self.run(sql, [source.into(), time.into()])
    }

    pub fn end_break(&self, source: &str, time: Timestamp) -> Result<(), Error> {
        self.run(
            "UPDATE breaks SET ended = $2 WHERE source = $1 AND ended IS NULL",
            [source.into(), time.into()],
        )
    }

    /// From the first visit that failed to the next sound one.
    pub fn breaks(&self, source: &str) -> Result<Vec<Range<Timestamp>>, Error> {
        let read =
            |row: &mut Row| Ok(row.time()?..row.optional(Row::time)?.unwrap_or(Timestamp::MAX));
        self.all("SELECT began, ended FROM breaks WHERE source = $1", [source.into()], read)
    }

    /// Takes out the version with this `number`, and adds `shift` to the numbers of those after it.
    pub fn make_room(&self, source: &str, number: u64, shift: u64) -> Result<(), Error> {
        self.run(
            "DELETE FROM versions WHERE source = $1 AND number = $2",
            [source.into(), number.into()],
        )?;
        // Both databases check the key row by row, so the numbers go round by way of the negative ones.
        let away = "UPDATE versions SET number = 0 - number WHERE source = $1 AND number > $2";
        self.run(away, [source.into(), number.into()])?;
        self.run(
            "UPDATE versions SET number = $2 - number WHERE source = $1 AND number < 0",
            [source.into(), shift.into()],
        )?;
        self.run(
            "UPDATE heads SET number = number + $2 WHERE source = $1",
            [source.into(), shift.into()],
        )
    }

    pub fn set_last_id(&self, source: &str, number: u64, last_id: u64) -> Result<(), Error> {
        let sql = "UPDATE versions SET last_id = $3 WHERE source = $1 AND number = $2";
        self.run(sql, [source.into(), number.into(), last_id.into()])
    }

    /// Ids rise with time, but for those of the records that came in a gap.
    pub fn note_seen(&self, source: &str, id: u64, time: Timestamp) -> Result<(), Error> {
        let sql = "INSERT INTO sightings VALUES ($1, $2, $3)
            ON CONFLICT (source, id) DO UPDATE SET time = excluded.time WHERE excluded.time < sightings.time";
        self.run(sql, [source.into(), id.into(), time.into()])
    }

    /// When each record that came in a gap was first seen there.
    pub fn sightings(&self, source: &str) -> Result<HashMap<u64, Timestamp>, Error> {
        let read = |row: &mut Row| Ok((row.count()?, row.time()?));
        Ok(self
            .all("SELECT id, time FROM sightings WHERE source = $1", [source.into()], read)?
            .into_iter()
            .collect())
    }
}
