//! A worker's side of a turn.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use wrapsmith_engine::Wrapper;
use wrapsmith_fetch::{
    Fetcher, Landing, Renewable,
    threads::{STACK_BYTES, lock},
};
use wrapsmith_store::{Location, Store};

use super::{
    Found, Harvest, Order, Turn,
    links::Links,
    visit::{Visited, Visitor},
};
use crate::{Error, Member, Plan, ledger::Ledger};

/// A turn begins no page after this time, or once it holds so many links or bytes of records.
const TURN_TIME: Duration = Duration::from_secs(3);
const TURN_LINKS: usize = 50_000;
const TURN_BYTES: usize = 4 << 20;
/// After so many pages in a row without an answer, the fault is taken for the host's.
const SILENCES: usize = 3;
/// A fetcher remembers each host that it has met, and its address.
const FETCHER_LASTS: Duration = Duration::from_secs(600);

/// Takes the turns of any crawl in one store, from any number of threads.
pub struct Crawler {
    location: Location,
    fetcher: Renewable,
    crawls: Mutex<HashMap<String, Arc<Prepared>>>,
}

pub(super) struct Prepared {
    pub plan: Plan,
    digest: u64,
    /// Those of the plan's members.
    pub wrappers: Vec<Wrapper>,
}

/// What the threads of a turn share.
struct Progress {
    orders: std::vec::IntoIter<Order>,
    harvest: Harvest,
    bytes: usize,
    silences: usize,
}

impl Crawler {
    pub fn new(location: Location, fetcher: Fetcher) -> Self {
        Self { location, fetcher: Renewable::new(fetcher), crawls: Mutex::default() }
    }

    pub fn run(&self, turn: Turn) -> Harvest {
        let (plan, fetcher) = (turn.plan, self.fetcher.renewed_if(|age| age > FETCHER_LASTS));
        if let Err(cause) = fetcher.options().check_headers(&turn.headers) {
            return Harvest { plan, trouble: Some(cause.to_string()), ..Harvest::default() };
        }
        let harvest = match self.prepared(&turn) {
            Ok(crawl) if crawl.digest == plan => crawl.take(turn, &fetcher),
            // The planner has changed its plan since, and will ask again.
            Ok(_) => Harvest::default(),
            Err(cause) => Harvest { trouble: Some(cause.to_string()), ..Harvest::default() },
        };
        Harvest { plan, ..harvest }
    }

    fn prepared(&self, turn: &Turn) -> Result<Arc<Prepared>, Error> {
        let mut crawls = lock(&self.crawls);
        if let Some(known) = crawls.get(&turn.crawl).filter(|known| known.digest == turn.plan) {
            return Ok(known.clone());
        }
        let store = Store::existing(&self.location)?;
        let stored = store.retrying(|| Ledger::new(&store, &turn.crawl).plan())?;
        let (plan, digest) = stored.ok_or_else(|| Error::NoCrawl(turn.crawl.clone()))?;
        let wrappers = plan.members.iter().map(Member::wrapper).collect::<Result<_, _>>()?;
        let crawl = Arc::new(Prepared { plan, digest, wrappers });
        crawls.insert(turn.crawl.clone(), crawl.clone());
        Ok(crawl)
    }
}

impl Prepared {
    fn take(&self, turn: Turn, fetcher: &Fetcher) -> Harvest {
        let links = Links::new(&self.plan).into();
        let visitor = Visitor { crawl: self, fetcher, landing: turn.landing, links };
        let mut harvest = Harvest::default();
        if let Some(first) = turn.orders.first().filter(|_| turn.seeks_sitemaps) {
            match visitor.seek_sitemaps(&first.address) {
                Ok(places) => harvest.sitemaps = Some(places),
                Err(cause) => return Harvest { trouble: Some(cause.to_string()), ..harvest },
            }
        }
        let others = fetcher.options().per_host.get().min(turn.orders.len());
        let progress = Mutex::new(Progress {
            orders: turn.orders.into_iter(),
            harvest,
            bytes: 0,
            silences: 0,
        });
        let end = Instant::now() + TURN_TIME;
        thread::scope(|scope| {
            let work = || work(&visitor, &progress, end);
            let spawn =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
            // A system that refuses more threads only slows the crawl down.
            if (0..others).filter_map(spawn).count() == 0 {
                work();
            }
        });
        let harvest = std::mem::take(&mut lock(&progress).harvest);
        Harvest { links: std::mem::take(&mut lock(&visitor.links).all), ..harvest }
    }
}

fn work(visitor: &Visitor<'_>, progress: &Mutex<Progress>, end: Instant) {
    let next = || {
        let is_late = lock(&visitor.links).all.len() > TURN_LINKS || Instant::now() > end;
        let mut progress = lock(progress);
        let is_over = is_late || progress.bytes > TURN_BYTES || progress.harvest.trouble.is_some();
        if is_over { None } else { progress.orders.next() }
    };
    while let Some(order) = next() {
        let visited = visitor.visit(&order);
        let mut progress = lock(progress);
        match visited {
            Ok(visited) => progress.add(visited),
            Err(cause) => progress.harvest.trouble = Some(cause.to_string()),
        }
    }
}

impl Progress {
    fn add(&mut self, Visited { visit, landing, is_unanswered }: Visited) {
        self.silences = if is_unanswered { self.silences + 1 } else { 0 };
        match &visit.found {
            Found::Records(records) => self.bytes += records.root.len(),
            Found::Failed(cause) if self.silences >= SILENCES => {
                self.harvest.trouble = Some(cause.clone())
            }
            _ => {}
        }
        self.harvest.visits.push(visit);
        self.harvest.landing =
            landing.as_ref().map(Landing::of_site).or(self.harvest.landing.take());
    }
}
