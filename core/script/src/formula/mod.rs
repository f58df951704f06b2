//! The script's expressions for use in other files, over trees of records.

mod functions;
mod survey;

use std::sync::Arc;

use wrapsmith_page::Region;

pub(crate) use functions::FUNCTIONS;
pub use functions::{Reading, time_in, words_in};
pub use survey::Guard;

use crate::diagnostic::{Diagnostic, Span};
use crate::script::params::Params;
use crate::xpath::tree::{Expr, Type};
use crate::xpath::{Bound, Local, Session, Value};

/// `$old`: a record as it was.
pub(crate) const OLD: Local = Local { slot: 0, kind: Type::Nodes, reads_page: true };

/// An expression, with `amount()`, `fall()`, `time()` and `has-words()` beside the script's functions. Its spans are those of
/// the file that it stands in.
#[derive(Clone, Debug)]
pub struct Formula {
    pub(crate) expr: Expr,
    pub(crate) file: Arc<str>,
    pub(crate) variables: Vec<(String, Span)>,
}

impl Formula {
    pub fn text(&self) -> &str {
        &self.file[self.expr.span.clone()]
    }

    /// Refuses a `$name` that is not `known`.
    pub fn check_variables(&self, known: &[&str]) -> Result<(), Diagnostic> {
        match self.variables.iter().find(|(name, _)| !known.contains(&name.as_str())) {
            Some((name, span)) => {
                let message = format!("there is no variable `{name}` here");
                Err(Diagnostic::unknown(span.clone(), message, name, known.iter().copied()))
            }
            None => Ok(()),
        }
    }
}

/// Where formulas are evaluated. It must not outlive them.
pub struct Context<'p> {
    session: Session<'p>,
    region: Region<'p>,
}

impl<'p> Context<'p> {
    /// `time()` reads a time without an offset in the zone that the variable `zone` names, or else in the system's.
    pub fn new(region: Region<'p>, old: Option<Region<'p>>, variables: Params) -> Self {
        let session = Session::with_params(variables);
        session.bind(OLD.slot, Bound::Nodes(old.into_iter().collect()));
        Self { session, region }
    }

    pub fn value<'e>(&'e self, formula: &'e Formula) -> Value<'e, 'p> {
        self.session.at(self.region).value(&formula.expr)
    }

    pub fn holds(&self, formula: &Formula) -> bool {
        self.session.at(self.region).boolean(&formula.expr)
    }
}
