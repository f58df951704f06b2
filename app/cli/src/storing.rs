//! The flags of a planner: where its store is, and how much of the work it does itself.

use wrapsmith_store::Location;

pub const JOBS: usize = 16;
const MOST_JOBS: u64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Store and workers")]
pub struct Storing {
    /// An SQLite file, or postgres://USER@HOST/DATABASE with the password in PGPASSWORD or ~/.pgpass
    #[arg(long)]
    pub store: Option<Location>,
    /// How many jobs this process does at a time; with 0 it leaves them to `wrapsmith worker`
    #[arg(long, value_name = "N", default_value_t = JOBS, value_parser = jobs_from(0))]
    pub jobs: usize,
}

pub fn jobs_from(least: u64) -> clap::builder::RangedU64ValueParser<usize> {
    (least..=MOST_JOBS).into()
}
