//! The store as one SQLite file.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    thread::sleep,
    time::Duration,
};

use rusqlite::{
    Connection, ErrorCode, OpenFlags, ffi, params_from_iter,
    types::{ToSqlOutput, ValueRef},
};

use super::{Database, Dialect};
use crate::{Cell, Error, Location, Result, Row, Type};

/// A writer waits this long for another.
pub const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(1);

/// The cache takes at most 16 MB, and the log shrinks to 32 MB after a large transaction. On macOS a plain sync
/// leaves the order of writes to the drive, so that a power cut in a checkpoint could damage the file.
const SETTINGS: &str = "PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 32000000;
    PRAGMA synchronous = FULL; PRAGMA checkpoint_fullfsync = ON";

const DIALECT: Dialect = Dialect {
    // A transaction that has read first fails at its first write, and does not wait, if another has written since.
    begin: "BEGIN IMMEDIATE",
    begin_reading: "BEGIN DEFERRED",
    is_founded: "SELECT 1 FROM sqlite_master WHERE name = 'wrapsmith'",
    before_altering: &[],
    unhurried_commits: "PRAGMA synchronous = NORMAL",
    now: "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
    last_heartbeat: "last_seen * 1000",
    long_ago: "0",
};

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    locks: Vec<File>,
}

impl Sqlite {
    /// Makes the file if there is none, and leaves another program's database alone.
    pub fn open(path: &Path) -> Result<Self> {
        let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
        let mut connection = Connection::open_with_flags(path, flags).map_err(failure(path))?;
        connection.busy_handler(Some(keep_waiting)).map_err(failure(path))?;
        connection.set_prepared_statement_cache_capacity(256);
        let mut sqlite = Self { connection, path: path.into(), locks: Vec::new() };
        let foreign = "SELECT 1 FROM sqlite_master
            WHERE NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'wrapsmith')";
        if !sqlite.query(foreign, &[])?.is_empty() {
            return Err(Error::NotAStore(path.into()));
        }
        sqlite.set_up().map_err(failure(path)).map(|()| sqlite)
    }

    fn set_up(&self) -> rusqlite::Result<()> {
        // Of two connections that change the journal's mode at once, one fails without waiting.
        let mut tries = 0;
        while let Err(cause) = self.connection.execute_batch("PRAGMA journal_mode = WAL") {
            if cause.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || !keep_waiting(tries) {
                return Err(cause);
            }
            tries += 1;
        }
        self.connection.execute_batch(SETTINGS)
    }

    fn rows(&self, sql: &str, arguments: &[Cell]) -> rusqlite::Result<Vec<Row>> {
        // SQLite numbers `$` parameters as it meets them, whatever their digits say.
        let mut statement = self.connection.prepare_cached(&sql.replace('$', "?"))?;
        let columns = statement.column_count();
        let rows = statement.query_map(params_from_iter(arguments), |row| {
            (0..columns).map(|at| row.get_ref(at).map(cell)).collect::<Result<_, _>>().map(Row::new)
        });
        rows?.collect()
    }
}

impl Database for Sqlite {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn query(&mut self, sql: &str, arguments: &[Cell]) -> Result<Vec<Row>> {
        self.rows(sql, arguments).map_err(failure(&self.path))
    }

    /// The lock is on a file of its own: closing a second handle to the store would drop SQLite's locks.
    fn try_claim(&mut self, part: &str) -> Result<bool> {
        let failed = |cause| Error::of_file(&Location::File(self.path.clone()), &cause);
        let name: String = url::form_urlencoded::byte_serialize(part.as_bytes()).collect();
        let store = self.path.canonicalize().map_err(failed)?;
        let file = File::create(store.with_added_extension(name + ".lock")).map_err(failed)?;
        match file.try_lock() {
            Ok(()) => self.locks.push(file),
            Err(TryLockError::WouldBlock) => return Ok(false),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
        }
        Ok(true)
    }
}

impl Drop for Sqlite {
    fn drop(&mut self) {
        // Closing alone would leave a lock with a child process that another thread is just starting.
        self.locks.iter().for_each(|lock| drop(lock.unlock()));
    }
}

/// SQLite's own handler sleeps up to 100 ms at a time, in which a busy writer takes the lock again and again.
fn keep_waiting(tries: i32) -> bool {
    sleep(PAUSE);
    PAUSE * tries.unsigned_abs() < PATIENCE
}

impl rusqlite::ToSql for Cell {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(ToSqlOutput::Borrowed(match self {
            Self::Null(_) => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Real(number) => ValueRef::Real(*number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Bytes(bytes) => ValueRef::Blob(bytes),
        }))
    }
}

fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Null => Cell::Null(Type::Text),
        ValueRef::Integer(number) => Cell::Integer(number),
        ValueRef::Real(number) => Cell::Real(number),
        ValueRef::Text(text) => Cell::Text(String::from_utf8_lossy(text).into()),
        ValueRef::Blob(bytes) => Cell::Bytes(bytes.into()),
    }
}

fn failure(path: &Path) -> impl FnOnce(rusqlite::Error) -> Error {
    |cause| match cause.sqlite_error().map(|it| it.extended_code) {
        // The second is for the log's index, which cannot grow.
        Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_SHMSIZE) => {
            Error::DiskFull(Location::File(path.into()))
        }
        // Another planner's long transaction has outlasted our patience.
        Some(ffi::SQLITE_BUSY) => Error::lost(&Location::File(path.into()), cause),
        Some(ffi::SQLITE_NOTADB) => Error::NotAStore(path.into()),
        _ => Error::failed(&Location::File(path.into()), cause),
    }
}
