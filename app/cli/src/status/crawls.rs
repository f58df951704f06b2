//! The crawls of a store.

use jiff::Timestamp;
use wrapsmith_crawl::{Error, Status, Stored};
use wrapsmith_store::{Location, Store};

use crate::crawl::telling::{faults, summary};

pub fn all(location: &Location, now: Timestamp) -> Result<Vec<Status>, Error> {
    let store = match Store::existing(location) {
        Err(wrapsmith_store::Error::Missing(_)) => return Ok(Vec::new()),
        other => other?,
    };
    Stored::names(&store)?.iter().map(|name| Stored::open(&store, name)?.status(now)).collect()
}

pub fn text(crawl: &Status) -> String {
    let Status { name, fetched_in_5_minutes, fetched_in_an_hour, .. } = crawl;
    let faults: String = faults(crawl).iter().map(|line| format!("{line}\n")).collect();
    format!(
        "\nThe crawl {name}: {}\n{fetched_in_5_minutes} fetched in the last 5 minutes, {fetched_in_an_hour} in the last hour\n{faults}",
        summary(crawl)
    )
}
