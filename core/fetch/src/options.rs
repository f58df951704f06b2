use std::{num::NonZeroUsize, path::PathBuf, str::FromStr, sync::Arc, time::Duration};

use http::{HeaderName, HeaderValue};
use url::Url;

use crate::{FetchError, Recorder, Rota};

/// How a job treats the web. The default suits a crawl.
#[derive(Clone, Debug)]
pub struct FetchOptions {
    /// The most requests under way to one host.
    pub per_host: NonZeroUsize,
    /// The least time between two requests to one host. A longer Crawl-delay wins.
    pub delay: Duration,
    /// How often a request that failed in a way that may pass is made again.
    pub retries: u32,
    /// How long a server may be silent.
    pub timeout: Duration,
    /// The largest page, after decompression.
    pub max_bytes: usize,
    pub obey_robots: bool,
    /// Sent only to the site that the user named.
    pub headers: Vec<Header>,
    pub user_agent: String,
    /// Takes the place of the environment's.
    pub proxy: Option<Url>,
    /// The folder that keeps pages between runs.
    pub cache: Option<PathBuf>,
    /// A copy in the cache that is no older than this is taken without asking the server.
    pub max_age: Option<Duration>,
    /// Keeps what is fetched as a web archive.
    pub warc: Option<Recorder>,
    /// Told the host and the time whenever a site asks for a pause that a person would notice.
    pub on_pause: Option<fn(&str, Duration)>,
    /// Makes the limits for a host those of all the fetchers that share it.
    pub rota: Option<Arc<dyn Rota>>,
    /// Off where the pages are named by another machine.
    pub reads_files: bool,
}

impl Default for FetchOptions {
    fn default() -> Self {
        Self {
            per_host: const { NonZeroUsize::new(6).unwrap() },
            delay: Duration::ZERO,
            retries: 5,
            timeout: Duration::from_secs(20),
            max_bytes: wrapsmith_page::MAX_BYTES,
            obey_robots: true,
            headers: Vec::new(),
            user_agent: concat!(
                "Mozilla/5.0 (compatible; Wrapsmith/",
                env!("CARGO_PKG_VERSION"),
                ")"
            )
            .into(),
            proxy: None,
            cache: None,
            max_age: None,
            warc: None,
            on_pause: None,
            rota: None,
            reads_files: true,
        }
    }
}

impl FetchOptions {
    /// For a single page that a person opens and waits for, as in a browser.
    pub fn browsing() -> Self {
        Self { retries: 0, obey_robots: false, ..Self::default() }
    }

    pub fn header_names(&self) -> Vec<String> {
        self.headers.iter().map(|header| header.name.to_string()).collect()
    }

    /// Without a header that its planner has, a worker might get other pages, and take them for the right ones.
    pub fn check_headers(&self, names: &[String]) -> Result<(), FetchError> {
        let is_given = |name: &&String| self.headers.iter().any(|header| header.name == ***name);
        let lacking = names.iter().find(|name| !is_given(name));
        lacking.map_or(Ok(()), |name| Err(FetchError::NoHeader(name.clone())))
    }
}

/// A request header, read from `Name: value`. Its value never shows in a message.
#[derive(Clone, Debug)]
pub struct Header {
    pub(crate) name: HeaderName,
    pub(crate) value: HeaderValue,
}

impl FromStr for Header {
    type Err = FetchError;

    fn from_str(text: &str) -> Result<Self, FetchError> {
        /// With these a server would send part of a page, or none, or one that cannot be decoded.
        const RESERVED: [&str; 6] = [
            "accept-encoding",
            "content-length",
            "if-modified-since",
            "if-none-match",
            "range",
            "transfer-encoding",
        ];
        let (name, value) = text.split_once(':').ok_or(FetchError::BadHeader)?;
        let name: HeaderName = name.trim().parse().map_err(|_| FetchError::BadHeader)?;
        let mut value: HeaderValue = value.trim().parse().map_err(|_| FetchError::BadHeader)?;
        value.set_sensitive(true);
        if RESERVED.contains(&name.as_str()) {
            return Err(FetchError::ReservedHeader(name.to_string()));
        }
        Ok(Self { name, value })
    }
}
