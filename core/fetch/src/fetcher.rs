use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read},
    path::Path,
    sync::{Arc, Mutex},
};

use http::{HeaderMap, HeaderValue, Method, header};
use url::Url;
use wrapsmith_page::Origin;

use crate::{
    Bounds, FetchError, FetchOptions, Form, Landing, Progress, Session, Source, Target, WebArchive,
    browser::Launcher,
    form::Submission,
    memory::Memory,
    saved,
    threads::lock,
    web::{Arrival, Errand, Outgoing, Purpose, Web},
};

/// A page's bytes as they came, ready for `Page::parse`.
#[derive(Clone, Debug)]
pub struct Document {
    pub bytes: Vec<u8>,
    /// The address is the one after redirects, with any credentials still in it. For a saved page it is the
    /// base that the user gave, or else the one in its archive.
    pub origin: Origin,
    /// For [`Target::follow`].
    pub landing: Landing,
    /// The whole MHTML file, if the page came out of one.
    pub(crate) archive: Option<Vec<u8>>,
}

impl Document {
    /// A page that was had by other means, and is at home where its `origin` says.
    pub fn new(bytes: Vec<u8>, origin: Origin) -> Self {
        Self { bytes, origin, landing: Landing::SAVED, archive: None }
    }

    pub(crate) fn arrived(Arrival { address, reach, reply }: Arrival, target: &Target) -> Self {
        let charset =
            reply.media_type().and_then(|media| Some(media.get_param(mime::CHARSET)?.to_string()));
        Self {
            bytes: reply.body,
            landing: Landing::on_the_web(&address, reach, target.ticket.clone()),
            origin: Origin { address: Some(address), charset },
            archive: None,
        }
    }
}

/// Cheap to make, and shared by the threads of one job, which wait their turn at each host. It remembers what each
/// host's name led to, or that it led nowhere, so make a new one for each job. A browser that it has started ends with it.
pub struct Fetcher {
    pub(crate) web: Arc<Web>,
    memory: Option<Memory>,
    progress: Progress,
    logins: Mutex<HashMap<String, Arc<Session>>>,
    pub(crate) launcher: Launcher,
}

impl Default for Fetcher {
    fn default() -> Self {
        Self::unchecked(FetchOptions::default())
    }
}

impl Fetcher {
    pub fn new(options: FetchOptions) -> Result<Self, FetchError> {
        let fetcher = Self::unchecked(options);
        fetcher.web.prepare().map(|()| fetcher)
    }

    fn unchecked(options: FetchOptions) -> Self {
        let web = Web::new(options).into();
        Self {
            web,
            memory: None,
            progress: Progress::default(),
            logins: Mutex::default(),
            launcher: Launcher::default(),
        }
    }

    /// With [`FetchOptions::browsing`].
    pub fn browsing() -> Self {
        Self::unchecked(FetchOptions::browsing())
    }

    /// One that asks for each address once, and from then on gives the same answer, even a failure.
    pub fn remembering(options: FetchOptions) -> Self {
        Self { memory: Some(Memory::default()), ..Self::unchecked(options) }
    }

    /// One that goes nowhere beyond `bounds`, and takes turns with this one at each host.
    pub fn within(&self, bounds: Arc<Bounds>) -> Self {
        Self { web: self.web.within(bounds).into(), ..Self::default() }
    }

    /// One like this that remembers nothing. One that is within bounds keeps its turns with the others.
    pub(crate) fn anew(&self) -> Self {
        match &self.web.bounds {
            Some(bounds) => self.within(bounds.clone()),
            None => Self::unchecked(self.options().clone()),
        }
    }

