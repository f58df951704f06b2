//! Lines, columns and indents of a script's text, so that an edit fits in with what is there.

use crate::diagnostic::Span;

const BLANKS: [char; 2] = [' ', '\t'];

/// Replace this span with that text.
pub(super) type Splice = (Span, String);

pub(super) struct Layout<'s>(pub &'s str);

impl<'s> Layout<'s> {
    pub fn newline(&self) -> &'static str {
        if self.0.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn before(&self, at: usize) -> &'s str {
        self.0[..at].rsplit('\n').next().unwrap_or_default()
    }

    /// The rest of the line, without its ending.
    fn after(&self, at: usize) -> &'s str {
        self.0[at..].lines().next().unwrap_or_default()
    }

    fn next_line(&self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |newline| at + newline + 1)
    }

    pub fn column(&self, at: usize) -> usize {
        self.before(at).chars().count()
    }

    pub fn opens_line(&self, at: usize) -> bool {
        self.before(at).trim_start_matches(BLANKS).is_empty()
    }

    pub fn indent(&self, at: usize) -> &'s str {
        let line = self.before(at);
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    /// Puts `text` on a line of its own after the token that ends `at`. A comment stays with that
    /// token; anything else on its line moves down, to `indent_of_rest`.
    pub fn line_after(
        &self,
        at: usize,
        text: &str,
        indent_of_rest: impl FnOnce(&str) -> String,
    ) -> Splice {
        let (newline, line) = (self.newline(), self.after(at));
        let rest = line.trim_start();
        if rest.is_empty() || rest.starts_with('#') {
            let end = self.next_line(at);
            let last_newline = if end == at + line.len() { newline } else { "" };
            return (end..end, format!("{last_newline}{text}{newline}"));
        }
        (
            at..at + line.len() - rest.len(),
            format!("{newline}{text}{newline}{}", indent_of_rest(rest)),
        )
    }

    /// Takes `span` out, and with it its line if nothing else stands there.
    pub fn removal(&self, span: Span) -> Splice {
        let line = self.after(span.end);
        let rest = line.trim_start();
        if !rest.is_empty() || !self.opens_line(span.start) {
            return (span.start..span.end + line.len() - rest.len(), String::new());
        }
        (span.start - self.before(span.start).len()..self.next_line(span.end), String::new())
    }
}
