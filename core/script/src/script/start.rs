//! The page that a run starts on when it is given none.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::params::{ParamError, Params, value_of};
use super::tree::Param;
use crate::diagnostic::{Diagnostic, Span};

/// Everything but the unreserved characters of RFC 3986.
pub(crate) const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    Web(Url),
    /// A file or folder; a relative one is relative to the project.
    File(PathBuf),
}

/// An address with `{name}` holes.
#[derive(Debug)]
pub(crate) struct Template {
    pub text: String,
    parts: Vec<Part>,
}

#[derive(Debug)]
enum Part {
    Text(char),
    Hole { name: String, span: Span },
}

impl Template {
    /// Takes a string's text and its span, quotes included. `{{` and `}}` stand for the braces themselves.
    pub fn parse((text, span): (&str, Span)) -> Result<Self, Diagnostic> {
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let at = span.end - 1 - rest.len();
            let length = if rest.starts_with("{{") || rest.starts_with("}}") {
                parts.push(Part::Text(first));
                2
            } else if first == '{' {
                let close = rest.find('}').ok_or_else(|| {
                    Diagnostic::new(at..at + 1, "this `{` is never closed")
                        .hint("write `{name}`, or `{{` for a brace")
                })?;
                parts
                    .push(Part::Hole { name: rest[1..close].to_owned(), span: at..at + close + 1 });
                close + 1
            } else {
                parts.push(Part::Text(first));
                first.len_utf8()
            };
            rest = &rest[length..];
        }
        Ok(Self { text: text.to_owned(), parts })
    }

    pub fn holes<'s>(&self, source: &'s str) -> impl Iterator<Item = (&'s str, Span)> {
        self.parts.iter().filter_map(|part| match part {
            Part::Hole { span, .. } => Some((&source[span.start + 1..span.end - 1], span.clone())),
            Part::Text(_) => None,
        })
    }

    pub fn fill(&self, declared: &[Param], given: &Params) -> Result<Start, ParamError> {
        let is_web = self.text.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web))
        });
        let mut filled = String::new();
        let mut holes = Vec::new();
        for part in &self.parts {
            match part {
                Part::Text(c) => filled.push(*c),
                Part::Hole { name, .. } => {
                    let value = value_of(name, declared, given)?;
                    holes.push((name, value, filled.len()));
                    if is_web {
                        filled.extend(utf8_percent_encode(value, ENCODED))
                    } else {
                        filled.push_str(value)
                    }
                }
            }
        }
        let stays = |value: &str, at| {
            if is_web { stays_on_site(&filled, at) } else { stays_in_folder(&filled, at, value) }
        };
        if let Some(&(name, value, _)) = holes.iter().find(|&&(_, value, at)| !stays(value, at)) {
            return Err(ParamError::LeadsAway { name: name.clone(), value: value.to_owned() });
        }
        if !is_web {
            return Ok(Start::File(filled.into()));
        }
        Url::parse(&filled)
            .map(Start::Web)
            .map_err(|cause| ParamError::BadAddress { address: filled, cause })
    }
}

/// The step of the path that the byte `at` falls in.
fn step_around<'a>(text: &'a str, at: usize, separators: &[char]) -> &'a str {
    let start = text[..at].rfind(separators).map_or(0, |separator| separator + 1);
    text[start..].split(separators).next().unwrap_or_default()
}

fn stays_in_folder(path: &str, at: usize, value: &str) -> bool {
    !value.contains(['/', '\\', ':', '\0'])
        && !matches!(step_around(path, at, &['/', '\\']), "" | "..")
}

/// Encoding leaves two ways out: a step up the path, and an empty host, whose place the path would take.
fn stays_on_site(address: &str, at: usize) -> bool {
    let (before, step) = (&address[..at], step_around(address, at, &['/', '?', '#']));
    before.contains(['?', '#']) || (step != ".." && !(step.is_empty() && before.ends_with("://")))
}
