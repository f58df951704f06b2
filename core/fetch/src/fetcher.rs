use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use wrapsmith_page::Origin;

use crate::{
    FetchError, FetchOptions, Landing, Progress, Source, Target,
    memory::Memory,
    saved,
    web::{Arrival, Errand, Purpose, Web},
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

/// Cheap to make, and shared by the threads of one job, which wait their turn at each host. It remembers what each
/// host's name led to, or that it led nowhere, so make a new one for each job.
pub struct Fetcher {
    pub(crate) web: Web,
    memory: Option<Memory>,
    progress: Progress,
}

impl Default for Fetcher {
    fn default() -> Self {
        Self { web: Web::new(FetchOptions::default()), memory: None, progress: Progress::default() }
    }
}

impl Fetcher {
    pub fn new(options: FetchOptions) -> Result<Self, FetchError> {
        let web = Web::new(options);
        web.prepare()?;
        Ok(Self { web, memory: None, progress: Progress::default() })
    }

    /// With [`FetchOptions::browsing`].
    pub fn browsing() -> Self {
        Self {
            web: Web::new(FetchOptions::browsing()),
            memory: None,
            progress: Progress::default(),
        }
    }

    /// One that asks for each address once, and from then on gives the same answer, even a failure.
    pub fn remembering(options: FetchOptions) -> Self {
        Self {
            web: Web::new(options),
            memory: Some(Memory::default()),
            progress: Progress::default(),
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
        self.memory.iter().for_each(|memory| memory.note(target));
        self.progress.count(|| match (&self.memory, target.source()) {
            (Some(memory), Source::Address(address)) => {
                memory.recall_or(address, target.reach, || self.get_anew(target))
            }
            _ => self.get_anew(target),
        })
    }

    fn get_anew(&self, target: &Target) -> Result<Document, FetchError> {
        let limit = self.options().max_bytes;
        let saved = |bytes| {
            let mut document = saved::unpack(bytes, limit)?;
            document.origin.address = target.home.as_deref().cloned().or(document.origin.address);
            Ok(document)
        };
        match target.source() {
            Source::File(path) => read_file(path, limit).and_then(saved),
            Source::Stdin => read_up_to(io::stdin().lock(), 0, limit).and_then(saved),
            Source::Address(address) => {
                let errand = Errand {
                    purpose: Purpose::Page,
                    home: target.home.as_deref(),
                    reach: target.reach,
                };
                let Arrival { address, reach, reply } = self.web.get(address, errand)?;
                let charset = reply
                    .media_type()
                    .and_then(|media| Some(media.get_param(mime::CHARSET)?.to_string()));
                Ok(Document {
                    bytes: reply.body,
                    landing: Landing::on_the_web(&address, reach),
                    origin: Origin { address: Some(address), charset },
                    archive: None,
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
