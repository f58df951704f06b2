//! The text files that users save: DTDs, scripts, JSON and CSV.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use serde::de::DeserializeOwned;
use wrapsmith_schema::Schema;

use crate::Error;

const MAX_BYTES: usize = 64 << 20;

/// Reads a file, and may take note of what it read.
pub(crate) type Reader<'r> = &'r mut dyn FnMut(&Path, usize) -> Result<Vec<u8>, Error>;

pub(crate) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    wrapsmith_fetch::read_file(path, limit)
        .map_err(|cause| Error::Read { path: path.into(), cause })
}

/// UTF-8, or what a byte order mark says.
pub(crate) fn read_text(read: Reader, path: &Path) -> Result<String, Error> {
    decode(&read(path, MAX_BYTES)?, UTF_8, path)
}

/// Excel's plain CSV is in the system's code page. A few names are too little text to tell the rarer ones apart.
pub(crate) fn read_spreadsheet_text(path: &Path) -> Result<String, Error> {
    let bytes = read_bytes(path, MAX_BYTES)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let is_western = detector.guess(None, Utf8Detection::Allow) == WINDOWS_1252;
    decode(&bytes, if is_western { WINDOWS_1252 } else { UTF_8 }, path)
}

fn decode(bytes: &[u8], encoding: &'static Encoding, path: &Path) -> Result<String, Error> {
    let (text, _, malformed) = encoding.decode(bytes);
    if text.contains('\0') {
        Err(Error::Binary(path.into()))
    } else if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        Err(Error::Encoding { path: path.into(), line: before.matches('\n').count() + 1 })
    } else {
        Ok(text.into_owned())
    }
}

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|cause| Error::Json { path: path.into(), cause })
}

pub(crate) fn parse_schema(text: &str, path: &Path) -> Result<Schema, Error> {
    Schema::parse(text).map_err(|cause| Error::Schema { path: path.into(), cause })
}

/// A file that users write, such as a script.
pub fn read_text_file(path: &Path) -> Result<String, Error> {
    read_text(&mut read_bytes, path)
}

pub fn read_schema(path: &Path) -> Result<Schema, Error> {
    parse_schema(&read_text_file(path)?, path)
}
