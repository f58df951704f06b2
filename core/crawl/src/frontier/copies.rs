//! One page under several addresses. The shortest stands for it, and only that one has records.

use wrapsmith_store::Error;

use super::{Frontier, harvest::Desk};
use crate::{
    Address,
    ledger::{Due, Kind, Page},
    patterns::{may_be_idle, stem},
    turn::{Found, Records, Visit},
};

/// Of an address with more parameters, only so many are put to the test.
const MOST_TESTED: usize = 4;

impl Frontier<'_> {
    /// Adds the pages that the visited ones may be copies of.
    pub(super) fn fetch_kin(&self, visits: &[Visit], desk: &mut Desk) -> Result<(), Error> {
        let content = |visit: &Visit| match &visit.found {
            Found::Records(Records { content, .. }) | Found::Page { content, .. } => {
                Some(content ^ self.ledger.crawl)
            }
            _ => None,
        };
        let addresses =
            visits.iter().filter_map(|visit| Some(&desk.pages.get(&visit.page)?.address));
        let plainer: Vec<_> =
            addresses.flat_map(|address| self.plainer(address)).map(|(_, id)| id).collect();
        desk.add(self.ledger.pages_with(visits.iter().filter_map(content))?);
        desk.add(self.ledger.pages(plainer)?);
        Ok(())
    }

    /// Each parameter that may be idle, with the page that lacks just that one.
    fn plainer<'a>(&self, address: &'a Address) -> impl Iterator<Item = (&'a str, u64)> {
        let names = address.parameters().filter(|(_, value)| may_be_idle(value)).take(MOST_TESTED);
        names.map(|(name, _)| {
            (name, self.plan.id_of(&address.clone().without(|other, _| other == name)))
        })
    }

    /// Gives a page its new kind, content and records, or makes it a copy. Returns whether another page has the same.
    pub(super) fn settle(
        &mut self,
        page: &mut Page,
        kind: Kind,
        content: Option<u64>,
        records: Option<Records>,
        desk: &mut Desk,
    ) -> bool {
        let content = content.map_or(0, |content| content ^ self.ledger.crawl);
        if page.marks.kind != Kind::Copy && page.content != content {
            desk.originals.remove(&page.content);
            desk.orphaned.extend(page.marks.kind.has_records().then_some(page.content));
        }
        if records.is_some() || page.marks.kind.has_records() {
            desk.records.insert(page.id, records);
        }
        (page.content, page.memory.wrapper) = (content, None);
        self.mark(page, |marks| marks.kind = kind);
        if content == 0 {
            return false;
        }
        self.weigh_parameters(page, desk);
        let original = desk.originals.get(&content).and_then(|id| desk.pages.remove(id));
        let Some(mut other) = original else {
            desk.originals.insert(content, page.id);
            return false;
        };
        self.note_twins(page, &other, desk);
        let rank = |it: &Page| {
            (it.marks.due == Due::Outside, it.address.as_str().len(), it.address.to_string())
        };
        let (original, copy) =
            if rank(page) < rank(&other) { (page, &mut other) } else { (&mut other, page) };
        desk.originals.insert(content, original.id);
        if copy.marks.kind.has_records() {
            desk.records.insert(copy.id, None);
        }
        copy.content = !content;
        self.mark(copy, |marks| marks.kind = Kind::Copy);
        desk.pages.insert(other.id, other);
        true
    }

    fn weigh_parameters(&mut self, page: &Page, desk: &Desk) {
        let differs = |id: &u64| {
            desk.pages.get(id).is_some_and(|it| it.content != 0 && !it.has_content(page.content))
        };
        let names: Vec<_> = self.plainer(&page.address).filter(|(_, id)| differs(id)).collect();
        for (name, _) in names {
            let (host, stem) = self.stem_of(page);
            self.sites.host_mut(host).parameters.note_difference(&stem, name);
        }
    }

    fn note_twins(&mut self, page: &Page, other: &Page, desk: &mut Desk) {
        let (host, stem) = self.stem_of(page);
        let twins = [&page.address, &other.address];
        if self.sites.host_mut(host).parameters.note_twins(&stem, twins, page.content) {
            desk.simpler.push(stem);
        }
    }

    fn stem_of(&self, page: &Page) -> (usize, String) {
        let group = &self.sites.groups[page.marks.pattern];
        (group.host, stem(&group.pattern.name).into())
    }
}
