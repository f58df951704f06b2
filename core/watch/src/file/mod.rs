//! The `.watch` file: what to visit, and whom to tell of what.

mod grammar;
mod index;
mod mapping;
mod subscription;
mod wish;

use std::{
    collections::HashMap,
    io::Write,
    path::{Path, PathBuf},
};

use index::Index;
use jiff::{Timestamp, tz::TimeZone};
use lettre::message::Mailbox;
pub use mapping::Mapping;
pub use subscription::{Action, Errand, Subscription, Trigger};
pub use wish::{Destination, Interest, Wish};
use wrapsmith_engine::{Draft, Wrapper, read_text_file};
use wrapsmith_script::Params;
use wrapsmith_store::Location;

use crate::{Error, Record, schedule::Schedule, shape::Shape, versions::Identity};

/// The watch file of a project, within its folder.
const IN_PROJECT: &str = "wrapper.watch";

/// A watch file with its wrappers, checked and ready for a [`Round`](crate::Round).
pub struct Watch {
    pub(crate) file: PathBuf,
    text: String,
    pub(crate) store: Location,
    pub(crate) zone: TimeZone,
    pub(crate) sender: Option<Mailbox>,
    pub(crate) sources: Vec<Source>,
    pub(crate) scopes: Vec<Scope>,
    pub(crate) subscriptions: Vec<Subscription>,
    /// The place of each subscription.
    named: HashMap<String, usize>,
}

/// A wrapper on its start page.
pub struct Source {
    pub name: String,
    pub file: PathBuf,
    pub wrapper: Wrapper,
    pub shape: Shape,
    pub start: wrapsmith_engine::Source,
    /// The crawl of that site from which the records are taken, if they are not fetched.
    pub crawl: Option<String>,
    pub params: Params,
    pub identity: Identity,
    pub ignored: Vec<String>,
    pub schedule: Option<Schedule>,
}

/// What a query or a subscription is about: one source, or a domain of them.
pub struct Scope {
    pub name: String,
    pub shape: Shape,
    pub is_domain: bool,
    pub members: Vec<Member>,
    pub index: Index,
}

pub struct Member {
    pub source: usize,
    pub mapping: Option<Mapping>,
}

impl Member {
    /// The record in the scope's terms, unless the mapping leaves it out.
    pub fn view(&self, record: &Record) -> Option<Record> {
        self.mapping.as_ref().map_or_else(|| Some(record.clone()), |mapping| mapping.apply(record))
    }
}

impl Watch {
    /// Opens a watch file, or that of a project's folder.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = if path.is_dir() { path.join(IN_PROJECT) } else { path.into() };
        if path.is_dir() && !file.exists() {
            return Err(Error::NoFile(file));
        }
        let text = read_text_file(&file)?;
        Self::parse(file, text)
    }

    /// The watch file of a project. If it has none, this is one that watches the project and is not written yet.
    /// `page` is for a wrapper without a `start`.
    pub fn of_project(folder: &Path, page: Option<&str>) -> Result<Self, Error> {
        match folder.join(IN_PROJECT) {
            file if file.exists() => Self::open(&file),
            file => Self::parse(file, wish::first_text(folder, page)),
        }
    }

    fn parse(file: PathBuf, text: String) -> Result<Self, Error> {
        let mut watch = Self {
            store: file.with_extension("sqlite").into(),
            file,
            text: String::new(),
            zone: TimeZone::system(),
            sender: None,
            sources: Vec::new(),
            scopes: Vec::new(),
            subscriptions: Vec::new(),
            named: HashMap::new(),
        };
        let lines = wrapsmith_script::with_line_feeds(&text);
        // A fault in the file is shown with its line, so this comes first.
        if let Some(at) = lines.lines().position(names_a_password) {
            return Err(Error::Password { file: watch.file, line: at + 1 });
        }
        watch.read(&lines).map_err(wrapsmith_engine::Error::in_script(&text, &watch.file))?;
        Ok(Self { text, ..watch })
    }

    pub fn save(&self) -> Result<(), Error> {
        write_file(&self.file, &self.text)
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn store(&self) -> &Location {
        &self.store
    }

    /// With that store, if one is given, in place of the file's.
    pub fn stored_in(self, store: Option<Location>) -> Self {
        Self { store: store.unwrap_or(self.store), ..self }
    }

    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    /// In the file's zone.
    pub fn local(&self, time: Timestamp) -> String {
        local_time(time, &self.zone)
    }

    pub fn source_names(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(|source| source.name.as_str())
    }

    /// The names of the subscriptions that cover a source.
    pub fn subscriptions_to(&self, source: &str) -> Vec<&str> {
        self.covering(source).map(|it| it.name.as_str()).collect()
    }

    /// For each mapping that has met a record that it does not fit, the first such fault.
    pub fn doubts(&self) -> impl Iterator<Item = &str> {
        let members = self.scopes.iter().flat_map(|scope| &scope.members);
        members.filter_map(|member| member.mapping.as_ref()?.doubt())
    }

    pub(crate) fn covering(&self, source: &str) -> impl Iterator<Item = &Subscription> {
        let covers =
            |scope: &Scope| scope.members.iter().any(|it| self.sources[it.source].name == source);
        let covers: Vec<bool> = self.scopes.iter().map(covers).collect();
        self.subscriptions.iter().filter(move |it| covers[it.scope])
    }

    pub(crate) fn source(&self, name: &str) -> Result<&Source, Error> {
        let found = self.sources.iter().find(|source| source.name == name);
        found.ok_or_else(|| Error::unknown("source", name, self.source_names()))
    }

    pub(crate) fn scope(&self, name: &str) -> Result<&Scope, Error> {
        let names = self.scopes.iter().map(|scope| scope.name.as_str());
        let found = self.scopes.iter().find(|scope| scope.name == name);
        found.ok_or_else(|| Error::unknown("source or domain", name, names))
    }

    pub(crate) fn subscription(&self, name: &str) -> Option<&Subscription> {
        self.named.get(name).map(|at| &self.subscriptions[*at])
    }

    /// What every formula can read.
    pub(crate) fn variables(&self, now: Timestamp) -> Params {
        let zone = self.zone.iana_name().unwrap_or_default();
        Params::from([("now".into(), now.to_string()), ("zone".into(), zone.into())])
    }

    /// A file with the store's name and another extension. It takes the watch file's if the store is on a server.
    pub(crate) fn beside_store(&self, extension: &str) -> PathBuf {
        match &self.store {
            Location::File(store) => store.with_extension(extension),
            Location::Postgres(_) => self.file.with_extension(extension),
        }
    }

    /// Paths in the file are relative to it.
    pub(crate) fn beside(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.file.with_file_name("").join(relative)
    }
}

/// As people read it.
pub fn local_time(time: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

fn names_a_password(line: &str) -> bool {
    line.trim_start().starts_with("store")
        && matches!(line.parse(), Ok(Location::Postgres(address)) if address.has_password())
}

/// In one step, so that no reader sees half of it.
pub fn write_file(path: &Path, text: &str) -> Result<(), Error> {
    let draft = Draft::beside(path)?;
    let failed = |cause| wrapsmith_engine::Error::Write { path: path.into(), cause };
    draft.file().write_all(text.as_bytes()).map_err(failed)?;
    Ok(draft.commit(path)?)
}
