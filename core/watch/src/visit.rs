//! A visit as a job, which any worker can do.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use wrapsmith_engine::{Fetcher, Pages, Source as Page, Wrapper};
use wrapsmith_fetch::{Renewable, has_credentials, without_secrets};
use wrapsmith_page::Url;
use wrapsmith_script::Params;
use wrapsmith_store::Job;

use crate::{
    file::Source,
    reading::{self, Failure},
};

#[derive(Serialize, Deserialize)]
pub struct Visit {
    /// The same for all the visits of one round.
    round: u64,
    source: String,
    /// As exported.
    wrapper: String,
    start: Url,
    params: Params,
    /// The names of the planner's.
    headers: Vec<String>,
}

/// A [`Failure`], without what must not enter the store.
#[derive(Serialize, Deserialize)]
pub struct Miss {
    reasons: Vec<String>,
    unfit: Vec<Url>,
    some_fit: bool,
}

impl Job for Visit {
    const KIND: &'static str = "visit";
    /// The XML that `run` would print.
    type Outcome = Result<String, Miss>;
}

impl Visit {
    /// `None` for a source that only its planner can visit: one that reads files or a crawl, or holds a password or a key.
    pub(crate) fn of(source: &Source, round: u64, fetcher: &Fetcher) -> Option<Self> {
        let Page::Address(start) = &source.start else { return None };
        if source.crawl.is_some()
            || has_credentials(start)
            || source.wrapper.credential(&source.params).is_some()
        {
            return None;
        }
        let (wrapper, params) = (source.wrapper.exported().ok()?, source.params.clone());
        let (start, headers) = (start.clone(), fetcher.options().header_names());
        Some(Self { round, source: source.name.clone(), wrapper, start, params, headers })
    }

    pub(crate) fn run(self, fetcher: &Fetcher) -> Result<String, Miss> {
        fetcher.options().check_headers(&self.headers).map_err(Failure::of)?;
        let wrapper = Wrapper::from_exported(&self.wrapper, &self.source).map_err(Failure::of)?;
        let pages = Pages::list(vec![Page::Address(self.start)]).map_err(Failure::of)?;
        Ok(reading::document(&wrapper, &pages, &self.params, fetcher)?)
    }
}

impl From<Failure> for Miss {
    fn from(Failure { reasons, unfit, some_fit }: Failure) -> Self {
        let address =
            |page| if let Page::Address(it) = page { Some(without_secrets(&it)) } else { None };
        Self { reasons, unfit: unfit.into_iter().filter_map(address).collect(), some_fit }
    }
}

impl From<Miss> for Failure {
    fn from(Miss { reasons, unfit, some_fit }: Miss) -> Self {
        Self { reasons, unfit: unfit.into_iter().map(Page::Address).collect(), some_fit }
    }
}

/// Does the visits of round after round, from any number of threads.
pub struct Visitor {
    fetcher: Renewable,
    /// That of the last visit.
    round: AtomicU64,
}

impl Visitor {
    pub fn new(fetcher: Fetcher) -> Self {
        Self { fetcher: Renewable::new(fetcher), round: AtomicU64::default() }
    }

    /// Each round has a new fetcher, as it has in the planner.
    pub fn run(&self, visit: Visit) -> Result<String, Miss> {
        let round = visit.round;
        visit.run(&self.fetcher.renewed_if(|_| self.round.swap(round, Ordering::Relaxed) != round))
    }
}
