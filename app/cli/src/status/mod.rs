//! `wrapsmith status`.

mod crawls;
mod watches;

use std::path::Path;

use jiff::{Timestamp, tz::TimeZone};
use serde_json::json;
use wrapsmith_store::{Backlog, Location, Overview, Presence, Store};
use wrapsmith_watch::{Survey, Watch};

use crate::{
    Failure, Status,
    terminal::{counted, print, printable},
};

#[derive(clap::Args)]
pub struct Inquiry {
    /// A store; or a .watch file, or a project's folder that holds wrapper.watch, for its store and its zone
    #[arg(required_unless_present = "store")]
    file: Option<Location>,
    /// An SQLite file, or postgres://USER@HOST/DATABASE with the password in PGPASSWORD or ~/.pgpass
    #[arg(long)]
    store: Option<Location>,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

impl Inquiry {
    pub fn execute(self) -> Result<Status, Failure> {
        let watch = match &self.file {
            Some(Location::File(path)) if is_watch(path) => Some(Watch::open(path)?),
            _ => None,
        };
        let location =
            self.store.as_ref().or(watch.as_ref().map(Watch::store)).or(self.file.as_ref());
        let location = location.expect("clap asks for one or the other");
        let (overview, now) = (Overview::of(location)?, Timestamp::now());
        if overview.workers.is_empty() {
            Store::existing(location)?;
        }
        let (survey, crawls) = (Survey::of(location)?, crawls::all(location, now)?);
        let text = if self.json {
            let (workers, jobs, watch) =
                (overview.workers, overview.backlogs, watches::json(&survey, now));
            format!(
                "{:#}\n",
                json!({"format": 1, "workers": workers, "jobs": jobs, "crawls": crawls, "watch": watch})
            )
        } else {
            let zone = watch.as_ref().map_or_else(TimeZone::system, |watch| watch.zone().clone());
            let crawls: String = crawls.iter().map(crawls::text).collect();
            printable(&(queue_text(&overview) + &crawls + &watches::text(&survey, now, &zone)))
        };
        print(&text)?;
        Ok(Status::Done)
    }
}

fn is_watch(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("watch"))
}

fn queue_text(Overview { backlogs, workers }: &Overview) -> String {
    let mut text = format!("{} alive\n", counted(workers.len(), "worker"));
    for Presence { name, is_planner, running } in workers {
        let role = if *is_planner { ", a planner" } else { "" };
        text += &format!("  {name}{role}: {}\n", counted(*running as usize, "job"));
    }
    for Backlog { planner, waiting, running, finished } in backlogs {
        text += &format!(
            "Jobs of {planner}: {waiting} waiting, {running} running, {finished} finished\n"
        );
    }
    text
}
