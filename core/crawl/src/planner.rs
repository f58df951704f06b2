//! Hands out turns through the queue, at most one for each host at a time, and takes in what they bring.

use std::{
    collections::HashSet,
    num::NonZeroUsize,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use wrapsmith_engine::Fetcher;
use wrapsmith_store::{Finished, Location, Queue, Store};

use crate::{
    Address, Crawler, Error, Plan, Turn,
    frontier::Frontier,
    lanes::Lanes,
    ledger::{Ledger, MIGRATIONS, PART},
    sites::Host,
    trends::Trends,
};

/// A standing crawl chooses its pages anew so often.
pub const ROUND: Duration = Duration::from_secs(15 * 60);
const TICK: Duration = Duration::from_millis(250);

pub struct Crawl<'a> {
    /// As [`Crawl::claim`] gave it.
    pub store: &'a Store,
    pub plan: &'a Plan,
    pub starts: &'a [Address],
    pub goal: Goal,
    /// No turn is handed out after so long. Its pages stay due for the next run.
    pub time_limit: Option<Duration>,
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

/// With nothing under way, a way to find more to do.
#[derive(Clone, Copy)]
enum Sweep {
    /// What new addresses have left of the allowance.
    Refreshes,
    /// Pages that were gone, and that links have led to again.
    Returned,
    /// A page that failed has a second chance.
    Failed,
}

struct Planner<'a> {
    crawl: &'a Crawl<'a>,
    starts: &'a HashSet<u64>,
    /// Dropped when a transaction fails, as it then tells of more than the store has.
    frontier: Option<Frontier<'a>>,
    queue: &'a Queue<Turn>,
    lanes: Lanes,
    trends: Trends,
    fetched: u64,
    began: Instant,
}

