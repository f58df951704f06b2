//! What `let`, `where` and `call` read from the page. In a [`View`](super::View) each such part is a
//! field, so that it is checked and mended like one.

use wrapsmith_schema::FieldPath;

use super::Script;
use super::edit::Edited;
use super::tree::{Block, ItemKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::{RuleBody, RuleParts};
use crate::xpath::tree::{Expr, ExprKind, Type};

const PREFIX: &str = "path-in-";

pub(super) struct Operand<'s> {
    pub field: FieldPath,
    pub part: Part<'s>,
    /// The braces of the block or the `follow` that it stands in.
    pub within: &'s Span,
}

#[derive(Clone, Copy)]
pub(super) enum Part<'s> {
    Rule(&'s RuleBody),
    Link(&'s RuleBody),
    /// A path within a larger expression.
    Path(&'s Expr),
}

impl<'s> Part<'s> {
    pub fn span(self) -> &'s Span {
        match self {
            Self::Rule(body) | Self::Link(body) => &body.span,
            Self::Path(path) => &path.span,
        }
    }

    fn of_body(body: &'s RuleBody) -> Vec<Self> {
        match body.bare().filter(|it| it.result_type() != Type::Nodes) {
            Some(expr) => Self::of_expression(expr),
            None => Vec::from_iter(body.reads_page().then_some(Self::Rule(body))),
        }
    }

    fn of_expression(expr: &'s Expr) -> Vec<Self> {
        let inner: Vec<&Expr> = match &expr.kind {
            _ if expr.result_type() == Type::Nodes => return vec![Self::Path(expr)],
            ExprKind::Or(parts) | ExprKind::And(parts) | ExprKind::Call(_, parts) => {
                parts.iter().collect()
            }
            ExprKind::Compare(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect()
            }
            ExprKind::Calculate(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect()
            }
            ExprKind::Negate(part) => vec![part],
            _ => Vec::new(),
        };
        inner.into_iter().flat_map(Self::of_expression).collect()
    }
}

impl Script {
    /// Whether a view's field stands for a part of a `let`, a `where` or a `call`.
    pub fn is_operand(&self, field: &FieldPath) -> bool {
        self.operand(field).is_some()
    }

    pub(super) fn operand(&self, field: &FieldPath) -> Option<Operand<'_>> {
        let block = field.parent().filter(|_| field.name().starts_with(PREFIX))?;
        self.operands(&block).into_iter().find(|it| it.field == *field)
    }

    /// Those of a block and of its follows.
    pub(super) fn operands(&self, path: &FieldPath) -> Vec<Operand<'_>> {
        let Some(own) = self.block(path) else { return Vec::new() };
        let mut found: Vec<Operand> = Vec::new();
        for block in [own].into_iter().chain(own.all_follows().into_iter().map(|it| &it.block)) {
            for (owner, part) in self.parts_of(block) {
                let (mut field, mut count) = (path.child(&format!("{PREFIX}{owner}")), 1);
                while found.iter().any(|it| it.field == field) {
                    count += 1;
                    field = path.child(&format!("{PREFIX}{owner}-{count}"));
                }
                found.push(Operand { field, part, within: &block.braces });
            }
        }
        found
    }

    /// Each with the name of its line.
    fn parts_of<'s>(&self, block: &'s Block) -> Vec<(String, Part<'s>)> {
        let mut found = Vec::new();
        let mut add = |owner: String, parts: Vec<Part<'s>>| {
            found.extend(parts.into_iter().map(|part| (owner.clone(), part)));
        };
        for variable in &block.variables {
            let name = &self.tree.variables[variable.slot].0;
            // One that paths go on from is a part of the page, and no value.
            if !["/", "["].iter().any(|next| self.source.contains(&format!("${name}{next}"))) {
                add(format!("let-{name}"), Part::of_body(&variable.body));
            }
        }
        block.conditions.iter().for_each(|it| add("where".into(), Part::of_expression(it)));
        for item in &block.items {
            let ItemKind::Call(call) = &item.kind else { continue };
            let arguments = call.arguments.iter().flat_map(|(_, body)| Part::of_body(body));
            add(
                format!("call-{}", item.name),
                call.link.iter().map(Part::Link).chain(arguments).collect(),
            );
        }
        // No rule that is learned from marks could stand for the record itself, or for a join.
        found.retain(|(_, part)| {
            let text = &self.source[part.span().clone()];
            text != "." && !text.contains('$')
        });
        found
    }

    /// Fails if the rule needs a filter, where only a path can stand.
    pub(super) fn with_operand(&self, operand: &Operand, body: &str) -> Edited {
        let text = match operand.part {
            Part::Rule(_) | Part::Link(_) => body.to_owned(),
            Part::Path(_) => {
                let sources = RuleParts::parse(body)?.sources;
                if sources.iter().any(|it| !it.cuts.is_empty() || !it.conversions.is_empty()) {
                    return Err(Diagnostic::new(0..0, "no filter can stand within an expression"));
                }
                Vec::from_iter(sources.into_iter().map(|it| it.path)).join(" | ")
            }
        };
        self.spliced((operand.part.span().clone(), text))
    }
}
