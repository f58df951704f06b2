//! Takes a list of steps from one page.

use wrapsmith_fetch::{Document, FetchError, Form, FormError, Target};
use wrapsmith_page::Page;
use wrapsmith_script::{Filling, Login, Step, StepKind, Submit};

use super::Access;

/// Refuses a page that the walk must not go on from, or end on.
pub(super) type Gate<'a> = &'a dyn Fn(&Page) -> Result<(), FetchError>;

pub(super) struct Walk<'a> {
    pub access: &'a Access<'a>,
    pub target: &'a Target,
    /// Set while logging in, when only the last page has to pass the gate.
    pub login: Option<&'a Login>,
    pub gate: Gate<'a>,
}

impl Walk<'_> {
    pub fn take(&self, steps: &[Step], is_rendered: bool) -> Result<Document, FetchError> {
        if is_rendered { self.in_browser(steps) } else { self.plainly(steps) }
    }

    fn plainly(&self, steps: &[Step]) -> Result<Document, FetchError> {
        let fetcher = self.access.fetcher;
        let mut document = fetcher.get(self.target)?;
        for step in steps {
            let StepKind::Submit(submit) = &step.kind else { continue };
            let page = Page::parse(&document.bytes, &document.origin)?;
            self.pass(&page)?;
            let mut form = self.form(submit, &page)?;
            for (name, filling) in &submit.fields {
                self.fill(&mut form, name, filling, &page)?;
            }
            let holds_secrets = submit.fields.iter().any(|it| matches!(it.1, Filling::Secret(_)));
            let reply = fetcher.submit(self.target, &document, &form, holds_secrets);
            document = reply.map_err(|cause| self.as_refusal(cause))?;
        }
        // What is no page, the reader of the document reports.
        if self.access.script.login().is_some()
            && let Ok(page) = Page::parse(&document.bytes, &document.origin)
        {
            (self.gate)(&page)?;
        }
        Ok(document)
    }

    /// For a page that the walk goes on from.
    pub(super) fn pass(&self, page: &Page) -> Result<(), FetchError> {
        if self.login.is_some() { Ok(()) } else { (self.gate)(page) }
    }

    pub(super) fn form<'p>(&self, submit: &Submit, page: &'p Page) -> Result<Form<'p>, FetchError> {
        let places = submit.place.as_ref().map(|it| it.elements(page, self.access.params));
        Ok(Form::find(page, places.as_deref(), &submit.names())?)
    }

    pub(super) fn fill(
        &self,
        form: &mut Form<'_>,
        name: &str,
        filling: &Filling,
        page: &Page,
    ) -> Result<(), FetchError> {
        let probes = match filling {
            Filling::Values(probes) => probes,
            Filling::Secret(secret) => return Ok(form.fill(name, &[self.secret(secret, page)?])?),
        };
        let values: Vec<_> =
            probes.iter().flat_map(|it| it.texts(page, self.access.params)).collect();
        form.fill(name, &values).map_err(|error| match error {
            FormError::NoChoice { .. } => {
                FetchError::Misfit(format!("cannot choose {:?}: {error}", values.join(", ")))
            }
            other => other.into(),
        })
    }

    fn secret(&self, name: &str, page: &Page) -> Result<String, FetchError> {
        let (Some(login), Some(session), Some(address)) =
            (self.login, &self.target.ticket.session, page.address())
        else {
            unreachable!("only a login has secrets, and its pages are on the web");
        };
        let site = login.to.as_ref().unwrap_or(&login.address);
        Ok(session.secret(site, name, address)?.expose().into())
    }

    /// Sites answer a wrong password with any of these.
    pub(super) fn as_refusal(&self, cause: FetchError) -> FetchError {
        match cause {
            FetchError::Status(status)
                if self.login.is_some() && matches!(status.as_u16(), 400 | 401 | 403 | 422) =>
            {
                FetchError::LoginRefused(cause.to_string())
            }
            other => other,
        }
    }
}
