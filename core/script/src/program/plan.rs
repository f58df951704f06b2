//! What is done for each field on one page.

use std::sync::Arc;

use wrapsmith_schema::{Field, FieldPath};

use crate::diagnostic::Span;
use crate::rule::RuleBody;
use crate::script::tree::{Call, Variable};
use crate::xpath::tree::Expr;

#[derive(Debug)]
pub(super) struct Plan {
    pub path: FieldPath,
    /// As in the output: an attribute's is without `@`.
    pub name: Arc<str>,
    pub span: Span,
    pub slot: usize,
    pub repeats: bool,
    pub is_optional: bool,
    pub task: Task,
}

#[derive(Debug)]
pub(super) enum Task {
    Rule(Arc<RuleBody>, Target),
    Block(BlockPlan),
    /// With the number of its errand.
    Call(Arc<Call>, usize),
}

/// What each value of a rule becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Attribute,
    OwnText,
    Element,
    EmptyElement,
}

#[derive(Debug, Default)]
pub(super) struct BlockPlan {
    pub records: Option<Arc<Expr>>,
    pub variables: Vec<Arc<Variable>>,
    pub conditions: Vec<Arc<Expr>>,
    /// In the DTD's order.
    pub members: Vec<Plan>,
    pub follows: Vec<FollowPlan>,
    /// Some members share a slot, so their output must be put in page order.
    pub interleaves: bool,
    /// It has rules, and none of them looks at the page.
    pub is_constant: bool,
}

#[derive(Debug)]
pub(super) struct FollowPlan {
    pub errand: usize,
    pub link: Arc<RuleBody>,
    /// The slots of the variables that it takes along.
    pub carried: Vec<usize>,
    /// All that it gives may repeat, so every link adds to it.
    pub takes_all: bool,
}

impl Plan {
    pub fn new(field: &Field, span: Span, task: Task) -> Self {
        Self {
            path: field.path.clone(),
            name: field.path.key().into(),
            span,
            slot: field.slot(),
            repeats: field.repeats(),
            is_optional: field.is_optional(),
            task,
        }
    }

    pub fn is_constant(&self) -> bool {
        match &self.task {
            Task::Rule(body, _) => !body.reads_page(),
            Task::Block(block) => block.records.is_none() && block.is_constant,
            Task::Call(call, _) => !call.reads_page(),
        }
    }
}

impl Target {
    pub fn of(field: &Field) -> Self {
        if field.is_attribute() {
            Self::Attribute
        } else if field.is_text() {
            Self::OwnText
        } else if field.holds_text() {
            Self::Element
        } else {
            Self::EmptyElement
        }
    }
}
