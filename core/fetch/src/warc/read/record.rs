//! One record: its named fields, and the HTTP message in its block.

use std::io::{self, BufRead, Read, Take};

use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, header::AsHeaderName};
use jiff::Timestamp;
use mime::Mime;
use url::Url;

/// Of a record's fields, and of a message's headers.
const MAX_HEAD_BYTES: u64 = 1 << 20;

/// A first line with the fields below it. WARC took the form from HTTP.
#[derive(Default)]
pub(super) struct Head {
    pub first: String,
    pub fields: HeaderMap,
}

pub(super) struct Record<R> {
    pub head: Head,
    pub block: Take<R>,
}

pub(super) fn invalid(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

impl Head {
    /// Passes over empty lines before it. None if there is nothing else.
    pub fn read(reader: &mut impl BufRead, start: &str) -> io::Result<Option<Self>> {
        let (mut reader, mut first) = (reader.take(MAX_HEAD_BYTES), Vec::new());
        while first.trim_ascii().is_empty() {
            first.clear();
            if reader.read_until(b'\n', &mut first)? == 0 && reader.limit() > 0 {
                return Ok(None);
            }
            if reader.limit() == 0 {
                break;
            }
        }
        if first.is_empty() || !first.iter().zip(start.bytes()).all(|(one, other)| *one == other) {
            return Err(invalid(&format!("expected a line that starts with {start}")));
        }
        let mut lines = Vec::new();
        loop {
            let before = lines.len();
            match reader.read_until(b'\n', &mut lines)? {
                0 if reader.limit() == 0 => return Err(invalid("the headers have no end")),
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                _ if matches!(&lines[before..], b"\r\n" | b"\n") => break,
                _ => {}
            }
        }
        Ok(Some(Self { first: String::from_utf8_lossy(&first).into(), fields: fields(&lines)? }))
    }

    pub fn text(&self, name: impl AsHeaderName) -> Option<&str> {
        str::from_utf8(self.fields.get(name)?.as_bytes()).ok()
    }

    /// WARC 1.0 put every address in angle brackets, and wget does.
    pub fn uri(&self, name: &str) -> Option<&str> {
        self.text(name).map(|uri| uri.trim_start_matches('<').trim_end_matches('>'))
    }

    pub fn address(&self, name: &str) -> Option<Url> {
        Url::parse(self.uri(name)?).ok().filter(|it| matches!(it.scheme(), "http" | "https"))
    }

    /// A date may be as short as its year.
    pub fn time(&self) -> Option<Timestamp> {
        let text = self.text("warc-date")?;
        let rest = "0000-01-01T00:00:00Z".get(text.len()..).filter(|_| !text.contains('T'));
        format!("{text}{}", rest.unwrap_or_default()).parse().ok()
    }

    pub fn length(&self) -> Option<u64> {
        self.text(header::CONTENT_LENGTH)?.parse().ok()
    }

    pub fn media_type(&self) -> Option<Mime> {
        crate::web::media_type(&self.fields)
    }

    pub fn status(&self) -> Option<StatusCode> {
        self.first.split_whitespace().nth(1)?.parse().ok()
    }
}

/// Servers send lines that are no headers, which browsers pass over.
fn fields(lines: &[u8]) -> io::Result<HeaderMap> {
    let (parsed, _) = mailparse::parse_headers(lines).map_err(|it| invalid(&it.to_string()))?;
    let mut fields = HeaderMap::new();
    for field in parsed {
        let value = field.get_value_raw().trim_ascii().iter().copied();
        let unfolded: Vec<u8> = value.filter(|byte| !b"\r\n".contains(byte)).collect();
        let name = HeaderName::from_bytes(field.get_key_raw().trim_ascii());
        if let (Ok(name), Ok(value)) = (name, HeaderValue::try_from(unfolded)) {
            fields.try_append(name, value).map_err(|_| invalid("there are too many headers"))?;
        }
    }
    Ok(fields)
}

impl<R: BufRead> Record<R> {
    /// None at the end.
    pub fn read(mut reader: R) -> io::Result<Option<Self>> {
        let Some(head) = Head::read(&mut reader, "WARC/")? else { return Ok(None) };
        let length = head.length().ok_or_else(|| invalid("a record has no Content-Length"))?;
        Ok(Some(Self { head, block: reader.take(length) }))
    }

    pub fn kind(&self) -> &str {
        self.head.text("warc-type").unwrap_or_default()
    }

    /// The head of the reply, which leaves the block at its body. A record that holds a bare document describes that
    /// itself, and a revisit may hold nothing.
    pub fn reply(&mut self) -> io::Result<Option<Head>> {
        if matches!(self.kind(), "response" | "revisit") {
            return Head::read(&mut self.block, "HTTP/");
        }
        let media_type = self.head.fields.get(header::CONTENT_TYPE).cloned();
        let fields = media_type.map(|it| (header::CONTENT_TYPE, it)).into_iter().collect();
        Ok(Some(Head { first: "HTTP/1.1 200".into(), fields }))
    }

    /// Reads to the end of the block, and fails if the file ends first.
    pub fn finish(mut self) -> io::Result<()> {
        io::copy(&mut self.block, &mut io::sink())?;
        if self.block.limit() == 0 { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}
