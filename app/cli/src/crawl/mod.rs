//! `wrapsmith crawl`: finds the pages that wrappers fit, and keeps their records fresh.

mod planning;
mod showing;
pub mod telling;

use std::{num::NonZeroUsize, path::PathBuf, time::Instant};

use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;
use planning::Planning;
use showing::Show;
use wrapsmith_crawl::{Crawl, Goal, ROUND, Report, Stored};
use wrapsmith_store::Store;

use crate::{Failure, Status, fetching::Fetching, run::writing::Writing, terminal::tell};

#[derive(clap::Args)]
pub struct Crawling {
    #[command(flatten)]
    planning: Planning,
    /// Stop after so many pages; the next run goes on from there
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Keep going, and spend so many pages a day on new pages and on those that matter and change most
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    daily: Option<u64>,
    /// With --daily: spend what has come due, and end
    #[arg(long, requires = "daily")]
    once: bool,
    /// With --once: take this as the present, as in 2027-01-31T09:30Z
    #[arg(long, value_name = "TIME", requires = "once")]
    time: Option<Timestamp>,
    /// Fetch nothing, and write what the store has; this works while a crawl goes on
    #[arg(long, conflicts_with_all = ["budget", "daily"])]
    stored: bool,
    /// What to write; pages and patterns are lines of JSON
    #[arg(long, value_name = "WHAT", default_value = "records")]
    show: Show,
    #[command(flatten)]
    storing: crate::storing::Storing,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    fetching: Fetching,
}

impl Crawling {
    pub fn execute(self) -> Result<Status, Failure> {
        let name = self.planning.name();
        let location = self
            .storing
            .store
            .clone()
            .unwrap_or_else(|| PathBuf::from(format!("{name}.sqlite")).into());
        if self.stored {
            // The store has the wrappers, so their files need not be there any more.
            let wrappers: Vec<_> = self.planning.wrappers().flatten().collect();
            let store = Store::existing(&location)?;
            let inputs = self.planning.inputs(&wrappers, &location);
            self.show.check(Stored::open(&store, &name)?.plan(), &self.writing, inputs)?;
            return self.conclude(&store, &name, None);
        }
        let wrappers = self.planning.wrappers().collect::<Result<Vec<_>, _>>()?;
        let (plan, starts) = self.planning.plan(&wrappers)?;
        self.show.check(&plan, &self.writing, self.planning.inputs(&wrappers, &location))?;
        let goal = self.daily.map_or(Goal::Pass(self.budget), Goal::Daily);
        let headers = &self.fetching.fetcher()?.options().header_names();
        let (store, plan, starts) = (&Crawl::claim(&location, &plan)?, &plan, &starts);
        let time_limit = self.is_standing().then_some(ROUND);
        loop {
            let (began, now) = (Instant::now(), self.time.unwrap_or_else(Timestamp::now));
            let fetched =
                self.fetch(&Crawl { store, plan, starts, goal, time_limit, headers, now })?;
            if !self.is_standing() {
                return self.conclude(store, &name, Some(fetched));
            }
            if fetched > 0 {
                self.conclude(store, &name, Some(fetched))?;
            }
            std::thread::sleep(ROUND.saturating_sub(began.elapsed()));
        }
    }

    fn is_standing(&self) -> bool {
        self.daily.is_some() && !self.once
    }

    fn fetch(&self, crawl: &Crawl<'_>) -> Result<u64, Failure> {
        let fetcher = self.fetching.shared_fetcher(crawl.store.location())?;
        let style =
            ProgressStyle::with_template("{spinner} {human_pos} pages, {per_sec}, {msg} waiting");
        let progress = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        let worker = NonZeroUsize::new(self.storing.jobs).map(|at_once| (fetcher, at_once));
        let fetched = crawl.run(worker, |report| match report {
            Report::Resumed { began } => {
                tell(format_args!("note: going on with the pass that began at {began}"))
            }
            Report::Progress { fetched, waiting } => {
                progress.set_message(waiting.to_string());
                progress.set_position(fetched);
            }
            Report::HostRests { host, cause, time } => progress.suspend(|| {
                tell(format_args!(
                    "note: {host} is left alone for {} seconds: {cause}",
                    time.as_secs()
                ));
            }),
        });
        progress.finish_and_clear();
        Ok(fetched?)
    }

    fn conclude(&self, store: &Store, name: &str, fetched: Option<u64>) -> Result<Status, Failure> {
        let (status, stored) = store.retrying(|| {
            let stored = Stored::open(store, name)?;
            stored.status(Timestamp::now()).map(|status| (status, stored))
        })?;
        let verdict = telling::tell_end(&status, fetched);
        if self.is_standing() && self.writing.name()?.is_none() {
            return Ok(verdict);
        }
        self.show.write(&stored, &self.writing, verdict)
    }
}
