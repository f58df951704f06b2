//! What can be told of a formula without evaluating it.

use super::{Formula, Reading, words_in};
use crate::diagnostic::{Diagnostic, Span};
use crate::xpath::Value;
use crate::xpath::axis::Axis;
use crate::xpath::tree::{Comparison, Expr, ExprKind, NodeTest, PathStart, Step, Type};

/// What some part of a condition must give for the whole to hold. Thousands of conditions can be looked up by it.
#[derive(Clone, Debug, PartialEq)]
pub enum Guard {
    Text(String),
    Number(f64),
    Word(String),
    AtMost(f64),
    AtLeast(f64),
}

impl Formula {
    /// Each name that a step tests for, an attribute's with its `@`.
    pub fn names(&self) -> Vec<(String, Span)> {
        let mut names = Vec::new();
        walk(&self.expr, &mut |expr| {
            if let ExprKind::Path(path) = &expr.kind {
                names.extend(path.steps.iter().filter_map(|it| Some((name(it)?, it.span.clone()))));
            }
        });
        names
    }

    /// The names whose values it makes numbers of.
    pub fn numbers(&self) -> Vec<(String, Reading)> {
        let operands = number_operands(&self.expr).into_iter();
        let named = operands.filter_map(|(expr, reading)| match &expr.kind {
            ExprKind::Path(path) => Some((name(path.steps.last()?)?, reading)),
            _ => None,
        });
        named.collect()
    }

    /// Refuses what can never hold, such as `day > '2027-01-01'`: XPath orders only numbers.
    pub fn check_constants(&self) -> Result<(), Diagnostic> {
        for (expr, reading) in number_operands(&self.expr) {
            let ExprKind::Text(text) = &expr.kind else { continue };
            let (what, hint) = match reading {
                _ if reading.can_read(text) => continue,
                Reading::Time => ("time", "write it as in 2027-01-31 or 2027-01-31T09:30"),
                _ => ("number", "times compare as in `time(day) > time('2027-01-31')`"),
            };
            return Err(Diagnostic::new(expr.span.clone(), format!("this is no {what}")).hint(hint));
        }
        Ok(())
    }

    /// The most telling of its guards, with the part that it speaks of.
    pub fn guard(&self) -> Option<(Self, Guard)> {
        let guards = conjuncts(&self.expr).into_iter().filter_map(guard);
        let (part, guard) = guards.min_by_key(|(_, guard)| match guard {
            Guard::Text(_) | Guard::Number(_) => 0,
            Guard::Word(_) => 1,
            Guard::AtMost(_) | Guard::AtLeast(_) => 2,
        })?;
        Some((Self { expr: part.clone(), file: self.file.clone(), variables: Vec::new() }, guard))
    }
}

fn name(step: &Step) -> Option<String> {
    let NodeTest::Name(name) = &step.test else { return None };
    Some(format!("{}{}", if step.axis == Axis::Attribute { "@" } else { "" }, name.as_str()))
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![expr],
    }
}

fn guard(expr: &Expr) -> Option<(&Expr, Guard)> {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
    match &expr.kind {
        ExprKind::Call(function, arguments) if function.name == "has-words" => {
            let ExprKind::Text(words) = &arguments[1].kind else { return None };
            Some((&arguments[0], Guard::Word(words_in(words).max_by_key(String::len)?)))
        }
        ExprKind::Compare(part, rest) if part.result_type() != Type::Boolean => {
            let [(comparison, constant)] = &rest[..] else { return None };
            let guard = match (comparison, &constant.kind) {
                (Equal, ExprKind::Text(text)) if part.result_type() == Type::Number => {
                    Guard::Number(Value::Text((**text).into()).to_number())
                }
                (Equal, ExprKind::Text(text)) => Guard::Text(text.to_string()),
                (Equal, ExprKind::Number(number)) => Guard::Number(*number),
                (Less | LessOrEqual, ExprKind::Number(number)) => Guard::AtMost(*number),
                (Greater | GreaterOrEqual, ExprKind::Number(number)) => Guard::AtLeast(*number),
                _ => return None,
            };
            Some((part, guard))
        }
        _ => None,
    }
}

fn number_operands(expr: &Expr) -> Vec<(&Expr, Reading)> {
    let mut operands = Vec::new();
    walk(expr, &mut |expr| {
        let reading = match &expr.kind {
            ExprKind::Calculate(..) | ExprKind::Negate(_) => Reading::Plain,
            ExprKind::Compare(first, rest) => match &rest[0] {
                (Comparison::Equal | Comparison::NotEqual, second)
                    if ![first.result_type(), second.result_type()].contains(&Type::Number) =>
                {
                    return;
                }
                _ => Reading::Plain,
            },
            ExprKind::Call(function, _) => match function.name {
                "sum" | "number" | "round" | "floor" | "ceiling" => Reading::Plain,
                "amount" | "fall" => Reading::Amount,
                "time" => Reading::Time,
                _ => return,
            },
            _ => return,
        };
        operands.extend(parts(expr).into_iter().map(|part| (part, reading)));
    });
    operands
}

fn walk<'e>(expr: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(expr);
    parts(expr).into_iter().for_each(|part| walk(part, visit));
}

fn parts(expr: &Expr) -> Vec<&Expr> {
    use ExprKind::*;
    match &expr.kind {
        Or(parts) | And(parts) | Union(parts) | Call(_, parts) => parts.iter().collect(),
        Compare(first, rest) => [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect(),
        Calculate(first, rest) => {
            [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect()
        }
        Negate(part) => vec![part],
        Each(contexts, call) => vec![contexts, call],
        Filter(nodes, predicates) => {
            [&**nodes].into_iter().chain(predicates.iter().map(|it| &it.expr)).collect()
        }
        Path(path) => {
            let start =
                if let PathStart::Nodes(nodes) = &path.from { Some(&**nodes) } else { None };
            let predicates = path.steps.iter().flat_map(|step| &step.predicates);
            start.into_iter().chain(predicates.map(|it| &it.expr)).collect()
        }
        _ => Vec::new(),
    }
}
