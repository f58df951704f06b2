//! The syntax tree of an XPath expression. Chains of operators and steps are flat, so only
//! brackets make it deep.

use std::fmt;

use regex::Regex;
use wrapsmith_page::{CssSelector, Name};

use super::Local;
use super::axis::Axis;
use super::functions::{Function, Reads};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Or(Vec<Expr>),
    And(Vec<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Calculate(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Negate(Box<Expr>),
    Union(Vec<Expr>),
    Path(Path),
    Filter(Box<Expr>, Vec<Predicate>),
    /// A function as a step of a path: the contexts, and the call.
    Each(Box<Expr>, Box<Expr>),
    Call(&'static Function, Vec<Expr>),
    Text(Box<str>),
    Number(f64),
    /// A parameter.
    Variable(Box<str>),
    Local(Local),
    /// A string argument, compiled.
    Pattern(Regex),
    /// A string argument, compiled.
    Selector(CssSelector),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub from: PathStart,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) enum PathStart {
    Root,
    Context,
    Nodes(Box<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub axis: Axis,
    pub test: NodeTest,
    pub predicates: Vec<Predicate>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum NodeTest {
    Name(Name),
    /// `prefix:*`; the text includes the colon.
    Prefix(Box<str>),
    AnyName,
    AnyNode,
    Text,
    Comment,
    Instruction,
}

#[derive(Clone, Debug)]
pub(crate) struct Predicate {
    pub expr: Expr,
    pub needs: Needs,
    /// How often it reads a variable of `let`, which may differ from record to record.
    pub variables: usize,
}

/// What a predicate must know beside the node, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Needs {
    Node,
    Position,
    Size,
}

/// Parameters are always text and variables have one type, so every expression's type is known when it is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Nodes,
    Text,
    Number,
    Boolean,
}

impl Expr {
    pub fn result_type(&self) -> Type {
        use ExprKind::*;
        match &self.kind {
            Or(_) | And(_) | Compare(..) => Type::Boolean,
            Calculate(..) | Negate(_) | Number(_) => Type::Number,
            Union(_) | Path(_) | Filter(..) | Each(..) => Type::Nodes,
            Local(local) => local.kind,
            Text(_) | Variable(_) | Pattern(_) | Selector(_) => Type::Text,
            Call(function, _) => function.result,
        }
    }

    /// Whether the value depends on the page, unlike a constant or a parameter.
    pub fn reads_page(&self) -> bool {
        self.has_part(&|part| match part {
            ExprKind::Path(_) => true,
            ExprKind::Local(local) => local.reads_page,
            ExprKind::Call(function, arguments) => function.reads_page(arguments.len()),
            _ => false,
        })
    }

    /// Whether this selects the same nodes from every context.
    pub fn is_absolute(&self) -> bool {
        match &self.kind {
            ExprKind::Path(path) if path.steps.iter().any(Step::varies) => false,
            ExprKind::Filter(_, predicates) if predicates.iter().any(Predicate::varies) => false,
            ExprKind::Path(Path { from: PathStart::Root, .. }) => true,
            ExprKind::Path(Path { from: PathStart::Nodes(nodes), .. })
            | ExprKind::Filter(nodes, _) => nodes.is_absolute(),
            ExprKind::Union(parts) => parts.iter().all(Self::is_absolute),
            _ => false,
        }
    }

    pub fn is_literal(&self) -> bool {
        use ExprKind::*;
        matches!(self.kind, Text(_) | Number(_) | Pattern(_) | Selector(_))
    }

    pub fn calls(&self, reads: Reads) -> bool {
        self.has_part(
            &|part| matches!(part, ExprKind::Call(function, _) if function.reads == reads),
        )
    }

    /// Searches the parts that share this expression's context, which leaves predicates out.
    fn has_part(&self, wanted: &dyn Fn(&ExprKind) -> bool) -> bool {
        use ExprKind::*;
        let within = |part: &Expr| part.has_part(wanted);
        wanted(&self.kind)
            || match &self.kind {
                Or(parts) | And(parts) | Union(parts) | Call(_, parts) => parts.iter().any(within),
                Compare(first, rest) => within(first) || rest.iter().any(|(_, part)| within(part)),
                Calculate(first, rest) => {
                    within(first) || rest.iter().any(|(_, part)| within(part))
                }
                Negate(part) | Filter(part, _) | Each(part, _) => within(part),
                Path(path) => matches!(&path.from, PathStart::Nodes(part) if within(part)),
                Text(_) | Number(_) | Variable(_) | Local(_) | Pattern(_) | Selector(_) => false,
            }
    }
}

impl Step {
    /// `axis::node()`, which is what `.`, `..` and `//` stand for.
    pub fn bare(axis: Axis, span: Span) -> Self {
        Self { axis, test: NodeTest::AnyNode, predicates: Vec::new(), span }
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.test, NodeTest::AnyNode) && self.predicates.is_empty()
    }

    pub fn is_double_slash(&self) -> bool {
        self.axis == Axis::DescendantOrSelf && self.is_bare()
    }

    pub fn varies(&self) -> bool {
        self.predicates.iter().any(Predicate::varies)
    }

    /// Takes the predicates that read variables into a step of their own, where that means the
    /// same. What comes before them can then be remembered from record to record.
    pub fn split_off_varying(&mut self) -> Option<Self> {
        let first = self.predicates.iter().position(Predicate::varies)?;
        let is_plain = self.predicates[first..].iter().all(|it| it.needs == Needs::Node);
        let own = || Self::bare(Axis::Itself, self.span.clone());
        is_plain.then(own).map(|own| Self { predicates: self.predicates.split_off(first), ..own })
    }

    pub fn is_positional(&self) -> bool {
        self.predicates.iter().any(|predicate| predicate.needs > Needs::Node)
    }
}

impl Predicate {
    pub fn new(expr: Expr, variables: usize) -> Self {
        let needs = if expr.calls(Reads::Size) {
            Needs::Size
        } else if expr.result_type() == Type::Number || expr.calls(Reads::Position) {
            Needs::Position
        } else {
            Needs::Node
        };
        Self { expr, needs, variables }
    }

    pub fn varies(&self) -> bool {
        self.variables > 0
    }

    /// No later position can pass, as in `[3]` and `[position() <= 3]`.
    pub fn last_position(&self) -> f64 {
        use Comparison::{Equal, Less, LessOrEqual};
        match &self.expr.kind {
            ExprKind::Number(position) => *position,
            ExprKind::Compare(first, rest) => match (&first.kind, rest.as_slice()) {
                (
                    ExprKind::Call(function, _),
                    [(Equal | Less | LessOrEqual, Expr { kind: ExprKind::Number(bound), .. })],
                ) if function.reads == Reads::Position => *bound,
                _ => f64::INFINITY,
            },
            _ => f64::INFINITY,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nodes => "nodes",
            Self::Text => "text",
            Self::Number => "a number",
            Self::Boolean => "true or false",
        })
    }
}
