//! A record of one run, as plain data: what the wizard outlines, and steps through.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use wrapsmith_page::RegionId;
use wrapsmith_schema::FieldPath;

use crate::diagnostic::Span;
use crate::rule::Notes;
use crate::xpath::Focus;
use crate::xpath::tree::{Expr, ExprKind, PathStart, Type};

/// How many nodes are listed for a step towards a single value. Listing all that `following::td`
/// reaches from each record would take far longer than the run.
const NODES_LISTED: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// In the order of evaluation.
    pub steps: Vec<TraceStep>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceStep {
    pub field: FieldPath,
    /// The part of the script that ran.
    pub span: Span,
    /// Which output element this is within: for each block below the root, its index among its
    /// namesakes. `[2, 0]` is the first `price` of the third `video`.
    pub within: Vec<usize>,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A block starts on a region. It is not `kept` if its rules then read nothing there.
    Enter {
        region: RegionId,
        kept: bool,
    },
    /// Where a path has got to. With `more`, only the first nodes are listed.
    Nodes {
        nodes: Vec<RegionId>,
        more: bool,
    },
    Filter {
        before: Vec<String>,
        after: Vec<String>,
    },
    /// A value was checked for the rule's annotation.
    Label {
        label: String,
        found: bool,
    },
    /// A value went into the output. `part` is as [`Found::span`](crate::Found::span).
    Value {
        text: String,
        region: Option<RegionId>,
        part: Option<Range<usize>>,
    },
    /// The rule gave no value, or the block's path no node.
    Nothing,
}

impl TraceStep {
    /// Whether it gives a value or an element, or the lack of one, and is no step on the way there.
    pub fn is_result(&self) -> bool {
        matches!(self.event, Event::Enter { .. } | Event::Value { .. } | Event::Nothing)
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.event, Event::Nothing | Event::Enter { kept: false, .. })
    }

    /// How deep it lies: the root is at 1, and the steps to a result lie one deeper than that.
    pub fn depth(&self) -> usize {
        self.field.steps().count() + usize::from(!self.is_result())
    }
}

impl Trace {
    /// The region of each element that a block gave.
    pub fn records<'t>(&'t self, block: &'t FieldPath) -> impl Iterator<Item = RegionId> + 't {
        self.steps_of(block).filter_map(|step| match step.event {
            Event::Enter { region, kept: true } => Some(region),
            _ => None,
        })
    }

    /// The [`Event::Value`] steps of a field, in the order of the output.
    pub fn values<'t>(&'t self, field: &'t FieldPath) -> impl Iterator<Item = &'t TraceStep> {
        self.steps_of(field).filter(|step| matches!(step.event, Event::Value { .. }))
    }

    fn steps_of<'t>(&'t self, field: &'t FieldPath) -> impl Iterator<Item = &'t TraceStep> {
        self.steps.iter().filter(move |step| step.field == *field)
    }
}

/// Notes the nodes after each step of a path, if a trace is wanted.
pub(crate) fn record_path<'e>(
    expr: &'e Expr,
    focus: Focus<'e, '_>,
    wants_all: bool,
    notes: &mut Notes,
) {
    if !notes.is_tracing() || expr.result_type() != Type::Nodes {
        return;
    }
    let limit = if wants_all { usize::MAX } else { NODES_LISTED };
    let mut record = |span: &Span, part: &'e Expr, steps: usize| {
        let mut nodes = Vec::new();
        let flow = focus.each_after_steps(part, steps, &mut |node| {
            if nodes.len() == limit {
                return Break(());
            }
            nodes.push(node.id());
            Continue(())
        });
        notes.record(span, || Event::Nodes { nodes, more: flow.is_break() });
    };
    let ExprKind::Path(path) = &expr.kind else { return record(&expr.span, expr, 0) };
    if let PathStart::Nodes(start) = &path.from {
        record(&start.span, expr, 0);
    } else if path.steps.is_empty() {
        record(&expr.span, expr, 0);
    }
    // The implied step of `//` reaches every node, which shows nothing.
    for (index, step) in path.steps.iter().enumerate() {
        if index + 1 == path.steps.len() || !step.is_double_slash() {
            record(&step.span, expr, index + 1);
        }
    }
}
