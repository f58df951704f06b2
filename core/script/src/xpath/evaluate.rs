//! Expressions to values.

use std::borrow::Cow;
use std::ops::ControlFlow::Break;

use super::functions::Call;
use super::tree::{Arithmetic, Expr, ExprKind, Type};
use super::value::number_in;
use super::{Focus, Value};

impl<'e, 'p> Focus<'e, 'p> {
    pub fn value(self, expr: &'e Expr) -> Value<'e, 'p> {
        match &expr.kind {
            ExprKind::Or(operands) => {
                Value::Boolean(operands.iter().any(|operand| self.boolean(operand)))
            }
            ExprKind::And(operands) => {
                Value::Boolean(operands.iter().all(|operand| self.boolean(operand)))
            }
            ExprKind::Compare(first, rest) => Value::Boolean(self.compare_chain(first, rest)),
            ExprKind::Calculate(first, rest) => {
                Value::Number(rest.iter().fold(self.number(first), |left, (operator, right)| {
                    operator.apply(left, self.number(right))
                }))
            }
            ExprKind::Negate(operand) => Value::Number(-self.number(operand)),
            ExprKind::Union(_) | ExprKind::Path(_) | ExprKind::Filter(..) | ExprKind::Each(..) => {
                Value::Nodes(self.nodes(expr))
            }
            ExprKind::Call(function, arguments) => (function.run)(&Call { focus: self, arguments }),
            ExprKind::Text(text) => Value::Text(Cow::Borrowed(text)),
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Variable(name) => Value::Text(self.session.param(name).into()),
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Pattern(_) | ExprKind::Selector(_) => {
                unreachable!("only their own functions read these")
            }
        }
    }

    pub fn boolean(self, expr: &'e Expr) -> bool {
        match expr.result_type() {
            Type::Nodes => self.each_in_any_order(expr, &mut |_| Break(())).is_break(),
            _ => self.value(expr).is_true(),
        }
    }

    pub(super) fn number(self, expr: &'e Expr) -> f64 {
        match expr.result_type() {
            Type::Nodes => number_in(&self.text(expr)),
            _ => self.value(expr).to_number(),
        }
    }

    pub(super) fn text(self, expr: &'e Expr) -> Cow<'e, str> {
        match expr.result_type() {
            Type::Nodes => self.first(expr).map(|first| first.string_value()).unwrap_or_default(),
            _ => self.value(expr).into_text(),
        }
    }
}

impl Arithmetic {
    fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left % right,
        }
    }
}
