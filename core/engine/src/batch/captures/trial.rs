//! Tries a wrapper on an archive's pages, to find those that it starts on.
//!
//! A page that does not fit is a break if it stands among pages that do, and else one that the wrapper is not for.

use std::{collections::HashSet, io, sync::Arc};

use jiff::SignedDuration;
use wrapsmith_fetch::{Capture, Fetcher, Source, Target};
use wrapsmith_page::Url;

use super::{Reader, Selection, start_of};
use crate::{Batch, Candidate, PageReport, Pages};

/// Pages that were captured this long after the last that the wrapper is for may be their successors.
const LATER: SignedDuration = SignedDuration::from_hours(1);

/// Takes out of `wanted` what the wrapper reaches by itself, and what it is not for. `all` are the captures of pages.
pub(super) fn narrow(
    selection: &Selection,
    reader: Reader,
    all: &[Capture],
    wanted: &mut Vec<Capture>,
) {
    let trial = Trial { selection, reader, fetcher: Fetcher::default() };
    let is_open = selection.choice.only.is_empty();
    let mut kin = Kin::default();
    if reader.0.navigates() {
        let reached = trial.tour(all, wanted, &mut kin);
        wanted.retain(|it| it.page().1.is_some() || !reached.contains(it.address()));
    } else if is_open {
        for capture in wanted.iter().filter(|it| it.content().is_some()) {
            if !kin.has(capture.address())
                && trial.is_clear(capture)
                && trial.fits(capture).is_some()
            {
                kin.add(capture.address());
            }
        }
    }
    if !is_open {
        return;
    }
    let last = wanted.iter().filter(|it| kin.has(it.address())).map(Capture::time).max();
    start_of(reader).iter().for_each(|start| kin.add(start.as_str()));
    let may_succeed = |it: &Capture| last.is_none_or(|last| it.time().duration_since(last) > LATER);
    wanted.retain(|it| kin.has(it.address()) || it.content().is_some() && may_succeed(it));
}

struct Trial<'a> {
    selection: &'a Selection,
    reader: Reader<'a>,
    fetcher: Fetcher,
}

impl Trial<'_> {
    /// The addresses that the wrapper reaches from others. Older captures tell of pages that a list no longer has.
    fn tour(&self, all: &[Capture], wanted: &[Capture], kin: &mut Kin) -> HashSet<Arc<str>> {
        let mut open: HashSet<_> = wanted.iter().map(Capture::page).collect();
        let mut reached = HashSet::new();
        for capture in all {
            if open.is_empty() {
                break;
            }
            if capture.page().1.is_none() && reached.contains(capture.address()) {
                continue;
            }
            open.remove(&capture.page());
            if let Some(addresses) = self.fits(capture) {
                kin.add(capture.address());
                for address in addresses.into_iter().filter(|it| it != capture.address()) {
                    open.remove(&(address.clone(), None));
                    reached.insert(address);
                }
            }
        }
        reached
    }

    /// Without a profile, a wrapper fits any page with a heading. It is for those that have most of its fields.
    fn is_clear(&self, capture: &Capture) -> bool {
        let (wrapper, params) = self.reader;
        if wrapper.profile().is_some() {
            return true;
        }
        let target = Target::named(Source::Capture(capture.clone()), None);
        let page = self.fetcher.get(&target).ok().and_then(|it| Candidate::new(target, it).ok());
        self.selection.archive.take_usage();
        page.is_some_and(|page| wrapper.try_on(&page, &self.fetcher, params).is_clear)
    }

    /// If the wrapper fits a page, all the addresses that it read from there.
    fn fits(&self, capture: &Capture) -> Option<HashSet<Arc<str>>> {
        let (wrapper, params) = self.reader;
        let pages = Pages::one(Source::Capture(capture.clone()));
        let batch = Batch { params, ..Batch::new(wrapper, &self.fetcher, &pages) };
        let mut first_fits = None;
        let summary = batch.run(io::sink(), |_, report| {
            first_fits.get_or_insert(matches!(report, PageReport::Fits));
        });
        let usage = self.selection.archive.take_usage();
        (summary.is_ok() && first_fits == Some(true)).then_some(usage.addresses)
    }
}

/// Addresses like those of the pages that fit: on one host, as deep, and with a step in common.
#[derive(Default)]
struct Kin(HashSet<String>);

impl Kin {
    fn add(&mut self, address: &str) {
        self.0.extend(traits(address));
    }

    fn has(&self, address: &str) -> bool {
        traits(address).iter().any(|it| self.0.contains(it))
    }
}

fn traits(address: &str) -> Vec<String> {
    let Ok(address) = Url::parse(address) else { return Vec::new() };
    let steps: Vec<_> = address.path().split('/').filter(|step| !step.is_empty()).collect();
    let place =
        format!("{} {:?} {}", address.host_str().unwrap_or_default(), address.port(), steps.len());
    if steps.len() < 2 {
        return vec![place];
    }
    let letters = |step: &str| step.replace(|c: char| c.is_ascii_digit(), "");
    steps.iter().enumerate().map(|(at, step)| format!("{place} {at} {}", letters(step))).collect()
}
