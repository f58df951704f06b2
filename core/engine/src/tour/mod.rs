//! Schedules the pages of a run: many at once, results in order, and little held in memory.
//!
//! Pages are read on the threads of a `pool`. What leads from one page to another runs on the caller's thread, as
//! futures that wait for those readings, and so needs no locks.

mod candidate;
mod doubts;
mod errands;
mod journal;
mod list;
mod pool;
mod tally;
mod trends;
mod visit;

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap, HashSet},
    num::NonZeroUsize,
    sync::{Arc, OnceLock},
    thread,
};

pub use candidate::{Candidate, Fit};
use doubts::Doubts;
use errands::Callers;
use futures_channel::mpsc;
use futures_executor::block_on;
use futures_util::{
    FutureExt, SinkExt, StreamExt, TryStreamExt,
    future::{self, LocalBoxFuture, Shared},
    stream::{self, LocalBoxStream},
};
pub use journal::Journal;
use list::Pending;
use pool::Pool;
use tally::Tally;
use trends::Trends;
use visit::{Order, OrderKey, Reading, Unread, Visited, identity};
use wrapsmith_fetch::{Fetcher, Source, Target};
use wrapsmith_learn::Symptom;
use wrapsmith_page::Url;
use wrapsmith_script::{Outcome, Params, Visit};

use crate::{Error, Finding, Wrapper};

/// How many pages of one list may be under way, each with all that it links to.
const PAGES_AHEAD: usize = 4;
/// How many lists may be under way for each core. With `PAGES_AHEAD` this bounds memory.
const LISTS_AHEAD: usize = 16;
/// How many linked pages are remembered, for the records that link to the same one.
const REMEMBERED: usize = 512;

/// One run's way through a site: from its starts, along each `next`, `follow` and `call`.
pub(crate) struct Tour<'a> {
    pub wrapper: &'a Wrapper,
    pub fetcher: &'a Fetcher,
    pub params: &'a Params,
    /// For each start, in the place of `params`; or empty.
    pub own_params: &'a [Arc<Params>],
    /// The address of pages that come from a file or from standard input.
    pub base: Option<&'a Url>,
    /// The one start, if a link led to it.
    pub linked: Option<&'a Target>,
    /// That page, if the caller has read it already.
    pub given: Option<&'a Reading>,
    /// Of each list.
    pub max_pages: Option<NonZeroUsize>,
    pub max_links: Option<LinkLimits>,
    pub journal: Option<&'a Journal>,
    /// Each list is delivered as one page, once all of it is read.
    pub joins_lists: bool,
}

/// How many of its links each `follow` or `call` takes from one page, in a run that is only a preview.
#[derive(Clone, Copy, Debug)]
pub struct LinkLimits {
    /// Of those that lead to lists of records.
    pub lists: usize,
    pub others: usize,
}

/// A page with all that it links to.
#[derive(Default)]
pub(crate) struct Gathered {
    /// `None` if the page itself is among the `unread`.
    pub outcome: Option<Outcome>,
    pub symptoms: Vec<Symptom>,
    pub unread: Vec<Unread>,
    /// How many were read or tried.
    pub pages: usize,
}

pub(crate) enum Delivery<T> {
    Page(Source, T),
    /// The list that starts at this page is complete.
    EndOfList(Source),
}

struct Scheduler<'s, 'scope, 'env> {
    tour: &'env Tour<'env>,
    pool: &'s Pool<'scope, 'env>,
    /// The identity of each page that the run was given, if `next` could lead there.
    starts: HashSet<String>,
    recent: &'s RefCell<HashMap<OrderKey, Shared<LocalBoxFuture<'env, Visited>>>>,
    /// For each errand of the run's own wrapper.
    tally: RefCell<Vec<Tally>>,
    all_read: Cell<bool>,
    trends: &'env Trends,
    /// By wrapper and errand.
    doubts: RefCell<BTreeMap<(usize, Option<usize>), Doubts>>,
}

impl Tour<'_> {
    /// Hands each page to `prepare` with the index of its start, on any thread, and the results to `take` in order,
    /// on this one.
    /// Returns what is wrong with the run as a whole.
    pub fn run<T: Send>(
        &self,
        starts: &[Source],
        prepare: impl Fn(usize, Gathered) -> T + Sync,
        mut take: impl FnMut(Delivery<T>) -> Result<(), Error>,
    ) -> Result<Vec<Finding>, Error> {
        let (errands, per_host) =
            (self.wrapper.program.errands(), self.fetcher.options().per_host.get());
        let (params, fatal) =
            (Arc::new(self.wrapper.script.params_with_defaults(self.params)), OnceLock::new());
        let prepare = &|index, page: Gathered| {
            if let Some(unread) = page.unread.iter().find(|unread| unread.ends_run()) {
                fatal.get_or_init(|| unread.clone());
            }
            prepare(index, page)
        };
        let mut take =
            |delivery| fatal.get().map_or_else(|| take(delivery), |it| Err(it.clone().into()));
        let order = |index: usize, source: &Source| {
            let own = self
                .own_params
                .get(index)
                .map(|own| self.wrapper.script.params_with_defaults(own).into());
            let named = || Target::named(source.clone(), self.base);
            let target = self.linked.cloned().unwrap_or_else(named);
            Order {
                target,
                wrapper: 0,
                params: own.unwrap_or_else(|| params.clone()),
                visit: Visit::default(),
            }
        };
        let trends = Trends::default();
        thread::scope(|scope| {
            let (pool, recent) = (Pool::new(scope, per_host), RefCell::default());
            let scheduler = Scheduler {
                tour: self,
                pool: &pool,
                starts: starts
                    .iter()
                    .filter(|_| self.wrapper.script.has_next())
                    .map(identity)
                    .collect(),
                recent: &recent,
                tally: RefCell::new(vec![Tally::default(); errands.len()]),
                all_read: Cell::new(true),
                trends: &trends,
                doubts: RefCell::default(),
            };
            let lists = starts.iter().enumerate().map(|(index, source)| {
                let pages =
                    scheduler.deliveries(order(index, source), move |page| prepare(index, page));
                pages.chain(stream::once(async { Delivery::EndOfList(source.clone()) }))
            });
            let ahead = (LISTS_AHEAD * pool::cores()).max(2 * per_host);
            let script = &self.wrapper.script;
            // The searches of one login take turns, since the site may remember only the last.
            match script.login().is_some() && script.submits() {
                true => block_on(
                    stream::iter(lists)
                        .flatten()
                        .map(Ok)
                        .try_for_each(|it| future::ready(take(it))),
                )?,
                false => block_on(in_order(lists, ahead, take))?,
            }
            let tallies = scheduler.tally.take().into_iter().zip(errands);
            let problems =
                tallies.filter_map(|(it, errand)| it.problem(errand, scheduler.all_read.get()));
            let symptoms = scheduler.doubts.take().into_values().flat_map(Doubts::common);
            let symptoms = symptoms.chain(trends.take_symptoms()).chain(self.wrapper.doubts());
            Ok(problems.map(Finding::Problem).chain(symptoms.map(Finding::Symptom)).collect())
        })
    }
}

