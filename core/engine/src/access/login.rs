//! Logging in, and telling a page that asks for the login from one that is behind it.

use wrapsmith_fetch::{Document, FetchError, Form, Source, Target, Ticket, are_kin};
use wrapsmith_page::{Page, Url};
use wrapsmith_script::{Login, Submit};

use super::{Access, Walk};

impl Access<'_> {
    /// Equal for two logins that are one.
    pub(super) fn way_of(&self, login: &Login) -> String {
        let text = &self.script.source()[login.span.clone()];
        let read = self.params.iter().filter(|(name, _)| text.contains(&format!("${name}")));
        format!("{:?}", (text, read.collect::<Vec<_>>()))
    }

    /// A link may lead to a site that knows nothing of the login.
    pub(super) fn is_within(&self, login: &Login, address: &Url) -> bool {
        !self.is_linked
            || are_kin(&login.address, address)
            || self.start().is_some_and(|start| are_kin(&start, address))
    }

    pub(super) fn logged_in(
        &self,
        login: &Login,
        target: &Target,
        is_search: bool,
    ) -> Result<Document, FetchError> {
        let Ticket { session, search } = &target.ticket;
        let session = session.clone().unwrap_or_default();
        let gate = |page: &Page| match self.wall(login, page) {
            Some(why) => Err(FetchError::LoggedOut(why)),
            None => Ok(()),
        };
        let find = |form_page: &Target| {
            let mut form_page = form_page.clone();
            form_page.ticket = target.ticket.clone();
            Access { steps: self.script.steps(None), is_linked: false, ..*self }
                .walk(&form_page, true, &gate)
        };
        let read = || self.walk(target, false, &gate);
        let log_in = || self.log_in(login, target);
        session.standing.keep(log_in, search.as_ref(), find, (!is_search).then_some(&read))
    }

    fn log_in(&self, login: &Login, wanted: &Target) -> Result<(), FetchError> {
        let page = Source::Address(login.address.clone());
        let target = wanted.aside(login.address.clone());
        let gate = |page: &Page| match login.sign.is_none() && asks_for(login, page) {
            true => Err(FetchError::LoginRefused("the site shows the form again".into())),
            false => Ok(()),
        };
        let walk = Walk { access: self, target: &target, login: Some(login), gate: &gate };
        walk.take(login.steps.list(), login.steps.is_rendered()).map(drop).map_err(|cause| {
            if cause.ends_run() { cause } else { FetchError::Login(page.to_string(), cause.into()) }
        })
    }

    /// Why a page is not behind the login.
    fn wall(&self, login: &Login, page: &Page) -> Option<String> {
        let is_asked = || asks_for(login, page).then(|| "the site asks for it again".to_owned());
        match &login.sign {
            Some(sign) if sign.holds(page, self.params) => None,
            Some(sign) => is_asked().or(Some(format!("the page fails `expect {}`", sign.text))),
            None => is_asked(),
        }
    }
}

/// Whether a page has one of the login's forms. One that asks for a name alone counts only at the login's address.
fn asks_for(login: &Login, page: &Page) -> bool {
    let is_there = page.address().is_some_and(|it| it.path() == login.address.path());
    login.steps.submits().any(|submit: &Submit| {
        let names = submit.names();
        !names.is_empty()
            && Form::find(page, None, &names).is_ok_and(|form| form.is_login() || is_there)
    })
}
