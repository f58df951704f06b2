//! One page that the caller has fetched, tried on wrappers that may not be meant for it.

use std::collections::BTreeSet;

use wrapsmith_fetch::{Document, FetchError, Fetcher, Landing, Target, without_secrets};
use wrapsmith_learn::Hint;
use wrapsmith_page::{Page, PageError};
use wrapsmith_schema::{Element, FieldPath};
use wrapsmith_script::{Next, Outcome, Params, Visit};

use super::{
    Delivery, Gathered, Tour,
    visit::{Reading, Unread, fetch_time},
};
use crate::{Error, Finding, Wrapper, access::Access};

pub struct Candidate {
    target: Target,
    page: Page,
    landing: Landing,
    visit: Visit,
}

/// What a wrapper makes of a [`Candidate`].
#[derive(Debug)]
pub struct Fit {
    pub root: Element,
    pub records: usize,
    /// Empty if the wrapper fits.
    pub findings: Vec<Finding>,
    /// Pages that it needs, this one or those that it leads to.
    pub unread: Vec<Error>,
    /// How many of the fields that are read from this page have a value, and whether that is most of them.
    pub fields_found: usize,
    pub is_clear: bool,
    pub hints: Option<Vec<Hint>>,
}

impl Candidate {
    pub fn new(target: Target, mut document: Document) -> Result<Self, PageError> {
        document.origin.address = document.origin.address.as_ref().map(without_secrets);
        let page = Page::parse(&document.bytes, &document.origin)?;
        let visit = Visit { fetch_time: fetch_time(&target), ..Visit::default() };
        Ok(Self { target, page, landing: document.landing, visit })
    }

    pub fn page(&self) -> &Page {
        &self.page
    }

    /// What `fetch-time()` gives.
    pub fn fetch_time(&self) -> &str {
        &self.visit.fetch_time
    }

    /// A site can put the cookie of a login into its links, which must then be kept nowhere.
    pub fn drop_secret_links(&self, links: &mut Vec<&str>) {
        if self.landing.ticket.is_behind_login() {
            let veil = self.landing.ticket.veil();
            links.retain(|link| veil.cover_text(link) == *link);
        }
    }
}

impl Wrapper {
    /// Gets a page as one that a `next` has led to: behind the login and in the browser, but through no form.
    pub fn reach(
        &self,
        fetcher: &Fetcher,
        target: &Target,
        params: &Params,
    ) -> Result<Document, FetchError> {
        Access::new(fetcher, &self.script, params).get(target, false)
    }

    /// Whether it has a `follow` or a `call`.
    pub fn sends_for_pages(&self) -> bool {
        !self.program.errands().is_empty()
    }

    /// Its `follow`s and `call`s are answered, if the page shows no symptom. Its `next` is not taken.
    pub fn try_on(&self, candidate: &Candidate, fetcher: &Fetcher, params: &Params) -> Fit {
        let Candidate { target, page, landing, visit } = candidate;
        let params = self.script.params_with_defaults(params);
        let mut outcome = self.program.read(page, &params, visit);
        outcome.next = Next::Missing;
        let (fields_found, is_clear) = self.share_found(&outcome);
        let reading = Reading::of(self, page, outcome, landing.clone(), &params, visit);
        let mut reading = reading.map_err(|cause| Unread::Fetch(target.shown().to_string(), cause));
        let hints = reading.as_mut().ok().and_then(|reading| reading.hints.take());
        let (Gathered { outcome, symptoms, unread, .. }, mut findings) = match reading {
            Ok(reading) if reading.symptoms.is_empty() && !reading.outcome.requests.is_empty() => {
                self.complete(reading, target, fetcher, &params)
            }
            visited => (visited.into(), Vec::new()),
        };
        let mut outcome = outcome.unwrap_or_else(|| Outcome::of_no_page(Vec::new()));
        self.program.finish(&mut outcome);
        let mut extraction = self.checker(&params).judge(outcome, symptoms);
        findings.append(&mut extraction.findings);
        Fit {
            root: extraction.root,
            records: extraction.records,
            findings,
            unread: unread.into_iter().map(Error::from).collect(),
            fields_found,
            is_clear,
            hints,
        }
    }

    fn share_found(&self, outcome: &Outcome) -> (usize, bool) {
        let is_own_value = |field: &FieldPath| {
            self.script.reads_page(field)
                && self.script.page_of(field).is_none()
                && self.schema.field(field).is_some_and(|it| !it.is_block())
        };
        let taken: BTreeSet<_> = outcome.taken.iter().map(|taken| &taken.field).collect();
        let fields: Vec<_> = self.script.fields().into_iter().filter(is_own_value).collect();
        let found = fields
            .iter()
            .filter(|field| taken.contains(field) && outcome.root.count(field) > 0)
            .count();
        let is_most = 2 * found > fields.len() || 2 * found == fields.len() && found != 1;
        (found, is_most && !outcome.is_blank)
    }

    fn complete(
        &self,
        given: Reading,
        target: &Target,
        fetcher: &Fetcher,
        params: &Params,
    ) -> (Gathered, Vec<Finding>) {
        let tour = Tour {
            wrapper: self,
            fetcher,
            params,
            own_params: &[],
            base: None,
            linked: Some(target),
            given: Some(&given),
            max_pages: None,
            max_links: None,
            journal: None,
            joins_lists: false,
        };
        let mut gathered = Gathered::default();
        let take = |delivery| {
            if let Delivery::Page(_, page) = delivery {
                gathered = page;
            }
            Ok(())
        };
        match tour.run(&[target.source().clone()], |_, page| page, take) {
            Ok(findings) => (gathered, findings),
            Err(cause) => {
                let cause = FetchError::Misfit(cause.to_string());
                (Gathered::unread(Unread::Fetch(target.shown().to_string(), cause)), Vec::new())
            }
        }
    }
}