/// Hands over the items of one stream after another, while up to `ahead` later streams work towards theirs.
async fn in_order<S: stream::Stream>(
    streams: impl Iterator<Item = S>,
    ahead: usize,
    mut take: impl FnMut(S::Item) -> Result<(), Error>,
) -> Result<(), Error> {
    let (queue, receivers) = mpsc::channel(ahead);
    let enqueue = |(mut streams, mut queue): (_, mpsc::Sender<_>)| async move {
        let stream: S = Iterator::next(&mut streams)?;
        let (sender, receiver) = mpsc::channel(1);
        queue.feed(receiver).await.ok()?;
        Some((stream.map(Ok).forward(sender).map(drop), (streams, queue)))
    };
    let produce = stream::unfold((streams, queue), enqueue).for_each_concurrent(None, |it| it);
    let consume = async {
        let mut items = receivers.flatten();
        while let Some(item) = items.next().await {
            take(item)?;
        }
        Ok(())
    };
    future::try_join(produce.map(Ok), consume).await.map(drop)
}

impl<'s, 'env> Scheduler<'s, '_, 'env> {
    /// The pages of the list that starts with `order`.
    fn deliveries<T: Send + 'env>(
        &'s self,
        order: Order,
        prepare: impl Fn(Gathered) -> T + Copy + Send + 'env,
    ) -> LocalBoxStream<'s, Delivery<T>> {
        let (tour, trends, start) = (self.tour, self.trends, order.target.source().clone());
        if !tour.wrapper.navigates() {
            let prepared =
                self.pool.spawn(&start, move || prepare(tour.visit(order, trends).into()));
            return prepared.map(|page| Delivery::Page(start, page)).into_stream().boxed_local();
        }
        let deliver = move |source, page: Gathered| {
            self.count_holders(&page);
            Delivery::Page(source, prepare(page))
        };
        let first = self.ask(order);
        if tour.joins_lists {
            let list = self.gather_list(first, Callers::default());
            return list.map(move |list| deliver(start, list)).into_stream().boxed_local();
        }
        let page = move |(order, visited): (Order, Visited)| {
            let source = order.target.shown();
            self.gather(order, visited, Callers::default()).map(move |page| deliver(source, page))
        };
        self.list(first).map(page).buffered(PAGES_AHEAD).boxed_local()
    }

    fn count_holders(&self, page: &Gathered) {
        self.all_read.update(|all_read| all_read && page.unread.is_empty());
        let Some(outcome) = &page.outcome else { return };
        for (tally, errand) in
            self.tally.borrow_mut().iter_mut().zip(self.tour.wrapper.program.errands())
        {
            tally.holders += outcome.root.count(&errand.block);
        }
    }

    fn start_reading(&self, order: &Order) -> LocalBoxFuture<'env, Visited> {
        let (tour, trends, own) = (self.tour, self.trends, order.clone());
        self.pool.spawn(order.target.source(), move || tour.visit(own, trends)).boxed_local()
    }

    fn ask(&self, order: Order) -> Pending<'s> {
        Pending { reading: self.start_reading(&order), order, is_guess: false }
    }

    /// As [`Self::ask`], unless the same has just been asked.
    fn ask_once(&self, order: Order) -> Pending<'s> {
        let mut recent = self.recent.borrow_mut();
        if recent.len() == REMEMBERED {
            recent.clear();
        }
        let reading =
            recent.entry(order.key()).or_insert_with(|| self.start_reading(&order).shared());
        Pending { reading: reading.clone().boxed_local(), order, is_guess: false }
    }
}

impl Gathered {
    fn unread(unread: Unread) -> Self {
        Self { unread: vec![unread], pages: 1, ..Self::default() }
    }

    /// Takes over all of `other` but its outcome.
    fn add(&mut self, mut other: Self) -> Option<Outcome> {
        self.symptoms.append(&mut other.symptoms);
        self.unread.append(&mut other.unread);
        self.pages += other.pages;
        other.outcome
    }
}

impl From<Visited> for Gathered {
    fn from(visited: Visited) -> Self {
        visited.map_or_else(Self::unread, |Reading { outcome, symptoms, .. }| Self {
            outcome: Some(outcome),
            symptoms,
            unread: Vec::new(),
            pages: 1,
        })
    }
}
