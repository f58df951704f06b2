//! Enters the addresses that pages lead to.

use std::collections::HashMap;

use wrapsmith_store::Error;

use super::{Frontier, Known};
use crate::{
    Address,
    ledger::{Due, Kind, Page},
    patterns::{Gain, stem},
    turn::{Link, Role},
};

/// A closed pattern keeps no more addresses than this. The others are found again if it opens.
const KEPT_WHEN_CLOSED: u64 = 1000;
/// One in so many addresses keeps its idle parameters, in case they matter there.
const SPOT_CHECK: u64 = 64;
/// A page is of use as a list if it is the first to list so many pages with records, though they were known.
const LIST: usize = 3;

/// A link, and the page that first has it.
pub(super) struct Sighting<'h> {
    pub link: &'h Link,
    pub finder: Option<usize>,
    /// Whether to fetch it however its pattern does.
    pub is_sure: bool,
}

/// Where a link leads.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub page: u64,
    pattern: usize,
    /// Until a page has had the credit for it.
    is_new: bool,
}

impl Frontier<'_> {
    /// Gives a lead for each sighting, unless its address is not worth keeping.
    pub(super) fn discover<'h>(
        &mut self,
        sightings: impl Iterator<Item = Option<Sighting<'h>>>,
    ) -> Result<Vec<Option<Lead>>, Error> {
        let mut unknown = HashMap::new();
        let pages: Vec<_> = sightings.map(|it| self.identify(&it?, &mut unknown)).collect();
        let existing = self.ledger.existing(unknown.keys().copied())?;
        let mut found: Vec<Page> = unknown.into_values().collect();
        found.sort_unstable_by_key(|page| page.id.cast_signed());
        found.retain(|page| {
            let (group, is_new) =
                (&self.sites.groups[page.marks.pattern], !existing.contains(&page.id));
            let is_surplus =
                group.pattern.is_closed() && group.due(Due::Perhaps) >= KEPT_WHEN_CLOSED;
            if is_new && is_surplus && page.marks.due != Due::Yes {
                return false;
            }
            self.known
                .insert(page.id, Known { pattern: page.marks.pattern as u32, is_listed: false });
            if is_new {
                self.stirred.insert(group.host);
                self.sites.count(page.marks, 1);
            }
            is_new
        });

        let is_new = |page: u64| {
            found.binary_search_by_key(&page.cast_signed(), |it| it.id.cast_signed()).is_ok()
        };
        let lead = |page| {
            Some(Lead {
                page,
                pattern: self.known.get(&page)?.pattern as usize,
                is_new: is_new(page),
            })
        };
        let leads = pages.into_iter().map(|page| lead(page?)).collect();
        self.found.append(&mut found);
        Ok(leads)
    }

    /// New pages are written with their first cash, by which they are put in order.
    pub(super) fn save_found(&mut self) -> Result<(), Error> {
        let mut found = std::mem::take(&mut self.found);
        found
            .iter_mut()
            .for_each(|page| page.cash = self.unpaid.remove(&page.id).unwrap_or_default());
        self.ledger.save(&found)
    }

    /// The page that a link means. It is added to the `unknown` unless memory has it.
    fn identify(
        &mut self,
        sighting: &Sighting<'_>,
        unknown: &mut HashMap<u64, Page>,
    ) -> Option<u64> {
        let Sighting { link, finder, is_sure } = *sighting;
        if self.known.contains_key(&link.page) {
            return Some(link.page);
        }
        let mut enter = |frontier: &mut Self, id, address: Address| {
            let is_sure = is_sure || frontier.plan.raise_of(&address).is_some();
            let place = (
                frontier.sites.place(&address, finder),
                if is_sure { Due::Yes } else { Due::Perhaps },
            );
            if !frontier.known.contains_key(&id) {
                unknown.entry(id).or_insert(Page::new(
                    id,
                    address,
                    link.role,
                    place,
                    frontier.state.rain,
                ));
            }
            id
        };
        let address = Address::stored(&link.address).ok()?;
        let Some(simple) = self.simplify(&address, finder).filter(|_| !is_sure) else {
            return Some(enter(self, link.page, address));
        };
        if link.page.is_multiple_of(SPOT_CHECK) {
            enter(self, link.page, address);
        }
        Some(enter(self, self.plan.id_of(&simple), simple))
    }

    fn simplify(&mut self, address: &Address, finder: Option<usize>) -> Option<Address> {
        address.url().query()?;
        let number = self.sites.place(address, finder);
        let group = &self.sites.groups[number];
        let simple =
            self.sites.hosts[group.host].parameters.simplify(stem(&group.pattern.name), address);
        simple.filter(|simple| self.plan.perimeter.admits(simple, Role::Link))
    }

    /// Enters the waiting addresses of a stem anew, now that one of its parameters is known to be idle.
    pub(super) fn simplify_waiting(&mut self, host: usize, own_stem: &str) -> Result<(), Error> {
        self.pay()?;
        let groups =
            self.sites.groups_of(host).filter(|(_, it)| stem(&it.pattern.name) == own_stem);
        let groups: Vec<_> = groups
            .filter(|(_, it)| it.pattern.name != own_stem)
            .map(|(at, it)| (at, it.due(Due::Perhaps)))
            .collect();
        for (pattern, waiting) in groups {
            let mut pages = self.ledger.due_pages(pattern, Due::Perhaps, waiting, true)?;
            pages.retain(|page| self.simplify(&page.address, None).is_some());
            self.ledger.delete(pages.iter().map(|page| page.id))?;
            let mut links = Vec::new();
            for Page { id, address, marks, memory, .. } in &pages {
                self.sites.count(*marks, -1);
                self.known.remove(id);
                links.push(Link {
                    page: *id,
                    address: address.to_string(),
                    role: memory.role,
                    changed: None,
                });
            }
            let leads = self.discover(
                links.iter().map(|link| Some(Sighting { link, finder: None, is_sure: false })),
            )?;
            for (lead, page) in leads.iter().zip(&pages) {
                lead.iter()
                    .for_each(|lead| *self.unpaid.entry(lead.page).or_default() += page.cash);
            }
            self.save_found()?;
        }
        Ok(())
    }

    /// Gives each of a page's links its share, and says what they are worth to the crawl.
    pub(super) fn follow(
        &mut self,
        page: &Page,
        links: &[u32],
        leads: &mut [Option<Lead>],
        share: f64,
    ) -> Gain {
        let (mut gain, mut first_listed) = (Gain::Nothing, 0);
        let is_list = page.marks.kind == Kind::Plain;
        for link in links {
            let Some(Some(lead)) = leads.get_mut(*link as usize) else { continue };
            *self.unpaid.entry(lead.page).or_default() += share;
            let (group, is_new) =
                (&self.sites.groups[lead.pattern], std::mem::take(&mut lead.is_new));
            if group.holds_records() && !group.pattern.is_closed() {
                let known = self.known.get_mut(&lead.page).filter(|_| is_list);
                first_listed += usize::from(
                    known.is_some_and(|it| !std::mem::replace(&mut it.is_listed, true)),
                );
                if is_new || first_listed >= LIST {
                    gain = Gain::Find;
                }
            } else if is_new && group.pattern.is_paying() && lead.pattern != page.marks.pattern {
                gain = gain.max(Gain::Lead);
            }
        }
        gain
    }
}
