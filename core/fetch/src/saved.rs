//! Pages as browsers and downloaders save them: plain, in gzip, or as an MHTML archive.

use std::{collections::HashMap, io};

use flate2::read::MultiGzDecoder;
use mailparse::{MailHeaderMap, ParsedMail};
use url::Url;
use wrapsmith_page::Origin;

use crate::{Document, FetchError, Landing, fetcher::read_up_to};

pub(crate) const GZIP_START: &[u8] = b"\x1f\x8b";
/// Browsers put the page's address and title among an archive's headers.
const MAX_HEADER_BYTES: usize = 32 << 10;

/// A file is known by its content, whatever its name.
pub(crate) fn unpack(mut bytes: Vec<u8>, limit: usize) -> Result<Document, FetchError> {
    if bytes.starts_with(GZIP_START) {
        bytes =
            read_up_to(MultiGzDecoder::new(&bytes[..]), 0, limit).map_err(|error| match error {
                FetchError::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                    damaged("gzip", "it is cut short")
                }
                FetchError::Io(cause) => damaged("gzip", cause),
                other => other,
            })?;
    }
    if bytes.starts_with(b"WARC/1.") {
        return Err(FetchError::WholeArchive);
    }
    if !is_archive(&bytes) {
        return Ok(Document {
            bytes,
            origin: Origin::default(),
            landing: Landing::SAVED,
            archive: None,
        });
    }
    let mail = parse(&bytes)?;
    let page = main_part(&mail)?;
    // The library's `charset` would be its own default where the archive names none.
    let origin =
        Origin { address: location(page), charset: page.ctype.params.get("charset").cloned() };
    let page = page.get_body_raw().map_err(|cause| damaged("MHTML", cause))?;
    Ok(Document { bytes: page, origin, landing: Landing::SAVED, archive: Some(bytes) })
}

fn damaged(kind: &'static str, cause: impl ToString) -> FetchError {
    FetchError::Damaged { kind, cause: cause.to_string() }
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start()
}

fn is_archive(bytes: &[u8]) -> bool {
    let start = without_mark(&bytes[..bytes.len().min(MAX_HEADER_BYTES)]);
    start.first().is_some_and(u8::is_ascii_alphabetic)
        && mailparse::parse_headers(start)
            .is_ok_and(|(headers, _)| headers.get_first_header("MIME-Version").is_some())
}

fn parse(bytes: &[u8]) -> Result<ParsedMail<'_>, FetchError> {
    let mail =
        mailparse::parse_mail(without_mark(bytes)).map_err(|cause| damaged("MHTML", cause))?;
    let is_closed = |boundary| {
        let end = format!("--{boundary}--");
        bytes.rsplit(|&byte| byte == b'\n').any(|line| line.starts_with(end.as_bytes()))
    };
    if mail.ctype.params.get("boundary").is_none_or(is_closed) {
        Ok(mail)
    } else {
        Err(damaged("MHTML", "it is cut short"))
    }
}

/// The part that the archive names as its start, or else its first page. Any others are frames.
fn main_part<'m>(mail: &'m ParsedMail<'m>) -> Result<&'m ParsedMail<'m>, FetchError> {
    let pages = || {
        mail.parts()
            .filter(|part| matches!(&*part.ctype.mimetype, "text/html" | "application/xhtml+xml"))
    };
    let start = mail.ctype.params.get("start");
    let named = pages().find(|part| {
        start.is_some() && part.headers.get_first_value("Content-ID").as_ref() == start
    });
    named.or_else(|| pages().next()).ok_or_else(|| damaged("MHTML", "it holds no web page"))
}

fn location(part: &ParsedMail) -> Option<Url> {
    unfolded_location(part)?.parse().ok()
}

/// A long address is folded over several lines, and holds no blanks of its own.
fn unfolded_location(part: &ParsedMail) -> Option<String> {
    Some(part.headers.get_first_value("Content-Location")?.split_whitespace().collect())
}

/// The stylesheets, pictures and fonts in an MHTML archive.
pub(crate) struct Archive<'m> {
    /// Of the page, when it was saved.
    pub address: Url,
    mail: ParsedMail<'m>,
    /// The number of the part for each address and `cid:`.
    numbers: HashMap<Url, usize>,
}

impl<'m> Archive<'m> {
    pub fn open(bytes: &'m [u8]) -> Option<Self> {
        let mail = parse(bytes).ok()?;
        // RFC 2557 gives this base to a page that has none.
        let address = location(main_part(&mail).ok()?).or_else(|| "thismessage:/".parse().ok())?;
        let names = mail.parts().enumerate().flat_map(|(number, part)| {
            let id = part
                .headers
                .get_first_value("Content-ID")
                .map(|id| format!("cid:{}", id.trim_matches(['<', '>'])));
            let addresses = id
                .into_iter()
                .chain(unfolded_location(part))
                .filter_map(|name| address.join(&name).ok());
            addresses.map(move |mut address| {
                address.set_fragment(None);
                (address, number)
            })
        });
        let numbers = names.collect();
        Some(Self { address, mail, numbers })
    }

    /// The media type and the content of the part at `address`.
    pub fn part(&self, address: &Url) -> Option<(String, Vec<u8>)> {
        let part = self.mail.parts().nth(*self.numbers.get(address)?)?;
        Some((part.ctype.mimetype.clone(), part.get_body_raw().ok()?))
    }

    pub fn holds(&self, address: &Url) -> bool {
        self.numbers.contains_key(address)
    }
}
