//! `wrapsmith watch`, and `wrapsmith history` beside it.

mod fill;
mod history;

use std::{
    io::{self, Write},
    path::PathBuf,
    thread::sleep,
    time::Duration,
};

pub use history::Asking;
use jiff::Timestamp;
use wrapsmith_watch::{Pace, Report, Round, Watch};

use crate::{
    Failure, Status,
    fetching::Fetching,
    storing::Storing,
    terminal::{counted, printable, tell},
};

pub const EXIT_STATUSES: &str = "Exit status, with --once:
  0  done
  1  error, or a notice could not be delivered and is kept
  2  wrong usage
  3  a wrapper or a mapping does not fit
  4  some pages could not be read";

/// So soon an edit to the watch file or a wrapper takes effect.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Watching {
    /// A .watch file, or a project's folder that holds wrapper.watch
    file: PathBuf,
    /// Do what is due and end, for a cron outside
    #[arg(long)]
    once: bool,
    /// Visit every source and try every failed delivery, due or not
    #[arg(long, requires = "once")]
    force: bool,
    /// Take this as the present, as in 2027-01-31T09:30, to enter pages that were saved earlier
    #[arg(long, requires = "once")]
    time: Option<String>,
    #[command(flatten)]
    storing: Storing,
    #[command(flatten)]
    fetching: Fetching,
}

impl Watching {
    pub fn execute(self) -> Result<Status, Failure> {
        let open = || Watch::open(&self.file).map(|it| it.stored_in(self.storing.store.clone()));
        let mut watch = open()?;
        if self.once {
            let now = self.time.as_deref().map(|time| watch.time(time)).transpose()?;
            let pace = if self.force { Pace::Forced } else { Pace::Once };
            return Ok(self.round(&watch, now.unwrap_or_else(Timestamp::now), pace)?.0);
        }
        let mut last_fault = String::new();
        loop {
            let next = match self.round(&watch, Timestamp::now(), Pace::Standing) {
                Err(Failure::Watch(error)) if error.is_busy() => Timestamp::MAX,
                Err(Failure::Watch(error)) if error.is_lost() => {
                    tell(format_args!("error: {error}\nnote: trying again in a minute"));
                    Timestamp::MAX
                }
                ending => ending?.1,
            };
            let wait = Duration::try_from(next.duration_since(Timestamp::now()));
            sleep(wait.unwrap_or_default().min(LONGEST_SLEEP));
            match open().map_err(|fault| fault.to_string()) {
                Ok(edited) => (watch, last_fault) = (edited, String::new()),
                Err(fault) if fault == last_fault => {}
                Err(fault) => {
                    tell(format_args!("error: {fault}\nnote: going on with the file as it was"));
                    last_fault = fault;
                }
            }
        }
    }

    /// Also gives the time at which the next round is due.
    fn round(
        &self,
        watch: &Watch,
        now: Timestamp,
        pace: Pace,
    ) -> Result<(Status, Timestamp), Failure> {
        let (fetcher, mut statuses) = (self.fetching.fetcher()?, Vec::new());
        let round = Round { watch, fetcher: &fetcher, jobs: self.storing.jobs, now, pace };
        let next = round.run(|report| statuses.push(relate(report, watch, now)))?;
        statuses.push(tell_doubts(watch.doubts()));
        let by_rank = [Status::Error, Status::DoesNotFit, Status::Unreadable];
        Ok((by_rank.into_iter().find(|it| statuses.contains(it)).unwrap_or(Status::Done), next))
    }
}

fn relate(report: Report, watch: &Watch, now: Timestamp) -> Status {
    let log = |message: String| tell(format_args!("{} {}", watch.local(now), message.trim_end()));
    match report {
        Report::Visited { source, version: None } => log(format!("{source}: no change")),
        Report::Visited { source, version: Some(version) } => {
            let (number, records) = (version.number, counted(version.records as usize, "record"));
            log(format!("{source}: version {number}, {records}: {}", version.counts));
        }
        Report::Broken { source, trouble } => {
            log(format!("{source}: the wrapper is broken, and nothing was stored:\n{trouble}"));
            return if trouble.is_misfit { Status::DoesNotFit } else { Status::Unreadable };
        }
        Report::NoWorker => log("visits are waiting, and no `wrapsmith worker` is alive".into()),
        Report::Notice { notice, arrival } => {
            let text = printable(&format!("== {} ==\n{}\n", notice.subscription, notice.text()));
            // Unlike other output, a notice is of use even if its reader has left.
            let mut stdout = io::stdout().lock();
            let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
            *arrival = written.map_err(|cause| cause.to_string());
        }
        Report::Undelivered { subscription, channel, cause, retry } => {
            let retry = watch.local(retry);
            log(format!(
                "error: the {channel} of {subscription} failed: {cause}; it is tried again from {retry}"
            ));
            return Status::Error;
        }
    }
    Status::Done
}

fn tell_doubts<'d>(doubts: impl Iterator<Item = &'d str>) -> Status {
    doubts.fold(Status::Done, |_, doubt| {
        tell(doubt);
        Status::DoesNotFit
    })
}
