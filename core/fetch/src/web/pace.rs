//! Ends a body that never would. The client's timeout ends only one that falls silent.
//!
//! A server that thinks is silent once or twice, a slow line brings whole packets, and a *drip* brings a few bytes
//! again and again. So the waits are summed until some more of the body has come, and no one wait counts for much.

use std::{
    io::{self, Read},
    time::{Duration, Instant},
};

use crate::FetchError;

/// A body may take so many timeouts in all.
const TIMEOUTS_FOR_A_BODY: u32 = 15;
/// Each stretch of this size may be waited for so many tenths of the timeout. Four of TCP's smallest packets fill it.
const STRETCH_BYTES: usize = 2 << 10;
const TENTHS_FOR_A_STRETCH: u32 = 4;

pub(super) struct Paced<R> {
    body: R,
    timeout: Duration,
    start: Instant,
    /// Of the present stretch.
    bytes: usize,
    waited: Duration,
    /// Why it was given up. A decoder need not hand on its reader's error as it is.
    pub refusal: Option<FetchError>,
}

impl<R> Paced<R> {
    pub fn new(body: R, timeout: Duration) -> Self {
        let (start, waited) = (Instant::now(), Duration::ZERO);
        Self { body, timeout, start, bytes: 0, waited, refusal: None }
    }

    fn note(&mut self, bytes: usize, wait: Duration) -> Option<FetchError> {
        let (tenth, whole) = (self.timeout / 10, self.timeout.saturating_mul(TIMEOUTS_FOR_A_BODY));
        (self.bytes, self.waited) = (self.bytes + bytes, self.waited + wait.min(tenth));
        if self.bytes >= STRETCH_BYTES {
            (self.bytes, self.waited) = (0, Duration::ZERO);
        }
        if self.waited >= tenth * TENTHS_FOR_A_STRETCH {
            return Some(FetchError::Drips { bytes: self.bytes, time: self.waited });
        }
        (self.start.elapsed() > whole).then_some(FetchError::Endless(whole))
    }
}

impl<R: Read> Read for Paced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let asked = Instant::now();
        let count = self.body.read(buffer)?;
        if count > 0
            && let Some(refusal) = self.note(count, asked.elapsed())
        {
            self.refusal = Some(refusal);
            return Err(io::ErrorKind::TimedOut.into());
        }
        Ok(count)
    }
}
