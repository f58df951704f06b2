//! The store as the schema `wrapsmith` of a PostgreSQL database.

use std::time::Duration;

use sqlx::{
    AssertSqlSafe, Connection, Executor, PgConnection, Row as _, TypeInfo, ValueRef,
    postgres::{PgArguments, PgRow},
    query::Query,
};
use tokio::runtime::{Builder, Runtime};

use super::{Database, Dialect};
use crate::{Address, Cell, Error, Location, Result, Row, Type};

const CONNECTING: Duration = Duration::from_secs(15);
/// A server whose machine has vanished never closes the connection.
const ANSWERING: Duration = Duration::from_secs(5 * 60);

/// With the keepalives, the server frees the claims of a vanished machine within a minute.
const SESSION: &str = "SET search_path = wrapsmith, apalis;
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3";

/// A statement that has waited for a lock must see what its holder did, whatever the server's own default.
pub const ISOLATION: &str = "SET default_transaction_isolation = 'read committed'";

const DIALECT: Dialect = Dialect {
    begin: "BEGIN",
    begin_reading: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    is_founded: "SELECT 1 FROM pg_tables WHERE schemaname = 'wrapsmith' AND tablename = 'wrapsmith'",
    before_altering: &[
        "SELECT 1 FROM pg_advisory_xact_lock(hashtextextended('wrapsmith', 0))",
        "CREATE SCHEMA IF NOT EXISTS wrapsmith",
    ],
    unhurried_commits: "SET synchronous_commit = off",
    now: "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
    last_heartbeat: "extract(epoch FROM last_seen) * 1000",
    long_ago: "to_timestamp(0)",
};

pub struct Postgres {
    connection: PgConnection,
    runtime: Runtime,
    location: Location,
}

impl Postgres {
    pub fn connect(address: &Address) -> Result<Self> {
        let (location, options) = (Location::Postgres(address.clone()), address.options()?);
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| Error::failed(&location, cause))?;
        let connecting = async {
            let mut connection = PgConnection::connect_with(&options).await?;
            connection.execute(ISOLATION).await?;
            connection.execute(SESSION).await.map(|_| connection)
        };
        let connection = runtime.block_on(within(CONNECTING, &location, connecting))?;
        Ok(Self { connection, runtime, location })
    }
}

impl Database for Postgres {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn query(&mut self, sql: &str, arguments: &[Cell]) -> Result<Vec<Row>> {
        let query = arguments.iter().fold(sqlx::query(AssertSqlSafe(sql)), bind);
        let rows = async { query.fetch_all(&mut self.connection).await?.iter().map(row).collect() };
        self.runtime.block_on(within(ANSWERING, &self.location, rows))
    }

    fn try_claim(&mut self, part: &str) -> Result<bool> {
        let sql = "SELECT 1 WHERE pg_try_advisory_lock(hashtextextended('wrapsmith ' || $1, 0))";
        Ok(!self.query(sql, &[part.into()])?.is_empty())
    }
}

impl Drop for Postgres {
    /// The server ends a session some time after its connection closes, and the next planner may be quicker.
    fn drop(&mut self) {
        let unlock = self.connection.execute("SELECT pg_advisory_unlock_all()");
        let _ = self.runtime.block_on(within(Duration::from_secs(1), &self.location, unlock));
    }
}

async fn within<T>(
    limit: Duration,
    location: &Location,
    work: impl Future<Output = sqlx::Result<T>>,
) -> Result<T> {
    match tokio::time::timeout(limit, work).await {
        Ok(result) => result.map_err(|cause| Error::of_sqlx(location, cause)),
        Err(_) => Err(Error::lost(location, format!("no answer in {} s", limit.as_secs()))),
    }
}

type Statement<'q> = Query<'q, sqlx::Postgres, PgArguments>;

fn bind<'q>(query: Statement<'q>, cell: &Cell) -> Statement<'q> {
    match cell {
        Cell::Null(Type::Integer) => query.bind(None::<i64>),
        Cell::Null(Type::Real) => query.bind(None::<f64>),
        Cell::Null(Type::Text) => query.bind(None::<&str>),
        Cell::Null(Type::Bytes) => query.bind(None::<&[u8]>),
        Cell::Integer(number) => query.bind(number),
        Cell::Real(number) => query.bind(number),
        Cell::Text(text) => query.bind(text),
        Cell::Bytes(bytes) => query.bind(bytes),
    }
}

fn row(row: &PgRow) -> sqlx::Result<Row> {
    let cell = |at| {
        let value = row.try_get_raw(at)?;
        Ok(match value.type_info().name() {
            _ if value.is_null() => Cell::Null(Type::Text),
            "INT8" => Cell::Integer(row.try_get(at)?),
            "INT4" => Cell::Integer(row.try_get::<i32, _>(at)?.into()),
            "BOOL" => Cell::from(row.try_get::<bool, _>(at)?),
            "FLOAT8" => Cell::Real(row.try_get(at)?),
            "BYTEA" => Cell::Bytes(row.try_get(at)?),
            _ => Cell::Text(row.try_get(at)?),
        })
    };
    (0..row.len()).map(cell).collect::<sqlx::Result<_>>().map(Row::new)
}
