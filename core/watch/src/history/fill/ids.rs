//! Ids for the records of a version that comes between others, which keep theirs.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use wrapsmith_schema::Element;

use crate::{Error, Record, file::Source, store::Store, versions::Pairing};

pub(super) struct Ids<'a> {
    source: &'a Source,
    store: &'a Store,
    last_id: u64,
    /// Of the records that came or went in a gap, by the mark that they would come back with.
    marked: HashMap<u64, u64>,
}

impl<'a> Ids<'a> {
    pub fn new(source: &'a Source, store: &'a Store, last_id: u64) -> Self {
        Self { source, store, last_id, marked: HashMap::new() }
    }

    /// Gives each record the id that it has in the version before, or in the next stored one, or at any other time.
    pub fn identify(
        &mut self,
        [before, ahead]: [&[Record]; 2],
        elements: &[Element],
        lines: Vec<String>,
        time: Timestamp,
    ) -> Result<Vec<Record>, Error> {
        let [back, forth] =
            [before, ahead].map(|it| Pairing::of(it, elements, &lines, &self.source.identity));
        let mut taken: HashSet<u64> =
            back.partners.iter().flatten().map(|at| before[*at].id).collect();
        let mut records = Vec::with_capacity(lines.len());
        for (at, line) in lines.into_iter().enumerate() {
            let id = match back.partners[at] {
                Some(partner) => before[partner].id,
                None => {
                    let later = forth.partners[at].map(|partner| ahead[partner].id);
                    self.newcomer(later, back.mark(&elements[at]), &mut taken, time)?
                }
            };
            records.push(Record { id, xml: line.into() });
        }
        let gone = back.unpaired(before.len()).map(|at| &before[at]);
        self.marked.extend(gone.map(|record| (back.mark(&record.element()), record.id)));
        Ok(records)
    }

    fn newcomer(
        &mut self,
        later: Option<u64>,
        mark: u64,
        taken: &mut HashSet<u64>,
        time: Timestamp,
    ) -> Result<u64, Error> {
        let mut known = [later, self.marked.get(&mark).copied()]
            .into_iter()
            .flatten()
            .find(|id| !taken.contains(id));
        if known.is_none() {
            known =
                self.store.take_absent(&self.source.name, mark)?.filter(|id| !taken.contains(id));
        }
        self.last_id += u64::from(known.is_none());
        let id = known.unwrap_or(self.last_id);
        taken.insert(id);
        self.marked.insert(mark, id);
        self.store.note_seen(&self.source.name, id, time).map(|()| id)
    }

    /// Leaves the store what later visits need to go on from.
    pub fn finish(self) -> Result<(), Error> {
        let Self { source: Source { name, .. }, store, last_id, marked } = self;
        let Some(last) = store.last_version(name)? else { return Ok(()) };
        let present: HashSet<u64> =
            store.records(name, last.number)?.iter().map(|it| it.id).collect();
        for (mark, id) in marked {
            match present.contains(&id) {
                true => drop(store.take_absent(name, mark)?),
                false => store.note_absent(name, mark, id)?,
            }
        }
        store.set_last_id(name, last.number, last_id)
    }
}
