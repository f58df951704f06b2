//! Browse mode, and the way back to Pick with the page as a sample.

use std::path::PathBuf;

use wrapsmith_engine::{Browsed, Fetcher, FilledForm, Gesture, Secret, Sight, Source};
use wrapsmith_page::{Page, Url};

use super::command::guarded;
use super::{Command, Refusal, State};
use crate::browsing::{Order, Trail};

pub enum Browse {
    /// Leaves Pick, for the address of the page that it shows.
    Start,
    /// What was typed as an address.
    Go(String),
    Order(Order),
    /// Returns to Pick with the page.
    Pick,
    /// Returns without it.
    Leave,
    ForgetLogin,
    ForgetSearch,
    /// Whether to let the command line have the login's secrets.
    Remember(bool),
    DismissFault,

    // What happens in the view.
    Loading(bool),
    Arrived(Url),
    Moved(Url),
    Touched,
    Submitted(Box<FilledForm>),
    Made(Gesture),
    Taken(Box<Sight>),
    Failed(String),
    Closed,

    // The results of jobs.
    Replayed(u64, Result<Box<Browsed>, Refusal>),
    Remembered(Result<PathBuf, Refusal>),
}

#[derive(Default)]
pub struct Browsing {
    pub is_on: bool,
    pub is_loading: bool,
    pub orders: Vec<Order>,
    pub trail: Trail,
    /// What has gone wrong: in the view while it shows, and afterwards with the way to its page.
    pub fault: Option<String>,
    /// Secrets that only this program has, until the author decides.
    pub offered: Vec<Secret>,
    /// Those that the author has decided on.
    decided: Vec<Secret>,
    /// The job that the page is being taken for.
    taking: Option<u64>,
    /// The page that Pick got from the view. Browse goes on from where that was left.
    given: Option<Url>,
}

impl Browsing {
    fn decide(&mut self) {
        self.decided.append(&mut self.offered);
    }

    pub fn is_taking(&self) -> bool {
        self.taking.is_some()
    }
}

impl State {
    pub(super) fn browse(&mut self, command: Browse) -> Result<(), Refusal> {
        let browsing = &mut self.browsing;
        match command {
            Browse::Start => self.start_browsing()?,
            Browse::Go(typed) => match web_address(&typed) {
                Ok(address) => self.go_to(address),
                Err(fault) => browsing.fault = Some(fault),
            },
            Browse::Order(order) => {
                browsing.trail.touch();
                browsing.orders.push(order);
            }
            Browse::Pick if browsing.trail.address.is_some() => {
                browsing.orders.push(Order::Take);
                self.browsing.taking = Some(self.next_serial());
            }
            Browse::Pick | Browse::Leave => {
                (browsing.is_on, browsing.taking, browsing.fault) = (false, None, None)
            }
            Browse::ForgetLogin => browsing.trail.recording.login.clear(),
            Browse::ForgetSearch => browsing.trail.forget_search(),
            Browse::Remember(is_wanted) => self.remember_login(is_wanted),
            Browse::DismissFault => browsing.fault = None,

            Browse::Loading(is_loading) if browsing.is_on => {
                browsing.is_loading = is_loading;
                browsing.fault.take_if(|_| is_loading);
            }
            Browse::Loading(is_loading) => browsing.is_loading = is_loading,
            Browse::Arrived(address) => browsing.trail.arrive(address),
            Browse::Moved(address) => browsing.trail.shift(address),
            Browse::Touched => browsing.trail.touch(),
            Browse::Submitted(form) => browsing.trail.add_form(*form),
            Browse::Made(gesture) => browsing.trail.add_gesture(gesture),
            Browse::Taken(sight) => self.replay(*sight),
            Browse::Failed(fault) if browsing.is_on => {
                (browsing.taking, browsing.fault) = (None, Some(fault))
            }
            Browse::Failed(_) => {}
            Browse::Closed => {
                (browsing.trail, browsing.is_loading, browsing.given) =
                    (Trail::default(), false, None);
                self.browse(Browse::Failed("the site has closed its page".into()))?;
            }

            Browse::Replayed(job, browsed) => self.take_browsed(job, browsed),
            Browse::Remembered(file) => {
                self.tell(format!("The login is kept in {}", file?.display()));
                self.browsing.decide();
            }
        }
        Ok(())
    }

