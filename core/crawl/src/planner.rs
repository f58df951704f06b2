//! Hands out turns through the queue, at most one for each host at a time, and takes in what they bring.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    num::NonZeroUsize,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use wrapsmith_engine::Fetcher;
use wrapsmith_learn::Trend;
use wrapsmith_store::{Location, Queue, Store};

use crate::{
    Address, Crawler, Error, Plan, Turn,
    frontier::Frontier,
    lanes::Lanes,
    ledger::{Ledger, MIGRATIONS, PART},
    sites::Host,
    state::Stage,
    turn::Harvest,
};

/// Under a daily budget, pages are chosen anew so often.
pub const ROUND: Duration = Duration::from_secs(15 * 60);
const TICK: Duration = Duration::from_millis(250);
/// Fewer pages than this say nothing against an earlier trend.
const TREND_PAGES: u64 = 50;

pub struct Crawl<'a> {
    /// As [`Crawl::claim`] gave it.
    pub store: &'a Store,
    pub plan: &'a Plan,
    pub starts: &'a [Address],
    pub goal: Goal,
    /// The names of the headers that every worker has to have.
    pub headers: &'a [String],
    /// The present, as the crawl begins.
    pub now: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// Every page once, or at most so many.
    Pass(Option<u64>),
    /// As many as are due of so many pages a day.
    Daily(u64),
}

/// What a crawl tells as it goes.
#[derive(Debug)]
pub enum Report<'a> {
    Resumed { began: Timestamp },
    Progress { fetched: u64, waiting: u64 },
    HostRests { host: &'a str, cause: &'a str, time: Duration },
}

struct Planner<'a> {
    crawl: &'a Crawl<'a>,
    starts: &'a HashSet<u64>,
    /// Dropped when a transaction fails, as it then tells of more than the store has.
    frontier: Option<Frontier<'a>>,
    queue: Queue<Turn>,
    lanes: Lanes,
    /// With the number of its pages, for each wrapper's edition.
    trends: BTreeMap<u64, (Trend, u64)>,
    fetched: u64,
    began: Instant,
}

type Stored<T> = Result<T, wrapsmith_store::Error>;

impl Crawl<'_> {
    /// Opens the store for the one planner of a crawl.
    pub fn claim(location: &Location, plan: &Plan) -> Result<Store, Error> {
        let store = Store::open(location)?;
        store.migrate(PART, MIGRATIONS)?;
        store.claim(&owner(plan))?;
        Ok(store)
    }

    /// Returns the number of pages fetched. With a `worker`, this process takes so many turns at a time itself.
    pub fn run(
        &self,
        worker: Option<(Fetcher, NonZeroUsize)>,
        mut report: impl FnMut(Report<'_>),
    ) -> Result<u64, Error> {
        let location = self.store.location();
        let mut planner = Planner {
            crawl: self,

            starts: &self.starts.iter().map(|start| self.plan.id_of(start)).collect(),
            frontier: None,
            queue: Queue::open(location, &owner(self.plan))?,
            lanes: Lanes::default(),
            trends: BTreeMap::new(),
            fetched: 0,
            began: Instant::now(),
        };
        planner.begin(&mut report)?;
        let work = |(fetcher, at_once): (Fetcher, NonZeroUsize)| {
            let crawler = Crawler::new(location.clone(), fetcher);
            planner.queue.work(at_once.get(), move |turn| crawler.run(turn))
        };
        let _working = worker.map(work).transpose()?;
        planner.run(&mut report)?;
        Ok(planner.fetched)
    }
}

fn owner(plan: &Plan) -> String {
    format!("{PART} {}", plan.name)
}

impl<'a> Planner<'a> {
    fn now(&self) -> i64 {
        self.crawl.now.as_second() + self.began.elapsed().as_secs().cast_signed()
    }

