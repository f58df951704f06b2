//! Gets pages from files, standard input and the web, and gathers what it takes to display them offline.
//!
//! One [`Fetcher`] serves all the threads of a job, and keeps them polite to each host. A [`Target`] is a page to
//! get: one that the user named, or one that a link led to within the bounds of the page that it stood on.
//! Pages that belong together share a [`Session`]; a [`Form`] leads on from one, and a [`Tab`] shows one in Chromium.

mod assets;
mod bounds;
mod browser;
mod error;
mod fetcher;
mod form;
mod hosts;
mod memory;
mod options;
mod progress;
mod refresh;
mod renewable;
mod saved;
mod session;
mod source;
mod target;
pub mod threads;
mod warc;
mod web;

pub use assets::{Asset, Assets, Inliner};
pub use bounds::{Bounds, Site};
pub use browser::{SNAPSHOT_SCRIPT, Tab};
pub use error::FetchError;
pub use fetcher::{Document, Fetcher, read_file};
pub use form::{Form, FormError};
pub use options::{FetchOptions, Header};
pub use progress::Progress;
pub use refresh::{Answer, Refreshed, Seen};
pub use renewable::Renewable;
pub use session::{Secret, Session, Standing, Ticket, Veil, cookies::are_kin};
pub use source::{Source, has_credentials, is_credential, without_secrets};
pub use target::{Landing, Target};
pub use warc::{Capture, Content, Recorder, Usage, WebArchive};
pub use web::{
    Redirect,
    rota::{Rest, Rota},
};