    pub fn options(&self) -> &FetchOptions {
        &self.web.options
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The pages that a remembering fetcher was asked for, the earliest first.
    pub fn remembered(&self) -> Vec<Target> {
        self.memory.as_ref().map(Memory::asked).unwrap_or_default()
    }

    /// Gets a page that the user named.
    pub fn fetch(&self, source: &Source) -> Result<Document, FetchError> {
        self.get(&Target::named(source.clone(), None))
    }

    /// Blocks while the host is busy or has asked for a pause, and between retries.
    pub fn get(&self, target: &Target) -> Result<Document, FetchError> {
        match target.ticket.session {
            Some(_) => self.get_anew(target),
            None => self.recall_or(target, String::new, || self.get_anew(target)),
        }
    }

    /// Calls `get`, unless this fetcher remembers what the address gave when it was asked for in the same `manner`.
    pub fn recall_or(
        &self,
        target: &Target,
        manner: impl FnOnce() -> String,
        get: impl FnOnce() -> Result<Document, FetchError>,
    ) -> Result<Document, FetchError> {
        self.memory.iter().for_each(|memory| memory.note(target));
        self.progress.count(|| match (&self.memory, target.source()) {
            (Some(memory), Source::Address(address)) => {
                memory.recall_or(format!("{address} {}", manner()), target.reach, get)
            }
            _ => get(),
        })
    }

    /// The one session of all who log in in the same way.
    pub fn login_session(&self, way: String) -> Arc<Session> {
        lock(&self.logins).entry(way).or_default().clone()
    }

    /// Submits a form of the `page` that `target` gave. One that `holds_secrets` goes to their site or nowhere.
    pub fn submit(
        &self,
        target: &Target,
        page: &Document,
        form: &Form<'_>,
        holds_secrets: bool,
    ) -> Result<Document, FetchError> {
        let Submission { address, post } = form.submission()?;
        let mut outgoing = Outgoing::default();
        if let Some(own) = &page.origin.address {
            outgoing.headers = provenance(own, &address, post.is_some());
        }
        if let Some((media_type, body)) = post {
            let media_type =
                HeaderValue::try_from(media_type).map_err(|_| FetchError::BadHeader)?;
            outgoing.headers.insert(header::CONTENT_TYPE, media_type);
            (outgoing.method, outgoing.body) = (Method::POST, body);
        }
        let target = target.follow(&page.landing, address.as_str())?;
        let purpose = if holds_secrets { Purpose::Login } else { Purpose::Page };
        self.ask(&target, &address, outgoing, purpose)
    }

    fn ask(
        &self,
        target: &Target,
        address: &Url,
        outgoing: Outgoing,
        purpose: Purpose,
    ) -> Result<Document, FetchError> {
        let arrival = self.web.ask(address, outgoing, Errand::to(target, purpose))?;
        Ok(Document::arrived(arrival, target))
    }

    fn get_anew(&self, target: &Target) -> Result<Document, FetchError> {
        let limit = self.options().max_bytes;
        let saved = |bytes| {
            let mut document = saved::unpack(bytes, limit)?;
            document.origin.address = target.home.as_deref().cloned().or(document.origin.address);
            document.landing.bounds = self.web.bounds.clone();
            Ok(document)
        };
        self.web.bounds.iter().try_for_each(|bounds| bounds.admit(target.source()))?;
        match target.source() {
            source if !self.options().reads_files && !matches!(source, Source::Address(_)) => {
                Err(FetchError::NoFiles)
            }
            Source::Capture(capture) => capture.read(limit),
            Source::File(path) if WebArchive::is_named(path) => Err(FetchError::WholeArchive),
            Source::File(path) => read_file(path, limit).and_then(saved),
            Source::Stdin => read_up_to(io::stdin().lock(), 0, limit).and_then(saved),
            Source::Address(address) => {
                self.ask(target, address, Outgoing::default(), Purpose::Page)
            }
        }
    }
}

/// Where a form comes from, as browsers tell it. Sites check that against forgery.
fn provenance(page: &Url, action: &Url, is_post: bool) -> HeaderMap {
    let origin = page.origin().ascii_serialization();
    let rest = &page[url::Position::BeforePath..url::Position::AfterQuery];
    let path = if page.origin() == action.origin() { rest } else { "/" };
    let headers = [(header::REFERER, format!("{origin}{path}")), (header::ORIGIN, origin)];
    let headers = headers.into_iter().take(if is_post { 2 } else { 1 });
    headers.filter_map(|(name, value)| Some((name, value.try_into().ok()?))).collect()
}

/// Refuses a file of more than `limit` bytes.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, FetchError> {
    let file = File::open(path)?;
    match usize::try_from(file.metadata()?.len()) {
        Ok(size) if size <= limit => read_up_to(file, size, limit),
        _ => Err(FetchError::TooLarge(limit)),
    }
}

pub(crate) fn read_up_to(
    reader: impl Read,
    expected: usize,
    limit: usize,
) -> Result<Vec<u8>, FetchError> {
    let mut bytes = Vec::with_capacity(expected);
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(FetchError::TooLarge(limit)) } else { Ok(bytes) }
}
