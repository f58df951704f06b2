//! XPath 1.0 over a page's regions, with functions of our own.

mod allowance;
pub(crate) mod axis;
mod compare;
mod evaluate;
pub(crate) mod functions;
mod index;
mod select;
mod session;
mod step;
mod summary;
pub(crate) mod tree;
mod value;
mod variable;
mod walk;

use wrapsmith_page::Region;

pub(crate) use allowance::{Allowance, Excess};
pub(crate) use session::{Focus, Session};
pub use value::Value;
pub(crate) use variable::{Bound, Local};

use crate::diagnostic::Diagnostic;
use crate::syntax::{Cursor, require_nodes};
use tree::Expr;

/// A parsed expression. Names match in any namespace, and HTML's in any letter case.
#[derive(Clone, Debug)]
pub struct XPath(Expr);

impl XPath {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Cursor::parse_xpath(text).map(Self)
    }

    /// The regions selected, in document order. It fails only if the expression is not a path.
    pub fn select<'p>(&self, context: Region<'p>) -> Result<Vec<Region<'p>>, Diagnostic> {
        require_nodes(&self.0, "selecting")?;
        Ok(Session::default().at(context).nodes(&self.0))
    }

    pub fn evaluate<'p>(&self, context: Region<'p>) -> Value<'p, 'p> {
        Session::default().at(context).value(&self.0).into_owned()
    }
}

/// An expression whose value is exactly `text`.
pub fn literal(text: &str) -> String {
    if !text.contains('\'') {
        format!("'{text}'")
    } else if !text.contains('"') {
        format!("\"{text}\"")
    } else {
        format!("concat('{}')", text.replace('\'', "', \"'\", '"))
    }
}
