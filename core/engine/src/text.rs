//! The text files that users save: DTDs, scripts and JSON.

use std::path::Path;

use encoding_rs::UTF_8;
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
    let bytes = read(path, MAX_BYTES)?;
    let (text, _, malformed) = UTF_8.decode(&bytes);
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

pub fn read_schema(path: &Path) -> Result<Schema, Error> {
    parse_schema(&read_text(&mut read_bytes, path)?, path)
}
