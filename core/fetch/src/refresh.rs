//! Visiting a page again, for a caller that keeps what it knows of each page.

use http::{HeaderMap, StatusCode, header};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    Document, FetchError, Fetcher, Landing, Redirect, Source, Target,
    warc::{Exchange, Original},
    web::{Arrival, Errand, Outgoing, Purpose},
};

/// What it takes to tell that a page has not changed. It holds no secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    /// A checksum of the address after redirects.
    place: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modified: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<Original>,
}

#[derive(Debug)]
pub struct Refreshed {
    pub answer: Answer,
    /// For [`Target::follow`].
    pub landing: Landing,
    /// For the next visit.
    pub seen: Seen,
}

#[derive(Debug)]
pub enum Answer {
    /// With the media type that the server names.
    Page(Box<Document>, Option<String>),
    Unchanged,
    /// A redirect that was not followed.
    Moved(Url),
}

impl Fetcher {
    /// The sitemaps that the robots.txt of a page's site names, unless that file is ignored.
    pub fn sitemaps(&self, target: &Target) -> Result<Vec<String>, FetchError> {
        match target.source() {
            Source::Address(address) if self.options().obey_robots => {
                self.web.sitemaps(address, Errand::to(target, Purpose::Page))
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Gets a page unless it is as it was `earlier`. The archive then has a revisit, wherever its original was
    /// written. The cache plays no part.
    pub fn refresh(
        &self,
        target: &Target,
        earlier: Option<&Seen>,
        follows: &dyn Fn(&Redirect) -> bool,
    ) -> Result<Refreshed, FetchError> {
        let Source::Address(address) = target.source() else {
            let answer = Answer::Page(self.get(target)?.into(), None);
            return Ok(Refreshed { answer, landing: Landing::SAVED, seen: Seen::default() });
        };
        // An archive that lacks the page needs all of it.
        let earlier = earlier.filter(|it| it.original.is_some() || self.options().warc.is_none());
        let ask = |earlier: Option<&Seen>| {
            let headers = earlier.map(Seen::conditions).unwrap_or_default();
            let outgoing = Outgoing { headers, is_refresh: true, ..Outgoing::default() };
            self.web.ask_as_far_as(address, outgoing, Errand::to(target, Purpose::Page), follows)
        };
        let mut arrival = self.progress().count(|| ask(earlier))?;
        let earlier = earlier.filter(|it| it.place == place(&arrival.address));
        // A redirect now leads to another page, of which the old one's date says nothing.
        if earlier.is_none() && arrival.reply.status == StatusCode::NOT_MODIFIED {
            arrival = ask(None)?;
        }
        let landing = Landing::on_the_web(address, arrival.reach, target.ticket.clone());
        if arrival.reply.redirect().is_some() {
            return Ok(Refreshed {
                answer: Answer::Moved(arrival.address),
                landing,
                seen: Seen::default(),
            });
        }
        let confirmed = match arrival.reply.status {
            status @ StatusCode::NOT_MODIFIED => Some(earlier.ok_or(FetchError::Status(status))?),
            _ => None,
        };
        let original =
            self.record(target, &arrival, earlier.and_then(|it| it.original.as_ref()))?;
        Ok(match confirmed {
            Some(seen) => Refreshed { answer: Answer::Unchanged, landing, seen: seen.clone() },
            None => {
                let seen = Seen::of(&arrival, original);
                let media_type = arrival.reply.media_type().map(|it| it.essence_str().into());
                let answer = Answer::Page(Document::arrived(arrival, target).into(), media_type);
                Refreshed { answer, landing, seen }
            }
        })
    }

    fn record(
        &self,
        target: &Target,
        Arrival { address, reply, .. }: &Arrival,
        earlier: Option<&Original>,
    ) -> Result<Option<Original>, FetchError> {
        let recorder = self.web.recorder(target.home.as_deref(), target.ticket.session.as_deref());
        let Some((recorder, screen)) = &recorder else { return Ok(None) };
        let (status, headers) = (reply.status, &reply.headers);
        let body = status.is_success().then_some(&reply.body[..]);
        recorder
            .keep_after(&Exchange { screen, address, form: None, status, headers, body }, earlier)
    }
}

impl Seen {
    /// With this the page is sent whole, and the archive still knows it again.
    pub fn unconditional(self) -> Self {
        Self { tag: None, modified: None, ..self }
    }

    fn of(Arrival { address, reply, .. }: &Arrival, original: Option<Original>) -> Self {
        const MAX_TAG_BYTES: usize = 256;
        let tag = reply.text(header::ETAG).filter(|tag| tag.len() <= MAX_TAG_BYTES);
        // A page can change again within the second that its date names.
        let is_past = |changed: &_| reply.date(header::DATE).is_none_or(|sent| *changed < sent);
        let modified =
            reply.date(header::LAST_MODIFIED).filter(is_past).map(httpdate::fmt_http_date);
        Self { place: place(address), tag: tag.map(Into::into), modified, original }
    }

    fn conditions(&self) -> HeaderMap {
        let both =
            [(header::IF_NONE_MATCH, &self.tag), (header::IF_MODIFIED_SINCE, &self.modified)];
        both.into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?.parse().ok()?)))
            .collect()
    }
}

fn place(address: &Url) -> u32 {
    crc32fast::hash(crate::without_secrets(address).as_str().as_bytes())
}
