//! One page: fetched, evaluated and checked, on any thread. Only plain data outlives it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wrapsmith_fetch::{Capture, FetchError, Landing, Source, Target, Veil, without_secrets};
use wrapsmith_learn::{Examination, Hint, Symptom};
use wrapsmith_page::{Page, PageError};
use wrapsmith_schema::{Content, Element};
use wrapsmith_script::{ErrandKind, Next, Outcome, Params, Problem, Visit};

use super::{Tour, trends::Trends};
use crate::{Error, Wrapper, access::Access, symptoms::lost_next};

/// A page to read, and with which part of which wrapper.
#[derive(Clone)]
pub(super) struct Order {
    pub target: Target,
    /// As [`Wrapper::member`] counts.
    pub wrapper: usize,
    pub params: Arc<Params>,
    pub visit: Visit,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub outcome: Outcome,
    pub symptoms: Vec<Symptom>,
    pub hints: Option<Vec<Hint>>,
    pub landing: Landing,
}

#[derive(Clone)]
pub(crate) enum Unread {
    Fetch(String, FetchError),
    Parse(String, PageError),
    Start(wrapsmith_script::ParamError),
}

pub(super) type Visited = Result<Reading, Unread>;
pub(super) type OrderKey = [u8; 16];

/// Equal for two sources that are one page. Unlike a source's name, it keeps any secret.
pub(super) fn identity(source: &Source) -> String {
    match source {
        Source::Address(address) => address.as_str().split('#').next().unwrap_or_default().into(),
        Source::File(path) => path.canonicalize().as_ref().unwrap_or(path).display().to_string(),
        Source::Capture(capture) => format!("{capture:?}"),
        Source::Stdin => String::new(),
    }
}

impl Order {
    /// Equal for orders that give the same reading.
    pub fn key(&self) -> OrderKey {
        let Self { target, wrapper, params, visit } = self;
        let digest =
            Sha256::digest(format!("{:?}", (identity(target.source()), wrapper, params, visit)));
        std::array::from_fn(|index| digest[index])
    }
}

/// What `fetch-time()` gives for a page that has just been read.
pub(super) fn fetch_time(target: &Target) -> String {
    let time = target.source().as_capture().map_or_else(jiff::Timestamp::now, Capture::time);
    time.strftime("%FT%TZ").to_string()
}

impl Reading {
    /// Checks what the wrapper has read, while the page is at hand.
    pub fn of(
        wrapper: &Wrapper,
        page: &Page,
        mut outcome: Outcome,
        mut landing: Landing,
        params: &Params,
        visit: &Visit,
    ) -> Result<Self, FetchError> {
        let Examination { symptoms, hints } = wrapper.examine(page, &outcome, params, visit);
        if let Some(withheld) = landing.withheld.take() {
            let doubt = doubt_of(withheld, wrapper, &outcome, &symptoms)?;
            outcome.problems.extend(doubt);
        }
        outcome.taken = Vec::new();
        Ok(Self { outcome, symptoms, hints, landing }.veiled())
    }

    /// For a page on which a step of the script cannot be taken.
    fn of_misfit(wrapper: &Wrapper, message: String) -> Self {
        let field = wrapper.schema.root().path;
        let outcome =
            Outcome::of_no_page(vec![Problem { field, record: None, span: 0..0, message }]);
        let outcome = Outcome { root: Element::new(wrapper.schema.root().name()), ..outcome };
        Self { outcome, symptoms: Vec::new(), hints: None, landing: Landing::SAVED }
    }

    /// Nothing from behind a login goes to disk, and the pages that one leads to would lack its cookies.
    fn may_be_kept(&self) -> bool {
        let (ticket, outcome) = (&self.landing.ticket, &self.outcome);
        let leads_on = !outcome.requests.is_empty() || matches!(outcome.next, Next::Page { .. });
        let needs_cookies = ticket.is_behind_login() || ticket.session.is_some() && leads_on;
        !needs_cookies && self.landing.is_on_the_web()
    }

    /// A page may repeat the password or the cookie of its login, which must reach no output or message.
    fn veiled(mut self) -> Self {
        if !self.landing.ticket.is_behind_login() {
            return self;
        }
        let veil = self.landing.ticket.veil();
        cover_values(&mut self.outcome.root, &veil);
        let problems = self.outcome.problems.iter_mut().map(|problem| &mut problem.message);
        let symptoms = self.symptoms.iter_mut().map(|symptom| &mut symptom.text);
        let hints = self.hints.iter_mut().flatten().filter_map(Hint::text_mut);
        for text in problems.chain(symptoms).chain(hints) {
            *text = veil.cover_text(text);
        }
        self
    }
}

