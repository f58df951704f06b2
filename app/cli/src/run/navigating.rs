//! The flags for a run that goes from page to page.

use std::{num::NonZeroUsize, path::PathBuf};

use wrapsmith_engine::{Error, Job, Journal, OutputName, Source, Wrapper};

use super::destination::is_stream;
use crate::{
    fetching::Fetching,
    terminal::{counted, tell},
};

#[derive(clap::Args)]
pub struct Navigating {
    /// Read at most this many pages of each list that has a `next`
    #[arg(long, value_name = "N")]
    pub max_pages: Option<NonZeroUsize>,
    /// Start over, though a run to the same output was interrupted within the last hour
    #[arg(long)]
    fresh: bool,
}

impl Navigating {
    /// A run keeps one, for all its outputs, if it writes files and may fetch several pages.
    pub fn journal(
        &self,
        wrapper: &Wrapper,
        jobs: &[Job],
        output: Option<&OutputName>,
        fetching: &Fetching,
    ) -> Result<Option<Journal>, Error> {
        let fetched = jobs
            .iter()
            .flat_map(|job| &job.pages.sources)
            .filter(|page| matches!(page, Source::Address(_)));
        // A missing folder is reported with the output's name.
        let is_file = |path: &PathBuf| !is_stream(path) && path.with_file_name(".").is_dir();
        let Some(path) = output.map(OutputName::stand_in).filter(is_file) else {
            return Ok(None);
        };
        if !wrapper.navigates() && fetched.count() < 2 {
            return Ok(None);
        }
        let journal = Journal::open(&path, wrapper, &fetching.circumstances(), !self.fresh)?;
        if let Some(finished @ 1..) = journal.as_ref().map(Journal::finished_pages) {
            let finished = counted(finished, "page");
            tell(format_args!(
                "note: resuming an interrupted run after {finished}; --fresh starts over"
            ));
        }
        Ok(journal)
    }
}
