//! The bytes of one record.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

use flate2::{Compression, write::GzEncoder};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use uuid::Uuid;

/// Higher levels take twice the time, and save a tenth of the space.
const LEVEL: Compression = Compression::new(2);

/// A record's named fields so far.
pub(super) struct Record {
    pub id: Uuid,
    fields: String,
}

impl Record {
    pub fn new(kind: &str, time: Timestamp) -> io::Result<Self> {
        let id = new_id()?;
        let record = Self { id, fields: "WARC/1.1\r\n".into() };
        Ok(record
            .with("WARC-Type", kind)
            .with_id("WARC-Record-ID", id)
            .with_time("WARC-Date", time))
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        write!(self.fields, "{name}: {value}\r\n").expect("a string takes any text");
        self
    }

    pub fn with_id(self, name: &str, id: Uuid) -> Self {
        self.with(name, format_args!("<{}>", id.urn()))
    }

    pub fn with_time(self, name: &str, time: Timestamp) -> Self {
        self.with(name, format_args!("{time:.6}"))
    }

    /// One gzip member, so that the record can be read without those before it.
    pub fn pack(self, media_type: &str, block: &[&[u8]]) -> io::Result<Vec<u8>> {
        let length: usize = block.iter().map(|part| part.len()).sum();
        let Self { fields, .. } = self
            .with("WARC-Block-Digest", digest(block))
            .with("Content-Type", media_type)
            .with("Content-Length", length);
        let mut packer = GzEncoder::new(Vec::with_capacity(length / 3 + fields.len()), LEVEL);
        for part in [&[fields.as_bytes(), b"\r\n"], block, &[b"\r\n\r\n"]].concat() {
            packer.write_all(part)?;
        }
        packer.finish()
    }
}

/// From the system's randomness, since workers that start together must not draw the same.
pub(super) fn new_id() -> io::Result<Uuid> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(uuid::Builder::from_random_bytes(bytes).into_uuid())
}

/// Labelled with its algorithm.
pub(super) fn digest(parts: &[&[u8]]) -> String {
    let hash = parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    format!("sha256:{}", data_encoding::HEXLOWER.encode(&hash))
}
