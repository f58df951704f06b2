//! Questions about what is stored. Nothing here changes it.

mod fill;
mod proposal;
mod query;
mod survey;
mod table;
mod track;

use std::path::Path;

pub use fill::{FailedVisit, Filled};
use jiff::Timestamp;
pub use query::{Answer, DELTA_NAMES, Question, RECORD_NAMES, Selection, unreadable};
pub use survey::Survey;
pub use table::{Row, Table};
pub use track::Point;
use wrapsmith_script::{Formula, time_in};

use crate::{
    Delta, Error, Event, Kind, Record, Trouble, Version, Watch, file::Scope, round::Pulse,
    store::Store, xml,
};

pub struct History<'w> {
    watch: &'w Watch,
    store: Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Version(u64),
    /// Stands for the last version up to then.
    Time(Timestamp),
}

/// How a source is doing.
#[derive(Clone, Debug)]
pub struct Status {
    pub last: Option<Version>,
    pub visited: Option<Timestamp>,
    pub next_visit: Timestamp,
    pub is_flapping: bool,
    pub trouble: Option<Trouble>,
}

impl Status {
    fn of(
        store: &Store,
        source: &str,
        next_visit: impl FnOnce(&Pulse) -> Timestamp,
    ) -> Result<Self, Error> {
        let pulse = store.pulse(source)?;
        Ok(Self {
            last: store.last_version(source)?,
            visited: pulse.visited(),
            next_visit: next_visit(&pulse),
            is_flapping: pulse.is_flapping,
            trouble: pulse.trouble,
        })
    }
}

/// What happened to a source between two of its versions, either of which may be the earlier.
pub struct Changes<'w> {
    source: &'w crate::file::Source,
    from: u64,
    to: Version,
    pub delta: Delta,
}

impl Watch {
    /// A time as ISO 8601 writes it, in the file's zone unless it has an offset.
    pub fn time(&self, text: &str) -> Result<Timestamp, Error> {
        time_in(text, &self.zone).ok_or_else(|| Error::Time(text.into()))
    }

    /// A version's number, or a time. A date stands for the end of that day.
    pub fn moment(&self, text: &str) -> Result<Moment, Error> {
        let time = || self.time(&format!("{}T23:59:59", text.trim())).or_else(|_| self.time(text));
        text.parse().map(Moment::Version).or_else(|_| time().map(Moment::Time))
    }
}

impl Moment {
    /// The last of the `versions` that counts at this moment.
    fn among(self, versions: &[Version]) -> Option<&Version> {
        match self {
            Self::Version(number) => versions.iter().find(|it| it.number == number),
            Self::Time(time) => versions.iter().rfind(|it| it.time <= time),
        }
    }

    fn missing_in(self, source: &str) -> Error {
        let moment = match self {
            Self::Version(number) => number.to_string(),
            Self::Time(time) if time == Timestamp::MAX => "yet".into(),
            Self::Time(time) => format!("as early as {time}"),
        };
        Error::NoVersion { name: source.into(), moment }
    }
}

impl<'w> History<'w> {
    pub fn open(watch: &'w Watch) -> Result<Self, Error> {
        Ok(Self { watch, store: Store::read(&watch.store)? })
    }

    pub fn status(&self, source: &str, now: Timestamp) -> Result<Status, Error> {
        let (schedule, zone) = (self.watch.source(source)?.schedule.as_ref(), &self.watch.zone);
        let _snapshot = self.store.snapshot()?;
        Status::of(&self.store, source, |pulse| pulse.next_visit(schedule, now, zone))
    }

    pub fn versions(&self, source: &str) -> Result<Vec<Version>, Error> {
        self.store.versions(&self.watch.source(source)?.name)
    }

    pub fn records(&self, source: &str, at: Moment) -> Result<Vec<Record>, Error> {
        let _snapshot = self.store.snapshot()?;
        let versions = self.versions(source)?;
        self.store.records(source, at.among(&versions).ok_or(at.missing_in(source))?.number)
    }

    /// Without `to`, up to the last version; without `from`, since the one before `to`. Version 0, like any time before
    /// the first version, has no records.
    pub fn changes(
        &self,
        source: &str,
        from: Option<Moment>,
        to: Option<Moment>,
    ) -> Result<Changes<'w>, Error> {
        let _snapshot = self.store.snapshot()?;
        let (versions, to) = (self.versions(source)?, to.unwrap_or(Moment::Time(Timestamp::MAX)));
        let to = *to.among(&versions).ok_or(to.missing_in(source))?;
        let from = match from.map(|from| (from, from.among(&versions))) {
            None => to.number - 1,
            Some((_, Some(version))) => version.number,
            Some((Moment::Version(0) | Moment::Time(_), None)) => 0,
            Some((from, None)) => return Err(from.missing_in(source)),
        };
        let delta = if from + 1 == to.number {
            self.store.delta(source, to.number)?
        } else {
            let (first, last) = (from.min(to.number), from.max(to.number));
            let later = self.store.records(source, last)?;
            let mut earlier = later.clone();
            self.store.rewind(source, &mut earlier, last, first)?;
            if from == first {
                Delta::between(&earlier, &later)
            } else {
                Delta::between(&later, &earlier)
            }
        };
        Ok(Changes { source: self.watch.source(source)?, from, to, delta })
    }
}

impl Changes<'_> {
    /// A `complete` delta can also be undone. A partial one holds just enough to bring a copy up to date.
    pub fn xml(&self, complete: bool) -> String {
        let attributes = delta_attributes(&self.source.name, self.from, &self.to);
        xml::document(&self.delta.element(attributes, complete))
    }

    /// As a subscriber to everything would get them.
    pub fn events(&self) -> Vec<Event> {
        let blank = Event::new(Kind::Changed, &self.source.name, self.to.time);
        let events = self.delta.changes.iter().filter_map(|change| {
            let event =
                Event { id: Some(change.id()), version: Some(self.to.number), ..blank.clone() };
            event.about(&change.elements(), &self.source.shape)
        });
        events.collect()
    }
}

fn delta_attributes(source: &str, from: u64, to: &Version) -> Vec<(&'static str, String)> {
    let values = [source.into(), from.to_string(), to.number.to_string(), to.time.to_string()];
    ["source", "from", "to", "time"].into_iter().zip(values).collect()
}

/// A formula that a user typed, checked against the scope's DTD.
fn formula(text: &str, scope: &Scope, more_names: &[&str]) -> Result<Formula, Error> {
    let checked = Formula::parse(text).and_then(|formula| {
        formula.check_variables(&["now", "zone"])?;
        scope.shape.check_names(&formula, more_names).map(|()| formula)
    });
    Ok(checked.map_err(wrapsmith_engine::Error::in_script(text, Path::new("query")))?)
}
