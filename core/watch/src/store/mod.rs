//! What outlasts a round: each source's last version and its deltas, and whatever has yet to be told.

mod database;
mod migrations;
mod outbox;
mod sqlite;
mod versions;

use std::path::Path;

use database::{Cell, Database, Row};
pub use outbox::Letter;
pub use versions::Version;

use crate::Error;

pub struct Store {
    database: Box<dyn Database>,
}

impl Store {
    /// Makes the store if there is none.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let store = Self { database: Box::new(sqlite::Sqlite::open(path)?) };
        store.migrate(migrations::MIGRATIONS)?;
        Ok(store)
    }

    /// Only one process writes at a time, and any number read.
    pub fn claimed(mut self) -> Result<Self, Error> {
        self.database.claim().map(|()| self)
    }

    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.run("BEGIN", [])?;
        let result = work().and_then(|value| self.run("COMMIT", []).map(|()| value));
        if result.is_err() {
            // This fails where the database has rolled back by itself, as on a full disk.
            let _ = self.run("ROLLBACK", []);
        }
        result
    }

    /// Random, and so unlike that of any other store.
    pub fn name(&self) -> Result<String, Error> {
        self.first("SELECT name FROM wrapsmith", [], Row::text).map(Option::unwrap_or_default)
    }

    /// Higher each time.
    pub fn next_serial(&self) -> Result<u64, Error> {
        let sql = "UPDATE wrapsmith SET serial = serial + 1 RETURNING serial";
        self.first(sql, [], Row::count).map(Option::unwrap_or_default)
    }

    fn run<const N: usize>(&self, sql: &str, arguments: [Cell; N]) -> Result<(), Error> {
        self.database.query(sql, &arguments).map(drop)
    }

    fn all<T, const N: usize>(
        &self,
        sql: &str,
        arguments: [Cell; N],
        read: impl FnMut(&mut Row) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.database.query(sql, &arguments)?.iter_mut().map(read).collect()
    }

    fn first<T, const N: usize>(
        &self,
        sql: &str,
        arguments: [Cell; N],
        read: impl FnOnce(&mut Row) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.database.query(sql, &arguments)?.first_mut().map(read).transpose()
    }
}