    /// One transaction, which is made again if the database restarts.
    fn step<T>(&mut self, work: impl Fn(&mut Frontier<'a>, &Lanes) -> Stored<T>) -> Stored<T> {
        let (store, plan) = (self.crawl.store, self.crawl.plan);
        store.retrying(|| {
            let load = || Frontier::load(Ledger::new(store, &plan.name), plan, self.starts);
            let mut frontier = self.frontier.take().map_or_else(load, Ok)?;
            let value = store.transaction(|| {
                work(&mut frontier, &self.lanes).and_then(|it| frontier.save().map(|()| it))
            })?;
            self.frontier = Some(frontier);
            Ok(value)
        })
    }

    fn begin(&mut self, report: &mut impl FnMut(Report<'_>)) -> Stored<()> {
        let (goal, starts, now) = (self.crawl.goal, self.crawl.starts, self.now());
        let resumed = self.step(|frontier, _| {
            let is_outdated = frontier.adopt_plan()?;
            let resumes = match goal {
                Goal::Pass(_) => frontier.begin_or_resume_pass(is_outdated, now)?,
                Goal::Daily(daily) => {
                    frontier.begin_round(daily, is_outdated, now).map(|()| false)?
                }
            };
            frontier.seed(starts)?;
            if let Goal::Daily(_) = goal {
                frontier.choose_refreshes(false, now)?;
            }
            Ok(Timestamp::from_second(frontier.state.began).ok().filter(|_| resumes))
        })?;
        // What an earlier planner left in the queue is as good as new only if its pass goes on.
        let keys = self.queue.keys()?;
        match resumed {
            Some(began) => {
                report(Report::Resumed { began });
                keys.iter().flat_map(|key| key.parse()).for_each(|host| self.lanes.send(host, 0));
                Ok(())
            }
            None => self.queue.forget(&keys),
        }
    }

    fn run(&mut self, report: &mut impl FnMut(Report<'_>)) -> Stored<()> {
        let (mut sweeps, mut round, mut told) = (0, Instant::now(), Instant::now());
        loop {
            if let (Goal::Daily(daily), true) = (self.crawl.goal, round.elapsed() >= ROUND) {
                let (starts, now) = (self.crawl.starts, self.now());
                self.step(|frontier, _| {
                    frontier.begin_round(daily, false, now)?;
                    frontier.seed(starts)?;
                    frontier.choose_refreshes(false, now)
                })?;
                round = Instant::now();
            }
            self.dispatch()?;
            if self.lanes.are_idle() || self.lanes.are_empty() && self.budget() == 0 {
                sweeps += 1;
                if self.budget() == 0 || !self.sweep(sweeps)? {
                    return self.end();
                }
                continue;
            }
            let finished = self.queue.finished(TICK)?;
            self.take(finished, report)?;
            if let Some(frontier) = self.frontier.as_ref().filter(|_| told.elapsed() >= TICK) {
                report(Report::Progress { fetched: self.fetched, waiting: frontier.backlog() });
                told = Instant::now();
            }
        }
    }

    /// The pages that may still be asked for.
    fn budget(&self) -> u64 {
        let left = match self.crawl.goal {
            Goal::Pass(budget) => budget.unwrap_or(u64::MAX).saturating_sub(self.fetched),
            Goal::Daily(_) => self.frontier.as_ref().map_or(0, Frontier::allowance),
        };
        left.saturating_sub(self.lanes.ordered())
    }

    fn dispatch(&mut self) -> Stored<()> {
        let (budget, woken) = (self.budget(), self.lanes.wake());
        let Some(frontier) = &mut self.frontier else { return Ok(()) };
        frontier.stirred.extend(woken);
        frontier.stirred.retain(|host| self.lanes.is_free(*host));
        if budget == 0 || frontier.stirred.is_empty() {
            return Ok(());
        }
        let turns = self.step(|frontier, lanes| lanes.fill(frontier, budget))?;
        turns.iter().for_each(|(host, turn)| self.lanes.send(*host, turn.orders.len() as u64));
        let job = |turn| Turn { headers: self.crawl.headers.to_vec(), ..turn };
        self.queue.submit(turns.into_iter().map(|(host, turn)| (host.to_string(), job(turn))))
    }

    fn take(
        &mut self,
        finished: Vec<(String, Result<Harvest, String>)>,
        report: &mut impl FnMut(Report<'_>),
    ) -> Stored<()> {
        if finished.is_empty() {
            return Ok(());
        }
        let (keys, now): (Vec<_>, _) =
            (finished.iter().map(|(key, _)| key.clone()).collect(), self.now());
        let harvests =
            finished.into_iter().filter_map(|(key, outcome)| Some((key.parse().ok()?, outcome)));
        let harvests: HashMap<usize, _> = harvests.collect();
        let taken = self.step(|frontier, _| {
            let take = |(host, outcome): (&usize, &Result<Harvest, String>)| match outcome {
                Ok(harvest) => frontier.take(*host, harvest.clone(), now),
                Err(cause) => frontier.take(*host, frontier.failure(cause), now),
            };
            harvests.iter().map(take).collect::<Stored<Vec<_>>>()
        })?;
        self.queue.forget(&keys)?;
        for (host, taken) in harvests.keys().zip(taken) {
            let own = self.frontier.as_ref().and_then(|it| it.sites.hosts.get(*host));
            if let (Some(time), Some(Host { name, trouble: Some(cause), .. })) =
                (self.lanes.receive(*host, &taken, own), own)
            {
                report(Report::HostRests { host: name, cause, time });
            }
            self.fetched += taken.fetched;
            for (wrapper, hints) in taken.hints {
                let (trend, pages) = self.trends.entry(wrapper).or_default();
                trend.add(hints);
                *pages += 1;
            }
        }
        Ok(())
    }

    /// With nothing under way, looks for more to do. Returns whether it is worth another try.
    fn sweep(&mut self, number: usize) -> Stored<bool> {
        let now = self.now();
        match (self.crawl.goal, number) {
            (Goal::Daily(_), 1) => self.step(|frontier, _| frontier.choose_refreshes(true, now))?,
            // Links have led again to pages that were gone, and a page that failed has a second chance.
            (Goal::Pass(_), 1 | 3) => self.step(|frontier, _| frontier.make_rest_due())?,
            (Goal::Pass(_), 2) => self.step(|frontier, _| frontier.make_failed_due())?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn end(&mut self) -> Stored<()> {
        let (is_spent, trends) = (self.budget() == 0, std::mem::take(&mut self.trends));
        let verdict = |(wrapper, (trend, pages)): (u64, (Trend, u64))| {
            let symptoms: Vec<_> = trend.symptoms().map(|it| it.to_string()).collect();
            (pages >= TREND_PAGES || !symptoms.is_empty()).then_some((wrapper, symptoms))
        };
        let verdicts: Vec<_> = trends.into_iter().filter_map(verdict).collect();
        self.step(|frontier, _| {
            frontier.state.trends.extend(verdicts.clone());
            if frontier.state.stage == Stage::Running {
                frontier.state.stage =
                    if is_spent && frontier.backlog() > 0 { Stage::Stopped } else { Stage::Done };
            }
            frontier.pay()
        })
    }
}
