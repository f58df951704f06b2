//! A sound visit becomes a version, and its changes become events.

use std::hash::{DefaultHasher, Hash, Hasher};

use wrapsmith_schema::Element;

use super::{Pulse, Report, Reporter, Work, pulse::Verdict};
use crate::{Delta, Error, Event, Kind, Record, Version, file::Source, versions::Pairing, xml};

impl Work<'_> {
    pub(super) fn take_records(
        &self,
        source: &Source,
        pulse: &mut Pulse,
        elements: &[Element],
        report: Reporter,
    ) -> Result<(), Error> {
        let version = self.conclude(source, pulse, |pulse| self.write(source, pulse, elements))?;
        report(Report::Visited { source: &source.name, version });
        Ok(())
    }

    /// Gives the new version, if there is one.
    fn write(
        &self,
        source: &Source,
        pulse: &mut Pulse,
        elements: &[Element],
    ) -> Result<Option<Version>, Error> {
        let (name, store) = (source.name.as_str(), &self.store);
        let lines: Vec<String> = elements.iter().map(xml::line).collect();
        let verdict = pulse.note_records(content_hash(&lines), self.now);
        let last = store.last_version(name)?;
        let last_number = last.map_or(0, |last| last.number);
        let mut old = store.records(name, last_number)?;

        let (mut records, mut delta, mut version) = (old.clone(), Delta::default(), None);
        if last.is_none() || !old.iter().map(Record::xml).eq(&lines) {
            let mut last_id = last.map_or(0, |last| last.last_id);
            records = self.identify(source, &old, elements, lines, &mut last_id)?;
            delta = Delta::between(&old, &records);
            let new = version.insert(Version {
                number: last_number + 1,
                time: last.map_or(self.now, |last| last.time.max(self.now)),
                records: records.len() as u64,
                counts: delta.counts(),
                last_id,
            });
            store.add_version(name, new, &records, &delta)?;
        }
        let number = version.map_or(last_number, |new: Version| new.number);
        let event = |kind| Event { version: Some(number), ..Event::new(kind, name, self.now) };
        if pulse.trouble.take().is_some() {
            store.end_break(name, self.now)?;
            self.tell_trouble(event(Kind::Well))?;
        }
        match verdict {
            // The first version is no news.
            _ if last.is_none() => pulse.announced = number,
            Verdict::Changes => {
                if pulse.announced < last_number {
                    store.rewind(name, &mut old, last_number, pulse.announced)?;
                    delta = Delta::between(&old, &records);
                }
                self.announce(source, number, &delta)?;
                pulse.announced = number;
            }
            Verdict::Flapping => self.tell_trouble(event(Kind::Flapping))?,
            Verdict::Nothing => {}
        }
        Ok(version)
    }

    /// Gives each record the id that it had, in the last version or before it went away; or else the next one.
    fn identify(
        &self,
        source: &Source,
        old: &[Record],
        elements: &[Element],
        lines: Vec<String>,
        last_id: &mut u64,
    ) -> Result<Vec<Record>, Error> {
        let pairing = Pairing::of(old, elements, &lines, &source.identity);
        let some_are_absent = *last_id > old.len() as u64;
        let mut records = Vec::with_capacity(lines.len());
        for ((line, element), partner) in lines.into_iter().zip(elements).zip(&pairing.partners) {
            let known = match partner {
                Some(at) => Some(old[*at].id),
                None if some_are_absent => {
                    self.store.take_absent(&source.name, pairing.mark(element))?
                }
                None => None,
            };
            *last_id += u64::from(known.is_none());
            records.push(Record { id: known.unwrap_or(*last_id), xml: line.into() });
        }
        for gone in pairing.unpaired(old.len()).map(|at| &old[at]) {
            self.store.note_absent(&source.name, pairing.mark(&gone.element()), gone.id)?;
        }
        Ok(records)
    }
}

/// Another build may hash otherwise, which at worst lets one swing pass for a change.
fn content_hash(lines: &[String]) -> u64 {
    lines.iter().fold(0, |sum: u64, line| {
        let mut hasher = DefaultHasher::new();
        line.hash(&mut hasher);
        sum.wrapping_add(hasher.finish())
    })
}
