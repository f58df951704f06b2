//! The way of an event: it waits for its subscription's turn, is sealed in a notice, and stays until that has arrived.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{Cell, Row, Store};
use crate::{Error, Event, Notice};

/// How many notices a feed shows.
const FEED_LENGTH: u64 = 200;

/// A notice on its way through one of its subscription's channels. The address is in the watch file alone.
pub struct Letter {
    pub serial: u64,
    pub subscription: String,
    pub channel: String,
    pub failures: u64,
    pub due: Timestamp,
}

impl Store {
    pub fn add_events(&self, subscription: &str, events: &[Event]) -> Result<(), Error> {
        let row = [subscription.into(), self.next_serial()?.into(), Cell::json(&events)];
        self.run("INSERT INTO events VALUES ($1, $2, $3)", row)
    }

    pub fn subscriptions_with_events(&self) -> Result<Vec<String>, Error> {
        self.all("SELECT DISTINCT subscription FROM events", [], Row::text)
    }

    pub fn events(&self, subscription: &str) -> Result<Vec<Event>, Error> {
        let sql = "SELECT events FROM events WHERE subscription = $1 ORDER BY serial";
        Ok(self.all(sql, [subscription.into()], Row::json::<Vec<Event>>)?.concat())
    }

    pub fn drop_events(&self, subscription: &str) -> Result<(), Error> {
        self.run("DELETE FROM events WHERE subscription = $1", [subscription.into()])
    }

    pub fn last_runs(&self) -> Result<HashMap<String, Timestamp>, Error> {
        let read = |row: &mut Row| Ok((row.text()?, row.time()?));
        Ok(self.all("SELECT subscription, time FROM runs", [], read)?.into_iter().collect())
    }

    pub fn set_last_run(&self, subscription: &str, time: Timestamp) -> Result<(), Error> {
        let sql = "INSERT INTO runs VALUES ($1, $2) ON CONFLICT (subscription) DO UPDATE SET time = excluded.time";
        self.run(sql, [subscription.into(), time.into()])
    }

    pub fn post(&self, notice: &Notice, channel: &str) -> Result<(), Error> {
        let (serial, subscription) = (self.next_serial()?, notice.subscription.as_str());
        let row = [serial.into(), subscription.into(), channel.into(), Cell::json(notice)];
        self.run("INSERT INTO outbox VALUES ($1, $2, $3, 0, 0, $4)", row)
    }

    /// Oldest first.
    pub fn letters(&self) -> Result<Vec<Letter>, Error> {
        let sql = "SELECT serial, subscription, channel, failures, due FROM outbox ORDER BY serial";
        self.all(sql, [], |row| {
            Ok(Letter {
                serial: row.count()?,
                subscription: row.text()?,
                channel: row.text()?,
                failures: row.count()?,
                due: row.time()?,
            })
        })
    }

    pub fn notice(&self, letter: &Letter) -> Result<Notice, Error> {
        let sql = "SELECT notice FROM outbox WHERE serial = $1";
        let notice = self.first(sql, [letter.serial.into()], Row::json)?;
        notice.ok_or_else(|| Error::damaged("a notice is missing"))
    }

    pub fn arrived(&self, letter: &Letter) -> Result<(), Error> {
        self.run("DELETE FROM outbox WHERE serial = $1", [letter.serial.into()])
    }

    pub fn failed(&self, letter: &Letter, retry: Timestamp) -> Result<(), Error> {
        let sql = "UPDATE outbox SET failures = failures + 1, due = $2 WHERE serial = $1";
        self.run(sql, [letter.serial.into(), retry.into()])
    }

    /// Doing this twice for a letter changes nothing.
    pub fn add_entry(&self, feed: &str, letter: &Letter) -> Result<(), Error> {
        let copy = "INSERT INTO entries SELECT $1, serial, notice FROM outbox WHERE serial = $2
            ON CONFLICT DO NOTHING";
        let trim = "DELETE FROM entries WHERE feed = $1 AND serial NOT IN
            (SELECT serial FROM entries WHERE feed = $1 ORDER BY serial DESC LIMIT $2)";
        self.transaction(|| {
            self.run(copy, [feed.into(), letter.serial.into()])?;
            self.run(trim, [feed.into(), FEED_LENGTH.into()])
        })
    }

    /// Newest first.
    pub fn entries(&self, feed: &str) -> Result<Vec<Notice>, Error> {
        let sql = "SELECT notice FROM entries WHERE feed = $1 ORDER BY serial DESC";
        self.all(sql, [feed.into()], Row::json)
    }
}
