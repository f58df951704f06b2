//! New versions that go between two stored ones, or at either end.

use jiff::Timestamp;

use crate::{Delta, Error, Record, Version, store::Store};

pub(super) struct Splice {
    before: Option<Version>,
    added: Vec<(Version, Delta)>,
    /// Of the last added version, or else of the one before.
    pub records: Vec<Record>,
    pub next: Option<Version>,
    pub next_records: Vec<Record>,
}

impl Splice {
    pub fn after(store: &Store, source: &str, before: Option<Version>) -> Result<Self, Error> {
        let number = before.map_or(0, |it| it.number);
        let next = store.versions(source)?.into_iter().find(|it| it.number == number + 1);
        let next_records = store.records(source, next.map_or(0, |it| it.number))?;
        let records = store.records(source, number)?;
        Ok(Self { before, added: Vec::new(), records, next, next_records })
    }

    /// Of the version that has [`Self::records`].
    pub fn number(&self) -> u64 {
        self.before.map_or(0, |it| it.number) + self.added.len() as u64
    }

    pub fn push(&mut self, time: Timestamp, records: Vec<Record>) {
        let delta = Delta::between(&self.records, &records);
        let version = Version {
            number: self.number() + 1,
            time,
            records: records.len() as u64,
            counts: delta.counts(),
            last_id: self.before.map_or(0, |it| it.last_id),
        };
        self.added.push((version, delta));
        self.records = records;
    }

    /// Gives the times of the added versions.
    pub fn store(self, store: &Store, source: &str) -> Result<Vec<Timestamp>, Error> {
        let Some(((last, delta), others)) = self.added.split_last() else { return Ok(Vec::new()) };
        let mut pulse = store.pulse(source)?;
        if let Some(next) = self.next {
            // If the next version is left with no change, it was only the first to show that of the last added one.
            let rest = Delta::between(&self.records, &self.next_records);
            let shift = self.added.len() as u64 - u64::from(rest.changes.is_empty());
            store.make_room(source, next.number, shift)?;
            store.insert_version(source, last, delta)?;
            if !rest.changes.is_empty() {
                let next = Version { number: last.number + 1, counts: rest.counts(), ..next };
                store.insert_version(source, &next, &rest)?;
            }
            if pulse.announced >= next.number {
                pulse.announced += shift;
            }
        } else {
            store.add_version(source, last, &self.records, delta)?;
            // The first versions are no news.
            if self.before.is_none() {
                pulse.announced = last.number;
            }
        }
        others
            .iter()
            .try_for_each(|(version, delta)| store.insert_version(source, version, delta))?;
        store.set_pulse(source, &pulse)?;
        Ok(self.added.iter().map(|(version, _)| version.time).collect())
    }
}
