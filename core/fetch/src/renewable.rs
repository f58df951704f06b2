//! A fetcher for a process that keeps running. What one remembers of logins, robots.txt and the hosts' addresses must
//! not last for ever.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crate::{Fetcher, threads::lock};

/// With the time at which it was made.
pub struct Renewable(Mutex<(Arc<Fetcher>, Instant)>);

impl Renewable {
    pub fn new(fetcher: Fetcher) -> Self {
        Self((fetcher.into(), Instant::now()).into())
    }

    /// The present fetcher, or a new one like it if `is_spent` says so of its age. Work that has the old one goes on.
    pub fn renewed_if(&self, is_spent: impl FnOnce(Duration) -> bool) -> Arc<Fetcher> {
        let (fetcher, made) = &mut *lock(&self.0);
        if is_spent(made.elapsed()) {
            (*fetcher, *made) = (fetcher.anew().into(), Instant::now());
        }
        fetcher.clone()
    }
}
