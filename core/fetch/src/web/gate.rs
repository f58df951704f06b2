//! Whose turn it is at one host.

use std::{
    sync::{Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::lock;
use crate::{FetchError, FetchOptions};

/// A site that asks for more is not waited for, and not asked again either.
const MAX_PAUSE: Duration = Duration::from_secs(15 * 60);
const NOTICEABLE_PAUSE: Duration = Duration::from_secs(5);
/// After so many pages in a row have used up their retries, the host counts as down until it answers again.
const DEAD_PAGES: u32 = 12;

pub(super) struct Gate {
    host: String,
    on_pause: Option<fn(&str, Duration)>,
    state: Mutex<State>,
    freed: Condvar,
}

struct State {
    free: usize,
    delay: Duration,
    /// The user's own delay is never too long.
    max_pause: Duration,
    last_start: Option<Instant>,
    paused_until: Instant,
    dead_pages: u32,
}

/// Leave for one request, given back when dropped.
pub(super) struct Turn<'a>(&'a Gate);

impl Gate {
    pub fn new(host: &str, options: &FetchOptions) -> Self {
        let state = State {
            free: options.per_host.get(),
            delay: options.delay,
            max_pause: MAX_PAUSE.max(options.delay),
            last_start: None,
            paused_until: Instant::now(),
            dead_pages: 0,
        };
        Self {
            host: host.into(),
            on_pause: options.on_pause,
            state: state.into(),
            freed: Condvar::new(),
        }
    }

    pub fn enter(&self) -> Result<Turn<'_>, FetchError> {
        let mut state = lock(&self.state);
        while state.free == 0 {
            state = self.freed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.free -= 1;
        drop(state);
        let turn = Turn(self);
        // While this thread sleeps, another may start, or be asked for a pause.
        while let Some(wait) = self.start_or_wait()? {
            std::thread::sleep(wait);
        }
        Ok(turn)
    }

    fn start_or_wait(&self) -> Result<Option<Duration>, FetchError> {
        let (mut state, now) = (lock(&self.state), Instant::now());
        let spacing = state.last_start.map(|last| state.delay.saturating_sub(now - last));
        let wait =
            spacing.unwrap_or_default().max(state.paused_until.saturating_duration_since(now));
        if wait > state.max_pause {
            Err(FetchError::LongPause(wait))
        } else if wait.is_zero() {
            state.last_start = Some(now);
            Ok(None)
        } else {
            Ok(Some(wait))
        }
    }

    /// Makes the whole host wait.
    pub fn pause(&self, time: Duration) {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let (mut state, now) = (lock(&self.state), Instant::now());
        let is_news = state.paused_until <= now;
        state.paused_until = state.paused_until.max(now + time.min(YEAR));
        drop(state);
        if is_news {
            self.announce(time);
        }
    }

    /// Keeps requests at least `delay` apart from now on.
    pub fn space(&self, delay: Duration) {
        let mut state = lock(&self.state);
        if delay > state.delay {
            state.delay = delay;
            drop(state);
            self.announce(delay);
        }
    }

    fn announce(&self, pause: Duration) {
        if let Some(tell) =
            self.on_pause.filter(|_| (NOTICEABLE_PAUSE..=MAX_PAUSE).contains(&pause))
        {
            tell(&self.host, pause);
        }
    }

    pub fn is_down(&self) -> bool {
        lock(&self.state).dead_pages >= DEAD_PAGES
    }

    pub fn count_page(&self, was_answered: bool) {
        let mut state = lock(&self.state);
        state.dead_pages = if was_answered { 0 } else { state.dead_pages.saturating_add(1) };
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).free += 1;
        self.0.freed.notify_one();
    }
}
