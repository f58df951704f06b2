//! The tables. A store's format is the number of migrations that it has had.

use super::Store;
use crate::Error;

/// A released migration never changes: a change to the tables is a new one.
pub const MIGRATIONS: &[&str] = &["
    CREATE TABLE sources (name TEXT PRIMARY KEY, pulse TEXT NOT NULL);
    CREATE TABLE heads (source TEXT PRIMARY KEY, number BIGINT NOT NULL, records BYTEA NOT NULL);
    CREATE TABLE versions (
        source TEXT NOT NULL, number BIGINT NOT NULL, time BIGINT NOT NULL,
        records BIGINT NOT NULL, last_id BIGINT NOT NULL,
        inserted BIGINT NOT NULL, deleted BIGINT NOT NULL, updated BIGINT NOT NULL, moved BIGINT NOT NULL,
        delta BYTEA NOT NULL,
        PRIMARY KEY (source, number));
    CREATE TABLE absent (
        source TEXT NOT NULL, mark BIGINT NOT NULL, id BIGINT NOT NULL,
        PRIMARY KEY (source, mark));
    CREATE TABLE runs (subscription TEXT PRIMARY KEY, time BIGINT NOT NULL);
    CREATE TABLE events (
        subscription TEXT NOT NULL, serial BIGINT NOT NULL, events TEXT NOT NULL,
        PRIMARY KEY (subscription, serial));
    CREATE TABLE outbox (
        serial BIGINT PRIMARY KEY, subscription TEXT NOT NULL, channel TEXT NOT NULL,
        failures BIGINT NOT NULL, due BIGINT NOT NULL, notice TEXT NOT NULL);
    CREATE TABLE entries (
        feed TEXT NOT NULL, serial BIGINT NOT NULL, notice TEXT NOT NULL,
        PRIMARY KEY (feed, serial))
"];

impl Store {
    /// All that are missing, or none.
    pub(super) fn migrate(&self, migrations: &[&str]) -> Result<(), Error> {
        let known = migrations.len() as u64;
        self.transaction(|| {
            let own = "CREATE TABLE IF NOT EXISTS wrapsmith
                (format BIGINT NOT NULL, name TEXT NOT NULL, serial BIGINT NOT NULL)";
            self.run(own, [])?;
            let found = self.first("SELECT format FROM wrapsmith", [], |row| row.count())?;
            if found.is_none() {
                let name = format!("{:016x}", fastrand::u64(..));
                self.run("INSERT INTO wrapsmith VALUES (0, $1, 0)", [name.as_str().into()])?;
            }
            match found.unwrap_or_default() {
                found if found > known => Err(Error::Format { found, known }),
                found if found == known => Ok(()),
                found => {
                    let missing = migrations[found as usize..].iter();
                    missing.flat_map(|it| it.split(';')).try_for_each(|sql| self.run(sql, []))?;
                    self.run("UPDATE wrapsmith SET format = $1", [known.into()])
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store_with_a_run(folder: &tempfile::TempDir) -> Store {
        let store = Store::open(&folder.path().join("store")).unwrap();
        store.set_last_run("weekly", jiff::Timestamp::UNIX_EPOCH).unwrap();
        store
    }

    fn format(store: &Store) -> u64 {
        store.first("SELECT format FROM wrapsmith", [], |row| row.count()).unwrap().unwrap()
    }

    #[test]
    fn a_later_migration_runs_once_keeps_the_data_and_shuts_out_older_programs() {
        let folder = tempfile::tempdir().unwrap();
        let store = store_with_a_run(&folder);
        let later = [MIGRATIONS, &["ALTER TABLE runs ADD note TEXT"]].concat();
        store.migrate(&later).unwrap();
        store.migrate(&later).unwrap();
        assert_eq!(format(&store), later.len() as u64);
        assert_eq!(store.last_runs().unwrap().len(), 1);
        assert!(matches!(Store::open(&folder.path().join("store")), Err(Error::Format { .. })));
    }

    #[test]
    fn a_migration_that_fails_halfway_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = store_with_a_run(&folder);
        assert!(
            store.migrate(&[MIGRATIONS, &["DROP TABLE runs; DROP TABLE none"]].concat()).is_err()
        );
        assert_eq!(format(&store), MIGRATIONS.len() as u64);
        assert_eq!(store.last_runs().unwrap().len(), 1);
    }
}
