//! Content codings. The HTTP client's own decoding knows only one spelling of each, and ends after one gzip member.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use http::{HeaderMap, HeaderValue, header};

use crate::FetchError;

pub(super) const ACCEPTED: HeaderValue = HeaderValue::from_static("gzip, br");
const BUFFER_BYTES: usize = 32 << 10;

type Body<'r> = Box<dyn BufRead + 'r>;

/// Undoes the codings from the last to the first, and takes them out of the headers.
pub(crate) fn decoded<'r>(headers: &mut HeaderMap, mut body: Body<'r>) -> io::Result<Body<'r>> {
    let lines = headers.get_all(header::CONTENT_ENCODING).iter().filter_map(|it| it.to_str().ok());
    let codings = lines.flat_map(|line| line.split(',')).map(|it| it.trim().to_ascii_lowercase());
    for coding in codings.rev().collect::<Vec<_>>() {
        let Some(&first) = body.fill_buf()?.first() else { break };
        let decoder: Box<dyn Read> = match coding.as_str() {
            "gzip" | "x-gzip" => Box::new(Members(Some(GzDecoder::new(body)))),
            "br" => Box::new(brotli_decompressor::Decompressor::new(body, BUFFER_BYTES)),
            "deflate" if first & 0x0F == 8 => Box::new(ZlibDecoder::new(body)),
            // Some servers leave out the zlib header.
            "deflate" => Box::new(DeflateDecoder::new(body)),
            "zstd" | "compress" | "x-compress" => {
                return Err(io::Error::other(FetchError::Coding(coding)));
            }
            // Servers also put `identity`, `none` or a charset here, and browsers pass over it.
            _ => continue,
        };
        body = Box::new(BufReader::with_capacity(BUFFER_BYTES, decoder));
        headers.remove(header::CONTENT_ENCODING);
        headers.remove(header::CONTENT_LENGTH);
    }
    Ok(body)
}

/// All the members of a gzip stream. Unlike flate2's own reader, it passes over what a server prints after them.
struct Members<'r>(Option<GzDecoder<Body<'r>>>);

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MAGIC: u8 = 0x1F;
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let goes_on = member.get_mut().fill_buf()?.first() == Some(&MAGIC);
            self.0 = self.0.take().filter(|_| goes_on).map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}
