//! Comparisons, as section 3.4 of the specification defines them.

use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::Region;

use super::select::Order;
use super::session::Shared;

use super::tree::{Comparison, Expr, Type};

use super::{Focus, Value};

impl<'e, 'p> Focus<'e, 'p> {
    /// `a = b = c` compares `c` with the truth of `a = b`.
    pub(super) fn compare_chain(self, first: &'e Expr, rest: &'e [(Comparison, Expr)]) -> bool {
        let [(operator, second), rest @ ..] = rest else { return self.boolean(first) };
        rest.iter().fold(self.compare(first, *operator, second), |truth, (operator, next)| {
            self.compare_with_value(next, operator.mirrored(), &Value::Boolean(truth))
        })
    }

    fn compare(self, left: &'e Expr, operator: Comparison, right: &'e Expr) -> bool {
        match (left.result_type(), right.result_type()) {
            (Type::Nodes, Type::Nodes) => self.compare_sets(left, operator, right),
            (_, Type::Nodes) => {
                self.compare_with_value(right, operator.mirrored(), &self.value(left))
            }
            _ => self.compare_with_value(left, operator, &self.value(right)),
        }
    }

    /// The larger set is the one to look up in, as it is likely the same for the next context.
    fn compare_sets(self, left: &'e Expr, operator: Comparison, right: &'e Expr) -> bool {
        let nodes = |side: &'e Expr| -> (&'e Expr, Shared<'p>) {
            (side, self.shared(side).unwrap_or_else(|| self.nodes(side).into()))
        };
        let ((side, many), operator, (_, few)) = match (nodes(left), nodes(right)) {
            (left, right) if left.1.len() < right.1.len() => (right, operator.mirrored(), left),
            (left, right) => (left, operator, right),
        };
        let mut texts = few.iter().map(|node| Value::Text(node.string_value()));
        match self.session.summary(side, &many) {
            Some(summary) => texts.any(|text| summary.has_any(operator, &text)),
            None => texts.any(|text| many.iter().any(|&node| operator.holds_of(node, &text))),
        }
    }

    /// `right` is not nodes.
    fn compare_with_value(
        self,
        left: &'e Expr,
        operator: Comparison,
        right: &Value<'_, '_>,
    ) -> bool {
        match (left.result_type(), right) {
            (Type::Nodes, Value::Boolean(_)) => {
                operator.holds(&Value::Boolean(self.boolean(left)), right)
            }
            (Type::Nodes, _) => match self.shared(left) {
                Some(nodes) => self.session.summary(left, &nodes).map_or_else(
                    || nodes.iter().any(|&node| operator.holds_of(node, right)),
                    |summary| summary.has_any(operator, right),
                ),
                None => {
                    let mut test = |node| {
                        if operator.holds_of(node, right) { Break(()) } else { Continue(()) }
                    };
                    self.search(left, Order::Any, &mut test).is_break()
                }
            },
            _ => operator.holds(&self.value(left), right),
        }
    }
}

impl Comparison {
    fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }

    pub(super) fn holds(self, left: &Value<'_, '_>, right: &Value<'_, '_>) -> bool {
        let equal = || match (left, right) {
            (Value::Text(left), Value::Text(right)) => left == right,
            (Value::Boolean(_), _) | (_, Value::Boolean(_)) => left.is_true() == right.is_true(),
            _ => left.to_number() == right.to_number(),
        };
        match self {
            Self::Equal => equal(),
            Self::NotEqual => !equal(),
            Self::Less => left.to_number() < right.to_number(),
            Self::LessOrEqual => left.to_number() <= right.to_number(),
            Self::Greater | Self::GreaterOrEqual => self.mirrored().holds(right, left),
        }
    }

    fn holds_of(self, node: Region<'_>, right: &Value<'_, '_>) -> bool {
        self.holds(&Value::Text(node.string_value()), right)
    }
}
