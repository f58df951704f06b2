//! What stands right of a rule's `=`: sources, filters and the annotation.

use regex::Regex;
use wrapsmith_page::composed;

use super::cursor::{Cursor, Parsed};
use super::expression::pattern;
use super::require_nodes;
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::date::Order;
use crate::rule::filter::{Action, Argument, FILTERS, Filter};
use crate::rule::{Annotation, RuleBody, Source};
use crate::words::counted;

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
            Some(Annotation { label: composed(label).into(), span })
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
            let filter = self.filter()?;
            if filter.needs_path() {
                require_nodes(&expr, "this filter")?;
            }
            if filter.reads_node() && !filters.is_empty() {
                let message = "this filter reads the page, not text, so it must be the first";
                return Err(Diagnostic::new(filter.span, message));
            }
            filters.push(filter);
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
            let message = format!("`{name}` cannot take {}", counted(arguments.len(), "argument"));
            Err(Diagnostic::new(span.clone(), message).hint(format!("write {}", entry.usage)))
        })?;
        Ok(Filter { action, span })
    }
}

/// Nothing if the number of arguments is wrong.
fn action(wanted: &Argument, given: &[(&str, Span)]) -> Option<Parsed<Action>> {
    Some(match (wanted, given) {
        (Argument::Pattern(build), [(text, span)]) => pattern(text, span.clone()).map(build),
        (Argument::Text(build), [(text, _)]) => Ok(build(composed(text).into())),
        (Argument::DecimalMark(build), []) => Ok(build(None)),
        (Argument::DecimalMark(build), [(mark @ ("." | ","), _)]) => Ok(build(mark.chars().next())),
        (Argument::DecimalMark(_), [(_, span)]) => {
            Err(Diagnostic::new(span.clone(), "a decimal mark is '.' or ','"))
        }
        (Argument::DateOrder(build), []) => Ok(build(None)),
        (Argument::DateOrder(build), [(name, span)]) => {
            let order = Order::NAMES.into_iter().find(|(known, _)| known == name);
            let fault = || Diagnostic::new(span.clone(), "an order is 'dmy', 'mdy' or 'ymd'");
            order.map(|(_, order)| build(Some(order))).ok_or_else(fault)
        }
        (Argument::Replacement(build), [(sought, span), (text, text_span)]) => {
            pattern(sought, span.clone()).and_then(|sought| {
                check_groups(&sought, text, text_span)?;
                Ok(build(sought, composed(text).into()))
            })
        }
        (Argument::Nothing(build), []) => Ok(build()),
        _ => return None,
    })
}

/// The library would put nothing in the place of a group that is not there, as for the `$1st` of a price or a date.
fn check_groups(sought: &Regex, replacement: &str, span: &Span) -> Parsed<()> {
    let is_group = |name: &str| match name.parse::<usize>() {
        Ok(number) => number < sought.captures_len(),
        Err(_) => sought.capture_names().flatten().any(|known| known == name),
    };
    let references = replacement.split("$$").flat_map(|part| part.split('$').skip(1));
    let mut names = references.filter_map(|rest| match rest.strip_prefix('{') {
        Some(braced) => Some(braced.split_once('}')?.0),
        None => rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next(),
    });
    match names.find(|name| !name.is_empty() && !is_group(name)) {
        Some(name) => {
            Err(Diagnostic::new(span.clone(), format!("the pattern has no group `{name}`"))
                .hint("write `${1}` before letters and digits, and `$$` for a dollar sign"))
        }
        None => Ok(()),
    }
}
