//! `wrapsmith worker`.

use wrapsmith_crawl::Crawler;
use wrapsmith_engine::{FetchOptions, Fetcher};
use wrapsmith_store::{Location, News};
use wrapsmith_watch::Visitor;

use crate::{
    Failure, Status,
    fetching::Fetching,
    storing::{JOBS, jobs_from},
    terminal::tell,
};

#[derive(clap::Args)]
pub struct Worker {
    /// An SQLite file, or postgres://USER@HOST/DATABASE with the password in PGPASSWORD or ~/.pgpass
    #[arg(long)]
    store: Location,
    /// How many jobs of each crawl or watch it does at a time
    #[arg(long, value_name = "N", default_value_t = JOBS, value_parser = jobs_from(1))]
    jobs: usize,
    #[command(flatten)]
    fetching: Fetching,
}

impl Worker {
    pub fn execute(self) -> Result<Status, Failure> {
        let shared = self.fetching.shared_fetcher(&self.store)?;
        let options = FetchOptions { reads_files: false, ..shared.options().clone() };
        let crawler = Crawler::new(self.store.clone(), Fetcher::new(options.clone())?);
        let visitor = Visitor::new(Fetcher::new(options)?);
        let worker = wrapsmith_store::Worker::new(&self.store, self.jobs)
            .handles(move |turn| crawler.run(turn))
            .handles(move |visit| visitor.run(visit));
        let Err(failure) = worker.run(|news| match news {
            News::Connected => tell(format_args!("working for {}", self.store)),
            News::Lost(cause) => tell(format_args!("note: {cause}; waiting for it")),
        });
        Err(failure.into())
    }
}
