//! A script checked against its DTD, ready to run on any number of pages and threads.

mod plan;
mod run;

use std::fmt;

use wrapsmith_page::{Page, RegionId};
use wrapsmith_schema::{Element, FieldPath, Schema};

use crate::diagnostic::{Diagnostic, Span, suggestion};
use crate::rule::Notes;
use crate::script::Script;
use crate::script::params::{ParamError, Params, value_of};
use crate::trace::Trace;
use crate::xpath::Session;
use plan::Plan;

#[derive(Debug)]
pub struct Program {
    script: Script,
    root: Plan,
}

/// What one page gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub root: Element,
    pub problems: Vec<Problem>,
    /// Each block and value of the output, a block before what is in it. Far cheaper than a [`Trace`].
    pub taken: Vec<Taken>,
}

/// Where on the page one part of the output comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taken {
    pub field: FieldPath,
    /// `None` for a constant, and for text that XPath computed.
    pub region: Option<RegionId>,
}

/// A value that cannot be trusted, such as text that `number` could not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub field: FieldPath,
    /// Which element of the outermost repeating block it is in, counted from 1.
    pub record: Option<usize>,
    /// The rule in the script.
    pub span: Span,
    pub message: String,
}

impl Program {
    pub fn compile(script: &Script, schema: &Schema) -> Result<Self, Diagnostic> {
        Ok(Self { root: Plan::of_root(script.tree.root.as_ref(), schema)?, script: script.clone() })
    }

    /// Refuses a value for a parameter that the script lacks, and the lack of one that its rules need.
    pub fn check_params(&self, given: &Params) -> Result<(), ParamError> {
        let declared = self.script.params();
        if let Some(name) =
            given.keys().find(|name| declared.iter().all(|param| param.name != **name))
        {
            let hint = suggestion(name, declared.iter().map(|param| param.name.as_str()));
            return Err(ParamError::Unknown {
                name: name.clone(),
                hint: hint.unwrap_or("it has none".into()),
            });
        }
        self.values_for_rules(given).try_for_each(|value| value.map(drop))
    }

    pub fn run(&self, page: &Page, params: &Params) -> Outcome {
        self.evaluate(page, params, false).0
    }

    /// The same run, with a record of every step.
    pub fn trace(&self, page: &Page, params: &Params) -> (Outcome, Trace) {
        self.evaluate(page, params, true)
    }

    fn evaluate(&self, page: &Page, given: &Params, tracing: bool) -> (Outcome, Trace) {
        let session = Session::with_params(self.values_for_rules(given).flatten().collect());
        let focus = session.at(page.root().region());
        let (mut outcome, trace) =
            Notes::settled(tracing, |notes| run::run(&self.root, focus, notes));
        if let Some(missing) = self.values_for_rules(given).find_map(Result::err) {
            let Plan { path, span, .. } = &self.root;
            outcome.problems.push(Problem {
                field: path.clone(),
                record: None,
                span: span.clone(),
                message: missing.to_string(),
            });
        }
        (outcome, trace)
    }

    fn values_for_rules(
        &self,
        given: &Params,
    ) -> impl Iterator<Item = Result<(String, String), ParamError>> {
        let entry = |name: &String| {
            Ok((name.clone(), value_of(name, self.script.params(), given)?.to_owned()))
        };
        self.script.tree.params_in_rules.iter().map(entry)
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
