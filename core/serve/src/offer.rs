//! One wrapper as it is served.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use hyper::{StatusCode, body::Bytes};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use wrapsmith_engine::{Batch, Error, Pages, Wrapper};
use wrapsmith_fetch::{Bounds, Fetcher, Renewable, Site, Source};
use wrapsmith_schema::Format;
use wrapsmith_script::{Param, ParamError, Params};

use crate::{
    body, fixed,
    queue::{Callers, Output, Queue},
    reply::Refusal,
};

const FETCHER_LASTS: Duration = Duration::from_secs(3600);
/// A failure may come from what it remembers, but a site must not get a login for each one.
const FAILED_FETCHER_LASTS: Duration = Duration::from_secs(60);

/// What holds for all the wrappers of a server.
pub struct Terms {
    /// Every run takes its turn at each host through this.
    pub fetcher: Fetcher,
    /// Values that no caller sees or sets.
    pub fixed: Params,
    /// Besides those that a wrapper names.
    pub sites: Vec<Site>,
    /// Parameters and links may choose among saved pages, as in a run.
    pub allows_files: bool,
    /// Of each wrapper.
    pub runs_at_once: NonZeroUsize,
    pub runs_waiting: usize,
    /// For a request, its wait included.
    pub time_limit: Duration,
    /// Told the wrapper's name and the cause, once for each run that fails.
    pub on_failure: fn(&str, &str),
}

#[derive(Debug, thiserror::Error)]
pub enum OfferError {
    #[error("it has no `start`")]
    NoStart,
    #[error(
        "a parameter chooses the host in its `start`; name the hosts that callers may choose with --allow-host"
    )]
    OpenHost,
}

pub struct Offer {
    pub(crate) name: String,
    pub(crate) wrapper: Wrapper,
    pub(crate) stylesheet: Option<Bytes>,
    terms: Arc<Terms>,
    bounds: Arc<Bounds>,
    fetcher: Renewable,
    queue: Queue<(Params, Format)>,
}

impl Offer {
    pub fn new(
        name: String,
        wrapper: Wrapper,
        stylesheet: Option<Vec<u8>>,
        terms: Arc<Terms>,
    ) -> Result<Self, OfferError> {
        if matches!(wrapper.start(&terms.fixed), Err(Error::NoStart)) {
            return Err(OfferError::NoStart);
        }
        let mut sites = terms.sites.clone();
        for address in wrapper.named_addresses() {
            match Site::of_template(address) {
                Some(site) => sites.push(site),
                None if terms.sites.is_empty() => return Err(OfferError::OpenHost),
                None => {}
            }
        }
        let files = (!terms.allows_files).then(|| wrapper.named_files(&terms.fixed));
        let bounds = Arc::new(Bounds::new(sites, files));
        Ok(Self {
            name,
            wrapper,
            stylesheet: stylesheet.map(Into::into),
            fetcher: Renewable::new(terms.fetcher.within(bounds.clone())),
            bounds,
            queue: Queue::new(terms.runs_at_once, terms.runs_waiting),
            terms,
        })
    }

    /// Its address on the server.
    pub fn path(&self) -> String {
        const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        format!("/{}", utf8_percent_encode(&self.name, ENCODED))
    }

    /// Those that a caller may set.
    pub(crate) fn open_params(&self) -> impl Iterator<Item = &Param> {
        self.wrapper.params().iter().filter(|it| !self.terms.fixed.contains_key(&it.name))
    }

    pub(crate) async fn output(self: &Arc<Self>, given: &Params, format: Format) -> Output {
        self.outcome(given, format).await.map_err(|mut refusal| {
            fixed::hide_in_message(&self.terms.fixed, &mut refusal.message);
            refusal
        })
    }

    async fn outcome(self: &Arc<Self>, given: &Params, format: Format) -> Output {
        let params = self.complete(given)?;
        let start = self.wrapper.start(&params).map_err(|fault| match fault {
            // Its message quotes the address, with any fixed values in it.
            Error::Param(ParamError::BadAddress { cause, .. }) => {
                bad_request(format!("these parameters give no web address: {cause}"))
            }
            other => bad_request(other),
        })?;
        self.bounds.admit(&start).map_err(|cause| Refusal::new(StatusCode::FORBIDDEN, cause))?;
        let offer = self.clone();
        let run = self.queue.join((params.clone(), format), move |callers| {
            let output = offer.run(start, &params, format, &callers);
            if let (Err(refusal), false) = (&output, callers.have_left()) {
                (offer.terms.on_failure)(&offer.name, &refusal.message);
                offer.fetcher.renewed_if(|age| age > FAILED_FETCHER_LASTS);
            }
            output
        })?;
        let limit = self.terms.time_limit;
        tokio::time::timeout(limit, run).await.unwrap_or_else(|_| {
            let message = format!("the run did not end within {} seconds", limit.as_secs_f32());
            Err(Refusal::new(StatusCode::GATEWAY_TIMEOUT, message))
        })
    }

    /// A value for every parameter, so that requests are equal whether or not they spell out a default.
    fn complete(&self, given: &Params) -> Result<Params, Refusal> {
        let open: Vec<_> = self.open_params().map(|it| it.name.as_str()).collect();
        if let Some(name) = given.keys().find(|name| !open.contains(&name.as_str())) {
            let known = if open.is_empty() { "none".into() } else { open.join(", ") };
            return Err(bad_request(format!("there is no parameter `{name}`; there are: {known}")));
        }
        let entry = |Param { name, default, .. }: &Param| {
            let value = self.terms.fixed.get(name).or(given.get(name)).or(default.as_ref());
            let lacking =
                || bad_request(format!("give the parameter `{name}`, as in ?{name}=VALUE"));
            Ok((name.clone(), value.ok_or_else(lacking)?.clone()))
        };
        self.wrapper.params().iter().map(entry).collect()
    }

    fn run(&self, start: Source, params: &Params, format: Format, callers: &Callers) -> Output {
        let failure = |cause: String| Refusal::new(StatusCode::BAD_GATEWAY, cause);
        let batch = Batch {
            wrapper: &self.wrapper,
            fetcher: &self.fetcher.renewed_if(|age| age > FETCHER_LASTS),
            pages: &Pages::list(vec![start]).map_err(|it| failure(it.to_string()))?,
            params,
            base: None,
            format,
            table: &self.wrapper.table_options(None).map_err(|it| failure(it.to_string()))?,
            max_pages: None,
            journal: None,
        };
        let output = body::gather(&batch, callers).map_err(failure)?;
        let output = fixed::hide_in_output(&self.terms.fixed, output);
        Ok(if format == Format::Xml { self.with_stylesheet(output) } else { output }.into())
    }

    fn with_stylesheet(&self, mut xml: Vec<u8>) -> Vec<u8> {
        let after_declaration = xml.iter().position(|&byte| byte == b'\n');
        if let Some(at) = after_declaration.filter(|_| self.stylesheet.is_some()) {
            let link =
                format!("\n<?xml-stylesheet type=\"text/xsl\" href=\"{}.xsl\"?>", self.path());
            xml.splice(at..at, link.into_bytes());
        }
        xml
    }
}

fn bad_request(message: impl ToString) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, message)
}
