//! XPath 1.0's operators. It converts operands by their types, which XQuery must be told to do.

use super::code::{Binds, Code, Focus, Kind, literal};
use super::{Writer, Written};
use crate::xpath::tree::{Arithmetic, Comparison, Expr, ExprKind};

impl Writer<'_> {
    pub(super) fn expression(&self, expr: &Expr, focus: &Focus) -> Written<Code> {
        let operand = |operand| self.expression(operand, focus);
        let logical = |operands: &[Expr], word| {
            let tests = self.expressions(operands, focus)?.into_iter().map(|it| it.to_test());
            let tests: Vec<_> = tests.map(|it| it.bound(Binds::AsComparison)).collect();
            Ok(Code::new(tests.join(word), Kind::Boolean, Binds::Loosely))
        };
        match &expr.kind {
            ExprKind::Or(operands) => logical(operands, " or "),
            ExprKind::And(operands) => logical(operands, " and "),
            ExprKind::Compare(first, rest) => {
                rest.iter().try_fold(operand(first)?, |left, (operator, right)| {
                    Ok(compare(&left, *operator, &operand(right)?))
                })
            }
            ExprKind::Calculate(first, rest) => {
                rest.iter().try_fold(double(&operand(first)?), |left, (operator, right)| {
                    Ok(calculate(&left, *operator, &operand(right)?))
                })
            }
            ExprKind::Negate(inner) => {
                Ok(Code::whole(format!("(-{})", double(&operand(inner)?)), Kind::Number))
            }
            ExprKind::Union(parts) => Ok(union(&self.expressions(parts, focus)?)),
            ExprKind::Path(path) => self.path(path, focus),
            ExprKind::Filter(nodes, predicates) => {
                let nodes = operand(nodes)?;
                let predicates = self.predicates(predicates, nodes.kind)?;
                Ok(Code::whole(nodes.primary() + &predicates, nodes.kind))
            }
            ExprKind::Each(contexts, call) => {
                let contexts = operand(contexts)?;
                let each = self.expression(call, &Focus::on(&Code::whole(".", contexts.kind)))?;
                Ok(contexts.flat_map(&each))
            }
            ExprKind::Call(function, arguments) => {
                self.call(function, arguments, focus, &expr.span)
            }
            ExprKind::Text(text) => Ok(Code::whole(literal(text), Kind::Text)),
            ExprKind::Number(number) => Ok(Code::whole(numeral(*number), Kind::Number)),
            ExprKind::Variable(name) => Ok(Code::whole(format!("${name}"), Kind::Text)),
            ExprKind::Local(local) => Ok(self.locals[&local.slot].clone()),
            ExprKind::Pattern(pattern) => {
                Ok(Code::whole(super::pattern::to_test(pattern, &expr.span)?, Kind::Text))
            }
            ExprKind::Selector(_) => Err(super::refusal(&expr.span, "`css()`")
                .hint("write the selector as a path, with `has-class()` for its classes")),
        }
    }

    pub(super) fn expressions(&self, exprs: &[Expr], focus: &Focus) -> Written<Vec<Code>> {
        exprs.iter().map(|expr| self.expression(expr, focus)).collect()
    }
}

fn numeral(number: f64) -> String {
    match number {
        f64::INFINITY => "xs:double('INF')".into(),
        1e15.. => format!("{number:e}"),
        _ => number.to_string(),
    }
}

/// XQuery would reckon with literals and counts as decimals, and fail on a division by zero.
fn double(operand: &Code) -> Code {
    match operand.kind {
        Kind::Number => Code::whole(format!("number({operand})"), Kind::Number),
        _ => operand.to_number(),
    }
}

fn calculate(left: &Code, operator: Arithmetic, right: &Code) -> Code {
    let sign = match operator {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::Divide => "div",
        Arithmetic::Remainder => "mod",
    };
    let text = format!("{} {sign} {}", left.operand(), right.to_number().operand());
    Code::new(text, Kind::Number, Binds::Loosely)
}

fn compare(left: &Code, operator: Comparison, right: &Code) -> Code {
    let sign = match operator {
        Comparison::Equal => "=",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    };
    let is_ordering = !matches!(operator, Comparison::Equal | Comparison::NotEqual);
    let either_is = |kind| left.kind == kind || right.kind == kind;
    let side = |side: &Code| match (is_ordering, either_is(Kind::Boolean)) {
        (false, true) => side.to_boolean().operand(),
        (true, true) if side.is_selection() => side.to_boolean().numbers(),
        (false, false) if !either_is(Kind::Number) => side.texts(),
        _ => side.numbers(),
    };
    Code::new(format!("{} {sign} {}", side(left), side(right)), Kind::Boolean, Binds::AsComparison)
}

fn union(parts: &[Code]) -> Code {
    let texts: Vec<_> = parts.iter().map(Code::operand).collect();
    if parts.iter().all(|part| part.kind == Kind::Nodes) {
        Code::new(texts.join(" | "), Kind::Nodes, Binds::Loosely)
    } else {
        Code::whole(format!("local:ordered(({}))", texts.join(", ")), Kind::Parts)
    }
}
