//! A parsed page and where it came from.

use std::sync::OnceLock;

use encoding_rs::Encoding;
use url::Url;

use crate::arena::Arena;
use crate::grid::Grids;
use crate::json::{Embedded, JsonFault};
use crate::limits::{
    MAX_ATTRIBUTES, MAX_BYTES, MAX_DEPTH, MAX_NAMES, MAX_NODES, MAX_TEXT_BYTES, USUAL_DEPTH,
};
use crate::named::NameIndex;
use crate::{Node, NodeId, TextMap, parse};

/// What is known of a page apart from its bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub address: Option<Url>,
    /// The charset of the HTTP header.
    pub charset: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    #[error("this is a binary file, not a web page")]
    Binary,
    #[error("this is a PDF document, not a web page")]
    Pdf,
    #[error("the page is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("line {line}: elements are nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep { line: u64 },
    #[error(
        "line {line}: the markup is past the limit of what can be untangled: too much of it is nested deeper than \
         {USUAL_DEPTH}, or is formatting with many attributes"
    )]
    TooTangled { line: u64 },
    #[error("the page's tree holds more text than the limit of {} MiB", MAX_TEXT_BYTES >> 20)]
    TooMuchText,
    #[error("the page has more different names than the limit of {MAX_NAMES}")]
    TooManyNames,
    #[error("line {line}: the page has more nodes than the limit of {MAX_NODES}")]
    TooManyNodes { line: u64 },
    #[error("line {line}: an element has more attributes than the limit of {MAX_ATTRIBUTES}")]
    TooManyAttributes { line: u64 },
    #[error("line {line}: the JSON {fault}")]
    Json { line: u64, fault: JsonFault },
}

/// The tree that a browser builds from a page's bytes.
pub struct Page {
    pub(crate) arena: Arena,
    pub(crate) encoding: &'static Encoding,
    pub(crate) address: Option<Url>,
    pub(crate) base: Option<Url>,
    pub(crate) names: NameIndex,
    pub(crate) grids: OnceLock<Grids>,
    pub(crate) headings: OnceLock<Vec<Option<NodeId>>>,
    pub(crate) text_map: OnceLock<TextMap>,
    pub(crate) embedded: OnceLock<Result<Box<Embedded>, JsonFault>>,
}

impl Page {
    pub fn parse(bytes: &[u8], origin: &Origin) -> Result<Self, PageError> {
        let (arena, encoding) = parse::parse(bytes, origin.charset.as_deref())?;
        let mut page = Self::of_arena(arena, encoding);
        page.compose()?;
        page.address = page.find_address(origin.address.as_ref());
        page.base = page.find_base();
        Ok(page)
    }

    pub(crate) fn of_arena(arena: Arena, encoding: &'static Encoding) -> Self {
        Self {
            arena,
            encoding,
            address: None,
            base: None,
            names: NameIndex::default(),
            grids: OnceLock::new(),
            headings: OnceLock::new(),
            text_map: OnceLock::new(),
            embedded: OnceLock::new(),
        }
    }

    /// Parses text that is already decoded and has no address.
    pub fn from_html(html: &str) -> Result<Self, PageError> {
        Self::parse(html.as_bytes(), &Origin { address: None, charset: Some("utf-8".into()) })
    }

    /// The document node.
    pub fn root(&self) -> Node<'_> {
        Node::at(self, 0)
    }

    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        (id.index() < self.node_count()).then(|| Node::at(self, id.0))
    }

    /// One more than the highest [`NodeId::index`].
    pub fn node_count(&self) -> usize {
        self.arena.slots.len()
    }

    /// The web address that the page was fetched from, or that its browser recorded in it.
    pub fn address(&self) -> Option<&Url> {
        self.address.as_ref()
    }

    /// The web address that links are relative to.
    pub fn base(&self) -> Option<&Url> {
        self.base.as_ref()
    }

    /// The standard name of the encoding that the bytes were read in.
    pub fn encoding(&self) -> &'static str {
        self.encoding.name()
    }

    /// Whether a browser lays the page out in quirks mode.
    pub fn is_quirks(&self) -> bool {
        self.arena.quirks
    }
}

impl std::fmt::Debug for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Page({} nodes, {})", self.node_count(), self.encoding())
    }
}
