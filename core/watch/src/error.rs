use std::path::PathBuf;

use wrapsmith_page::PageError;
use wrapsmith_store::Location;

/// Each message is complete in itself: it names the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] wrapsmith_engine::Error),
    #[error(transparent)]
    Store(#[from] wrapsmith_store::Error),
    #[error(transparent)]
    Fetching(#[from] wrapsmith_fetch::FetchError),
    #[error(
        "{file}, line {line}: put the store's password into PGPASSWORD or ~/.pgpass, not into this file"
    )]
    Password { file: PathBuf, line: usize },
    #[error(
        "the store's source `{name}` is that of {watch}, on \"{start}\"; give this one another name, or if it is the same, run once with that address"
    )]
    NameTaken { name: String, watch: String, start: String },
    #[error("the store's subscription `{name}` is that of {watch}; give this one another name")]
    SubscriptionTaken { name: String, watch: String },
    #[error("{0} is missing; to watch this project, write into it: source site = \".\"")]
    NoFile(PathBuf),
    #[error("there is no history yet in {0}; `wrapsmith watch --once` starts it")]
    NoStore(Location),
    #[error("there is no {what} `{name}`; there are: {known}")]
    Unknown { what: &'static str, name: String, known: String },
    #[error("`{name}` has no version {moment}")]
    NoVersion { name: String, moment: String },
    #[error("`{0}` is no time; write it as in 2027-01-31 or 2027-01-31T09:30")]
    Time(String),
    #[error("`{0}` covers several sources, each with its own versions; give a time instead")]
    VersionOfDomain(String),
    #[error("the history of `{name}` cannot be filled: {cause}")]
    NoFilling { name: String, cause: &'static str },
    #[error("too much to query at once; ask for a shorter time with --since")]
    TooLarge(#[from] PageError),
}

impl Error {
    /// Whether another round has the store.
    pub fn is_busy(&self) -> bool {
        use wrapsmith_store::Error::{Busy, Superseded};
        matches!(self, Self::Store(Busy { .. } | Superseded { .. }))
    }

    /// Whether the store's server cannot be reached.
    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Store(wrapsmith_store::Error::Lost { .. }))
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        wrapsmith_store::Error::damaged(cause).into()
    }

    pub(crate) fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self::Unknown { what, name: name.into(), known: known.collect::<Vec<_>>().join(", ") }
    }
}
