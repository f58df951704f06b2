//! All that differs between SQLite and PostgreSQL.

mod address;
mod postgres;
mod sqlite;

pub use postgres::ISOLATION;
pub use sqlite::PATIENCE;

use crate::{Cell, Location, Result, Row};

pub trait Database: Send {
    fn dialect(&self) -> &'static Dialect;

    /// Runs one statement, in which `$1` stands for the first argument.
    fn query(&mut self, sql: &str, arguments: &[Cell]) -> Result<Vec<Row>>;

    /// Takes a lock that lasts as long as the connection, unless another has it.
    fn try_claim(&mut self, part: &str) -> Result<bool>;
}

pub struct Dialect {
    pub begin: &'static str,
    /// Begins a transaction that sees no later commit, and holds up no writer.
    pub begin_reading: &'static str,
    /// Gives a row if the table of formats is there.
    pub is_founded: &'static str,
    pub before_altering: &'static [&'static str],
    /// Lets a power cut undo the last commits, which then cost no wait for the disk.
    pub unhurried_commits: &'static str,
    /// In milliseconds since 1970.
    pub now: &'static str,
    /// Likewise, of a row of apalis's `workers`.
    pub last_heartbeat: &'static str,
    /// A value for that row's `last_seen`.
    pub long_ago: &'static str,
}

pub fn connect(location: &Location) -> Result<Box<dyn Database>> {
    Ok(match location {
        Location::File(path) => Box::new(sqlite::Sqlite::open(path)?),
        Location::Postgres(address) => Box::new(postgres::Postgres::connect(address)?),
    })
}
