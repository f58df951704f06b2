//! The end-to-end tests' loopback server, with a fetcher to ask it.

#[path = "../../../../tests/src/server.rs"]
#[allow(dead_code, reason = "the end-to-end tests read more of a visit")]
mod shared;

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
pub use shared::*;
use wrapsmith_fetch::{FetchOptions, Fetcher, Source};

impl Server {
    pub fn source(&self, path: &str) -> Source {
        Source::parse(format!("{}{path}", self.address)).unwrap()
    }

    /// The page's text, or the error's.
    pub fn get(&self, fetcher: &Fetcher, path: &str) -> String {
        match fetcher.fetch(&self.source(path)) {
            Ok(document) => String::from_utf8(document.bytes).unwrap(),
            Err(error) => error.to_string(),
        }
    }
}

/// One that does not ask for robots.txt.
pub fn fetcher(change: impl FnOnce(&mut FetchOptions)) -> Fetcher {
    let mut options = FetchOptions { obey_robots: false, ..FetchOptions::default() };
    change(&mut options);
    Fetcher::new(options).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::fast());
    zipper.write_all(bytes).unwrap();
    zipper.finish().unwrap()
}
