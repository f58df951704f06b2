//! Turns a part of the start address into a parameter, and back.

use percent_encoding::{percent_decode_str, utf8_percent_encode};

use super::Script;
use super::edit::{Edited, quoted};
use super::start::ENCODED;
use crate::diagnostic::{Diagnostic, Span};

/// A step of the start address's path, or a value of its query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StartPart {
    /// Within [`Script::start_template`].
    pub span: Span,
    /// What the query calls it, or else the step before it.
    pub called: String,
}

impl Script {
    /// The parts of a web address that hold no parameter yet. A file's ending belongs to no part.
    pub fn start_parts(&self) -> Vec<StartPart> {
        let template = self.start_template().unwrap_or_default();
        let address = template.split('#').next().unwrap_or_default();
        let Some(host) = address.find("://").map(|at| at + 3) else { return Vec::new() };
        let query = address.find('?').unwrap_or(address.len());
        let mut parts = Vec::new();
        let mut add = |at: usize, text: &str, called: &str| {
            if !text.is_empty() && !text.contains(['{', '}']) {
                parts.push(StartPart { span: at..at + text.len(), called: called.into() });
            }
        };
        let (mut at, mut before) = (host, "");
        for step in address.get(host..query).unwrap_or_default().split('/') {
            if at > host {
                add(at, without_ending(step), before);
                before = step;
            }
            at += step.len() + 1;
        }
        for pair in address.get(query + 1..).unwrap_or_default().split('&') {
            if let Some((name, value)) = pair.split_once('=') {
                add(at + name.len() + 1, value, name);
            }
            at += pair.len() + 1;
        }
        parts
    }

    /// Puts a new parameter in the place of a span of the start address, whose text becomes its default.
    pub fn with_start_hole(&self, span: Span, name: &str) -> Edited {
        let refusal = |message: String| Diagnostic::new(0..0, message);
        let template = self.start_template().unwrap_or_default();
        let text = template.get(span.clone()).filter(|text| !text.is_empty());
        let text = text.ok_or_else(|| refusal("that is no part of the start address".into()))?;
        let is_word = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word {
            return Err(refusal("a parameter's name is one word that starts with a letter".into()));
        }
        if self.params().iter().any(|param| param.name == name) {
            return Err(refusal(format!("there is a parameter `{name}` already")));
        }
        let (before, after) = (&template[..span.start], &template[span.end..]);
        let spaced = if before.contains('?') { text.replace('+', " ") } else { text.into() };
        // A run encodes the value again, so it must not begin or end within an escape.
        let is_cut = |text: &str| text.bytes().rev().take(2).any(|byte| byte == b'%');
        let default = percent_decode_str(&spaced).decode_utf8().ok();
        let default = default.filter(|_| !is_cut(before) && !is_cut(text));
        let default = default.ok_or_else(|| refusal(format!("`{text}` is no whole UTF-8 text")))?;
        let line = format!("param {name} = {}", quoted(&default)?);
        self.with_setting(None, self.end_of_params(), &line)?
            .with_start_template(&format!("{before}{{{name}}}{after}"))
    }

    /// Removes a parameter, and puts its default into the start address and the forms. Fails if a rule reads it.
    pub fn without_param(&self, name: &str) -> Edited {
        let Some(param) = self.params().iter().find(|param| param.name == name) else {
            return Ok(self.clone());
        };
        let refusal = |why| Diagnostic::new(param.span.clone(), format!("`{name}` {why}"));
        if let Some((span, default)) = self.filling_by(name).zip(param.default.as_ref()) {
            return self.spliced((span, quoted(default)?))?.without_param(name);
        }
        if self.reads_param(name) {
            return Err(refusal("is read by a rule"));
        }
        let mut holes = self.tree.start.iter().flat_map(|start| start.value.holes(&self.source));
        let Some((_, hole)) = holes.find(|(own, _)| *own == name) else {
            // The span starts at the name.
            let word = self.source[..param.span.start].rfind("param").unwrap_or(param.span.start);
            return self.spliced(self.layout().removal(word..param.span.end));
        };
        let default = param.default.as_ref();
        let default = default.ok_or_else(|| refusal("has no default to take its place"))?;
        let text = match self.start_template().is_some_and(|it| it.contains("://")) {
            true => utf8_percent_encode(default, ENCODED).to_string(),
            false => default.replace('{', "{{").replace('}', "}}"),
        };
        self.spliced((hole, text))?.without_param(name)
    }
}

fn without_ending(step: &str) -> &str {
    let is_ending = |it: &str| it.len() <= 5 && it.bytes().all(|byte| byte.is_ascii_alphabetic());
    step.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(step, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADDRESS: &str = "https://guide.example/in/S%C3%A3o.html?q=old+town&all&page=#top";

    fn script() -> Script {
        Script::parse(&format!("start \"{ADDRESS}\"\nhotels {{\n}}\n")).unwrap()
    }

    #[test]
    fn steps_and_values_are_the_parts() {
        let parts = script().start_parts();
        let parts: Vec<_> =
            parts.iter().map(|it| (&ADDRESS[it.span.clone()], &*it.called)).collect();
        assert_eq!(parts, [("in", ""), ("S%C3%A3o", "in"), ("old+town", "q")]);
    }

    #[test]
    fn a_part_becomes_a_default_and_returns() {
        let with = |script: Script, name| {
            script.with_start_hole(script.start_parts()[1].span.clone(), name).unwrap()
        };
        let both = with(with(script(), "city"), "area");
        let head = "param city = \"São\"\nparam area = \"old town\"\n\
                    start \"https://guide.example/in/{city}.html?q={area}&all&page=#top\"";
        assert!(both.source().starts_with(head), "{}", both.source());
        let plain = both.without_param("city").unwrap().without_param("area").unwrap();
        assert_eq!(plain.source(), script().source().replace('+', "%20"));
    }

    #[test]
    fn half_an_escape_and_a_bad_name_are_refused() {
        let at = ADDRESS.find("S%").unwrap();
        for (span, name) in [(at..at + 2, "city"), (at..at + 4, "city"), (at..at + 1, "a b")] {
            assert!(script().with_start_hole(span, name).is_err());
        }
    }
}
