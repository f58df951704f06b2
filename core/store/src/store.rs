//! Statements and transactions. The SQL keeps to what SQLite and PostgreSQL both accept.

use std::{
    cell::RefCell,
    fmt::Write,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    Cell, Error, Location, Result, Row,
    claims::Claim,
    database::{self, Database},
};

/// So long a database may be away.
pub const LONGEST_OUTAGE: Duration = Duration::from_secs(10 * 60);
pub const RETRY_PAUSE: Duration = Duration::from_millis(250);
const MOST_ROWS: usize = 256;

/// One connection.
pub struct Store {
    location: Location,
    database: RefCell<Box<dyn Database>>,
    pub(crate) claims: RefCell<Vec<Claim>>,
    /// Why the connection is of no more use.
    loss: RefCell<Option<Error>>,
}

/// See [`Store::snapshot`].
#[must_use]
pub struct Snapshot<'s>(&'s Store);

impl Drop for Snapshot<'_> {
    fn drop(&mut self) {
        // It has also ended if the connection is lost.
        let _ = self.0.run("ROLLBACK", []);
    }
}

impl Store {
    /// Makes the store if there is none.
    pub fn open(location: &Location) -> Result<Self> {
        let store = Self::on(location, database::connect(location)?);
        store.found().map(|()| store)
    }

    pub fn existing(location: &Location) -> Result<Self> {
        if !matches!(location, Location::File(path) if !path.exists()) {
            let store = Self::on(location, database::connect(location)?);
            if store.is_founded()? {
                return Ok(store);
            }
        }
        Err(Error::Missing(location.clone()))
    }

    fn on(location: &Location, database: Box<dyn Database>) -> Self {
        let (claims, loss) = Default::default();
        Self { location: location.clone(), database: database.into(), claims, loss }
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Until it is dropped, each statement sees the store as the first one did. None of them may write.
    pub fn snapshot(&self) -> Result<Snapshot<'_>> {
        self.run(self.dialect().begin_reading, []).map(|()| Snapshot(self))
    }

    pub fn transaction<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.using(|database| database.query(database.dialect().begin, &[]))?;
        let result = work().and_then(|value| Ok(self.run("COMMIT", []).map(|()| value)?));
        if result.is_err() {
            // This fails where the database has rolled back by itself, as on a full disk.
            let _ = self.run("ROLLBACK", []);
        }
        result
    }

    /// Does the work again, on a new connection, whenever the connection was lost during it.
    /// A commit whose answer was lost may have happened, so the work has to start from what the store holds.
    pub fn retrying<T, E: From<Error>>(
        &self,
        mut work: impl FnMut() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut first_loss = None;
        loop {
            let result = work();
            if result.is_ok() || self.loss.borrow().is_none() {
                return result;
            }
            let since = *first_loss.get_or_insert_with(Instant::now);
            if since.elapsed() > LONGEST_OUTAGE {
                return result;
            }
            self.reconnect(since)?;
        }
    }

    fn reconnect(&self, since: Instant) -> Result<()> {
        loop {
            sleep(RETRY_PAUSE);
            match self.connect_again() {
                // The server may not have seen yet that the old connection, which holds the claim, is gone.
                Err(Error::Lost { .. } | Error::Busy { .. })
                    if since.elapsed() < LONGEST_OUTAGE => {}
                result => return result,
            }
        }
    }

    pub(crate) fn connect_again(&self) -> Result<()> {
        self.database.replace(database::connect(&self.location)?);
        self.loss.take();
        // Without its claims it must write nothing more.
        self.claim_again().inspect_err(|cause| drop(self.loss.replace(Some(cause.clone()))))
    }

    /// Runs one statement, in which `$1` stands for the first argument.
    pub fn run(&self, sql: &str, arguments: impl AsRef<[Cell]>) -> Result<()> {
        self.query(sql, arguments.as_ref()).map(drop)
    }

    pub fn all<T>(
        &self,
        sql: &str,
        arguments: impl AsRef<[Cell]>,
        read: impl FnMut(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.query(sql, arguments.as_ref())?.iter_mut().map(read).collect()
    }

    pub fn first<T>(
        &self,
        sql: &str,
        arguments: impl AsRef<[Cell]>,
        read: impl FnOnce(&mut Row) -> Result<T>,
    ) -> Result<Option<T>> {
        self.query(sql, arguments.as_ref())?.first_mut().map(read).transpose()
    }

    /// Runs a statement in which `{rows}` stands for `(a, b), (a, b), …`, once for every few hundred rows.
    pub fn many<const N: usize>(
        &self,
        sql: &str,
        arguments: impl AsRef<[Cell]>,
        rows: impl IntoIterator<Item = [Cell; N]>,
    ) -> Result<()> {
        self.all_of(sql, arguments, rows, |_| Ok(())).map(drop)
    }

    /// Like [`Self::many`], for a statement that answers.
    pub fn all_of<T, const N: usize>(
        &self,
        sql: &str,
        arguments: impl AsRef<[Cell]>,
        rows: impl IntoIterator<Item = [Cell; N]>,
        mut read: impl FnMut(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (arguments, mut rows) = (arguments.as_ref(), rows.into_iter().fuse());
        let (mut waiting, mut answers) = (Vec::new(), Vec::new());
        loop {
            waiting.extend(rows.by_ref().take(MOST_ROWS - waiting.len()));
            // With powers of two, few statements have to be prepared.
            let Some(count) = waiting.len().checked_ilog2().map(|power| 1 << power) else {
                return Ok(answers);
            };
            let sql = sql.replace("{rows}", &placeholders(arguments.len(), count, N));
            let cells = arguments.iter().cloned().chain(waiting.drain(..count).flatten());
            answers.append(&mut self.all(&sql, cells.collect::<Vec<_>>(), &mut read)?);
        }
    }

    fn query(&self, sql: &str, arguments: &[Cell]) -> Result<Vec<Row>> {
        self.using(|database| database.query(sql, arguments))
    }

    pub(crate) fn dialect(&self) -> &'static database::Dialect {
        self.database.borrow().dialect()
    }

    pub(crate) fn using<T>(&self, work: impl FnOnce(&mut dyn Database) -> Result<T>) -> Result<T> {
        if let Some(loss) = &*self.loss.borrow() {
            return Err(loss.clone());
        }
        let result = work(self.database.borrow_mut().as_mut());
        if let Err(loss @ Error::Lost { .. }) = &result {
            self.loss.replace(Some(loss.clone()));
        }
        result
    }
}

/// Does work that makes its own connections until the database has answered.
pub fn outlasting<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        match work() {
            Err(Error::Lost { .. }) if start.elapsed() < LONGEST_OUTAGE => sleep(RETRY_PAUSE),
            result => return result,
        }
    }
}

fn placeholders(taken: usize, rows: usize, columns: usize) -> String {
    let mut text = String::new();
    for at in 0..rows * columns {
        let before = match at % columns {
            0 if at == 0 => "(",
            0 => "),(",
            _ => ",",
        };
        let _ = write!(text, "{before}${}", taken + at + 1);
    }
    text + ")"
}
