//! Keeps the preview of the whole site up with the rules, while its tab is open. It asks for each
//! page once, and for none on behalf of a saved page until the author says so.

use std::sync::Arc;

use wrapsmith_engine::{FetchOptions, Fetcher, Sample};

use super::command::guarded;
use super::{Command, Due, Effect, Refusal, State, Tab};
use crate::analysis::SiteTable;

#[derive(Default)]
pub struct Site {
    /// Remembers the pages that it got.
    fetcher: Option<Arc<Fetcher>>,
    /// The name of the saved page that the author let the preview start from.
    allowed_from: Option<String>,
    /// The revision that the running job is for.
    pub(super) awaited: Option<u64>,
    shown_revision: Option<u64>,
    /// It stays while a newer one is made.
    pub preview: Option<Result<SiteTable, Refusal>>,
}

impl Site {
    pub fn is_loading(&self) -> bool {
        self.awaited.is_some()
    }
}

impl State {
    fn start_sample(&self) -> Option<&Sample> {
        self.project().samples().iter().find(|sample| sample.followed().is_none())
    }

    pub fn may_fetch_site(&self) -> bool {
        self.start_sample().is_some_and(|sample| {
            sample.is_live() || self.site.allowed_from.as_deref() == Some(sample.name())
        })
    }

    /// Allows the preview, and has it get its pages anew.
    pub(super) fn fetch_site(&mut self) {
        let allowed_from = self.start_sample().map(|sample| sample.name().into());
        self.site = Site { allowed_from, awaited: self.site.awaited, ..Site::default() };
    }

    pub(super) fn preview_site_if_stale(&mut self) {
        if self.tab == Tab::Site && !self.navigates() {
            self.tab = Tab::Table;
        }
        let work = self.history.present();
        let is_due = self.tab == Tab::Site
            && work.due == Due::Nothing
            && self.site.shown_revision != Some(work.revision);
        if !is_due || self.site.is_loading() || !self.has_fields() || !self.may_fetch_site() {
            return;
        }
        let (project, revision) = (work.project.clone(), work.revision);
        // Somebody is waiting, so a page that fails is not tried for long.
        let new = || Fetcher::remembering(FetchOptions { retries: 1, ..FetchOptions::default() });
        let fetcher = Arc::clone(self.site.fetcher.get_or_insert_with(|| new().into()));
        self.site.awaited = Some(revision);
        self.effects.push(Effect::Run(Box::new(move || {
            Command::SitePreviewed(revision, guarded(|| SiteTable::new(&project, &fetcher)))
        })));
    }

    pub(super) fn take_site(&mut self, revision: u64, preview: Result<SiteTable, Refusal>) {
        if self.site.awaited.take_if(|awaited| *awaited == revision).is_some() {
            (self.site.shown_revision, self.site.preview) = (Some(revision), Some(preview));
        }
    }
}
