//! The flags for a run that goes from page to page.

use std::num::NonZeroUsize;

use wrapsmith_engine::{Error, Journal, Pages, Source, Wrapper};

use super::destination::Destination;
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
    /// A run keeps one if it writes a file and may fetch several pages.
    pub fn journal(
        &self,
        wrapper: &Wrapper,
        pages: &Pages,
        destination: &Destination,
        fetching: &Fetching,
    ) -> Result<Option<Journal>, Error> {
        let fetched = pages.sources.iter().filter(|page| matches!(page, Source::Address(_)));
        let Destination::File { path, draft } = destination else { return Ok(None) };
        if !wrapper.navigates() && fetched.count() < 2 {
            return Ok(None);
        }
        let journal = Journal::open(path, wrapper, &fetching.circumstances(), !self.fresh)?;
        journal.iter().try_for_each(|journal| journal.note_draft(draft))?;
        if let Some(finished @ 1..) = journal.as_ref().map(Journal::finished_pages) {
            let finished = counted(finished, "page");
            tell(format_args!(
                "note: resuming an interrupted run after {finished}; --fresh starts over"
            ));
        }
        Ok(journal)
    }
}
