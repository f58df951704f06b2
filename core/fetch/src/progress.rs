//! Watching and stopping a fetcher from another thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::FetchError;

#[derive(Debug, Default)]
pub struct Progress {
    pages: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Progress {
    /// How many pages have been read or tried.
    pub fn pages(&self) -> usize {
        self.pages.load(Relaxed)
    }

    /// Makes every page from now on fail at once. Those that are under way run to their end.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub(crate) fn count<T>(
        &self,
        get: impl FnOnce() -> Result<T, FetchError>,
    ) -> Result<T, FetchError> {
        if self.is_stopped() {
            return Err(FetchError::Stopped);
        }
        let page = get();
        self.pages.fetch_add(1, Relaxed);
        page
    }
}
