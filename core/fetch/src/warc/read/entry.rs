//! What is remembered of each reply in an archive: enough to choose it, and to find its page again.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    io::Read,
    sync::Arc,
};

use http::{StatusCode, header};
use jiff::Timestamp;
use url::Url;

use super::{file::AnyRecord, record::Head};
use crate::warc::target_uri;

/// Of a request, to tell one form's content from another's.
const MAX_FORM_BYTES: u64 = 64 << 10;

/// A file's number, and an offset in it.
pub(super) type Place = (u32, u64);

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub address: Arc<str>,
    /// Stands for what was sent, if that was more than the address.
    pub form: Option<u64>,
    pub time: Timestamp,
    pub place: Place,
    /// The record with the body: another, if this is a revisit, and none if the archive lacks that.
    pub original: Option<Place>,
    pub reply: Reply,
}

#[derive(Clone, Debug)]
pub(super) enum Reply {
    Content(Content),
    Redirect(Box<Url>),
    Failure(StatusCode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Html,
    Json,
    Other,
}

/// A record that matters. Ids and digests are kept as hashes.
pub(super) struct Found {
    id: Option<u64>,
    /// The other record of the same exchange.
    partner: Option<u64>,
    role: Role,
}

enum Role {
    /// A request that is no GET. With `None`, one whose reply has no body.
    Request(Option<u64>),
    Reply(Box<Unresolved>),
}

struct Unresolved {
    address: String,
    time: Timestamp,
    /// None if only the original tells.
    reply: Option<Reply>,
    digest: Option<u64>,
    body: Body,
}

#[derive(Clone, Copy)]
enum Body {
    Here,
    /// In the record with this id, or in any with the same digest.
    Elsewhere(Option<u64>),
    /// In a form that we do not know.
    Unknown,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Found {
    pub fn of(record: &mut AnyRecord) -> Option<Self> {
        let address = record.head.address("warc-target-uri")?;
        let role = match record.kind() {
            "request" => request(record)?,
            "response" | "revisit" | "resource" | "conversion" => {
                Role::Reply(Unresolved::of(record, &address)?.into())
            }
            _ => return None,
        };
        let [id, partner] =
            ["warc-record-id", "warc-concurrent-to"].map(|it| record.head.uri(it).map(hash));
        Some(Self { id, partner, role })
    }
}

fn request(record: &mut AnyRecord) -> Option<Role> {
    let head = Head::read(&mut record.block, "").ok()??;
    match head.first.split(' ').next()? {
        "GET" => None,
        "HEAD" | "OPTIONS" => Some(Role::Request(None)),
        _ => {
            let mut form = Vec::new();
            record.block.by_ref().take(MAX_FORM_BYTES).read_to_end(&mut form).ok()?;
            Some(Role::Request(Some(hash(form))))
        }
    }
}

impl Unresolved {
    fn of(record: &mut AnyRecord, address: &Url) -> Option<Self> {
        // A reply that cannot be read is kept, so that whoever asks for it is told why.
        let head = record.reply().unwrap_or_else(|_| Some(Head::default()));
        let status = head.as_ref().map(|head| head.status().unwrap_or(StatusCode::OK));
        let is_confirmation = status == Some(StatusCode::NOT_MODIFIED);
        let reply = head.zip(status).filter(|_| !is_confirmation);
        let reply = reply.map(|(head, status)| Reply::of(&head, status, address));
        let is_known = |profile: &str| {
            profile.ends_with("/revisit/identical-payload-digest")
                || profile.ends_with("/revisit/server-not-modified")
        };
        let fields = &record.head;
        let body = match record.kind() {
            "revisit" if !fields.uri("warc-profile").is_some_and(is_known) => Body::Unknown,
            "revisit" => Body::Elsewhere(fields.uri("warc-refers-to").map(hash)),
            "conversion" if !matches!(reply, Some(Reply::Content(Content::Html))) => return None,
            _ if is_confirmation => Body::Elsewhere(None),
            _ => Body::Here,
        };
        // Some writers give a confirmation the digest of its own empty body.
        let digest = fields.text("warc-payload-digest").filter(|_| !is_confirmation).map(hash);
        Some(Self { address: target_uri(address), time: fields.time()?, reply, digest, body })
    }
}

impl Reply {
    fn of(head: &Head, status: StatusCode, address: &Url) -> Self {
        let location = head.text(header::LOCATION).filter(|_| status.is_redirection());
        match location.and_then(|location| address.join(location).ok()) {
            Some(to) => Self::Redirect(to.into()),
            None if !status.is_success() || status == StatusCode::PARTIAL_CONTENT => {
                Self::Failure(status)
            }
            None if address.path() == "/robots.txt" => Self::Content(Content::Other),
            None => Self::Content(Content::of(head)),
        }
    }
}

impl Content {
    fn of(head: &Head) -> Self {
        let Some(media) = head.media_type() else { return Self::Html };
        match media.essence_str() {
            "text/html" | "application/xhtml+xml" => Self::Html,
            _ if media.subtype() == mime::JSON || media.suffix() == Some(mime::JSON) => Self::Json,
            _ => Self::Other,
        }
    }
}

/// Ties replies to their requests, and revisits to their originals. The earliest comes first.
pub(super) fn resolve(found: impl Iterator<Item = (Place, Found)>) -> Vec<Entry> {
    let (mut requests, mut replies, mut ids) = (HashMap::new(), Vec::new(), HashSet::new());
    // A file may have been given twice, or have been joined into another.
    for (place, Found { id, partner, role }) in
        found.filter(|(_, it)| it.id.is_none_or(|id| ids.insert(id)))
    {
        match role {
            Role::Request(form) => {
                requests.extend([id, partner].into_iter().flatten().map(|id| (id, form)))
            }
            Role::Reply(reply) => replies.push((place, id, partner, reply)),
        }
    }
    let form_of = |id, partner| {
        [id, partner].into_iter().flatten().find_map(|id: u64| requests.get(&id).copied())
    };
    replies.retain(|(_, id, partner, _)| form_of(*id, *partner) != Some(None));
    replies.sort_by_key(|(place, .., reply)| (reply.time, *place));

    let mut originals = HashMap::new();
    for (place, id, _, own) in &replies {
        if let (Body::Here, Some(reply)) = (own.body, &own.reply) {
            let digest = own.digest.filter(|_| matches!(reply, Reply::Content(_)));
            originals.extend(
                [*id, digest].into_iter().flatten().map(|key| (key, (*place, reply.clone()))),
            );
        }
    }
    let mut entries: Vec<Entry> = Vec::with_capacity(replies.len());
    // For each address, the last entry that has a page.
    let mut last = HashMap::<Arc<str>, Option<usize>>::new();
    for (place, id, partner, own) in replies {
        let Unresolved { address, time, reply, digest, body } = *own;
        let (address, before) = match last.get_key_value(address.as_str()) {
            Some((address, before)) => (address.clone(), before.map(|at| &entries[at])),
            None => (address.into(), None),
        };
        let (original, told) = match (body, digest) {
            (Body::Here, _) => (Some(place), None),
            (Body::Unknown, _) => (None, None),
            (Body::Elsewhere(None), None) => {
                (before.and_then(|it| it.original), before.map(|it| it.reply.clone()))
            }
            (Body::Elsewhere(id), _) => [id, digest]
                .into_iter()
                .flatten()
                .find_map(|key| originals.get(&key).cloned())
                .unzip(),
        };
        let reply = reply.or(told).unwrap_or(Reply::Content(Content::Html));
        let form = form_of(id, partner).flatten();
        let known = last.entry(address.clone()).or_default();
        if matches!(reply, Reply::Content(_)) && form.is_none() {
            *known = Some(entries.len());
        }
        entries.push(Entry { address, form, time, place, original, reply });
    }
    entries
}
