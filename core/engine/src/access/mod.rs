//! Gets at a page as its script says: behind the login, through the forms, and in the browser.
//!
//! Runs, samples and repairs all come through here, so none of their callers has anything to do about it.

mod drawn;
mod login;
mod more;
mod walk;

use std::{num::NonZeroUsize, sync::Arc};

pub(crate) use more::offers_more;
use wrapsmith_fetch::{Document, FetchError, Fetcher, Session, Source, Target, Ticket};
use wrapsmith_page::Url;
use wrapsmith_script::{Params, Script, Start, Step, StepKind, Steps};

use walk::Walk;

#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub fetcher: &'a Fetcher,
    pub script: &'a Script,
    /// Defaults need not be among them.
    pub params: &'a Params,
    /// Each `more` and `scroll` takes that many portions at most.
    max_pages: Option<NonZeroUsize>,
    pub steps: &'a Steps,
    /// Whether a `follow` leads to the page.
    is_linked: bool,
}

impl<'a> Access<'a> {
    /// For a page that a run could start on.
    pub fn new(fetcher: &'a Fetcher, script: &'a Script, params: &'a Params) -> Self {
        Self {
            fetcher,
            script,
            params,
            max_pages: None,
            steps: script.steps(None),
            is_linked: false,
        }
    }

    /// For a page that a `follow` with these steps leads to.
    pub fn linked(self, steps: &'a Steps) -> Self {
        Self { steps, is_linked: true, ..self }
    }

    pub fn up_to(self, max_pages: Option<NonZeroUsize>) -> Self {
        Self { max_pages, ..self }
    }

    /// `is_first` unless `next` led to the page. A saved page is taken as it is.
    pub fn get(&self, target: &Target, is_first: bool) -> Result<Document, FetchError> {
        let (Source::Address(address), true) =
            (target.source(), self.script.keeps_cookies() || self.steps.is_rendered())
        else {
            return self.fetcher.get(target);
        };
        let params = self.script.params_with_defaults(self.params);
        let access = Access { params: &params, ..*self };
        let is_start = is_first && !self.is_linked;
        let is_search = is_start && self.script.submits() && access.is_form_page(address);
        let manner = || format!("{:?}", (is_search, &params, self.script.way_by(self.steps)));
        self.fetcher.recall_or(target, manner, || {
            let mut target = target.clone();
            let inherited = std::mem::take(&mut target.ticket);
            let search = match is_start {
                true => is_search.then(|| Arc::new(target.clone())),
                false => inherited.search.clone(),
            };
            target.ticket = Ticket { session: Some(access.session(&inherited, is_search)), search };
            match self.script.login().filter(|login| access.is_within(login, address)) {
                Some(login) => access.logged_in(login, &target, is_search),
                None => access.walk(&target, is_search, &|_| Ok(())),
            }
        })
    }

    /// One login serves all pages. Without one, each search is a visit of its own, and so disturbs no other.
    fn session(&self, inherited: &Ticket, is_search: bool) -> Arc<Session> {
        match (self.script.login(), &inherited.session) {
            (Some(login), _) => self.fetcher.login_session(self.way_of(login)),
            (None, Some(session)) if !is_search || inherited.is_behind_login() => session.clone(),
            _ => Arc::default(),
        }
    }

    /// Any other page that a run is given is taken for one of results.
    fn is_form_page(&self, address: &Url) -> bool {
        self.start().is_none_or(|it| (it.path(), it.query()) == (address.path(), address.query()))
    }

    fn start(&self) -> Option<Url> {
        match self.script.start(self.params) {
            Ok(Some(Start::Web(address))) => Some(address),
            _ => None,
        }
    }

    /// Takes the steps from the page at `target`. Pages that come after a search take only those after its forms.
    fn walk(
        &self,
        target: &Target,
        is_search: bool,
        gate: walk::Gate,
    ) -> Result<Document, FetchError> {
        let steps = self.steps;
        let is_form = |step: &Step| matches!(step.kind, StepKind::Submit(_));
        let forms = steps.list().iter().rposition(is_form).map_or(0, |last| last + 1);
        let list = &steps.list()[if is_search { 0 } else { forms }..];
        Walk { access: self, target, login: None, gate }.take(list, steps.is_rendered())
    }
}
