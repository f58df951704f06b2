//! The records for one exchange.

use std::{borrow::Cow, io};

use http::{StatusCode, header};
use jiff::Timestamp;
use url::{Position, Url};
use uuid::Uuid;

use super::{
    Exchange, Original,
    record::{Record, digest},
};
use crate::warc::{IDENTICAL, NOT_MODIFIED};

const RESPONSE: &str = "application/http;msgtype=response";
const REQUEST: &str = "application/http;msgtype=request";

/// An exchange as it may be written down.
pub(super) struct Entry<'a> {
    exchange: &'a Exchange<'a>,
    time: Timestamp,
    pub address: String,
    /// With its digest.
    body: Option<(Cow<'a, [u8]>, String)>,
}

impl<'a> Entry<'a> {
    pub fn of(exchange: &'a Exchange) -> Self {
        let Exchange { screen, address, body, .. } = *exchange;
        let body = body.map(|body| screen.body(body)).map(|body| {
            let digest = digest(&[&body]);
            (body, digest)
        });
        Self { exchange, time: Timestamp::now(), address: screen.address(address), body }
    }

    pub fn page_digest(&self) -> Option<&str> {
        self.body.as_ref().map(|(_, digest)| digest.as_str())
    }

    /// Also gives the new original, if the page is written in full.
    pub fn records(&self, earlier: Option<&Original>) -> io::Result<(Vec<u8>, Option<Original>)> {
        let kind = if earlier.is_some() { "revisit" } else { "response" };
        let record = Record::new(kind, self.time)?.with("WARC-Target-URI", &self.address);
        let (id, mut records) = (record.id, self.request(record.id)?);
        records.extend(match earlier {
            Some(original) => self.revisit(record, original)?,
            None => self.response(record)?,
        });
        let microseconds = self.time.as_microsecond();
        let digest = self.page_digest().filter(|_| earlier.is_none());
        Ok((records, digest.map(|digest| Original { id, microseconds, digest: digest.into() })))
    }

    fn response(&self, record: Record) -> io::Result<Vec<u8>> {
        let Exchange { status, headers, .. } = *self.exchange;
        let Some((body, digest)) = &self.body else {
            let was_empty = headers.get(header::CONTENT_LENGTH).is_some_and(|length| length == "0");
            let record =
                if was_empty { record } else { record.with("WARC-Truncated", "unspecified") };
            return record.pack(RESPONSE, &[&self.head(status, Some(0))]);
        };
        // The cache's copy may be older than the archive.
        let status = if status == StatusCode::NOT_MODIFIED { StatusCode::OK } else { status };
        let head = self.head(status, Some(body.len()));
        record.with("WARC-Payload-Digest", digest).pack(RESPONSE, &[&head, body])
    }

    fn revisit(&self, record: Record, original: &Original) -> io::Result<Vec<u8>> {
        let time = Timestamp::from_microsecond(original.microseconds).map_err(io::Error::other)?;
        let record = record
            .with_id("WARC-Refers-To", original.id)
            .with("WARC-Refers-To-Target-URI", &self.address)
            .with_time("WARC-Refers-To-Date", time)
            .with("WARC-Payload-Digest", &original.digest);
        match self.exchange.status {
            status @ StatusCode::NOT_MODIFIED => record
                .with("WARC-Profile", NOT_MODIFIED)
                .pack(RESPONSE, &[&self.head(status, None)]),
            status => {
                let head = self.head(status, self.body.as_ref().map(|(body, _)| body.len()));
                let record =
                    record.with("WARC-Profile", IDENTICAL).with("WARC-Truncated", "length");
                record.pack(RESPONSE, &[&head])
            }
        }
    }

    fn head(&self, status: StatusCode, length: Option<usize>) -> Vec<u8> {
        let Exchange { screen, address, headers, .. } = *self.exchange;
        let reason = status.canonical_reason().unwrap_or_default();
        let start = format!("HTTP/1.1 {} {reason}\r\n", status.as_u16());
        let length = length.map(|it| format!("content-length: {it}\r\n")).unwrap_or_default();
        [start.as_bytes(), &screen.headers(headers, address), length.as_bytes(), b"\r\n"].concat()
    }

    /// Only a form's is kept, without which its reply would pass for the page at that address.
    fn request(&self, reply: Uuid) -> io::Result<Vec<u8>> {
        let Some((media_type, form)) = self.exchange.form else { return Ok(Vec::new()) };
        let address = Url::parse(&self.address).map_err(io::Error::other)?;
        let form = self.exchange.screen.body(form);
        let head = format!(
            "POST {} HTTP/1.1\r\nhost: {}\r\ncontent-type: {}\r\ncontent-length: {}\r\n\r\n",
            &address[Position::BeforePath..],
            &address[Position::BeforeHost..Position::AfterPort],
            String::from_utf8_lossy(media_type.as_bytes()),
            form.len(),
        );
        let record = Record::new("request", self.time)?.with("WARC-Target-URI", &self.address);
        record.with_id("WARC-Concurrent-To", reply).pack(REQUEST, &[head.as_bytes(), &form])
    }
}
