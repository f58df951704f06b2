//! The wrapper language. It does no I/O.
//!
//! A [`Script`] is parsed text that can be edited without disturbing its layout. Checked against a
//! DTD it becomes a [`Program`], which turns a page into output, with a [`Trace`] if one is wanted.
//! Other pages that the output needs come back as [`Request`]s, whose replies the program merges.
//! [`XPath`] and [`RuleBody`] are parts of that same evaluator, for trying one path or one rule.

mod completion;
mod debug;
mod diagnostic;
mod formula;
mod notation;
mod program;
mod rule;
mod script;
mod syntax;
mod trace;
mod words;
mod xpath;

pub use completion::{Choice, Completions, complete};
pub use debug::{Breaks, Cause, Debugger, Diagnosis, Fix, Move, Nearest, start_tag};
pub use diagnostic::{Diagnostic, Span, with_line_feeds};
pub use formula::{Context, Formula, Guard, Reading, time_in, words_in};
pub use notation::Notation;
pub use program::{
    Errand, ErrandKind, Gaps, Next, Outcome, Problem, Program, Request, Taken, Visit, page_as_xml,
};
pub use rule::markup::is_void;
pub use rule::{Found, RuleBody, RuleParts, SourceParts};
pub use script::params::{ParamError, Params};
pub use script::start::Start;
pub use script::steps::{Filling, Login, Probe, Step, StepKind, Steps, Submit, form_field};
pub use script::tree::{Callee, Param, SchemaSource};
pub use script::{FollowId, Script, StartPart, View};
pub use syntax::Reader;
pub use trace::{Event, Trace, TraceStep};
pub use words::{counted, shortened};
pub use xpath::{Value, XPath, literal};