impl Goal {
    fn sweeps(self) -> &'static [Sweep] {
        match self {
            Self::Pass(_) => &[Sweep::Returned, Sweep::Failed, Sweep::Returned],
            Self::Daily(_) => &[Sweep::Refreshes],
        }
    }
}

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
        let queue = &Queue::open(location, &owner(self.plan))?;
        let mut planner = Planner {
            crawl: self,
            starts: &self.starts.iter().map(|start| self.plan.id_of(start)).collect(),
            frontier: None,
            queue,
            lanes: Lanes::default(),
            trends: Trends::default(),
            fetched: 0,
            began: Instant::now(),
        };
        planner.begin(&mut report)?;
        let work = |(fetcher, at_once): (Fetcher, NonZeroUsize)| {
            let crawler = Crawler::new(location.clone(), fetcher);
            queue.work(at_once.get(), move |turn| crawler.run(turn))
        };
        let _working = worker.map(work).transpose()?;
        planner.run(&mut report)?;
        planner.end()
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
    fn step<T>(
        &mut self,
        mut work: impl FnMut(&mut Frontier<'a>, &Lanes) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (store, plan) = (self.crawl.store, self.crawl.plan);
        store.retrying(|| {
            let load = || Frontier::load(Ledger::new(store, &plan.name), plan, self.starts);
            let mut frontier = self.frontier.take().map_or_else(load, Ok)?;
            let value = store.transaction(|| {
                let value = work(&mut frontier, &self.lanes)?;
                frontier.save().map(|()| value).map_err(Error::from)
            })?;
            self.frontier = Some(frontier);
            Ok(value)
        })
    }

    fn begin(&mut self, report: &mut impl FnMut(Report<'_>)) -> Result<(), Error> {
        let (Crawl { store, plan, starts, goal, .. }, now) = (self.crawl, self.now());
        let resumed = self.step(|frontier, _| {
            let is_outdated = frontier.adopt_plan()?;
            if frontier.began_elsewhere()? {
                return Err(Error::OtherStart(plan.name.clone(), store.location().clone()));
            }
            let Goal::Daily(daily) = goal else {
                let resumes = frontier.begin_or_resume_pass(is_outdated, now)?;
                frontier.seed(starts)?;
                return Ok(Timestamp::from_second(frontier.state.began).ok().filter(|_| resumes));
            };
            frontier.begin_round(*daily, is_outdated, now)?;
            frontier.seed(starts)?;
            frontier.choose_refreshes(false, now)?;
            Ok(None)
        })?;
        // What an earlier planner left in the queue is as good as new only if its pass goes on.
        let keys = self.queue.keys()?;
        match resumed {
            Some(began) => {
                report(Report::Resumed { began });
                keys.iter().flat_map(|key| key.parse()).for_each(|host| self.lanes.send(host, 0));
            }
            None => self.queue.forget(&keys)?,
        }
        Ok(())
    }

    fn run(&mut self, report: &mut impl FnMut(Report<'_>)) -> Result<(), Error> {
        let (mut sweeps, mut told) = (self.crawl.goal.sweeps().iter(), Instant::now());
        loop {
            self.dispatch()?;
            if self.lanes.are_empty() && self.budget() == 0 {
                return Ok(());
            }
            if self.lanes.are_idle() {
                let Some(sweep) = sweeps.next() else { return Ok(()) };
                self.sweep(*sweep)?;
                continue;
            }
            match self.queue.finished(TICK)? {
                none if none.is_empty() => self.crawl.store.confirm_claims()?,
                finished => self.take(finished, report)?,
            }
            if let Some(frontier) = self.frontier.as_ref().filter(|_| told.elapsed() >= TICK) {
                report(Report::Progress { fetched: self.fetched, waiting: frontier.backlog() });
                told = Instant::now();
            }
        }
    }

    /// The pages that may still be asked for.
    fn budget(&self) -> u64 {
        let left = match self.crawl.goal {
            _ if self.crawl.time_limit.is_some_and(|limit| self.began.elapsed() > limit) => 0,
            Goal::Pass(budget) => budget.unwrap_or(u64::MAX).saturating_sub(self.fetched),
            Goal::Daily(_) => self.frontier.as_ref().map_or(0, Frontier::allowance),
        };
        left.saturating_sub(self.lanes.ordered())
    }

    fn dispatch(&mut self) -> Result<(), Error> {
        let (budget, woken) = (self.budget(), self.lanes.wake());
        let Some(frontier) = &mut self.frontier else { return Ok(()) };
        frontier.stirred.extend(woken);
        frontier.stirred.retain(|host| self.lanes.is_free(*host));
        if budget == 0 || frontier.stirred.is_empty() {
            return Ok(());
        }
        let turns = self.step(|frontier, lanes| Ok(lanes.fill(frontier, budget)?))?;
        turns.iter().for_each(|(host, turn)| self.lanes.send(*host, turn.orders.len() as u64));
        let job = |turn| Turn { headers: self.crawl.headers.to_vec(), ..turn };
        Ok(self
            .queue
            .submit(turns.into_iter().map(|(host, turn)| (host.to_string(), job(turn))))?)
    }

    fn take(
        &mut self,
        finished: Vec<Finished<Turn>>,
        report: &mut impl FnMut(Report<'_>),
    ) -> Result<(), Error> {
        let (queue, now, mut at_hand) = (self.queue, self.now(), Some(finished));
        let (keys, taken): (Vec<_>, Vec<_>) = self.step(|frontier, _| {
            // The first attempt uses them up, and the queue still has them for another.
            let finished = at_hand.take().map_or_else(|| queue.finished(Duration::ZERO), Ok)?;
            let take = |(key, outcome): Finished<Turn>| {
                let host: usize = key.parse().map_err(wrapsmith_store::Error::damaged)?;
                let harvest = outcome.unwrap_or_else(|cause| frontier.failure(&cause));
                Ok((key, (host, frontier.take(host, harvest, now)?)))
            };
            finished.into_iter().map(take).collect()
        })?;
        queue.forget(&keys)?;
        for (host, taken) in taken {
            let own = self.frontier.as_ref().and_then(|it| it.sites.hosts.get(host));
            if let (Some(time), Some(Host { name, trouble: Some(cause), .. })) =
                (self.lanes.receive(host, &taken, own), own)
            {
                report(Report::HostRests { host: name, cause, time });
            }
            self.fetched += taken.fetched;
            taken.showings.into_iter().for_each(|showing| self.trends.add(showing));
        }
        Ok(())
    }

    fn sweep(&mut self, sweep: Sweep) -> Result<(), Error> {
        let now = self.now();
        self.step(|frontier, _| {
            Ok(match sweep {
                Sweep::Refreshes => frontier.choose_refreshes(true, now),
                Sweep::Returned => frontier.make_rest_due(),
                Sweep::Failed => frontier.make_failed_due(),
            }?)
        })
    }

    /// Returns the number of pages fetched.
    fn end(mut self) -> Result<u64, Error> {
        let (is_spent, findings) =
            (self.budget() == 0, std::mem::take(&mut self.trends).findings());
        self.step(|frontier, _| Ok(frontier.end(&findings, is_spent)?))?;
        Ok(self.fetched)
    }
}

#[cfg(test)]
mod tests {
    use wrapsmith_engine::Wrapper;
    use wrapsmith_tests::{Scratch, Server, answer};

    use super::*;
    use crate::{Member, Scope};

    #[test]
    fn a_round_that_cannot_spend_its_budget_ends_in_time_and_the_next_goes_on() {
        let endless = Server::new(|visit| match visit.path.strip_prefix("/tea/") {
            Some(tea) => answer(
                200,
                &[],
                format!("<h1>Tea {tea}</h1><a href={}>", tea.parse::<u64>().unwrap() + 1),
            ),
            None => answer(404, &[], ""),
        });
        let wrapper = Wrapper::from_exported("tea { name = //h1 }", "tea").unwrap();
        let member = Member::new("tea".into(), &wrapper, Default::default(), Vec::new()).unwrap();
        let starts = &[format!("{}/tea/0", endless.address).parse().unwrap()];
        let (plan, scratch) =
            (&Plan::new("tea".into(), vec![member], starts, Scope::default()), Scratch::default());
        let store = &Crawl::claim(&scratch.path("tea.sqlite").into(), plan).unwrap();
        let (goal, time_limit) = (Goal::Daily(u64::MAX), Some(Duration::from_millis(300)));
        let crawl =
            Crawl { store, plan, starts, goal, time_limit, headers: &[], now: Timestamp::now() };
        let (mut rounds, mut fetched) = (0, 0);
        while rounds < 2 || fetched < 3 {
            fetched += crawl.run(Some((Fetcher::default(), NonZeroUsize::MIN)), |_| {}).unwrap();
            rounds += 1;
        }
        let mut paths = endless.paths();
        paths.retain(|path| path != "/robots.txt");
        assert_eq!(HashSet::<String>::from_iter(paths).len() as u64, fetched);
    }
}
