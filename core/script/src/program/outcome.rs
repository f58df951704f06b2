//! What a page gives, as plain data: output, and the pages that must still be read for it.

use std::fmt;

use serde::{Deserialize, Serialize};
use wrapsmith_page::RegionId;
use wrapsmith_schema::{Element, FieldPath};

use crate::diagnostic::Span;
use crate::script::params::Params;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub root: Element,
    pub problems: Vec<Problem>,
    /// Each block and value that the page itself gave, a block before what is in it. Far cheaper
    /// than a [`Trace`](crate::Trace), and of no use without the page.
    #[serde(skip)]
    pub taken: Vec<Taken>,
    /// The pages whose share of `root` is lacking.
    pub requests: Vec<Request>,
    pub next: Next,
    /// Under `next`, a digest of all that repeats on the page, if anything does. It tells a page
    /// that comes again under another address.
    pub listed: Option<u64>,
    /// No rule found anything on the page.
    pub is_blank: bool,
    /// A `where` refused `root` itself.
    pub is_refused: bool,
    /// How many elements a `where` refused.
    pub refused: usize,
}

/// Where on the page one part of the output comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taken {
    pub field: FieldPath,
    /// `None` for a constant, and for text that XPath computed.
    pub region: Option<RegionId>,
}

/// A value that cannot be trusted, such as text that `number` could not read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub field: FieldPath,
    /// Which element of the outermost repeating block it is in, counted from 1.
    pub record: Option<usize>,
    /// The rule in the script.
    pub span: Span,
    pub message: String,
}

/// A page that a `follow` or a `call` asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Request {
    /// Which of [`Program::errands`](super::Program::errands) asks.
    pub errand: usize,
    /// Absolute if the page has a web address. A `call` without `on` has none.
    pub link: Option<String>,
    /// For a `call` its parameters, and for a `follow` the variables that it takes along.
    pub values: Params,
    /// As [`Problem::record`].
    pub record: Option<usize>,
    /// The element to fill: its index in each content, from its parent's up to the root's.
    pub(super) at: Vec<usize>,
}

/// Where `next` leads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Next {
    /// There is no such rule, or it finds no link.
    Missing,
    /// Its `until` holds.
    Done,
    /// With `is_guess` the address is made up, so the list may have ended before it.
    Page { link: String, is_guess: bool },
}

/// What is known of a page apart from its tree. The default is the page that a run starts on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Visit {
    /// The [`Request::errand`] of the `follow` that led here.
    pub errand: Option<usize>,
    /// That request's [`Request::values`].
    pub carried: Params,
    /// How often `next` was taken to get here.
    pub pages_before: usize,
    /// What `fetch-time()` gives.
    pub fetch_time: String,
}

impl Outcome {
    /// The reply to a `call` that was not made.
    pub fn of_no_page(problems: Vec<Problem>) -> Self {
        Self {
            root: Element::new(""),
            problems,
            taken: Vec::new(),
            requests: Vec::new(),
            next: Next::Missing,
            listed: None,
            is_blank: true,
            is_refused: false,
            refused: 0,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(record) = self.record {
            write!(f, "record {record}, ")?;
        }
        write!(f, "field {}: {}", self.field, self.message)
    }
}
