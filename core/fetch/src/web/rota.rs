//! How fetchers that know nothing of each other, as in several processes, stay polite to one host.

use std::{fmt::Debug, time::Instant};

/// Lets one *tenant* at a time ask a host. The tenant keeps to the host's limits by itself.
pub trait Rota: Debug + Send + Sync {
    /// Waits until the host is this tenant's, for one more request. An error's message is complete in itself.
    fn enter(&self, host: &str, tenant: u64) -> Result<Rest, String>;

    /// Ends a request that has entered.
    fn leave(&self, host: &str, rest: Rest);
}

/// What one tenant hands on to the next.
#[derive(Clone, Copy, Debug)]
pub struct Rest {
    /// When the last request began.
    pub asked: Option<Instant>,
    /// None may begin before this.
    pub ready: Instant,
}

impl Rest {
    /// One that keeps to both.
    pub fn and(self, other: Self) -> Self {
        Self { asked: self.asked.max(other.asked), ready: self.ready.max(other.ready) }
    }
}
