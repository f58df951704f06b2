//! Comparisons, as section 3.4 of the specification defines them.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::Region;

use super::tree::{Comparison, Expr, Type};
use super::value::number_in;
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
            (Type::Nodes, Type::Nodes) => {
                operator.holds_between(&self.nodes(left), &self.nodes(right))
            }
            (_, Type::Nodes) => {
                self.compare_with_value(right, operator.mirrored(), &self.value(left))
            }
            _ => self.compare_with_value(left, operator, &self.value(right)),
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
            (Type::Nodes, _) => {
                let holds =
                    |node: Region<'p>| operator.holds(&Value::Text(node.string_value()), right);
                self.each_in_any_order(left, &mut |node| {
                    if holds(node) { Break(()) } else { Continue(()) }
                })
                .is_break()
            }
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

    fn holds(self, left: &Value<'_, '_>, right: &Value<'_, '_>) -> bool {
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

    /// Whether it holds for some pair of nodes, found without trying every pair.
    fn holds_between(self, left: &[Region<'_>], right: &[Region<'_>]) -> bool {
        let texts = |nodes: &[Region<'_>]| -> HashSet<String> {
            nodes.iter().map(|node| node.string_value().into()).collect()
        };
        let extreme = |nodes: &[Region<'_>], pick: fn(f64, f64) -> f64| {
            Value::Number(
                nodes.iter().map(|node| number_in(&node.string_value())).fold(f64::NAN, pick),
            )
        };
        match self {
            Self::Equal => !texts(left).is_disjoint(&texts(right)),
            Self::NotEqual => {
                !left.is_empty()
                    && !right.is_empty()
                    && texts(left).union(&texts(right)).nth(1).is_some()
            }
            Self::Less | Self::LessOrEqual => {
                self.holds(&extreme(left, f64::min), &extreme(right, f64::max))
            }
            Self::Greater | Self::GreaterOrEqual => self.mirrored().holds_between(right, left),
        }
    }
}
