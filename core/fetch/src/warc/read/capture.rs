//! A page as an archive has it, and where its links lead there.

use std::{
    fmt,
    hash::{Hash, Hasher},
    path::Path,
    sync::Arc,
};

use http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use url::Url;
use wrapsmith_page::Origin;

use super::{
    Content, WebArchive, body,
    entry::{Entry, Place, Reply},
    file::AnyRecord,
    record::Head,
};
use crate::{Document, FetchError, Veil, threads::lock, warc::FINAL_ADDRESS, without_secrets};

const MAX_REDIRECTS: usize = 20;
/// A page that was captured this soon after another may well have been reached from it.
const SOON: SignedDuration = SignedDuration::from_hours(1);
const LONGEST_VISIT: SignedDuration = SignedDuration::from_hours(24);

/// One reply in an archive.
#[derive(Clone)]
pub struct Capture {
    archive: Arc<WebArchive>,
    index: usize,
    /// The capture that the links which led here started from.
    start: usize,
    is_strict: bool,
}

impl Capture {
    pub(super) fn new(archive: &Arc<WebArchive>, index: usize) -> Self {
        Self { archive: archive.clone(), index, start: index, is_strict: false }
    }

    /// One whose links lead only to what was captured in the same visit, and not to whatever is nearest in time.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub fn time(&self) -> Timestamp {
        self.entry().time
    }

    pub fn address(&self) -> &Arc<str> {
        &self.entry().address
    }

    /// Equal for the captures of one page: its address, and the form that was sent there.
    pub fn page(&self) -> (Arc<str>, Option<u64>) {
        (self.address().clone(), self.entry().form)
    }

    /// None for a redirect or a failure.
    pub fn content(&self) -> Option<Content> {
        if let Reply::Content(content) = self.entry().reply { Some(content) } else { None }
    }

    /// Whether the site did not give the page, nor said that there is none.
    pub fn is_failure(&self) -> bool {
        let gone = [StatusCode::NOT_FOUND, StatusCode::GONE];
        matches!(self.entry().reply, Reply::Failure(status) if !gone.contains(&status))
    }

    /// Whether this is the page of `earlier` again, unchanged and a moment later.
    pub fn is_second_look_at(&self, earlier: &Self) -> bool {
        self.entry().original == earlier.entry().original
            && self.time().duration_since(earlier.time()) < SOON
    }

    /// Those of its archive.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.archive.files()
    }

    pub(crate) fn read(&self, limit: usize) -> Result<Document, FetchError> {
        let Entry { address, place, original, reply, .. } = self.entry();
        lock(&self.archive.usage).addresses.insert(address.clone());
        let original = match (reply, *original) {
            (Reply::Failure(status), _) => return Err(FetchError::Status(*status)),
            (Reply::Redirect(to), _) => {
                return Err(FetchError::LostRedirect(without_secrets(to).into()));
            }
            (_, original) => original.ok_or(FetchError::NoOriginal)?,
        };
        let (address, (stored, bytes)) = self.read_at(original, |record| {
            let drawn_at = record.head.address(FINAL_ADDRESS);
            Ok((drawn_at.map_or_else(|| self.url(), Ok)?, body::read(record, limit)?))
        })?;
        let own = if original == *place {
            None
        } else {
            self.read_at(*place, |mut it| Ok(it.reply().ok().flatten()))?
        };
        // Without an id, a confirmation stands for the last copy before it, which may not be among the files.
        let confirmed = own.as_ref().filter(|own| own.status() == Some(StatusCode::NOT_MODIFIED));
        let tags = confirmed.and_then(|own| own.text("etag").zip(stored.text("etag")));
        if tags.is_some_and(|(own, stored)| !are_kin(own, stored)) && !self.names_its_original()? {
            return Err(FetchError::NoOriginal);
        }
        let charset_of =
            |head: &Head| Some(head.media_type()?.get_param(mime::CHARSET)?.to_string());
        let charset = own.as_ref().and_then(charset_of).or_else(|| charset_of(&stored));
        Ok(Document::new(bytes, Origin { address: Some(address), charset }))
    }

    /// Where a link on this page leads.
    pub(crate) fn follow(&self, link: &str) -> Result<Self, FetchError> {
        let mut address = self.url()?.join(link)?;
        let is_hidden = |pair: &&str| pair.split_once('=').is_some_and(|it| it.1 == Veil::HIDDEN);
        if self.archive.entries_of(&address).is_empty() {
            let pairs = address.query().into_iter().flat_map(|query| query.split('&'));
            let query = pairs.filter(|pair| !is_hidden(pair)).collect::<Vec<_>>().join("&");
            address.set_query(Some(query.as_str()).filter(|it| !it.is_empty()));
        }
        self.choose(self.archive.entries_of(&address)).map(Self::arrival)
    }

    /// The page at an address that the script names, as it was when this one was captured.
    pub(crate) fn beside(&self, address: &Url) -> Result<Self, FetchError> {
        self.choose(self.archive.entries_of_named(address)).map(Self::arrival)
    }

    /// At the end of its redirects, or as far as the archive has them.
    pub(super) fn arrival(mut self) -> Self {
        let is_start = self.start == self.index;
        for _ in 0..MAX_REDIRECTS {
            let Reply::Redirect(to) = &self.entry().reply else { break };
            let entries = self.archive.entries_of(to);
            let after = entries.get(entries.partition_point(|index| *index <= self.index));
            let is_soon = |index: &&usize| {
                self.archive.entries[**index].time.duration_since(self.time()) <= SOON
            };
            match after.filter(is_soon) {
                Some(index) => self.index = *index,
                None => match self.choose(entries) {
                    Ok(other) => self = other,
                    Err(_) => break,
                },
            }
        }
        Self { start: if is_start { self.index } else { self.start }, ..self }
    }

    /// Of the `entries` of one address, that of this visit, or else the nearest in time. A visit lasts until its first
    /// page is captured again. The last pages of a long one may be nearer in time to the next.
    fn choose(&self, entries: &[usize]) -> Result<Self, FetchError> {
        let WebArchive { entries: all, by_address, usage, .. } = &*self.archive;
        let distance = |index: usize| all[index].time.duration_since(all[self.start].time).abs();
        let starts = by_address.get(&all[self.start].address).map_or(&[][..], Vec::as_slice);
        let end = starts.get(starts.partition_point(|index| *index <= self.start));
        let (before, after) =
            entries.split_at(entries.partition_point(|index| *index < self.start));
        let within = after.iter().copied().take_while(|index| end.is_none_or(|end| index < end));
        // A failure may have been mended by asking again.
        let is_answer = |index: &usize| {
            !Self::new(&self.archive, *index).is_failure() && distance(*index) <= SOON
        };
        let own = within.clone().find(is_answer).or(within.clone().next());
        let nearest =
            after.first().into_iter().chain(before.last()).copied().min_by_key(|it| distance(*it));
        let own = own.filter(|own| {
            distance(*own) <= if Some(*own) == nearest { LONGEST_VISIT } else { SOON }
        });

        let index = match (own, nearest) {
            (Some(own), _) => own,
            _ if self.is_strict => return Err(FetchError::NotInVisit),
            (None, None) => return Err(FetchError::NotArchived),
            (None, Some(nearest)) => {
                if distance(nearest) > SOON {
                    lock(usage).far.insert(all[nearest].address.clone(), distance(nearest));
                }
                nearest
            }
        };
        Ok(Self { index, ..self.clone() })
    }

    fn entry(&self) -> &Entry {
        &self.archive.entries[self.index]
    }

    fn url(&self) -> Result<Url, FetchError> {
        Ok(Url::parse(self.address())?)
    }

    fn names_its_original(&self) -> Result<bool, FetchError> {
        self.read_at(self.entry().place, |it| Ok(it.head.uri("warc-refers-to").is_some()))
    }

    fn read_at<T>(
        &self,
        (file, offset): Place,
        read: impl FnOnce(AnyRecord) -> Result<T, FetchError>,
    ) -> Result<T, FetchError> {
        self.archive.files[file as usize].read_at(offset, read)
    }
}

/// Whether two entity tags name one version. Servers mark that of a compressed body, and not that of a 304.
fn are_kin(one: &str, other: &str) -> bool {
    let bare = |tag: &'_ str| {
        tag.trim_start_matches("W/").trim_matches('"').trim_end_matches("-gzip").to_owned()
    };
    bare(one) == bare(other)
}

impl PartialEq for Capture {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && Arc::ptr_eq(&self.archive, &other.archive)
    }
}

impl Eq for Capture {}

impl Hash for Capture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// Differs for any two captures of an archive.
impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Capture({}, {self})", self.index)
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = self.url().map(|it| without_secrets(&it).to_string()).unwrap_or_default();
        write!(f, "{address} as of {:.0}", self.time())
    }
}