/// Pages ask for much that their records do not need, such as a cart. So a page gets over `withheld` data if it
/// has records and they are like the approved ones.
fn doubt_of(
    withheld: FetchError,
    wrapper: &Wrapper,
    outcome: &Outcome,
    symptoms: &[Symptom],
) -> Result<Option<Problem>, FetchError> {
    let message = match wrapper.profile() {
        _ if outcome.is_blank || outcome.root.content.is_empty() && outcome.requests.is_empty() => {
            return Err(withheld);
        }
        Some(_) if symptoms.is_empty() => return Ok(None),
        Some(_) => withheld.to_string(),
        None => format!(
            "{withheld}; if the output is whole all the same, say so with `check --approve`"
        ),
    };
    Ok(Some(Problem { field: wrapper.schema.root().path, record: None, span: 0..0, message }))
}

fn cover_values(element: &mut Element, veil: &Veil) {
    element.attributes.iter_mut().for_each(|(_, value)| veil.cover_value(value));
    for content in &mut element.content {
        match content {
            Content::Text(value) => veil.cover_value(value),
            Content::Element(inner) => cover_values(inner, veil),
        }
    }
}

impl Unread {
    pub fn ends_run(&self) -> bool {
        matches!(self, Self::Fetch(_, cause) if cause.ends_run())
    }

    /// Whether the site says that there is no such page.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Fetch(_, cause) if cause.is_absent())
    }

    pub fn of_link(link: &str) -> impl FnOnce(FetchError) -> Self {
        move |cause| {
            Self::Fetch(Source::parse(link).map_or(link.into(), |it| it.to_string()), cause)
        }
    }
}

impl From<Unread> for Error {
    fn from(unread: Unread) -> Self {
        match unread {
            Unread::Fetch(page, cause) => Self::Fetch { page, cause },
            Unread::Parse(page, cause) => Self::Page { page, cause },
            Unread::Start(cause) => cause.into(),
        }
    }
}

impl Tour<'_> {
    pub(super) fn visit(&self, order: Order, trends: &Trends) -> Visited {
        let kind = (order.wrapper, order.visit.errand);
        let mut reading = self.recall_or_read(order)?;
        trends.add(kind, reading.hints.take());
        Ok(reading)
    }

    /// Takes the reading from the journal if the interrupted run got that far. Files are read anew.
    fn recall_or_read(&self, order: Order) -> Visited {
        let is_on_the_web = matches!(order.target.source(), Source::Address(_));
        let Some(journal) = self.journal.filter(|_| is_on_the_web) else { return self.read(order) };
        let key = order.key();
        let note = |reading: &Reading| {
            if reading.may_be_kept() {
                journal.note(&key, reading);
            }
        };
        journal.recall(&key).map_or_else(|| self.read(order).inspect(note), Ok)
    }

    fn read(&self, Order { target, wrapper, params, mut visit }: Order) -> Visited {
        let is_start = wrapper == 0
            && visit.errand.is_none()
            && self.linked.is_some_and(|it| it.source() == target.source());
        if let Some(given) = self.given.filter(|_| is_start) {
            return Ok(given.clone());
        }
        let name = || target.shown().to_string();
        let wrapper = self.wrapper.member(wrapper);
        let mut document =
            match self.access(wrapper, &params, &visit).get(&target, visit.pages_before == 0) {
                Err(FetchError::Misfit(message))
                    if visit.errand.is_none() && visit.pages_before == 0 =>
                {
                    return Ok(Reading::of_misfit(wrapper, message));
                }
                other => other.map_err(|cause| Unread::Fetch(name(), cause))?,
            };
        visit.fetch_time = fetch_time(&target);
        // A link such as `#top` would copy the address, secrets and all, into the output.
        document.origin.address =
            document.origin.address.as_ref().or(self.base).map(without_secrets);
        let page = Page::parse(&document.bytes, &document.origin)
            .map_err(|cause| Unread::Parse(name(), cause))?;
        let mut outcome = wrapper.program.read(&page, &params, &visit);
        let Wrapper { script, program, .. } = wrapper;
        let lost = lost_next(script, program, &page, Some(target.source()), &outcome, &visit);
        outcome.problems.extend(lost);
        Reading::of(wrapper, &page, outcome, document.landing, &params, &visit)
            .map_err(|cause| Unread::Fetch(name(), cause))
    }

    fn access<'a>(&'a self, wrapper: &'a Wrapper, params: &'a Params, visit: &Visit) -> Access<'a> {
        let access = Access::new(self.fetcher, &wrapper.script, params).up_to(self.max_pages);
        match visit.errand.map(|errand| &wrapper.program.errands()[errand].kind) {
            Some(ErrandKind::Follow(id)) => access.linked(wrapper.script.steps(Some(id))),
            _ => access,
        }
    }
}
