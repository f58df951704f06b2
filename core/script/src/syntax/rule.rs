//! What stands right of a rule's `=`: sources, filters and the annotation.

use super::cursor::{Cursor, Parsed};
use super::expression::{count_of_arguments, pattern};
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::filter::{Action, Argument, FILTERS, Filter};
use crate::rule::{Annotation, RuleBody, Source};

impl Cursor<'_> {
    pub(crate) fn parse_rule_body(source: &str) -> Parsed<RuleBody> {
        Cursor::parse_all(source, true, |cursor| {
            cursor.skip_lines();
            cursor.rule_body()
        })
    }

    pub(super) fn rule_body(&mut self) -> Parsed<RuleBody> {
        let start = self.start();
        let mut sources = vec![self.source()?];
        while self.continues_with("else") {
            self.skip_lines();
            sources.push(self.source()?);
        }
        let annotation = if self.continues_with("annotation") {
            let (label, span) = self.string("the label")?;
            Some(Annotation { label: label.to_owned(), span })
        } else {
            None
        };
        Ok(RuleBody { sources, annotation, span: self.span_from(start) })
    }

    /// On a later line, the word may instead be the name of the next field.
    pub(super) fn continues_with(&mut self, word: &str) -> bool {
        self.eat_word(word) || self.continues(|next| !next.at_field() && next.eat_word(word))
    }

    fn source(&mut self) -> Parsed<Source> {
        let expr = self.expression()?;
        let mut filters = Vec::new();
        while self.continues(|next| next.eat("=>")) {
            self.skip_lines();
            filters.push(self.filter()?);
        }
        Ok(Source { expr, filters })
    }

    fn filter(&mut self) -> Parsed<Filter> {
        let (name, name_span) = self.name("a filter")?;
        let entry = FILTERS.iter().find(|entry| entry.name == name).ok_or_else(|| {
            let known = FILTERS.iter().map(|entry| entry.name);
            Diagnostic::unknown(
                name_span.clone(),
                format!("there is no filter `{name}`"),
                name,
                known,
            )
        })?;
        let arguments = if self.rest().starts_with('(') {
            self.arguments(|cursor| cursor.string("the filter's argument"))?
        } else {
            Vec::new()
        };
        let span = self.span_from(name_span.start);
        let action = action(&entry.argument, &arguments).unwrap_or_else(|| {
            let message = format!("`{name}` cannot take {}", count_of_arguments(arguments.len()));
            Err(Diagnostic::new(span.clone(), message).hint(format!("write {}", entry.usage)))
        })?;
        Ok(Filter { action, span })
    }
}

/// Nothing if the number of arguments is wrong.
fn action(wanted: &Argument, given: &[(&str, Span)]) -> Option<Parsed<Action>> {
    Some(match (wanted, given) {
        (Argument::Pattern(build), [(text, span)]) => pattern(text, span.clone()).map(build),
        (Argument::Text(build), [(text, _)]) => Ok(build((*text).to_owned())),
        (Argument::DecimalMark(build), []) => Ok(build(None)),
        (Argument::DecimalMark(build), [(mark @ ("." | ","), _)]) => Ok(build(mark.chars().next())),
        (Argument::DecimalMark(_), [(_, span)]) => {
            Err(Diagnostic::new(span.clone(), "a decimal mark is '.' or ','"))
        }
        _ => return None,
    })
}
