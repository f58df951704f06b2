//! The planner's picture of a crawl. Whatever changes it runs in one transaction with [`Frontier::save`].

mod copies;
mod discovery;
mod harvest;
mod orders;
mod passes;
mod rounds;

use std::collections::{BTreeSet, HashMap, HashSet};

pub(crate) use harvest::Taken;
use wrapsmith_store::Error;

use crate::{
    Plan,
    ledger::{Ledger, Marks, Page},
    sites::Sites,
    state::State,
};

/// Memory holds so many addresses and records. Past that it starts anew, and the store is asked more often.
const REMEMBERED: usize = 1_500_000;
/// Cash for so many pages is gathered before it is written. A crash loses no more than that.
const UNPAID: usize = 20_000;

pub(crate) struct Frontier<'s> {
    ledger: Ledger<'s>,
    plan: &'s Plan,
    digest: u64,
    starts: &'s HashSet<u64>,
    pub state: State,
    pub sites: Sites,
    known: HashMap<u64, Known>,
    /// A digest of each record that has stood in a list.
    listed_records: HashSet<u64>,
    unpaid: HashMap<u64, f64>,
    /// Discovered, and not yet written.
    found: Vec<Page>,
    /// The hosts that may have something to fetch.
    pub stirred: BTreeSet<usize>,
}

/// An address that the store has.
#[derive(Clone, Copy)]
struct Known {
    pattern: u32,
    /// A page without records has led to it.
    is_listed: bool,
}

impl<'s> Frontier<'s> {
    pub fn load(
        ledger: Ledger<'s>,
        plan: &'s Plan,
        starts: &'s HashSet<u64>,
    ) -> Result<Self, Error> {
        let sites = Sites::load(ledger)?;
        Ok(Self {
            ledger,
            plan,
            digest: crate::plan::digest(plan),
            starts,
            state: State::load(ledger)?,
            stirred: (0..sites.hosts.len()).collect(),
            sites,
            known: HashMap::new(),
            listed_records: HashSet::new(),
            unpaid: HashMap::new(),
            found: Vec::new(),
        })
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if self.unpaid.len() > UNPAID {
            self.pay()?;
        }
        if self.known.len() + self.listed_records.len() > REMEMBERED {
            self.known.clear();
            self.listed_records.clear();
        }
        self.sites.save(self.ledger)?;
        self.state.save(self.ledger)
    }

    pub fn pay(&mut self) -> Result<(), Error> {
        self.ledger.pay(self.unpaid.drain())
    }

    /// After a statement that changed the marks of many pages.
    fn recount(&mut self) -> Result<(), Error> {
        self.stirred.extend(0..self.sites.hosts.len());
        self.sites.recount(self.ledger)
    }

    /// The one way to change a page's marks.
    fn mark(&mut self, page: &mut Page, change: impl FnOnce(&mut Marks)) {
        self.sites.count(page.marks, -1);
        change(&mut page.marks);
        self.sites.count(page.marks, 1);
        self.stirred.insert(self.sites.groups[page.marks.pattern].host);
    }
}
