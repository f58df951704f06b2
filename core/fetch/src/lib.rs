//! Gets pages from files, standard input and the web, and gathers what it takes to display them offline.
//!
//! One [`Fetcher`] serves all the threads of a job, and keeps them polite to each host. A [`Target`] is a page to
//! get: one that the user named, or one that a link led to within the bounds of the page that it stood on.

mod assets;
mod error;
mod fetcher;
mod hosts;
mod memory;
mod options;
mod progress;
mod saved;
mod source;
mod target;
mod web;

pub use assets::{Asset, Assets, Inliner};
pub use error::FetchError;
pub use fetcher::{Document, Fetcher, read_file};
pub use options::{FetchOptions, Header};
pub use progress::Progress;
pub use source::{Source, without_secrets};
pub use target::{Landing, Target};
