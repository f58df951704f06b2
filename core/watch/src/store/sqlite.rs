//! The store as one SQLite file.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{
    Connection, ErrorCode, OpenFlags, params_from_iter, types::ToSqlOutput, types::ValueRef,
};

use super::database::{Cell, Database, Row};
use crate::Error;

/// A reader and the writer wait this long for each other.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    lock: Option<File>,
}

impl Sqlite {
    /// Makes the file if there is none, and leaves another program's database alone.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
        let connection = Connection::open_with_flags(path, flags).map_err(failure(path))?;
        connection.busy_timeout(PATIENCE).map_err(failure(path))?;
        let sqlite = Self { connection, path: path.into(), lock: None };
        let foreign = "SELECT 1 FROM sqlite_master
            WHERE NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'wrapsmith')";
        if sqlite.query(foreign, &[])?.is_empty() {
            Ok(sqlite)
        } else {
            Err(Error::NotAStore(path.into()))
        }
    }

    fn rows(&self, sql: &str, arguments: &[Cell]) -> rusqlite::Result<Vec<Row>> {
        // SQLite numbers `$` parameters as it meets them, whatever their digits say.
        let mut statement = self.connection.prepare_cached(&sql.replace('$', "?"))?;
        let columns = statement.column_count();
        let rows = statement.query_map(params_from_iter(arguments), |row| {
            let cells: Result<Vec<_>, _> =
                (0..columns).map(|at| row.get_ref(at).map(cell)).collect();
            Ok(Row(cells?.into_iter()))
        });
        rows?.collect()
    }
}

impl Database for Sqlite {
    fn query(&self, sql: &str, arguments: &[Cell]) -> Result<Vec<Row>, Error> {
        self.rows(sql, arguments).map_err(failure(&self.path))
    }

    /// The lock is on a file of its own: closing a second handle to the store would drop SQLite's locks.
    fn claim(&mut self) -> Result<(), Error> {
        let failed = |cause: std::io::Error| match cause.kind() {
            std::io::ErrorKind::StorageFull => Error::DiskFull(self.path.clone()),
            _ => Error::Store { path: self.path.clone(), cause: cause.to_string() },
        };
        let file = File::create(self.path.with_added_extension("lock")).map_err(failed)?;
        match file.try_lock() {
            Ok(()) => self.lock = Some(file),
            Err(TryLockError::WouldBlock) => return Err(Error::Busy(self.path.clone())),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
        }
        Ok(())
    }
}

impl Drop for Sqlite {
    fn drop(&mut self) {
        // Closing alone would leave the lock with a child process that another thread is just starting.
        let _ = self.lock.as_ref().map(File::unlock);
    }
}

impl rusqlite::ToSql for Cell {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(ToSqlOutput::Borrowed(match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Bytes(bytes) => ValueRef::Blob(bytes),
        }))
    }
}

fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Integer(number) => Cell::Integer(number),
        ValueRef::Text(text) => Cell::Text(String::from_utf8_lossy(text).into()),
        ValueRef::Blob(bytes) => Cell::Bytes(bytes.into()),
        ValueRef::Null | ValueRef::Real(_) => Cell::Null,
    }
}

fn failure(path: &Path) -> impl FnOnce(rusqlite::Error) -> Error {
    |cause| match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => Error::DiskFull(path.into()),
        Some(ErrorCode::NotADatabase) => Error::NotAStore(path.into()),
        _ => Error::Store { path: path.into(), cause: cause.to_string() },
    }
}
