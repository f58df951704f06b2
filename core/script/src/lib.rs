//! The wrapper language. It does no I/O.
//!
//! A [`Script`] is parsed text that can be edited without disturbing its layout. Checked against a
//! DTD it becomes a [`Program`], which turns a page into output, with a [`Trace`] if one is wanted.
//! [`XPath`] and [`RuleBody`] are parts of that same evaluator, for trying one path or one rule.

mod diagnostic;
mod program;
mod rule;
mod script;
mod syntax;
mod trace;
mod xpath;

pub use diagnostic::{Diagnostic, Span};
pub use program::{Outcome, Problem, Program, Taken};
pub use rule::{Found, RuleBody};
pub use script::Script;
pub use script::params::{ParamError, Params};
pub use script::start::Start;
pub use script::tree::{Param, SchemaSource};
pub use trace::{Event, Trace, TraceStep};
pub use xpath::{Value, XPath, literal};
