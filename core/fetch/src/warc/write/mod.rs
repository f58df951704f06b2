//! Keeps replies as records.

mod entry;
mod files;
mod record;
mod screen;

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Once},
};

use entry::Entry;
use files::Files;
use http::{HeaderMap, HeaderValue, StatusCode};
use jiff::Timestamp;
use record::Record;
pub(crate) use screen::Screen;
use serde::{Deserialize, Serialize};
use url::Url;
use uuid::Uuid;

use super::FINAL_ADDRESS;
use crate::{FetchError, threads::lock};

/// Writes WARC files into a folder. Its clones write to the same file, from any thread.
#[derive(Clone)]
pub struct Recorder {
    folder: PathBuf,
    /// A record that would take a file past this size begins another.
    pub max_file_bytes: u64,
    /// Called when a page is first left out for being behind a login.
    pub on_withheld: Option<fn()>,
    files: Arc<Mutex<Files>>,
    withheld: Arc<Once>,
}

/// The record that holds a page in full.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Original {
    id: Uuid,
    /// Since 1970.
    microseconds: i64,
    digest: String,
}

/// A request and its reply.
pub(crate) struct Exchange<'a> {
    pub screen: &'a Screen,
    pub address: &'a Url,
    /// The media type and the content of a form that was sent by POST.
    pub form: Option<(&'a HeaderValue, &'a [u8])>,
    pub status: StatusCode,
    pub headers: &'a HeaderMap,
    /// Decompressed. With status 304, the copy that the server has confirmed, if that is at hand.
    pub body: Option<&'a [u8]>,
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recorder({})", self.folder.display())
    }
}

impl Recorder {
    /// The size that the standard recommends.
    pub const DEFAULT_FILE_BYTES: u64 = 1 << 30;

    /// No file is made until there is a page to keep.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            max_file_bytes: Self::DEFAULT_FILE_BYTES,
            on_withheld: None,
            files: Arc::default(),
            withheld: Once::new().into(),
        }
    }

    /// Whether a file is one of the lists that a recorder keeps beside its own.
    pub fn is_list(path: &Path) -> bool {
        path.extension().is_some_and(|it| it == files::LIST_EXTENSION)
    }

    pub(crate) fn prepare(&self) -> Result<(), FetchError> {
        fs::create_dir_all(&self.folder).map_err(|cause| self.failure(cause))
    }

    pub(crate) fn withhold(&self) {
        self.withheld.call_once(|| self.on_withheld.iter().for_each(|tell| tell()));
    }

    /// Keeps a reply: as a revisit, if the folder has its page already.
    pub(crate) fn keep(&self, exchange: &Exchange) -> Result<(), FetchError> {
        let entry = Entry::of(exchange);
        let key = entry.page_digest().map(|digest| (files::key(&entry.address, digest), digest));
        let earlier =
            key.and_then(|(key, digest)| lock(&self.files).original(&self.folder, key, digest));
        let write = || {
            let (records, original) = entry.records(earlier.as_ref())?;
            let mut files = lock(&self.files);
            files.append(&self.folder, self.max_file_bytes, &records)?;
            key.zip(original).map_or(Ok(()), |((key, _), original)| files.list(key, &original))
        };
        write().map_err(|cause| self.failure(cause))
    }

    /// As [`Self::keep`], for a caller that remembers each page's original, and is told which that is now.
    pub(crate) fn keep_after(
        &self,
        exchange: &Exchange,
        earlier: Option<&Original>,
    ) -> Result<Option<Original>, FetchError> {
        let entry = Entry::of(exchange);
        let earlier = earlier.filter(|it| entry.page_digest().is_none_or(|new| new == it.digest));
        let (records, original) = entry.records(earlier).map_err(|cause| self.failure(cause))?;
        self.append(&records).map(|()| original.or(earlier.cloned()))
    }

    /// Keeps what a browser made of the page that it `opened`, and left at `address`.
    pub(crate) fn keep_drawn(
        &self,
        screen: &Screen,
        [opened, address]: [&Url; 2],
        html: &str,
    ) -> Result<(), FetchError> {
        let [opened, address] = [opened, address].map(|it| screen.address(it));
        let pack = || {
            let mut record =
                Record::new("conversion", Timestamp::now())?.with("WARC-Target-URI", &opened);
            if address != opened {
                record = record.with(FINAL_ADDRESS, &address);
            }
            record.pack("text/html;charset=utf-8", &[&screen.body(html.as_bytes())])
        };
        self.append(&pack().map_err(|cause| self.failure(cause))?)
    }

    fn append(&self, records: &[u8]) -> Result<(), FetchError> {
        let written = lock(&self.files).append(&self.folder, self.max_file_bytes, records);
        written.map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> FetchError {
        FetchError::Warc(self.folder.clone(), cause.into())
    }
}
