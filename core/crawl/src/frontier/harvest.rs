//! Takes in what a turn has brought. Only pages that are still due count, so a turn that ran twice counts once.

use std::collections::HashMap;

use wrapsmith_store::Error;

use super::{
    Frontier,
    discovery::{Lead, Sighting},
};
use crate::{
    ledger::{Due, Fault, Kind, Page},
    patterns::Gain,
    trends::Showing,
    turn::{Found, Harvest, Link, Records, Role, Visit},
};

/// A sitemap's entry brings no importance. This much only shows that something still leads to the page.
const MENTION: f64 = 1e-9;

/// The pages that a harvest touches, until they are written back.
#[derive(Default)]
pub(super) struct Desk {
    pub pages: HashMap<u64, Page>,
    /// The page that stands for each content.
    pub originals: HashMap<u64, u64>,
    /// `None` takes a page's records away.
    pub records: HashMap<u64, Option<Records>>,
    /// Contents with records whose page has left them, so that its copies must be read again.
    pub orphaned: Vec<u64>,
    /// Stems of which a parameter has just proved idle.
    pub simpler: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Taken {
    pub pages: u64,
    /// Those of them that took a request.
    pub fetched: u64,
    /// Whether any of them could be read.
    pub was_answered: bool,
    pub showings: Vec<Showing>,
}

impl Frontier<'_> {
    /// What a turn has brought that no worker could finish.
    pub fn failure(&self, cause: &str) -> Harvest {
        Harvest { plan: self.digest, trouble: Some(cause.into()), ..Harvest::default() }
    }

    pub fn take(&mut self, host: usize, harvest: Harvest, now: i64) -> Result<Taken, Error> {
        let Harvest { plan, mut visits, links, sitemaps, landing, trouble } = harvest;
        if plan != self.digest || host >= self.sites.hosts.len() {
            return Ok(Taken::default());
        }
        self.stirred.insert(host);
        let (pass, own) = (self.state.pass, self.sites.host_mut(host));
        own.mapped = if sitemaps.is_some() { pass } else { own.mapped };
        (own.landing, own.trouble) = (landing.or(own.landing.take()), trouble);

        let mut desk = Desk::default();
        desk.add(self.ledger.pages(visits.iter().map(|visit| visit.page))?);
        visits.retain(|visit| {
            desk.pages
                .get(&visit.page)
                .is_some_and(|it| matches!(it.marks.due, Due::Perhaps | Due::Yes))
        });
        self.fetch_kin(&visits, &mut desk)?;
        let sitemaps = sitemaps.unwrap_or_default();
        let mut leads = self.discover(sightings(&links, &sitemaps, &visits, &desk).into_iter())?;
        for lead in sitemaps.iter().filter_map(|at| *leads.get(*at as usize)?) {
            *self.unpaid.entry(lead.page).or_default() += MENTION;
        }
        let changes = links
            .iter()
            .zip(&leads)
            .filter_map(|(link, lead)| Some(((*lead)?.page, link.changed?)));
        self.ledger.note_changes(changes)?;

        let was_answered = visits.iter().any(|visit| !matches!(visit.found, Found::Failed(_)));
        let fetched =
            visits.iter().filter(|visit| !matches!(visit.found, Found::Forbidden)).count() as u64;
        let mut taken =
            Taken { pages: visits.len() as u64, fetched, was_answered, showings: Vec::new() };
        for mut visit in visits {
            if let Found::Records(records @ Records { is_clear: true, .. }) = &mut visit.found {
                let (wrapper, page) = (records.wrapper, visit.page);
                taken.showings.extend(records.hints.take().map(|hints| Showing {
                    wrapper,
                    page,
                    hints,
                }));
            }
            if let Some(mut page) = desk.pages.remove(&visit.page) {
                self.take_visit(&mut page, visit, &mut leads, &mut desk, now);
                desk.pages.insert(page.id, page);
            }
        }
        self.state.note_fetches(taken.fetched, now);
        self.save_found()?;
        self.clear(host, desk).map(|()| taken)
    }

    fn take_visit(
        &mut self,
        page: &mut Page,
        visit: Visit,
        leads: &mut [Option<Lead>],
        desk: &mut Desk,
        now: i64,
    ) {
        let (before, content_before) = (page.marks, page.content);
        let (is_read, is_answered) = match visit.found {
            Found::Failed(_) => (false, false),
            Found::Unchanged => (false, true),
            _ => (true, true),
        };
        page.address = visit.address.unwrap_or_else(|| page.address.clone());
        let mut gain = self.take_finding(page, visit.found, desk);
        self.mark(page, |marks| marks.due = Due::No);

        if before.kind != Kind::Unread {
            self.state.rain.note_revisit(self.sites.read);
        }
        if is_read {
            let cash =
                std::mem::take(&mut page.cash) + self.unpaid.remove(&page.id).unwrap_or_default();
            let share = page.memory.purse.empty(cash, self.state.rain, visit.links.len());
            let share = if page.marks.kind == Kind::Sitemap { MENTION } else { share };
            gain = gain.max(self.follow(page, &visit.links, leads, share));
        }
        self.sites.note(before.pattern, gain, page.pass == 0);
        page.pass = self.state.pass;
        if is_answered {
            // A page without records matters for its links alone.
            let has_records = before.kind.has_records() || page.marks.kind.has_records();
            let has_changed = gain > Gain::Nothing || has_records && page.content != content_before;
            if before.kind != Kind::Unread {
                page.memory.rate.get_or_insert_default().observe(now - page.visited, has_changed);
            }
            (page.visited, page.is_stale, page.memory.seen) = (now, false, visit.seen);
        }
        let turnover = &mut self.state.turnover;
        match (before.kind, page.marks.kind) {
            (Kind::Records, Kind::Gone) => turnover.vanished += 1,
            (Kind::Records, _) => turnover.kept += 1,
            (_, Kind::Records) => turnover.appeared += 1,
            _ => {}
        }
    }

