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
    address: Arc<str>,
    form: Option<u64>,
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
        Some(Self {
            address: target_uri(address).into(),
            form: None,
            time: fields.time()?,
            reply,
            digest,
            body,
        })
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

/// A reply in its place, with its record's id.
type Placed = (Place, Option<u64>, Box<Unresolved>);

/// Ties replies to their requests, and revisits to their originals. The earliest comes first.
pub(super) fn resolve(found: impl Iterator<Item = (Place, Found)>) -> Vec<Entry> {
    let mut replies = replies(found);
    replies.sort_unstable_by_key(|(place, _, reply)| (reply.time, *place));
    let originals = originals(&replies);
    let mut entries: Vec<Entry> = Vec::with_capacity(replies.len());
    // For each address, the last entry that has a page.
    let mut last = HashMap::<Arc<str>, Option<usize>>::new();
    for (place, _, own) in replies {
        let Unresolved { address, form, time, reply, digest, body } = *own;
        let (address, before) = match last.get_key_value(&address) {
            Some((address, before)) => (address.clone(), before.map(|at| &entries[at])),
            None => (address, None),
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
                .find_map(|key| originals.get(&key)?.clone())
                .unzip(),
        };
        let reply = reply.or(told).unwrap_or(Reply::Content(Content::Html));
        let known = last.entry(address.clone()).or_default();
        if matches!(reply, Reply::Content(_)) && form.is_none() {
            *known = Some(entries.len());
        }
        entries.push(Entry { address, form, time, place, original, reply });
    }
    entries
}

/// Each once, since a file may have been given twice or joined into another, and with the form that it answers.
fn replies(found: impl Iterator<Item = (Place, Found)>) -> Vec<Placed> {
    let (mut requests, mut replies, mut ids) = (HashMap::new(), Vec::new(), HashSet::new());
    for (place, Found { id, partner, role }) in found {
        match role {
            _ if id.is_some_and(|id| !ids.insert(id)) => {}
            Role::Request(form) => {
                requests.extend([id, partner].into_iter().flatten().map(|id| (id, form)))
            }
            Role::Reply(reply) => replies.push((place, id, partner, reply)),
        }
    }
    let with_form = |(place, id, partner, mut reply): (_, _, _, Box<Unresolved>)| {
        if let Some(form) = [id, partner].iter().flatten().find_map(|id| requests.get(id)) {
            reply.form = Some((*form)?);
        }
        Some((place, id, reply))
    };
    replies.into_iter().filter_map(with_form).collect()
}

/// For each id and digest that a revisit names, the reply that has it.
fn originals(replies: &[Placed]) -> HashMap<u64, Option<(Place, Reply)>> {
    let mut originals = HashMap::new();
    for (.., own) in replies {
        if let Body::Elsewhere(id) = own.body {
            originals.extend([id, own.digest].into_iter().flatten().map(|key| (key, None)));
        }
    }
    for (place, id, own) in replies {
        let (Body::Here, Some(reply)) = (own.body, &own.reply) else { continue };
        let digest = own.digest.filter(|_| matches!(reply, Reply::Content(_)));
        for key in [*id, digest].into_iter().flatten() {
            originals.entry(key).and_modify(|it| *it = Some((*place, reply.clone())));
        }
    }
    originals
}
