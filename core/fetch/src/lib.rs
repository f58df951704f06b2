//! Gets pages from files, standard input and the web, and gathers what it takes to display them offline.

mod assets;
mod error;
mod fetcher;
mod hosts;
mod http;
mod source;

pub use assets::{Asset, Assets};
pub use error::FetchError;
pub use fetcher::{Document, Fetcher, read_file};
pub use source::{Source, without_secrets};
