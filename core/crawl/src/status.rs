//! How a crawl stands, and every reason not to trust its records.

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    Error, Stored,
    ledger::{Due, Fault, Kind, Page},
    sites::Group,
    state::Stage,
};

const EXAMPLES: usize = 5;

#[derive(Debug, Serialize)]
pub struct Status {
    pub name: String,
    /// Whether its last pass has come to its end.
    pub is_complete: bool,
    pub last_fetch: Option<Timestamp>,
    pub read: u64,
    pub waiting: u64,
    /// Addresses of patterns that do not pay.
    pub left_alone: u64,
    pub fetched_in_5_minutes: u64,
    pub fetched_in_an_hour: u64,
    pub wrappers: Vec<WrapperStatus>,
    /// Records that an earlier wrapper gave, on pages that have yet to be read again.
    pub outdated: u64,
    pub misfits: Faults,
    pub failures: Faults,
    /// What speaks against the records as a whole.
    pub doubts: Vec<String>,
    pub failing_hosts: Vec<FailingHost>,
}

#[derive(Debug, Serialize)]
pub struct WrapperStatus {
    pub name: String,
    pub records: u64,
}

#[derive(Debug, Default, Serialize)]
pub struct Faults {
    pub pages: u64,
    pub examples: Vec<FaultyPage>,
}

#[derive(Debug, Serialize)]
pub struct FaultyPage {
    pub address: String,
    pub reasons: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FailingHost {
    pub host: String,
    pub cause: String,
    pub waiting: u64,
}

impl Stored<'_> {
    pub fn status(&self, now: Timestamp) -> Result<Status, Error> {
        let (state, patterns) = (&self.state, self.patterns());
        let mut counts = self.ledger.record_counts()?;
        counts.retain(|(_, marks, _)| self.counts(*marks));
        let records = |is_wanted: &dyn Fn(u64, Due) -> bool| {
            counts
                .iter()
                .filter(|(wrapper, marks, _)| is_wanted(*wrapper, marks.due))
                .map(|it| it.2)
                .sum()
        };
        let wrappers = self.plan.members.iter().map(|member| WrapperStatus {
            name: member.name.clone(),
            records: records(&|wrapper, _| wrapper == member.edition),
        });
        let wrappers: Vec<_> = wrappers.collect();
        let outdated =
            records(&|wrapper, due| due == Due::Yes && self.plan.member(wrapper).is_none());
        Ok(Status {
            name: self.plan.name.clone(),
            is_complete: state.stage == Stage::Done,
            last_fetch: Timestamp::from_second(state.active).ok().filter(|_| self.sites.read > 0),
            read: self.sites.read,
            waiting: patterns.iter().map(|line| line.waiting).sum(),
            left_alone: patterns.iter().map(|line| line.left_alone).sum(),
            fetched_in_5_minutes: state.fetched_in_the_last(5, now.as_second()),
            fetched_in_an_hour: state.fetched_in_the_last(60, now.as_second()),
            outdated,
            misfits: self.faults(
                &[(Fault::Misfit, |_| true), (Fault::Strange, Group::holds_records)],
                EXAMPLES,
            )?,
            failures: self.faults(&[(Fault::Failed, |group| !group.is_barren())], EXAMPLES)?,
            doubts: self.doubts(&wrappers, outdated)?,
            failing_hosts: self.failing_hosts(),
            wrappers,
        })
    }

    /// Of each fault, the pages in the patterns where it counts. The examples are from the largest.
    fn faults(&self, kinds: &[(Fault, Counts)], examples: usize) -> Result<Faults, Error> {
        let mut groups: Vec<_> = (kinds.iter())
            .flat_map(|(fault, counts)| {
                let groups =
                    self.sites.groups.iter().enumerate().filter(|(_, group)| counts(group));
                groups.map(|(number, group)| (group.with_fault(*fault), number, *fault))
            })
            .filter(|(pages, ..)| *pages > 0)
            .collect();
        groups.sort_by_key(|(pages, ..)| std::cmp::Reverse(*pages));
        let mut faults =
            Faults { pages: groups.iter().map(|(pages, ..)| pages).sum(), examples: Vec::new() };
        for (_, pattern, fault) in groups {
            let Some(room) = examples.checked_sub(faults.examples.len()).filter(|room| *room > 0)
            else {
                break;
            };
            let pages = self.ledger.faulty_pages(pattern, fault, room as u64)?.into_iter();
            let example = |page: Page| FaultyPage {
                address: page.address.to_string(),
                reasons: page.memory.reasons,
            };
            faults.examples.extend(pages.map(example));
        }
        Ok(faults)
    }

    fn doubts(&self, wrappers: &[WrapperStatus], outdated: u64) -> Result<Vec<String>, Error> {
        let mut doubts: Vec<_> = self.state.turnover.doubt().into_iter().collect();
        doubts.extend(self.sites.groups.iter().filter(|group| group.is_doubtful()).map(|group| {
            let (thin, name) = (group.of_kind(Kind::Thin), &group.pattern.name);
            format!("{thin} of {} pages like {name} have few of the fields; say with --pages or --mixed whether they are meant", group.read())
        }));
        for (member, status) in self.plan.members.iter().zip(wrappers) {
            let trends = self.state.trends.get(&member.edition).into_iter().flatten().cloned();
            let own = member.wrapper()?.doubts().map(|it| it.to_string()).collect::<Vec<_>>();
            doubts.extend(trends.chain(own).map(|doubt| format!("{}: {doubt}", member.name)));
            if status.records == 0 && self.sites.read > 0 && outdated == 0 {
                let example = self.faults(&[(Fault::Strange, |_| true)], 1)?.examples.pop();
                let why =
                    example.map(|it| format!("; on {}: {}", it.address, it.reasons.join("; ")));
                doubts.push(format!("no page fits {}{}", member.name, why.unwrap_or_default()));
            }
        }
        Ok(doubts)
    }

    fn failing_hosts(&self) -> Vec<FailingHost> {
        let failing = self.sites.hosts.iter().enumerate().filter_map(|(number, host)| {
            let cause = host.trouble.clone()?;
            let waiting =
                self.sites.backlog(number, self.state.pass).map(|(_, [waiting, _])| waiting).sum();
            (waiting > 0).then(|| FailingHost { host: host.name.clone(), cause, waiting })
        });
        failing.collect()
    }
}

type Counts = fn(&Group) -> bool;
