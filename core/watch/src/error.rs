use std::path::PathBuf;

use wrapsmith_page::PageError;

/// Each message is complete in itself: it names the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] wrapsmith_engine::Error),
    #[error("cannot use the store {path}: {cause}")]
    Store { path: PathBuf, cause: String },
    #[error(
        "the disk that holds {0} is full; what was stored before is safe, and the next round goes on from there"
    )]
    DiskFull(PathBuf),
    #[error("{0} is not a store of Wrapsmith's; name another file with `store`")]
    NotAStore(PathBuf),
    #[error("there is no history yet in {0}; `wrapsmith watch --once` starts it")]
    NoStore(PathBuf),
    #[error("the store has format {found}, and this Wrapsmith reads formats up to {known}")]
    Format { found: u64, known: u64 },
    #[error("the store is damaged: {0}")]
    Damaged(String),
    #[error("another `wrapsmith watch` is at work on {0}")]
    Busy(PathBuf),
    #[error("there is no {what} `{name}`; there are: {known}")]
    Unknown { what: &'static str, name: String, known: String },
    #[error("`{name}` has no version {moment}")]
    NoVersion { name: String, moment: String },
    #[error("`{0}` is no time; write it as in 2027-01-31 or 2027-01-31T09:30")]
    Time(String),
    #[error("`{0}` covers several sources, each with its own versions; give a time instead")]
    VersionOfDomain(String),
    #[error("too much to query at once; ask for a shorter time with --since")]
    TooLarge(#[from] PageError),
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self::Unknown { what, name: name.into(), known: known.collect::<Vec<_>>().join(", ") }
    }
}
