//! XPath's operators, literals and function calls.

use regex::{Regex, RegexBuilder};
use wrapsmith_page::{CssSelector, composed};

use super::cursor::{Cursor, Parsed};
use crate::diagnostic::{Diagnostic, Span};
use crate::words::counted;
use crate::xpath::functions::{self, Function, Parameter};
use crate::xpath::tree::{Arithmetic, Comparison, Expr, ExprKind, Type};

const EQUALITIES: &[(&str, Comparison)] = &[("=", Comparison::Equal), ("!=", Comparison::NotEqual)];
const ORDERINGS: &[(&str, Comparison)] = &[
    ("<=", Comparison::LessOrEqual),
    ("<", Comparison::Less),
    (">=", Comparison::GreaterOrEqual),
    (">", Comparison::Greater),
];
const SUMS: &[(&str, Arithmetic)] = &[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
const PRODUCTS: &[(&str, Arithmetic)] =
    &[("*", Arithmetic::Multiply), ("div", Arithmetic::Divide), ("mod", Arithmetic::Remainder)];

impl Cursor<'_> {
    /// An expression on its own, which has no parameters to refer to.
    pub(crate) fn parse_xpath(source: &str) -> Parsed<Expr> {
        Cursor::parse_all(source, false, |cursor| {
            let expr = cursor.expression()?;
            cursor.check_variables(&[])?;
            Ok(expr)
        })
    }

    pub(super) fn check_variables(&self, declared: &[&str]) -> Parsed<()> {
        match self.variables.iter().find(|(name, _)| !declared.contains(name)) {
            None => Ok(()),
            Some((name, span)) => {
                let message = format!("there is no parameter `{name}`");
                let mut fault =
                    Diagnostic::unknown(span.clone(), message, name, declared.iter().copied());
                fault
                    .hint
                    .get_or_insert_with(|| format!("a script declares it with `param {name}`"));
                Err(fault)
            }
        }
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.list(|cursor| cursor.eat_word("or"), Self::conjunction, ExprKind::Or)
    }

    fn conjunction(&mut self) -> Parsed<Expr> {
        self.list(|cursor| cursor.eat_word("and"), Self::equality, ExprKind::And)
    }

    fn equality(&mut self) -> Parsed<Expr> {
        self.chain(EQUALITIES, Self::ordering, ExprKind::Compare)
    }

    fn ordering(&mut self) -> Parsed<Expr> {
        self.chain(ORDERINGS, Self::sum, ExprKind::Compare)
    }

    fn sum(&mut self) -> Parsed<Expr> {
        self.chain(SUMS, Self::product, ExprKind::Calculate)
    }

    fn product(&mut self) -> Parsed<Expr> {
        self.chain(PRODUCTS, Self::signed, ExprKind::Calculate)
    }

    fn signed(&mut self) -> Parsed<Expr> {
        let start = self.start();
        let signs = std::iter::from_fn(|| self.eat("-").then_some(())).count();
        let mut expr = self.union()?;
        // Two signs still make a number of their operand; more add nothing.
        for _ in 0..signs.min(2 - signs % 2) {
            expr = Expr { kind: ExprKind::Negate(Box::new(expr)), span: self.span_from(start) };
        }
        Ok(expr)
    }

    fn union(&mut self) -> Parsed<Expr> {
        let expr = self.list(
            |cursor| cursor.continues(|next| next.eat("|")),
            Self::path,
            ExprKind::Union,
        )?;
        if let ExprKind::Union(parts) = &expr.kind {
            parts.iter().try_for_each(|part| require_nodes(part, "`|`"))?;
        }
        Ok(expr)
    }

    fn list(
        &mut self,
        separator: fn(&mut Self) -> bool,
        operand: fn(&mut Self) -> Parsed<Expr>,
        build: fn(Vec<Expr>) -> ExprKind,
    ) -> Parsed<Expr> {
        let start = self.start();
        let first = operand(self)?;
        if !self.ahead(separator) {
            return Ok(first);
        }
        let mut operands = vec![first];
        while separator(self) {
            self.skip_lines();
            operands.push(operand(self)?);
        }
        Ok(Expr { kind: build(operands), span: self.span_from(start) })
    }

    fn chain<Op: Copy>(
        &mut self,
        operators: &[(&str, Op)],
        operand: fn(&mut Self) -> Parsed<Expr>,
        build: impl FnOnce(Box<Expr>, Vec<(Op, Expr)>) -> ExprKind,
    ) -> Parsed<Expr> {
        let start = self.start();
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(text, _)| self.eat_operator(text))
        {
            self.skip_lines();
            rest.push((operator, operand(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr { kind: build(Box::new(first), rest), span: self.span_from(start) })
    }

    fn eat_operator(&mut self, text: &str) -> bool {
        if text.starts_with(char::is_alphabetic) {
            self.eat_word(text)
        } else {
            !self.rest().starts_with("=>") && self.eat(text)
        }
    }

    /// A literal, a parameter, a call or an expression in brackets, if one comes next.
    pub(super) fn primary(&mut self) -> Parsed<Option<Expr>> {
        let start = self.start();
        let kind = if self.rest().starts_with('(') {
            self.bracketed(")", Self::expression)?.kind
        } else if self.at_string() {
            ExprKind::Text(composed(self.string("text")?.0).into())
        } else if let Some(number) = self.number() {
            ExprKind::Number(number)
        } else if self.eat("$") {
            let (name, _) = self.name("a parameter's name")?;
            if let Some(&(_, local)) = self.locals.iter().rfind(|(known, _)| known == name) {
                self.local_reads += 1;
                ExprKind::Local(local)
            } else {
                self.variables.push((name, self.span_from(start)));
                ExprKind::Variable(name.into())
            }
        } else if self.at_call() {
            self.call()?
        } else {
            return Ok(None);
        };
        Ok(Some(Expr { kind, span: self.span_from(start) }))
    }

    fn call(&mut self) -> Parsed<ExprKind> {
        let (name, span) = self.name("a function")?;
        let all = || functions::all().chain(self.more_functions);
        let function = all().find(|function| function.name == name).ok_or_else(|| {
            let known = all().map(|function| function.name);
            Diagnostic::unknown(span.clone(), format!("there is no function `{name}`"), name, known)
        })?;
        let mut arguments = self.arguments(Self::expression)?;
        if !function.accepts(arguments.len()) {
            let message = format!("`{name}` cannot take {}", counted(arguments.len(), "argument"));
            return Err(Diagnostic::new(self.span_from(span.start), message)
                .hint(format!("write {}", function.usage())));
        }
        for (argument, &parameter) in arguments.iter_mut().zip(function.parameters) {
            prepare(argument, parameter, function)?;
        }
        Ok(ExprKind::Call(function, arguments))
    }
}

/// Checks an argument's type, and compiles it if it is a pattern.
fn prepare(argument: &mut Expr, parameter: Parameter, function: &Function) -> Parsed<()> {
    let span = argument.span.clone();
    argument.kind = match (parameter, &argument.kind) {
        (Parameter::Nodes, _) => return require_nodes(argument, function.name),
        (Parameter::Pattern, ExprKind::Text(text)) => ExprKind::Pattern(pattern(text, span)?),
        (Parameter::Selector, ExprKind::Text(text)) => ExprKind::Selector(
            CssSelector::parse(text).map_err(|fault| Diagnostic::new(span, fault.to_string()))?,
        ),
        (Parameter::Pattern | Parameter::Selector, _) => {
            let message = format!("`{}` needs this to be written in quotes", function.name);
            return Err(Diagnostic::new(span, message).hint(format!("write {}", function.usage())));
        }
        _ => return Ok(()),
    };
    Ok(())
}

/// As compiled. Each `\w` of a count such as `\w{200}` takes about 50 KB, as it holds all of Unicode's letters.
const MAX_PATTERN_BYTES: usize = 16 << 20;

pub(super) fn pattern(text: &str, span: Span) -> Parsed<Regex> {
    RegexBuilder::new(&composed(text)).size_limit(MAX_PATTERN_BYTES).build().map_err(|fault| {
        if let regex::Error::CompiledTooBig(_) = fault {
            let message = format!(
                "this pattern compiles to more than the limit of {} MiB",
                MAX_PATTERN_BYTES >> 20
            );
            return Diagnostic::new(span, message)
                .hint(r"write + for a large count, or [a-z] for \w");
        }
        let report = fault.to_string();
        let cause = report.rsplit("error: ").next().unwrap_or(&report);
        Diagnostic::new(span, format!("this pattern is not valid: {cause}"))
            .hint(r"put \ before a bracket or another sign that stands for itself")
    })
}

pub(crate) fn require_nodes(expr: &Expr, user: &str) -> Parsed<()> {
    match expr.result_type() {
        Type::Nodes => Ok(()),
        other => Err(Diagnostic::new(
            expr.span.clone(),
            format!("{user} needs nodes, but this is {other}"),
        )
        .hint("write a path, without quotes around it")),
    }
}
