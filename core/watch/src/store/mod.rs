//! What outlasts a round: each source's last version and its deltas, and whatever has yet to be told.

mod gaps;
mod migrations;
mod outbox;
mod sources;
mod subscriptions;
mod versions;

pub use outbox::Letter;
pub use sources::Plan;
pub use subscriptions::Owner;
pub use versions::Version;
use wrapsmith_store::{Cell, Location, Row, Snapshot};

use crate::Error;

/// The name of these tables among a store's parts, and of their planner.
pub const PART: &str = "watch";

pub struct Store {
    database: wrapsmith_store::Store,
}

impl Store {
    /// Makes the store if there is none. Only one process writes at a time.
    pub fn claim(location: &Location) -> Result<Self, Error> {
        let database = wrapsmith_store::Store::open(location)?;
        database.claim(PART)?;
        Self::migrated(database)
    }

    /// Any number of processes read.
    pub fn read(location: &Location) -> Result<Self, Error> {
        match wrapsmith_store::Store::existing(location) {
            Ok(database) if database.has(PART)? => Self::migrated(database),
            Ok(_) | Err(wrapsmith_store::Error::Missing(_)) => {
                Err(Error::NoStore(location.clone()))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn migrated(database: wrapsmith_store::Store) -> Result<Self, Error> {
        database.migrate(PART, migrations::MIGRATIONS)?;
        Ok(Self { database })
    }

    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.database.transaction(work)
    }

    /// Does the work again if the database restarts during it.
    pub fn retrying<T>(&self, work: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
        self.database.retrying(work)
    }

    pub fn confirm_claim(&self) -> Result<(), Error> {
        Ok(self.database.confirm_claims()?)
    }

    /// For an answer that takes several statements, between which versions may come or be renumbered.
    pub fn snapshot(&self) -> Result<Snapshot<'_>, Error> {
        Ok(self.database.snapshot()?)
    }

    /// Random, and so unlike that of any other store.
    pub fn name(&self) -> Result<String, Error> {
        if let Some(name) = self.first("SELECT name FROM serials", [], Row::text)? {
            return Ok(name);
        }
        let name = format!("{:016x}", fastrand::u64(..));
        self.run("INSERT INTO serials VALUES ($1, 0)", [name.as_str().into()]).map(|()| name)
    }

    /// Higher each time.
    pub fn next_serial(&self) -> Result<u64, Error> {
        let sql = "UPDATE serials SET serial = serial + 1 WHERE name = $1 RETURNING serial";
        self.first(sql, [self.name()?.into()], Row::count).map(Option::unwrap_or_default)
    }

    fn run(&self, sql: &str, arguments: impl AsRef<[Cell]>) -> Result<(), Error> {
        Ok(self.database.run(sql, arguments)?)
    }

    fn all<T>(
        &self,
        sql: &str,
        arguments: impl AsRef<[Cell]>,
        read: impl FnMut(&mut Row) -> Read<T>,
    ) -> Result<Vec<T>, Error> {
        Ok(self.database.all(sql, arguments, read)?)
    }

    fn first<T>(
        &self,
        sql: &str,
        arguments: impl AsRef<[Cell]>,
        read: impl FnOnce(&mut Row) -> Read<T>,
    ) -> Result<Option<T>, Error> {
        Ok(self.database.first(sql, arguments, read)?)
    }
}

type Read<T> = Result<T, wrapsmith_store::Error>;
