//! How much of a page is read. A page at any of these limits takes seconds, and less than 1 GB.

/// The largest page, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
/// The deepest nesting of elements.
pub const MAX_DEPTH: u32 = 5_000;
/// The most nodes that a page may have, attributes included.
pub const MAX_NODES: usize = 5_000_000;
/// The most attributes that one element may have.
pub const MAX_ATTRIBUTES: usize = 5_000;
/// Different names of elements, attributes and JSON keys. html5ever keeps them in a table of a fixed size, which slows
/// down as it fills.
pub(crate) const MAX_NAMES: usize = 500_000;

/// Markup down to this depth counts as shallow.
pub(crate) const USUAL_DEPTH: u32 = 100;
/// The standard has the builder look through the open elements for each tag, so the levels below the usual depth are
/// summed over the page's tags.
pub(crate) const MAX_LEVELS: u64 = 300_000_000;
/// All text and attributes of a tree. It can far outgrow the page, since the builder copies an unclosed formatting tag
/// into each later block.
pub(crate) const MAX_TEXT_BYTES: usize = 256 << 20;
