//! Whose turn it is at one host.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use crate::{FetchError, FetchOptions, Rest, Rota, threads::lock};

/// A site that asks for more is not waited for, and not asked again either.
pub(super) const MAX_PAUSE: Duration = Duration::from_secs(15 * 60);
const NOTICEABLE_PAUSE: Duration = Duration::from_secs(5);
/// After so many pages in a row have used up their retries, the host counts as down until it answers again.
const DEAD_PAGES: u32 = 12;

pub(super) struct Gate {
    host: String,
    on_pause: Option<fn(&str, Duration)>,
    /// With the number that tells this gate from others to the same host.
    rota: Option<(Arc<dyn Rota>, u64)>,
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
    /// As the rota has it.
    ready: Instant,
    opening: Opening,
    dead_pages: u32,
}

/// The first request sets up a client and a connection, and so arrives late. The delay after it counts from its end.
#[derive(PartialEq)]
enum Opening {
    Ahead,
    UnderWay,
    Over,
}

/// Leave for one request, given back when dropped.
pub(super) struct Turn<'a> {
    gate: &'a Gate,
    entered: Option<&'a dyn Rota>,
}

impl Gate {
    pub fn new(host: &str, port: Option<u16>, options: &FetchOptions) -> Self {
        let state = State {
            free: options.per_host.get(),
            delay: options.delay,
            max_pause: MAX_PAUSE.max(options.delay),
            last_start: None,
            paused_until: Instant::now(),
            ready: Instant::now(),
            opening: Opening::Ahead,
            dead_pages: 0,
        };
        Self {
            host: port.map_or_else(|| host.into(), |port| format!("{host}:{port}")),
            rota: options.rota.clone().map(|rota| (rota, fastrand::u64(..))),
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
        let mut turn = Turn { gate: self, entered: None };
        if let Some((rota, tenant)) = &self.rota {
            let rest = rota.enter(&self.host, *tenant).map_err(FetchError::Rota)?;
            turn.entered = Some(rota.as_ref());
            let mut state = lock(&self.state);
            (state.last_start, state.ready) = (state.last_start.max(rest.asked), rest.ready);
        }
        // While this thread sleeps, another may start, or be asked for a pause.
        while let Some(wait) = self.start_or_wait()? {
            std::thread::sleep(wait);
        }
        Ok(turn)
    }

    fn start_or_wait(&self) -> Result<Option<Duration>, FetchError> {
        let (mut state, now) = (lock(&self.state), Instant::now());
        let spacing = state.last_start.map(|last| state.delay.saturating_sub(now - last));
        let pause = state.paused_until.max(state.ready).saturating_duration_since(now);
        let wait = spacing.unwrap_or_default().max(pause);
        if wait > state.max_pause {
            Err(FetchError::LongPause(wait))
        } else if state.opening == Opening::UnderWay && !state.delay.is_zero() {
            Ok(Some(state.delay))
        } else if wait.is_zero() {
            state.last_start = Some(now);
            if state.opening == Opening::Ahead {
                state.opening = Opening::UnderWay;
            }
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

impl State {
    /// A delay that is too long to wait for would shut out those who do not have to keep it.
    fn rest(&self) -> Rest {
        let spaced = self.last_start.filter(|_| self.delay <= MAX_PAUSE).map(|it| it + self.delay);
        let ready = spaced.map_or(self.paused_until, |it| it.max(self.paused_until));
        Rest { asked: self.last_start, ready }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let Gate { host, state, freed, .. } = self.gate;
        let mut state = lock(state);
        if state.opening == Opening::UnderWay {
            (state.opening, state.last_start) = (Opening::Over, Some(Instant::now()));
        }
        self.entered.iter().for_each(|rota| rota.leave(host, state.rest()));
        state.free += 1;
        drop(state);
        freed.notify_one();
    }
}
