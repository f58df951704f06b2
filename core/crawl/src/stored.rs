//! Reads what a crawl has found, also while it goes on.

use jiff::Timestamp;
use serde::Serialize;
use wrapsmith_schema::Element;
use wrapsmith_store::{Snapshot, Store};

use crate::{
    Address, Error, Member, Plan,
    ledger::{Due, Kept, Kind, Ledger, MIGRATIONS, Marks, PART, Topic},
    plan::crawl_id,
    sites::Sites,
    state::State,
};

/// The crawl as it stood at one moment.
pub struct Stored<'s> {
    pub(crate) ledger: Ledger<'s>,
    pub(crate) plan: Plan,
    pub(crate) state: State,
    pub(crate) sites: Sites,
    snapshot: Snapshot<'s>,
}

/// The output of one page.
pub struct Extracted {
    pub page: u64,
    pub address: Address,
    pub root: Element,
}

#[derive(Debug, Serialize)]
pub struct PageLine {
    pub address: String,
    /// 1 for a page that nothing links to.
    pub importance: f64,
    kind: Kind,
    pub fetched: Option<Timestamp>,
    pub changes_a_day: Option<f64>,
    /// Why it could not be read, or why no wrapper fits.
    pub reasons: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct PatternLine {
    pub pattern: String,
    pub read: u64,
    pub with_records: u64,
    pub copies: u64,
    pub waiting: u64,
    pub left_alone: u64,
}

impl<'s> Stored<'s> {
    pub fn names(store: &Store) -> Result<Vec<String>, Error> {
        Ok(Ledger::names(store)?)
    }

    pub fn open(store: &'s Store, name: &'s str) -> Result<Self, Error> {
        let missing = || Error::NoCrawl(name.into());
        store.has(PART)?.then_some(()).ok_or_else(missing)?;
        store.migrate(PART, MIGRATIONS)?;
        let (snapshot, ledger) = (store.snapshot()?, Ledger::new(store, name));
        let (plan, _) = ledger.plan()?.ok_or_else(missing)?;
        Ok(Self {
            ledger,
            plan,
            state: State::load(ledger)?,
            sites: Sites::load(ledger)?,
            snapshot,
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Whether the records of such a page belong in the output.
    pub(crate) fn counts(&self, marks: Marks) -> bool {
        let holds_records =
            || self.sites.groups.get(marks.pattern).is_some_and(|it| it.holds_records());
        marks.due != Due::Outside && (marks.kind == Kind::Records || holds_records())
    }

    /// The last sound output of each of a wrapper's pages, by their addresses.
    pub fn extracted(&self, member: &Member) -> impl Iterator<Item = Result<Extracted, Error>> {
        let (wrapper, mut after, mut piece) =
            (member.edition, Some(Vec::new()), Vec::new().into_iter());
        let mut next = move || {
            loop {
                if let Some(kept) = piece.find(|kept: &Kept| self.counts(kept.marks)) {
                    return kept.extracted().map(Some);
                }
                let Some(address) = after.take() else { return Ok(None) };
                let rows = self.ledger.kept_after(wrapper, address)?;
                after = rows.last().map(|last| last.address.clone());
                piece = rows.into_iter();
            }
        };
        std::iter::from_fn(move || next().map_err(Error::from).transpose())
    }

    /// Each address that is known, in no order.
    pub fn pages<E: From<wrapsmith_store::Error>>(
        &self,
        mut take: impl FnMut(PageLine) -> Result<(), E>,
    ) -> Result<(), E> {
        self.ledger.scan(|pages| {
            pages.into_iter().filter(|page| page.marks.due != Due::Outside).try_for_each(|page| {
                let raise = self.plan.raise_of(&page.address).unwrap_or(1.0);
                take(PageLine {
                    importance: page.memory.purse.importance(page.cash, self.state.rain) * raise,
                    address: page.address.to_string(),
                    kind: page.marks.kind,
                    fetched: Timestamp::from_second(page.visited).ok().filter(|_| page.visited > 0),
                    changes_a_day: page.memory.rate.map(|rate| rate.per_day()),
                    reasons: page.memory.reasons,
                })
            })
        })
    }

    pub fn patterns(&self) -> Vec<PatternLine> {
        let groups =
            (0..self.sites.hosts.len()).flat_map(|host| self.sites.backlog(host, self.state.pass));
        let mut lines: Vec<_> = groups
            .map(|(group, [waiting, left_alone])| PatternLine {
                pattern: group.pattern.name.clone(),
                read: group.read(),
                with_records: group.of_kind(Kind::Records)
                    + if group.holds_records() { group.of_kind(Kind::Thin) } else { 0 },
                copies: group.of_kind(Kind::Copy),
                waiting,
                left_alone,
            })
            .filter(|line| line.read + line.waiting + line.left_alone > 0)
            .collect();
        lines.sort_by(|a, b| a.pattern.cmp(&b.pattern));
        lines
    }

    /// Says which pages the subscribers of a `source` have picked out. They are refreshed sooner.
    pub fn set_wishes(self, source: &str, pages: &[u64]) -> Result<(), Error> {
        drop(self.snapshot);
        Ok(self.ledger.set_notes(Topic::Wishes, [(crawl_id(source), &pages)])?)
    }
}
