//! Each part of a store has its own tables. Its format is the number of migrations that it has had.

use crate::{Error, Result, Row, Store};

const FORMATS: &str =
    "CREATE TABLE IF NOT EXISTS wrapsmith (part TEXT PRIMARY KEY, format BIGINT NOT NULL)";

impl Store {
    /// Runs all the migrations that are missing, or none. A `;` ends a statement.
    pub fn migrate(&self, part: &str, migrations: &[&str]) -> Result<()> {
        let known = migrations.len() as u64;
        let missing = || match self.format(part)? {
            found if found > known => Err(Error::Format { found, known }),
            found => Ok(&migrations[found as usize..]),
        };
        if missing()?.is_empty() {
            return Ok(());
        }
        self.altering(|| {
            let statements = missing()?.iter().flat_map(|it| it.split(';'));
            statements.filter(|it| !it.trim().is_empty()).try_for_each(|it| self.run(it, []))?;
            let note = "INSERT INTO wrapsmith VALUES ($1, $2)
                ON CONFLICT (part) DO UPDATE SET format = excluded.format";
            self.run(note, [part.into(), known.into()])
        })
    }

    /// Whether the part has its tables.
    pub fn has(&self, part: &str) -> Result<bool> {
        Ok(self.format(part)? > 0)
    }

    fn format(&self, part: &str) -> Result<u64> {
        let sql = "SELECT format FROM wrapsmith WHERE part = $1";
        self.first(sql, [part.into()], Row::count).map(Option::unwrap_or_default)
    }

    pub(crate) fn is_founded(&self) -> Result<bool> {
        Ok(self.first(self.dialect().is_founded, [], |_| Ok(()))?.is_some())
    }

    pub(crate) fn found(&self) -> Result<()> {
        if self.is_founded()? { Ok(()) } else { self.altering(|| self.run(FORMATS, [])) }
    }

    /// A transaction that changes tables. Processes that start together take turns at it.
    fn altering(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.transaction(|| {
            self.dialect().before_altering.iter().try_for_each(|sql| self.run(sql, []))?;
            work()
        })
    }
}
