//! The variables that `let` declares, and joins by them.

use std::collections::HashMap;

use wrapsmith_page::Region;

use super::axis::Axis;
use super::select::into_document_order;
use super::session::Shared;
use super::tree::{Comparison, Expr, ExprKind, Step, Type};
use super::{Focus, Value};

/// A variable as the parser knows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    /// Each `let` of a script has its own.
    pub slot: usize,
    pub kind: Type,
    pub reads_page: bool,
}

/// Numbers and truths are kept as text, in which form they also travel to a followed page.
#[derive(Clone)]
pub(crate) enum Bound<'p> {
    Nodes(Shared<'p>),
    Text(String),
}

/// The nodes that a path reaches before its varying step, by the values that the step compares.
pub(super) type JoinIndex<'p> = HashMap<String, Vec<Region<'p>>>;

impl<'p> Bound<'p> {
    pub(super) fn nodes(self) -> Option<Shared<'p>> {
        if let Self::Nodes(nodes) = self { Some(nodes) } else { None }
    }

    /// Of nodes, what a person sees in the first.
    pub fn text(&self) -> String {
        match self {
            Self::Nodes(nodes) => nodes.first().map(|first| first.value()).unwrap_or_default(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl<'e, 'p> Focus<'e, 'p> {
    pub(super) fn local(self, local: Local) -> Value<'e, 'p> {
        match (self.session.bound(local.slot), local.kind) {
            (Bound::Nodes(nodes), Type::Nodes) => Value::Nodes(nodes.to_vec()),
            (_, Type::Nodes) => Value::Nodes(Vec::new()),
            (Bound::Text(text), Type::Text) => Value::Text(text.into()),
            (bound, Type::Text) => Value::Text(bound.text().into()),
            (bound, Type::Number) => Value::Number(bound.text().parse().unwrap_or(f64::NAN)),
            (bound, Type::Boolean) => Value::Boolean(bound.text() == "true"),
        }
    }

    /// Of the `candidates`, those that can pass a `step` such as `[@id = $id]`. Looking them up
    /// keeps a join of two long lists linear.
    pub(super) fn joined(
        self,
        step: &'e Step,
        from: Region<'p>,
        candidates: impl FnOnce() -> Vec<Region<'p>>,
    ) -> Vec<Region<'p>> {
        let Some((own, variable)) = join_of(step) else { return candidates() };
        let texts = |focus: Self, expr: &'e Expr| match focus.value(expr) {
            Value::Nodes(nodes) => nodes.iter().map(|it| it.string_value().into_owned()).collect(),
            other => vec![other.into_text().into_owned()],
        };
        let index = self.session.join_index(step, from, || {
            let mut index = JoinIndex::new();
            for node in candidates() {
                for text in texts(self.on(node, 1, 1), own) {
                    index.entry(text).or_default().push(node);
                }
            }
            index
        });
        let wanted = texts(self, variable);
        let mut nodes = wanted.iter().filter_map(|it| index.get(it)).flatten().copied().collect();
        into_document_order(&mut nodes);
        nodes
    }
}

/// The two sides of a first predicate that compares something of the node with a variable, as text.
fn join_of(step: &Step) -> Option<(&Expr, &Expr)> {
    let predicate = step.predicates.first().filter(|it| it.variables == 1)?;
    let ExprKind::Compare(left, rest) = &predicate.expr.kind else { return None };
    let [(Comparison::Equal, right)] = &rest[..] else { return None };
    let is_text = |side: &Expr| matches!(side.result_type(), Type::Nodes | Type::Text);
    let sides = [(&**left, right), (right, &**left)];
    let (own, variable) = sides.into_iter().find(|it| matches!(it.1.kind, ExprKind::Local(_)))?;
    (step.axis == Axis::Itself && is_text(own) && is_text(variable)).then_some((own, variable))
}
