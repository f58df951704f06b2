//! Where a page's links may lead.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use url::{ParseError, Url};

use crate::{
    Bounds, FetchError, Source, Ticket,
    hosts::Reach,
    source::{check_scheme, copy_credentials},
};

/// A page to get, with the bounds that it inherits from the page that the user named.
#[derive(Clone, Debug)]
pub struct Target {
    source: Source,
    /// The site that the user named: the only one that gets their headers and password.
    pub(crate) home: Option<Arc<Url>>,
    /// The canonical folder of the saved page that the user named, once a link has led on from it.
    folder: Option<Arc<Path>>,
    pub(crate) reach: Reach,
    pub ticket: Ticket,
}

/// Where a page turned out to be: all that following its links takes. What is stored of it holds no password.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Landing {
    /// After redirects. A saved page has none.
    address: Option<Url>,
    reach: Reach,
    #[serde(skip)]
    pub ticket: Ticket,
    /// Data that a rendered page asked its own site for, and that the site or its robots.txt forbade.
    #[serde(skip)]
    pub withheld: Option<FetchError>,
    /// Those of the fetcher that read a saved page.
    #[serde(skip)]
    pub(crate) bounds: Option<Arc<Bounds>>,
}

impl Landing {
    /// Nothing tells where a saved page really came from, so it is trusted as a public one.
    pub const SAVED: Self = Self {
        address: None,
        reach: Reach::Public,
        ticket: Ticket { session: None, search: None },
        withheld: None,
        bounds: None,
    };

    pub fn is_on_the_web(&self) -> bool {
        self.address.is_some()
    }

    /// That of its site as a whole. The rest of an address may hold the key to a session.
    pub fn of_site(&self) -> Self {
        let address = self.address.as_ref().and_then(|address| address.join("/").ok());
        Self { address, reach: self.reach, ..Self::SAVED }
    }

    pub(crate) fn on_the_web(address: &Url, reach: Reach, ticket: Ticket) -> Self {
        let mut address = address.clone();
        copy_credentials(None, &mut address);
        Self { address: Some(address), reach, ticket, ..Self::SAVED }
    }
}

impl Target {
    /// A page that the user or the script named. `base` is the address that the user gave for saved pages.
    pub fn named(source: Source, base: Option<&Url>) -> Self {
        let home = if let Source::Address(address) = &source { Some(address) } else { base };
        let (home, ticket) = (home.cloned().map(Arc::new), Ticket::default());
        Self { home, source, folder: None, reach: Reach::Anywhere, ticket }
    }

    /// Another address that the script names, within the same visit and for the same user's site.
    pub fn aside(&self, address: Url) -> Self {
        Self {
            source: Source::Address(address),
            folder: None,
            reach: Reach::Anywhere,
            ..self.clone()
        }
    }

    /// The start of a wrapper that this page calls. From an archive, the web is that of the archive.
    pub fn call(&self, start: Source) -> Result<Self, FetchError> {
        let start = match (&self.source, &start) {
            (Source::Capture(own), Source::Address(address)) => {
                Source::Capture(own.beside(address)?)
            }
            _ => start,
        };
        Ok(Self::named(start, None))
    }

    /// The source as it may be shown: a site can put the cookie of a login into its links.
    pub fn shown(&self) -> Source {
        match &self.source {
            Source::Address(address) => Source::Address(self.ticket.veil().cover_address(address)),
            other => other.clone(),
        }
    }

    /// That of a followed link has no fragment and a canonical path, so equal sources are one page.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Where `link` leads from this page, which was found at `landing`. This uses no network: a private address is
    /// refused when it is fetched.
    pub fn follow(&self, landing: &Landing, link: &str) -> Result<Self, FetchError> {
        if let Source::Capture(capture) = &self.source {
            return Ok(Self::named(Source::Capture(capture.follow(link)?), None));
        }
        let file = self.source.as_file().map(Path::canonicalize).transpose()?;
        let file_address = file.as_ref().and_then(|file| Url::from_file_path(file).ok());
        let base = landing.address.as_ref().or(file_address.as_ref());
        let mut address =
            Url::options().base_url(base).parse(link).map_err(|error| match error {
                ParseError::RelativeUrlWithoutBase => FetchError::NoBase,
                other => other.into(),
            })?;
        address.set_fragment(None);

        let (home, ticket) = (self.home.clone(), landing.ticket.clone());
        if let Some(own_folder) = file.as_deref().and_then(Path::parent)
            && address.scheme() == "file"
        {
            let folder = self.folder.clone().unwrap_or_else(|| own_folder.into());
            let path = address.to_file_path().map_err(|()| FetchError::OutsideFolder)?;
            landing.bounds.iter().try_for_each(|bounds| bounds.admit_file(&path))?;
            let source = Source::File(file_within(&folder, path, address.query())?);
            return Ok(Self { source, home, folder: Some(folder), reach: Reach::Public, ticket });
        }
        check_scheme(&address)?;
        let is_named_base = landing.address.is_none()
            && home.as_ref().is_some_and(|home| home.origin() == address.origin());
        let reach = if is_named_base { Reach::Anywhere } else { landing.reach };
        Ok(Self { source: Source::Address(address), home, folder: None, reach, ticket })
    }
}

/// Whether `path` is `place`, or within it and not hidden. A step `..` counts as hidden too.
pub(crate) fn lies_openly_in(path: &Path, place: &Path) -> bool {
    let is_hidden = |step: &std::ffi::OsStr| step.as_encoded_bytes().starts_with(b".");
    path.strip_prefix(place).is_ok_and(|rest| !rest.iter().any(is_hidden))
}

fn file_within(folder: &Path, path: PathBuf, query: Option<&str>) -> Result<PathBuf, FetchError> {
    let within = |path: PathBuf| {
        if lies_openly_in(&path, folder) { Ok(path) } else { Err(FetchError::OutsideFolder) }
    };
    // Checked as written too, so that the answer does not tell which files there are outside.
    let mut path = within(path)?;
    if path.is_dir() {
        path.push("index.html");
    }
    // Downloaders keep the query in the file's name, and a saved site may have been packed since.
    let queries = query.map(|query| format!("?{query}")).into_iter().chain([String::new()]);
    let mut endings =
        queries.flat_map(|query| ["", ".html", ".gz"].map(|end| format!("{query}{end}")));
    let found = endings.find_map(|ending| {
        let mut name = path.clone().into_os_string();
        name.push(ending);
        Path::new(&name).canonicalize().ok()
    });
    let file = within(found.map_or_else(|| path.canonicalize(), Ok)?)?;
    if file.is_file() { Ok(file) } else { Err(FetchError::NoSuchFile) }
}