    fn start_browsing(&mut self) -> Result<(), Refusal> {
        self.check_no_draft()?;
        self.deselect();
        (self.browsing.is_on, self.browsing.fault) = (true, None);
        let shown = self.page().and_then(Page::address).cloned();
        if shown.is_none() || shown == self.browsing.given {
            return Ok(());
        }
        // The results of a search are had through its form.
        let is_found = self.script().submits() && self.followed().is_none();
        let start = match self.script().start(&Default::default()) {
            Ok(Some(wrapsmith_script::Start::Web(address))) if is_found => Some(address),
            _ => None,
        };
        start.or(shown).into_iter().for_each(|address| self.go_to(address));
        Ok(())
    }

    fn go_to(&mut self, address: Url) {
        self.browsing.trail.touch();
        self.browsing.is_loading = true;
        self.browsing.orders.push(Order::Go(address));
    }

    fn replay(&mut self, mut sight: Sight) {
        let Some(job) = self.browsing.taking else { return };
        if !matches!(sight.address.scheme(), "http" | "https") {
            self.browsing.taking = None;
            return self.browsing.fault = Some("only a page of the web can be taken".into());
        }
        let trail = &self.browsing.trail;
        sight.address = trail.anchor().cloned().unwrap_or(sight.address);
        let (project, recording) = (self.project().clone(), trail.recording.clone());
        let follow = self.followed().cloned();
        self.start_job(move || {
            let browsed =
                guarded(|| project.replay(&Fetcher::browsing(), recording, sight, follow));
            Browse::Replayed(job, browsed.map(Box::new)).into()
        });
    }

    fn take_browsed(&mut self, job: u64, browsed: Result<Box<Browsed>, Refusal>) {
        if self.browsing.taking.take_if(|awaited| *awaited == job).is_none() {
            return;
        }
        // Until something has been taught, the author is only looking for the right page.
        let is_looking = self.folder.is_none() && !self.has_rules();
        let added = browsed.and_then(|browsed| {
            Ok((self.try_edit(|project| project.add_browsed(&browsed, is_looking))?, browsed))
        });
        let (index, browsed) = match added {
            Ok(added) => added,
            Err(fault) => return self.browsing.fault = Some(fault),
        };
        self.show_sample(index);
        self.await_next_field();
        self.browsing.given = self.page().and_then(Page::address).cloned();
        self.browsing.fault =
            browsed.fault.map(|fault| format!("A run could not get to this page: {fault}."));
        let is_new = browsed.secrets.iter().any(|it| !self.browsing.decided.contains(it));
        self.browsing.offered = if is_new { browsed.secrets } else { Vec::new() };
        self.browsing.is_on = false;
    }

    fn remember_login(&mut self, is_wanted: bool) {
        if !is_wanted {
            return self.browsing.decide();
        }
        let secrets = self.browsing.offered.clone();
        let store = move || Browse::Remembered(guarded(|| Secret::store(&secrets))).into();
        self.start_job(store);
    }

    /// Whether the page looks like the empty frame that a script fills.
    pub fn is_page_undrawn(&self) -> bool {
        const FEW_BYTES: usize = 80;
        let has_script = |page: &Page| page.root().descendants().any(|it| it.name() == "script");
        self.page().is_some_and(|page| {
            page.address().is_some() && page.text_map().text().len() < FEW_BYTES && has_script(page)
        }) && !self.has_rules()
    }
}

fn web_address(typed: &str) -> Result<Url, Refusal> {
    let typed = typed.trim();
    match Source::parse(if typed.contains("://") {
        typed.into()
    } else {
        format!("https://{typed}")
    }) {
        Ok(Source::Address(address)) => Ok(address),
        Ok(_) => Err("Browse shows pages of the web; open a file in Pick".into()),
        Err(cause) => Err(cause.to_string()),
    }
}

impl From<Browse> for Command {
    fn from(command: Browse) -> Self {
        Self::Browse(command)
    }
}
