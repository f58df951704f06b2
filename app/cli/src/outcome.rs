//! How a command ends.

use std::{io, path::PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Error = 1,
    Usage = 2,
    DoesNotFit = 3,
    Unreadable = 4,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Arguments that are each right but make no sense together.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Crawl(#[from] wrapsmith_crawl::Error),
    #[error(transparent)]
    Engine(#[from] wrapsmith_engine::Error),
    #[error(transparent)]
    Fetching(#[from] wrapsmith_fetch::FetchError),
    #[error(transparent)]
    Store(#[from] wrapsmith_store::Error),
    #[error(transparent)]
    Watch(#[from] wrapsmith_watch::Error),
    #[error(
        "the wizard is not installed: there is no wrapsmith-wizard beside this program or on the PATH; \
         it runs on Linux, and comes with the .deb or from `cargo install --git REPOSITORY wrapsmith-wizard`"
    )]
    NoWizard,
    #[error("cannot serve {what}: {cause}")]
    Serve { what: String, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("cannot start {program}: {cause}")]
    Wizard { program: PathBuf, cause: io::Error },
}
