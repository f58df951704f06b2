//! Keeps the preview of the whole site up with the rules, while its tab is open. It asks for each
//! page once, and for none on behalf of a saved page until the author says so.

use std::sync::Arc;

use wrapsmith_engine::{FetchOptions, Fetcher, Sample};

use super::command::guarded;
use super::site_rows::{Sought, Whereabouts};
use super::{Command, Due, Refusal, State, Tab};
use crate::analysis::SiteTable;

pub enum SiteCommand {
    /// Lets the preview get its pages, anew if it has them.
    Fetch,
    Stop,
    /// Shows the page that gave the cell in a row and a column.
    Show(usize, usize),

    // The results of jobs.
    Previewed(u64, Result<SiteTable, Refusal>),
    Found(u64, Sought, Result<Whereabouts, Refusal>),
}

#[derive(Default)]
pub struct Site {
    /// Remembers the pages that it got.
    pub(super) fetcher: Option<Arc<Fetcher>>,
    /// The name of the saved page that the author let the preview start from.
    allowed_from: Option<String>,
    /// The running job, the revision that it is for, and how many pages had been read before it.
    awaited: Option<(u64, u64, usize)>,
    /// Nothing is fetched until the author asks again.
    pub is_stopped: bool,
    /// The record to point at.
    pub(super) sought: Option<Sought>,
    shown_revision: Option<u64>,
    /// It stays while a newer one is made.
    pub preview: Option<Result<SiteTable, Refusal>>,
}

impl Site {
    pub fn is_loading(&self) -> bool {
        self.awaited.is_some()
    }

    /// How many pages the running job has read.
    pub fn pages_read(&self) -> Option<usize> {
        Some(self.fetcher.as_ref()?.progress().pages() - self.awaited?.2)
    }

    fn stop(&mut self) {
        self.fetcher.take().iter().for_each(|fetcher| fetcher.progress().stop());
        (self.awaited, self.preview, self.is_stopped) = (None, None, true);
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

    pub(super) fn carry_out_on_site(&mut self, command: SiteCommand) -> Result<(), Refusal> {
        match command {
            SiteCommand::Fetch => {
                self.site.stop();
                let allowed_from = self.start_sample().map(|sample| sample.name().into());
                self.site = Site { allowed_from, ..Site::default() };
            }
            SiteCommand::Stop => self.site.stop(),
            SiteCommand::Show(row, column) => self.seek_cell(row, column),
            SiteCommand::Previewed(job, preview) => {
                if let Some((_, revision, _)) = self.site.awaited.take_if(|it| it.0 == job) {
                    (self.site.shown_revision, self.site.preview) = (Some(revision), Some(preview));
                }
            }
            SiteCommand::Found(job, sought, found) => {
                if self.opening.take_if(|(awaited, _)| *awaited == job).is_some() {
                    self.take_found(sought, found?)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn preview_site_if_stale(&mut self) {
        if self.tab == Tab::Site && !self.navigates() {
            self.tab = Tab::Table;
        }
        let work = self.history.present();
        let is_due = self.tab == Tab::Site
            && !self.site.is_stopped
            && work.due == Due::Nothing
            && self.site.shown_revision != Some(work.revision);
        if !is_due || self.site.is_loading() || !self.has_fields() || !self.may_fetch_site() {
            return;
        }
        let (project, revision) = (work.project.clone(), work.revision);
        // Somebody is waiting, so a page that fails is not tried for long.
        let new = || Fetcher::remembering(FetchOptions { retries: 1, ..FetchOptions::default() });
        let fetcher = Arc::clone(self.site.fetcher.get_or_insert_with(|| new().into()));
        let job = self.next_serial();
        self.site.awaited = Some((job, revision, fetcher.progress().pages()));
        self.start_job(move || {
            SiteCommand::Previewed(job, guarded(|| SiteTable::new(&project, &fetcher))).into()
        });
    }
}

impl From<SiteCommand> for Command {
    fn from(command: SiteCommand) -> Self {
        Self::Site(command)
    }
}
