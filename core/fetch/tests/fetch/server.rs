//! The end-to-end tests' loopback server, with a fetcher to ask it.

use std::{io::Write, ops::Deref};

use flate2::{Compression, write::GzEncoder};
use wrapsmith_fetch::{FetchOptions, Fetcher, Source};
pub use wrapsmith_tests::{Answer, Visit, answer, dead_address};

pub struct Server(wrapsmith_tests::Server);

impl Deref for Server {
    type Target = wrapsmith_tests::Server;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Server {
    pub fn new(respond: impl Fn(&Visit) -> Answer + Send + Sync + 'static) -> Self {
        Self(wrapsmith_tests::Server::new(respond))
    }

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
