use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    time::Duration,
};

use wrapsmith_page::{MAX_BYTES, Origin};

use crate::{
    FetchError, Source,
    hosts::Reach,
    http::{Http, Terms},
};

const PAGE_TERMS: Terms = Terms {
    accept: "text/html,application/xhtml+xml,*/*;q=0.8",
    reach: Reach::Anywhere,
    max_bytes: MAX_BYTES,
    time: Duration::from_secs(60),
};

/// A page's bytes as they came, ready for `Page::parse`.
#[derive(Clone, Debug)]
pub struct Document {
    pub bytes: Vec<u8>,
    /// The address is the one after redirects, with any credentials still in it.
    pub origin: Origin,
}

/// Free to make, and shared by the threads of one job. It remembers what each host's name led to, or that it led
/// nowhere, so make a new one for each job.
#[derive(Default)]
pub struct Fetcher {
    pub(crate) http: Http,
}

impl Fetcher {
    pub fn fetch(&self, source: &Source) -> Result<Document, FetchError> {
        let local = |bytes| Document { bytes, origin: Origin::default() };
        match source {
            Source::File(path) => read_file(path, MAX_BYTES).map(local),
            Source::Stdin => read_up_to(io::stdin().lock(), 0, MAX_BYTES).map(local),
            Source::Address(address) => {
                let reply = self.http.get(address, PAGE_TERMS)?;
                let charset = reply
                    .media_type
                    .and_then(|media| Some(media.get_param(mime::CHARSET)?.to_string()));
                Ok(Document {
                    bytes: reply.bytes,
                    origin: Origin { address: Some(reply.address), charset },
                })
            }
        }
    }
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