    /// Sets the page's kind and fault, and says whether its own records are news.
    fn take_finding(&mut self, page: &mut Page, found: Found, desk: &mut Desk) -> Gain {
        let holds_records = self.sites.groups[page.marks.pattern].holds_records();
        let is_current = page.memory.wrapper.is_some_and(|it| self.plan.member(it).is_some());
        let had_fitted = is_current
            && (page.marks.kind == Kind::Records || page.marks.kind == Kind::Thin && holds_records);
        let (fault, reasons, gain) = match found {
            Found::Unchanged => return Gain::Nothing,
            Found::Failed(cause) => (Fault::Failed, vec![cause], Gain::Nothing),
            // Its last sound records stay.
            Found::Page { reasons, .. } if had_fitted && !reasons.is_empty() => {
                (Fault::Misfit, reasons, Gain::Nothing)
            }
            Found::Page { content, reasons, was_meant } => {
                self.settle(page, Kind::Plain, Some(content), None, desk);
                let fault = match was_meant {
                    _ if reasons.is_empty() => Fault::None,
                    true => Fault::Misfit,
                    false if self.plan.is_mixed(&page.address) => Fault::None,
                    false => Fault::Strange,
                };
                (fault, reasons, Gain::Nothing)
            }
            Found::Records(records) => {
                (Fault::None, Vec::new(), self.take_records(page, records, holds_records, desk))
            }
            Found::Sitemap | Found::Moved | Found::Nothing | Found::Forbidden => {
                let kind = if matches!(found, Found::Sitemap) { Kind::Sitemap } else { Kind::Gone };
                self.settle(page, kind, None, None, desk);
                (Fault::None, Vec::new(), Gain::Nothing)
            }
        };
        page.memory.reasons = reasons;
        self.mark(page, |marks| marks.fault = fault);
        gain
    }

    fn take_records(
        &mut self,
        page: &mut Page,
        mut records: Records,
        holds_records: bool,
        desk: &mut Desk,
    ) -> Gain {
        let marks = std::mem::take(&mut records.marks);
        let known = self.listed_records.len();
        self.listed_records.extend(&marks);
        let are_new = marks.is_empty() || self.listed_records.len() > known;
        let is_first = matches!(page.marks.kind, Kind::Unread | Kind::Plain | Kind::Gone);
        let (is_clear, wrapper) = (records.is_clear, records.wrapper);
        if is_clear {
            self.sites.pattern_mut(page.marks.pattern).wrapper = Some(wrapper);
        }
        let kind = if is_clear { Kind::Records } else { Kind::Thin };
        let is_copy = self.settle(page, kind, Some(records.content), Some(records), desk);
        page.memory.wrapper = Some(wrapper);
        if is_first && are_new && !is_copy && (is_clear || holds_records) {
            Gain::Find
        } else {
            Gain::Nothing
        }
    }

    fn clear(
        &mut self,
        host: usize,
        Desk { pages, records, orphaned, simpler, .. }: Desk,
    ) -> Result<(), Error> {
        self.ledger.save(pages.values())?;
        let records = records
            .into_iter()
            .filter_map(|(id, records)| Some((id, &pages.get(&id)?.address, records)));
        self.ledger.set_records(records.collect())?;
        let mut copies = self.ledger.pages_with(orphaned.into_iter().map(|content| !content))?;
        copies.retain(|copy| copy.marks.due == Due::No);
        copies.iter_mut().for_each(|copy| self.mark(copy, |marks| marks.due = Due::Yes));
        self.ledger.save(&copies)?;
        simpler.iter().try_for_each(|stem| self.simplify_waiting(host, stem))
    }
}

impl Desk {
    pub fn add(&mut self, pages: Vec<Page>) {
        for page in pages {
            if page.content != 0 && page.marks.kind != Kind::Copy {
                self.originals.insert(page.content, page.id);
            }
            self.pages.entry(page.id).or_insert(page);
        }
    }
}

/// For each link, unless no page that counts has it.
fn sightings<'h>(
    links: &'h [Link],
    sitemaps: &[u32],
    visits: &[Visit],
    desk: &Desk,
) -> Vec<Option<Sighting<'h>>> {
    let mut sightings: Vec<_> = links.iter().map(|_| None).collect();
    let of_visit = |visit: &Visit| {
        let finder = desk.pages.get(&visit.page).map(|page| page.marks.pattern);
        // A chain of redirects may be endless, so only its pattern's patience leads along it.
        (finder, !matches!(visit.found, Found::Moved))
    };
    let lists = visits
        .iter()
        .map(|visit| (&visit.links[..], of_visit(visit)))
        .chain([(sitemaps, (None, true))]);
    for (places, (finder, may_be_sure)) in lists {
        for at in places.iter().map(|at| *at as usize).filter(|at| *at < links.len()) {
            let is_sure = may_be_sure && links[at].role != Role::Link;
            sightings[at].get_or_insert(Sighting { link: &links[at], finder, is_sure });
        }
    }
    sightings
}
