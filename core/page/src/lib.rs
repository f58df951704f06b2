//! Bytes to the tree that a browser builds, and what a person sees in it.
//!
//! A [`Page`] is immutable. A [`Node`] is a cheap handle into it, and a [`Region`] is a node or a
//! run of siblings. How the tree is stored is private to this crate.

mod arena;
mod compose;
mod css;
mod grid;
mod heading;
mod json;
mod label;
mod limits;
mod link;
mod location;
mod named;
mod names;
mod node;
mod page;
mod parse;
mod region;
mod runs;
mod scan;
mod text;
mod tree;

pub use compose::composed;
pub use css::{CssError, CssSelector};
pub use grid::MAX_COLUMNS;
pub use json::JsonFault;
pub use limits::{MAX_ATTRIBUTES, MAX_BYTES, MAX_DEPTH, MAX_NODES};
pub use node::{Name, Namespace, Node, NodeId, NodeKind};
pub use page::{Origin, Page, PageError};
pub use region::{Region, RegionId};
pub use text::{TextMap, collapse_whitespace};
pub use tree::TreeBuilder;
pub use url::Url;
