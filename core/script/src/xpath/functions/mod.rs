//! The function library. A function is one entry in a table, which the parser checks calls against.

mod json;
mod seen;
mod standard;
mod visit;

use std::borrow::Cow;

use regex::Regex;
use wrapsmith_page::{CssSelector, Region};

use super::tree::{Expr, ExprKind, Type};
use super::{Focus, Value};

type Run = for<'e, 'p> fn(&Call<'e, 'p>) -> Value<'e, 'p>;

#[derive(Debug)]
pub(crate) struct Function {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    least: usize,
    most: usize,
    pub result: Type,
    pub reads: Reads,
    pub(super) run: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    Nodes,
    Text,
    Number,
    Anything,
    /// A regular expression, in quotes.
    Pattern,
    /// A CSS selector, in quotes.
    Selector,
}

/// What a function looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reads {
    /// Its arguments, or the context node in place of a missing first one.
    Arguments,
    Page,
    Position,
    Size,
}

pub(crate) fn all() -> impl Iterator<Item = &'static Function> {
    [seen::FUNCTIONS, standard::FUNCTIONS, visit::FUNCTIONS, json::FUNCTIONS].into_iter().flatten()
}

impl Function {
    pub(crate) const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        result: Type,
        run: Run,
    ) -> Self {
        Self {
            name,
            parameters,
            least: parameters.len(),
            most: parameters.len(),
            result,
            reads: Reads::Arguments,
            run,
        }
    }

    const fn last_optional(self) -> Self {
        Self { least: self.least - 1, ..self }
    }

    const fn last_repeated(self) -> Self {
        Self { most: usize::MAX, ..self }
    }

    const fn reading(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    pub fn accepts(&self, arguments: usize) -> bool {
        (self.least..=self.most).contains(&arguments)
    }

    pub fn reads_page(&self, arguments: usize) -> bool {
        self.reads == Reads::Page || (arguments == 0 && !self.parameters.is_empty())
    }

    /// Such as `substring(text, number, number?)`.
    pub fn usage(&self) -> String {
        let written = |(index, parameter): (usize, &Parameter)| {
            let word = match parameter {
                Parameter::Nodes => "path",
                Parameter::Text => "text",
                Parameter::Number => "number",
                Parameter::Anything => "value",
                Parameter::Pattern => "'pattern'",
                Parameter::Selector => "'selector'",
            };
            format!("{word}{}", if index < self.least { "" } else { "?" })
        };
        let parameters: Vec<String> = self.parameters.iter().enumerate().map(written).collect();
        let more = if self.most > parameters.len() { ", ..." } else { "" };
        format!("{}({}{more})", self.name, parameters.join(", "))
    }
}

/// A function's view of its arguments, which are evaluated when it asks. Where a text or nodes are
/// left out, the context node stands in.
pub(crate) struct Call<'e, 'p> {
    pub focus: Focus<'e, 'p>,
    pub arguments: &'e [Expr],
}

impl<'e, 'p> Call<'e, 'p> {
    pub fn text(&self, index: usize) -> Cow<'e, str> {
        self.arguments
            .get(index)
            .map_or_else(|| self.focus.region.string_value(), |argument| self.focus.text(argument))
    }

    fn number(&self, index: usize) -> f64 {
        self.focus.number(&self.arguments[index])
    }

    fn boolean(&self, index: usize) -> bool {
        self.focus.boolean(&self.arguments[index])
    }

    fn nodes(&self, index: usize) -> Vec<Region<'p>> {
        self.arguments
            .get(index)
            .map_or_else(|| vec![self.focus.region], |argument| self.focus.nodes(argument))
    }

    fn first(&self, index: usize) -> Option<Region<'p>> {
        self.arguments
            .get(index)
            .map_or(Some(self.focus.region), |argument| self.focus.first(argument))
    }

    fn pattern(&self, index: usize) -> &'e Regex {
        let ExprKind::Pattern(pattern) = &self.arguments[index].kind else {
            unreachable!("the parser compiled it")
        };
        pattern
    }

    fn selector(&self, index: usize) -> &'e CssSelector {
        let ExprKind::Selector(selector) = &self.arguments[index].kind else {
            unreachable!("the parser compiled it")
        };
        selector
    }
}

fn node_set<'e, 'p>(nodes: impl IntoIterator<Item = Region<'p>>) -> Value<'e, 'p> {
    let mut nodes = nodes.into_iter().collect();
    super::select::into_document_order(&mut nodes);
    Value::Nodes(nodes)
}
