//! A page out of its record, as it was before it was packed for the way.

use std::io::{self, BufRead, Read};

use http::header;

use super::{file::AnyRecord, record::Head};
use crate::{FetchError, fetcher::read_up_to, saved::GZIP_START, web::coding};

pub(super) fn read(mut record: AnyRecord, limit: usize) -> Result<(Head, Vec<u8>), FetchError> {
    let fields = &record.head.fields;
    if fields.contains_key("warc-truncated") || fields.contains_key("warc-segment-number") {
        return Err(FetchError::PartlyArchived);
    }
    let mut head = record.reply()?.ok_or(FetchError::PartlyArchived)?;
    let size = usize::try_from(record.block.limit()).unwrap_or(usize::MAX);
    let mut body = read_up_to(&mut record.block, size.min(limit), limit)?;

    // Some writers store a body unpacked, and leave the headers as they were.
    let names = |name, coding: &str| {
        head.text(name).is_some_and(|it| it.to_ascii_lowercase().contains(coding))
    };
    if names(header::TRANSFER_ENCODING, "chunked") {
        if chunk_size(&mut &body[..]).is_some() {
            body = without_chunks(&body).ok_or(FetchError::PartlyArchived)?;
        }
    } else if head.length().is_some_and(|length| length > body.len() as u64) {
        return Err(FetchError::PartlyArchived);
    }
    let is_unpacked = names(header::CONTENT_ENCODING, "gzip") && !body.starts_with(GZIP_START);
    if head.fields.contains_key(header::CONTENT_ENCODING) && !is_unpacked {
        let decoded = coding::decoded(&mut head.fields, Box::new(io::Cursor::new(body)))?;
        body = read_up_to(decoded, 0, limit)?;
    }
    Ok((head, body))
}

/// None if the last chunk is missing.
fn without_chunks(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::with_capacity(rest.len());
    while let size @ 1.. = chunk_size(&mut rest)? {
        body.extend(rest.split_off(..size)?);
        rest.skip_until(b'\n').ok()?;
    }
    Some(body)
}

fn chunk_size(rest: &mut &[u8]) -> Option<usize> {
    const MAX_LINE_BYTES: u64 = 1024;
    let mut line = String::new();
    rest.take(MAX_LINE_BYTES).read_line(&mut line).ok()?;
    usize::from_str_radix(line.strip_suffix('\n')?.split(';').next()?.trim(), 16).ok()
}
