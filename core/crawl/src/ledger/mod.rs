//! A crawl's tables in the store. Only its planner writes to them, apart from the wishes.

mod page;
mod pages;
mod records;

pub(crate) use page::{Due, Fault, Kind, Marks, Page};
pub(crate) use records::Kept;
use serde::{Serialize, de::DeserializeOwned};
use wrapsmith_store::{Cell, Error, Row, Store};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Plan, plan::crawl_id};

pub(crate) const PART: &str = "crawl";

/// A released migration never changes: a change to the tables is a new one.
pub(crate) const MIGRATIONS: &[&str] = &["
    CREATE TABLE crawls (name TEXT PRIMARY KEY, plan TEXT NOT NULL);
    CREATE TABLE crawl_notes (
        crawl BIGINT NOT NULL, topic BIGINT NOT NULL, number BIGINT NOT NULL, note TEXT NOT NULL,
        PRIMARY KEY (crawl, topic, number));
    CREATE TABLE crawl_pages (
        id BIGINT PRIMARY KEY, crawl BIGINT NOT NULL, address TEXT NOT NULL,
        pattern BIGINT NOT NULL, due BIGINT NOT NULL, kind BIGINT NOT NULL, fault BIGINT NOT NULL,
        cash DOUBLE PRECISION NOT NULL, content BIGINT NOT NULL,
        pass BIGINT NOT NULL, visited BIGINT NOT NULL, is_stale BIGINT NOT NULL, memory TEXT NOT NULL);
    CREATE INDEX crawl_pages_due ON crawl_pages (crawl, pattern, due, cash) WHERE due > 0;
    CREATE INDEX crawl_pages_content ON crawl_pages (content) WHERE content <> 0;
    CREATE TABLE crawl_records (
        page BIGINT PRIMARY KEY, crawl BIGINT NOT NULL, wrapper BIGINT NOT NULL, address BYTEA NOT NULL,
        records BIGINT NOT NULL, root TEXT NOT NULL);
    CREATE INDEX crawl_records_order ON crawl_records (crawl, wrapper, address)
"];

/// So many rows are read at a time where all are needed.
const PIECE: u64 = 2000;

#[derive(Clone, Copy)]
pub(crate) struct Ledger<'s> {
    store: &'s Store,
    name: &'s str,
    pub crawl: u64,
}

/// What a note is about. Each is JSON, and read whole.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    State = 0,
    Host = 1,
    Pattern = 2,
    /// The pages that the subscribers of one source care about.
    Wishes = 3,
    /// What the last pages of each wrapper have shown.
    Hints = 4,
}

impl<'s> Ledger<'s> {
    pub fn new(store: &'s Store, name: &'s str) -> Self {
        Self { store, name, crawl: crawl_id(name) }
    }

    pub fn names(store: &Store) -> Result<Vec<String>, Error> {
        if !store.has(PART)? {
            return Ok(Vec::new());
        }
        let mut names = store.all("SELECT name FROM crawls", [], Row::text)?;
        // A server would sort by its own locale.
        names.sort();
        Ok(names)
    }

    /// With its digest.
    pub fn plan(self) -> Result<Option<(Plan, u64)>, Error> {
        self.store.first("SELECT plan FROM crawls WHERE name = $1", [self.name.into()], |row| {
            let text = row.text()?;
            Ok((serde_json::from_str(&text).map_err(Error::damaged)?, xxh3_64(text.as_bytes())))
        })
    }

    pub fn set_plan(self, plan: &Plan) -> Result<(), Error> {
        let sql = "INSERT INTO crawls VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET plan = excluded.plan";
        self.store.run(sql, [self.name.into(), Cell::json(plan)])
    }

    /// In the order of their numbers.
    pub fn notes<T: DeserializeOwned>(self, topic: Topic) -> Result<Vec<T>, Error> {
        let sql = "SELECT note FROM crawl_notes WHERE crawl = $1 AND topic = $2 ORDER BY number";
        self.store.all(sql, [self.crawl.into(), (topic as u64).into()], Row::json)
    }

    pub fn set_notes<'n, T: Serialize + 'n>(
        self,
        topic: Topic,
        notes: impl IntoIterator<Item = (u64, &'n T)>,
    ) -> Result<(), Error> {
        let sql = "INSERT INTO crawl_notes VALUES {rows}
            ON CONFLICT (crawl, topic, number) DO UPDATE SET note = excluded.note";
        let row = |(number, note): (u64, _)| {
            [self.crawl.into(), (topic as u64).into(), number.into(), Cell::json(note)]
        };
        self.store.many(sql, [], notes.into_iter().map(row))
    }
}
