//! What a host's next turn fetches.

use wrapsmith_store::Error;

use super::Frontier;
use crate::{
    ledger::{Due, Fault, Kind, Page},
    patterns::choose,
    turn::{Order, Role, Turn},
};

impl Frontier<'_> {
    /// `None` if the host has nothing worth fetching.
    pub fn turn(&self, host: usize, size: u64) -> Result<Option<Turn>, Error> {
        let groups = || self.sites.groups_of(host);
        let sure = groups().map(|(number, group)| (number, Due::Yes, group.due(Due::Yes)));
        let waiting =
            groups().map(|(number, group)| (number, &group.pattern, group.due(Due::Perhaps)));
        let chosen = choose(waiting, self.sites.spare(host, self.state.pass));
        let mut shares: Vec<_> =
            sure.chain(chosen.into_iter().map(|(at, count)| (at, Due::Perhaps, count))).collect();
        // A broken part of a site must not use up the host's chances before the rest has had its turn.
        shares.retain(|(.., count)| *count > 0);
        shares.sort_by_key(|(pattern, ..)| self.sites.groups[*pattern].is_failing());
        let mut pages: Vec<Page> = Vec::new();
        for (pattern, due, count) in shares {
            let count = count.min(size - pages.len() as u64);
            // The top of a tree of lists has the most cash, and only its bottom shows whether it pays.
            let group = &self.sites.groups[pattern];
            let digs = due == Due::Perhaps && !group.pattern.is_paying() && group.due(due) > count;
            let deep = if digs { count / 2 } else { 0 };
            let start = pages.len();
            for (count, are_richest) in [(count - deep, true), (deep, false)] {
                if count > 0 {
                    let mut more = self.ledger.due_pages(pattern, due, count, are_richest)?;
                    more.retain(|page| pages[start..].iter().all(|other| other.id != page.id));
                    pages.append(&mut more);
                }
            }
        }
        let own = &self.sites.hosts[host];
        Ok((!pages.is_empty()).then(|| Turn {
            crawl: self.plan.name.clone(),
            plan: self.digest,
            landing: own.landing.clone(),
            seeks_sitemaps: own.mapped < self.state.pass,
            orders: pages.into_iter().map(|page| self.order(page)).collect(),
            headers: Vec::new(),
        }))
    }

    fn order(&self, Page { id, address, marks, cash, memory, .. }: Page) -> Order {
        let own = memory.wrapper.filter(|it| self.plan.member(*it).is_some());
        // Any other page is read for its links, which a "not modified" would not bring.
        let may_be_spared = own.is_some()
            && marks.kind == Kind::Records
            && marks.fault == Fault::None
            && !memory.purse.is_full(cash, self.state.rain);
        Order {
            page: id,
            address,
            role: if self.starts.contains(&id) { Role::Start } else { memory.role },
            wrapper: own.or(self.sites.groups[marks.pattern].pattern.wrapper),
            seen: memory.seen.map(|seen| if may_be_spared { seen } else { seen.unconditional() }),
        }
    }
}
