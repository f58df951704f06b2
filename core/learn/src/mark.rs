//! What an author has shown on a page.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wrapsmith_page::{NodeId, Page};
use wrapsmith_schema::FieldPath;

/// An element, a text or an attribute, or a part of its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub node: NodeId,
    /// Bytes within the node's `text()`.
    pub span: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkKind {
    /// This is a value of the field.
    Value,
    /// This is not a value of the field.
    NotValue,
    /// From a click: the record around this spot is none; the field is the record's block.
    /// From JSON: one value of an entry that forbids exactly that record.
    NotRecord,
    /// This text names the field's value.
    Label,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub field: FieldPath,
    pub kind: MarkKind,
    pub spot: Spot,
    /// Which JSON entry this is from, then which item of each nested repeating block. A click has
    /// none: it is tied to its spot, whereas an example only says which text is wanted.
    pub example: Vec<u32>,
}

/// A sample page. One without marks still serves as evidence.
#[derive(Clone, Copy, Debug)]
pub struct MarkedPage<'a> {
    pub page: &'a Page,
    pub marks: &'a [Mark],
}
