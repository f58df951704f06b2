//! Enters the versions that a break kept out of history, from the pages that an archive has of that time.

mod ids;
mod splice;

use std::{ops::Range, path::PathBuf};

use ids::Ids;
use jiff::Timestamp;
use splice::Splice;
use wrapsmith_engine::{Capture, Fetcher, Pages};

use wrapsmith_schema::Element;
use wrapsmith_script::StepKind;

use crate::{
    Error, Record, Version, Watch,
    file::Source,
    reading::{self, Failure},
    store::Store,
    xml,
};

/// What became of the archived visits that fall into gaps.
#[derive(Debug, Default)]
pub struct Filled {
    pub visits: usize,
    /// The new versions, the earliest first.
    pub versions: Vec<Version>,
    pub failures: Vec<FailedVisit>,
    /// A message for each file that could not be read to its end.
    pub damage: Vec<String>,
}

/// A visit that still gives no sound records.
#[derive(Debug)]
pub struct FailedVisit {
    pub time: Timestamp,
    pub reasons: Vec<String>,
    /// Otherwise the archive lacks pages of it.
    pub is_misfit: bool,
}

impl Watch {
    /// Runs a source's wrapper over the visits in `archives` that were made while it was broken, or before its first
    /// version. Stored versions keep their records and ids. Subscribers are told nothing: they have heard the sum of
    /// these changes at the first sound visit after the gap, or will.
    pub fn fill(&self, source: &str, archives: &[PathBuf]) -> Result<Filled, Error> {
        let source = self.source(source)?;
        let refusal = |cause| Error::NoFilling { name: source.name.clone(), cause };
        let wrapsmith_engine::Source::Address(start) = &source.start else {
            return Err(refusal("it starts on a saved page"));
        };
        if source.crawl.is_some() {
            return Err(refusal(
                "it is a crawl's; `wrapsmith run` gives the records of the archive",
            ));
        }
        let script = source.wrapper.script();
        if script.submits() {
            return Err(refusal("an archive does not tell which search was its own"));
        }
        let pages = script.pages();
        let mut steps = pages.iter().flat_map(|page| script.steps(page.as_ref()).list());
        if steps.any(|step| matches!(step.kind, StepKind::More(_))) {
            return Err(refusal("an archive does not tell whether `more` worked during the break"));
        }
        let store = Store::claim(&self.store)?;
        let archive = Pages::archive_of(archives)?;
        let mut visits = archive.visits(start);
        if visits.is_empty() {
            return Err(wrapsmith_engine::Error::Archive(source.start.to_string()).into());
        }
        let (versions, breaks) = (store.versions(&source.name)?, store.breaks(&source.name)?);
        let is_missed = |time: Timestamp| {
            versions.first().is_none_or(|first| time < first.time)
                || breaks.iter().any(|it| it.contains(&time))
        };
        visits.retain(|visit| visit.content().is_some() && is_missed(visit.time()));
        visits.dedup_by_key(|visit| second_of(visit));

        let damage = archive
            .damage()
            .iter()
            .map(|(file, cause)| format!("cannot read {}: {cause}", file.display()));
        let filled = Filled { damage: damage.collect(), ..Filled::default() };
        let mut filling = Filling { source, store: &store, fetcher: Fetcher::default(), filled };
        store.transaction(|| filling.fill(&visits, &versions, &breaks))?;
        Ok(filling.filled)
    }
}

struct Filling<'a> {
    source: &'a Source,
    store: &'a Store,
    fetcher: Fetcher,
    filled: Filled,
}

/// Visits that no version and no sound visit comes between.
struct Gap<'a> {
    visits: &'a [Capture],
    before: Option<Version>,
    /// The time of the sound visit that ended the break.
    end: Option<Timestamp>,
}

impl Filling<'_> {
    /// The latest gap comes first, so that the versions before it keep their numbers meanwhile.
    fn fill(
        &mut self,
        visits: &[Capture],
        versions: &[Version],
        breaks: &[Range<Timestamp>],
    ) -> Result<(), Error> {
        let (name, store) = (&self.source.name, self.store);
        let bounds = |visit: &Capture| {
            let end = breaks.iter().find(|it| it.contains(&visit.time())).map(|it| it.end);
            (in_force(versions, visit.time()), end.filter(|end| *end != Timestamp::MAX))
        };
        let mut ids = Ids::new(self.source, store, versions.last().map_or(0, |it| it.last_id));
        let mut times = Vec::new();
        for visits in visits.chunk_by(|a, b| bounds(a) == bounds(b)).rev() {
            let (before, end) = bounds(&visits[0]);
            times.extend(self.fill_gap(Gap { visits, before, end }, &mut ids)?);
        }
        ids.finish()?;
        times.sort();
        let versions = store.versions(name)?;
        self.filled.versions = times.into_iter().filter_map(|it| in_force(&versions, it)).collect();
        self.filled.failures.sort_by_key(|it| it.time);
        Ok(())
    }

    /// Gives the times of the new versions.
    fn fill_gap(
        &mut self,
        Gap { visits, before, end }: Gap,
        ids: &mut Ids,
    ) -> Result<Vec<Timestamp>, Error> {
        let (name, store) = (&self.source.name, self.store);
        let mut splice = Splice::after(store, name, before)?;
        // A visit that found the records as they were before the break has left no version.
        let silent_end = end.filter(|end| splice.next.is_none_or(|next| *end < next.time));
        let ahead =
            if silent_end.is_some() { splice.records.clone() } else { splice.next_records.clone() };
        for (at, visit) in visits.iter().enumerate() {
            // A watch reads the page again for its repair, without all that it links to.
            let is_second_look = at > 0 && visit.is_second_look_at(&visits[at - 1]);
            let Some(elements) = self.read(visit, is_second_look) else { continue };
            let lines: Vec<String> = elements.iter().map(xml::line).collect();
            if splice.number() == 0 || !splice.records.iter().map(Record::xml).eq(&lines) {
                let time = second_of(visit);
                splice.push(time, ids.identify([&splice.records, &ahead], &elements, lines, time)?);
            }
        }
        if let Some(end) = silent_end.filter(|_| splice.records != ahead) {
            splice.push(end, ahead);
        }
        splice.store(store, name)
    }

    fn read(&mut self, visit: &Capture, may_fail: bool) -> Option<Vec<Element>> {
        let start = wrapsmith_engine::Source::Capture(visit.clone().strict());
        let (source, pages) = (self.source, Pages::one(start));
        let document = reading::document(&source.wrapper, &pages, &source.params, &self.fetcher);
        let reading = document.and_then(|document| source.records(&document));
        self.filled.visits += usize::from(!may_fail);
        let note = |failure: Failure| {
            let (is_misfit, reasons) = (!failure.unfit.is_empty(), failure.reasons);
            let failure = FailedVisit { time: second_of(visit), reasons, is_misfit };
            self.filled.failures.extend(Some(failure).filter(|_| !may_fail));
        };
        reading.map_err(note).ok()
    }
}

/// History counts in seconds.
fn second_of(visit: &Capture) -> Timestamp {
    Timestamp::from_second(visit.time().as_second()).unwrap_or(visit.time())
}

fn in_force(versions: &[Version], time: Timestamp) -> Option<Version> {
    versions[..versions.partition_point(|it| it.time <= time)].last().copied()
}
