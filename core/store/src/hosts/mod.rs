//! Politeness across the processes of a store.
//!
//! One process at a time *holds* a host, and its fetcher keeps the host's limits as it would alone. It gives the host up
//! as soon as it has nothing to ask, or after a while if another waits, and hands on how long the host has to rest.
//! So the database is asked when a host changes hands, and not for each request.

mod keeper;
mod table;

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, Condvar, Mutex, OnceLock, PoisonError},
    thread::{self, JoinHandle},
    time::Instant,
};

use wrapsmith_fetch::{FetchError, FetchOptions, Fetcher, Rest, Rota, threads::lock};

use crate::{Error, Location};

/// Opens no connection until a host is asked for.
pub struct Hosts {
    location: Location,
    shared: Arc<Shared>,
    keeper: OnceLock<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// For the requests that wait.
    changed: Condvar,
    /// For the keeper.
    asked: Condvar,
}

#[derive(Default)]
struct State {
    tenures: HashMap<String, Tenure>,
    has_news: bool,
    is_closing: bool,
    failure: Option<Error>,
}

/// A host that this process holds or waits for.
struct Tenure {
    standing: Standing,
    /// The fetcher whose requests are under way. Two fetchers of one process take turns too.
    tenant: u64,
    under_way: usize,
    waiting: usize,
    last_use: Instant,
    rest: Rest,
    /// The end of the rest as the database has it.
    stored_ready: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Wanted {
        next_try: Instant,
        since: Instant,
    },
    Held {
        since: Instant,
    },
    /// No request begins, and the host is given up when the last has ended.
    Yielding,
}

impl Hosts {
    /// A fetcher with the options of `like`, which takes turns at each host with all others of the store.
    pub fn polite(store: &Location, like: &Fetcher) -> Result<Fetcher, FetchError> {
        let hosts =
            Self { location: store.clone(), shared: Arc::default(), keeper: OnceLock::new() };
        Fetcher::new(FetchOptions { rota: Some(Arc::new(hosts)), ..like.options().clone() })
    }
}

impl Rota for Hosts {
    fn enter(&self, host: &str, tenant: u64) -> Result<Rest, String> {
        self.keeper.get_or_init(|| {
            let (location, shared) = (self.location.clone(), self.shared.clone());
            thread::spawn(move || keeper::keep(&location, &shared))
        });
        let mut state = lock(&self.shared.state);
        if !state.tenures.contains_key(host) {
            state.tenures.insert(host.into(), Tenure::new());
            state.has_news = true;
            self.shared.asked.notify_one();
        }
        state.tenure(host).waiting += 1;
        let is_shut =
            |state: &mut State| state.failure.is_none() && !state.tenure(host).admits(tenant);
        state =
            self.shared.changed.wait_while(state, is_shut).unwrap_or_else(PoisonError::into_inner);
        state.tenure(host).waiting -= 1;
        if let Some(failure) = &state.failure {
            return Err(failure.to_string());
        }
        let tenure = state.tenure(host);
        (tenure.tenant, tenure.under_way) = (tenant, tenure.under_way + 1);
        Ok(tenure.rest)
    }

    fn leave(&self, host: &str, rest: Rest) {
        let mut state = lock(&self.shared.state);
        let tenure = state.tenure(host);
        tenure.under_way -= 1;
        (tenure.rest, tenure.last_use) = (tenure.rest.and(rest), Instant::now());
        if tenure.under_way == 0 && tenure.waiting > 0 {
            self.shared.changed.notify_all();
        }
    }
}

impl State {
    fn tenure(&mut self, host: &str) -> &mut Tenure {
        self.tenures.get_mut(host).expect("a host is kept while a request waits or is under way")
    }
}

impl Tenure {
    fn new() -> Self {
        let now = Instant::now();
        Self {
            standing: Standing::wanted(now),
            tenant: 0,
            under_way: 0,
            waiting: 0,
            last_use: now,
            rest: Rest { asked: None, ready: now },
            stored_ready: now,
        }
    }

    fn admits(&self, tenant: u64) -> bool {
        matches!(self.standing, Standing::Held { .. })
            && (self.under_way == 0 || self.tenant == tenant)
    }
}

impl Standing {
    fn wanted(now: Instant) -> Self {
        Self::Wanted { next_try: now, since: now }
    }
}

impl Drop for Hosts {
    fn drop(&mut self) {
        lock(&self.shared.state).is_closing = true;
        self.shared.asked.notify_one();
        self.keeper.take().into_iter().for_each(|keeper| drop(keeper.join()));
    }
}

impl fmt::Debug for Hosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hosts({})", self.location)
    }
}
