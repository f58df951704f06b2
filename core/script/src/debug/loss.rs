//! Finds the very part of a path at which it loses its last node.

use wrapsmith_page::Region;

use super::setting::Setting;
use crate::Span;
use crate::xpath::tree::{Expr, ExprKind, Path, PathStart, Predicate, Step, Type};

pub(super) struct Loss<'e, 'p> {
    pub span: Span,
    pub part: Part<'e>,
    /// The nodes that were left just before.
    pub left: Vec<Region<'p>>,
}

pub(super) enum Part<'e> {
    /// The step finds nothing, whatever its predicates.
    Step(&'e Step),
    /// With the step that it belongs to, if any.
    Predicate(&'e Predicate, Option<&'e Step>),
    /// A function, or a variable.
    Call,
}

impl<'p> Setting<'p> {
    /// `expr` must select nothing here.
    pub fn loss<'e>(&self, expr: &'e Expr) -> Loss<'e, 'p> {
        match &expr.kind {
            ExprKind::Path(path) => self.loss_in_path(expr, path),
            ExprKind::Union(parts) if let Some(first) = parts.first() => self.loss(first),
            ExprKind::Filter(nodes, _) | ExprKind::Each(nodes, _) if !self.holds(nodes) => {
                self.loss(nodes)
            }
            ExprKind::Filter(nodes, predicates) => {
                let with = |kept: &[Predicate]| ExprKind::Filter(nodes.clone(), kept.to_vec());
                self.loss_among(predicates, None, with).unwrap_or_else(|| self.loss_at(expr))
            }
            ExprKind::Each(contexts, call) => {
                Loss { left: self.nodes(contexts), ..self.loss_at(call) }
            }
            ExprKind::Call(_, arguments) => {
                let is_lost = |it: &&Expr| it.result_type() == Type::Nodes && !self.holds(it);
                arguments
                    .iter()
                    .find(is_lost)
                    .map_or_else(|| self.loss_at(expr), |it| self.loss(it))
            }
            _ => self.loss_at(expr),
        }
    }

    fn loss_at<'e>(&self, expr: &'e Expr) -> Loss<'e, 'p> {
        Loss { span: expr.span.clone(), part: Part::Call, left: vec![self.region] }
    }

    fn loss_in_path<'e>(&self, expr: &'e Expr, path: &'e Path) -> Loss<'e, 'p> {
        let with = |steps: Vec<Step>| ExprKind::Path(Path { from: path.from.clone(), steps });
        let mut left = self.selected(with(Vec::new()));
        if let (PathStart::Nodes(start), []) = (&path.from, &left[..]) {
            return self.loss(start);
        }
        for (at, step) in path.steps.iter().enumerate() {
            let keeping = |kept: &[Predicate]| {
                let last = Step { predicates: kept.to_vec(), ..step.clone() };
                with([&path.steps[..at], &[last]].concat())
            };
            let reached = self.selected(keeping(&step.predicates));
            if reached.is_empty() {
                let bare = || Loss { span: self.head_of(step), part: Part::Step(step), left };
                return self.loss_among(&step.predicates, Some(step), keeping).unwrap_or_else(bare);
            }
            // The implied step of `//` reaches every node, which shows nothing.
            if !step.is_double_slash() {
                left = reached;
            }
        }
        self.loss_at(expr)
    }

    /// The first predicate that leaves nothing, unless there was nothing to start with.
    fn loss_among<'e>(
        &self,
        predicates: &'e [Predicate],
        step: Option<&'e Step>,
        keeping: impl Fn(&[Predicate]) -> ExprKind,
    ) -> Option<Loss<'e, 'p>> {
        predicates.iter().enumerate().rev().find_map(|(at, predicate)| {
            let left = self.selected(keeping(&predicates[..at]));
            let (span, part) = (predicate.expr.span.clone(), Part::Predicate(predicate, step));
            (!left.is_empty()).then_some(Loss { span, part, left })
        })
    }

    fn selected(&self, kind: ExprKind) -> Vec<Region<'p>> {
        self.nodes(&Expr { kind, span: 0..0 })
    }

    /// A step without its predicates.
    pub fn head_of(&self, step: &Step) -> Span {
        let head = self.text(&step.span).split('[').next().unwrap_or_default();
        step.span.start..step.span.start + head.trim_end().len()
    }
}
