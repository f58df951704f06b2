//! Reads web archives. One pass notes where each capture is, and a page is unpacked when it is asked for.
//!
//! The `warc` crate gives no places of records, and puts no bound on a record's head.

mod body;
mod capture;
mod entry;
mod file;
mod record;

use std::{
    collections::{HashMap, HashSet},
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

pub use capture::Capture;
pub use entry::Content;
use entry::{Entry, Found};
use file::WarcFile;
use jiff::SignedDuration;
use rayon::prelude::*;
use url::Url;

use super::target_uri;
use crate::{FetchError, threads::lock, without_secrets};

/// Any number of WARC files as one.
pub struct WebArchive {
    files: Vec<WarcFile>,
    /// The earliest first.
    entries: Vec<Entry>,
    /// The entries that answer a link to each address.
    by_address: HashMap<Arc<str>, Vec<usize>>,
    damage: Vec<(PathBuf, FetchError)>,
    usage: Mutex<Usage>,
}

/// What has been taken from an archive.
#[derive(Debug, Default)]
pub struct Usage {
    pub addresses: HashSet<Arc<str>>,
    /// For each address that a link led to and that was captured on another occasion, how long before or after.
    pub far: HashMap<Arc<str>, SignedDuration>,
}

impl fmt::Debug for WebArchive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files()).finish()
    }
}

impl WebArchive {
    /// Whether a file is named as an archive is.
    pub fn is_named(path: &Path) -> bool {
        let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
        name.ends_with(b".warc") || name.ends_with(b".warc.gz")
    }

    /// Takes what can be read of the files, and notes the rest as [damage](Self::damage).
    pub fn open(paths: &[PathBuf]) -> Arc<Self> {
        let scans: Vec<_> = paths.par_iter().map(|path| WarcFile::scan(path, Found::of)).collect();
        let (mut files, mut found, mut damage) = (Vec::new(), Vec::new(), Vec::new());
        for (path, scan) in paths.iter().zip(scans) {
            let fault = scan.map_or_else(
                |cause| Some(cause.into()),
                |(file, scan)| {
                    files.push(file);
                    found.push(scan.found);
                    scan.damage
                },
            );
            damage.extend(fault.map(|fault| (path.clone(), fault)));
        }
        let entries = entry::resolve((0..).zip(found).flat_map(|(file, found)| {
            found.into_iter().filter_map(move |(offset, it)| Some(((file, offset), it?)))
        }));
        let mut by_address = HashMap::<_, Vec<_>>::new();
        for (index, entry) in entries.iter().enumerate().filter(|(_, it)| it.form.is_none()) {
            by_address
                .entry(entry.address.clone())
                .or_insert_with(|| Vec::with_capacity(1))
                .push(index);
        }
        Self { files, entries, by_address, damage, usage: Mutex::default() }.into()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// The files that could not be read to their end.
    pub fn damage(&self) -> &[(PathBuf, FetchError)] {
        &self.damage
    }

    /// Every reply, the earliest first.
    pub fn captures(self: &Arc<Self>) -> impl DoubleEndedIterator<Item = Capture> {
        (0..self.entries.len()).map(|index| Capture::new(self, index))
    }

    /// What an address led to each time that it was asked for, the earliest first.
    pub fn visits(self: &Arc<Self>, address: &Url) -> Vec<Capture> {
        let entries = self.entries_of_named(address).iter();
        let mut visits: Vec<_> =
            entries.map(|index| Capture::new(self, *index).arrival()).collect();
        // A site may redirect to the same address, once it has set a cookie.
        visits.dedup();
        visits
    }

    /// All that has been taken since this was last called.
    pub fn take_usage(&self) -> Usage {
        std::mem::take(&mut lock(&self.usage))
    }

    fn entries_of(&self, address: &Url) -> &[usize] {
        self.by_address.get(target_uri(address).as_str()).map_or(&[], Vec::as_slice)
    }

    /// Our own archives do not have the credentials that the user put into an address.
    fn entries_of_named(&self, address: &Url) -> &[usize] {
        match self.entries_of(address) {
            [] => self.entries_of(&without_secrets(address)),
            entries => entries,
        }
    }
}
