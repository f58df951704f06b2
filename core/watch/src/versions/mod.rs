//! A version is a list of records, each with its id.

mod delta;
mod identity;
mod likeness;

use std::sync::Arc;

pub use delta::{Change, Counts, Delta};
pub use identity::{Identity, Pairing};
use sha2::{Digest, Sha256};
use wrapsmith_schema::Element;

use crate::xml;

/// Most records are only ever compared and copied, so they are kept as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// For life, and never that of another record of the source.
    pub id: u64,
    pub(crate) xml: Arc<str>,
}

impl Record {
    pub(crate) fn new(id: u64, element: &Element) -> Self {
        Self { id, xml: xml::line(element).into() }
    }

    pub fn xml(&self) -> &str {
        &self.xml
    }

    pub(crate) fn element(&self) -> Element {
        xml::parse(&self.xml).expect("it was written from an element, and stored with a checksum")
    }
}

/// The same in every build, so it can be stored.
pub fn digest(text: &str) -> u64 {
    Sha256::digest(text).iter().take(8).fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}
