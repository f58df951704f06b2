//! Tokens on demand: names, strings, numbers and signs, between blanks and comments.

use crate::diagnostic::{Diagnostic, Span};
use crate::xpath::Local;
use crate::xpath::functions::Function;

/// How deep brackets, and apart from them blocks, may nest. It bounds every recursion in this crate.
pub(super) const MAX_NESTING: usize = 32;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(crate) struct Cursor<'s> {
    source: &'s str,
    /// The end of the last token taken.
    at: usize,
    /// How many brackets are open. Inside one, a line's end is just a blank.
    brackets: usize,
    /// In a script a rule ends with its line; a path on its own may wrap anywhere.
    lines_matter: bool,
    /// The opening quote of the first string that held a line break: likely one left unclosed.
    suspect_quote: Option<usize>,
    /// Every `$name` of a parameter met so far.
    pub(super) variables: Vec<(&'s str, Span)>,
    /// Every `let` so far, and those of them that are in scope.
    pub(super) declared: Vec<(String, Local)>,
    pub(super) locals: Vec<(String, Local)>,
    /// How often one of those has been read.
    pub(super) local_reads: usize,
    /// Beside those of a script.
    pub(super) more_functions: &'static [Function],
    /// Whether a step such as `render` has been met.
    pub(super) has_steps: bool,
}

impl<'s> Cursor<'s> {
    /// Parses all of `source` with `grammar`.
    pub(super) fn parse_all<T>(
        source: &'s str,
        lines_matter: bool,
        grammar: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let mut cursor = Self {
            source,
            at: 0,
            brackets: 0,
            lines_matter,
            suspect_quote: None,
            variables: Vec::new(),
            declared: Vec::new(),
            locals: Vec::new(),
            local_reads: 0,
            more_functions: &[],
            has_steps: false,
        };
        let parsed = grammar(&mut cursor).and_then(|tree| {
            cursor.skip_lines();
            if cursor.rest().is_empty() { Ok(tree) } else { Err(cursor.expected("nothing more")) }
        });
        parsed.map_err(|fault| cursor.suspect_quote.map_or(fault, unclosed_string))
    }

    fn token_start(&self, across_lines: bool) -> usize {
        let mut rest = &self.source[self.at..];
        loop {
            rest = rest.trim_start_matches(|c: char| is_blank(c) || (c == '\n' && across_lines));
            if !rest.starts_with('#') {
                return self.source.len() - rest.len();
            }
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
    }

    /// Where the next token starts.
    pub(super) fn start(&self) -> usize {
        self.token_start(self.brackets > 0 || !self.lines_matter)
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn span_from(&self, start: usize) -> Span {
        start..self.at.max(start)
    }

    pub(super) fn text(&self, span: Span) -> &'s str {
        &self.source[span]
    }

    /// The text from the next token on.
    pub(super) fn rest(&self) -> &'s str {
        &self.source[self.start()..]
    }

    pub(super) fn take(&mut self, length: usize) -> &'s str {
        let start = self.start();
        self.at = start + length;
        &self.source[start..self.at]
    }

    pub(super) fn skip_lines(&mut self) {
        self.at = self.token_start(true);
    }

    pub(super) fn eat(&mut self, sign: &str) -> bool {
        let found = self.rest().starts_with(sign);
        if found {
            self.take(sign.len());
        }
        found
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.peek_name() == Some(word) && self.eat(word)
    }

    /// Tries `look`, and gives back what it took unless it answers yes.
    pub(super) fn attempt(&mut self, look: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.at;
        let found = look(self);
        if !found {
            self.at = before;
        }
        found
    }

    /// Asks about what is coming without taking it.
    pub(super) fn ahead(&mut self, look: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.at;
        let found = look(self);
        self.at = before;
        found
    }

    /// Like [`Self::attempt`], for something that may stand on a later line.
    pub(super) fn continues(&mut self, look: impl FnOnce(&mut Self) -> bool) -> bool {
        self.attempt(|cursor| {
            cursor.skip_lines();
            look(cursor)
        })
    }

    pub(super) fn peek_name(&self) -> Option<&'s str> {
        let rest = self.rest();
        let mut length = word_length(rest);
        if let Some(local) = rest[length..].strip_prefix(':').map(word_length)
            && length > 0
            && local > 0
        {
            length += 1 + local;
        }
        (length > 0).then(|| &rest[..length])
    }

    pub(super) fn name(&mut self, what: &str) -> Parsed<(&'s str, Span)> {
        let start = self.start();
        let name = self.peek_name().ok_or_else(|| self.expected(what))?;
        Ok((self.take(name.len()), self.span_from(start)))
    }

    pub(super) fn at_string(&self) -> bool {
        self.rest().starts_with(['"', '\''])
    }

    /// A quoted string. As in XPath, there are no escapes.
    pub(super) fn string(&mut self, what: &str) -> Parsed<(&'s str, Span)> {
        if !self.at_string() {
            return Err(self.expected(&format!("{what} in quotes")));
        }
        let (start, rest) = (self.start(), self.rest());
        let length = rest[1..].find(&rest[..1]).ok_or_else(|| unclosed_string(start))?;
        let text = &self.take(length + 2)[1..=length];
        if self.lines_matter && text.contains('\n') {
            self.suspect_quote.get_or_insert(start);
        }
        Ok((text, self.span_from(start)))
    }

    pub(super) fn number(&mut self) -> Option<f64> {
        let rest = self.rest();
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let whole = digits(rest);
        let length =
            whole + rest[whole..].strip_prefix('.').map_or(0, |fraction| 1 + digits(fraction));
        let number = rest[..length].parse().ok()?;
        self.take(length);
        Some(number)
    }

    /// Parses `inside` between the bracket that comes next and its `close`.
    pub(super) fn bracketed<T>(
        &mut self,
        close: &str,
        inside: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let start = self.start();
        let open = self.take(1);
        if self.brackets == MAX_NESTING {
            return Err(Diagnostic::new(
                start..self.at,
                format!("brackets nest more than {MAX_NESTING} deep"),
            ));
        }
        self.brackets += 1;
        let tree = inside(self)?;
        if !self.eat(close) {
            let ran_on = self.rest().is_empty() || self.source[start..self.start()].contains('\n');
            return Err(if ran_on {
                unclosed(start, open, close)
            } else {
                self.expected(&format!("`{close}`"))
            });
        }
        self.brackets -= 1;
        Ok(tree)
    }

    /// `(a, b, ...)`.
    pub(super) fn arguments<T>(
        &mut self,
        mut argument: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.bracketed(")", |cursor| {
            let mut arguments = Vec::new();
            if !cursor.rest().starts_with(')') {
                arguments.push(argument(cursor)?);
                while cursor.eat(",") {
                    arguments.push(argument(cursor)?);
                }
            }
            Ok(arguments)
        })
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let (start, rest) = (self.start(), self.rest());
        let Some(first) = rest.chars().next().filter(|&c| c != '\n') else {
            let end = self.source[..self.at].trim_end().len();
            return Diagnostic::new(end..end, format!("expected {what}, but the line ends here"));
        };
        let token = self.peek_name().unwrap_or(&rest[..first.len_utf8()]);
        let fault = Diagnostic::new(
            start..start + token.len(),
            format!("expected {what}, found `{token}`"),
        );
        match first {
            '‘' | '’' | '“' | '”' => fault.hint("use straight quotes: ' or \""),
            '&' | '!' => fault.hint("XPath spells these `and`, `or` and `not(...)`"),
            _ => fault,
        }
    }
}

pub(super) fn unclosed(at: usize, open: &str, close: &str) -> Diagnostic {
    Diagnostic::new(at..at + open.len(), format!("this `{open}` is never closed"))
        .hint(format!("add `{close}`"))
}

fn unclosed_string(quote: usize) -> Diagnostic {
    Diagnostic::new(quote..quote + 1, "this string is not closed on its line").hint(
        "strings have no escapes: put text that holds ' between \" and \", and the other way round",
    )
}

/// Pasted text brings no-break spaces, and some editors a byte order mark.
fn is_blank(c: char) -> bool {
    c != '\n' && (c.is_whitespace() || c == '\u{feff}')
}

/// The length of the XML name without a colon that `text` starts with.
fn word_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return 0;
    }
    let continues = |c: char| match c {
        '-' | '_' | '.' | '\u{b7}' => true,
        '\u{2000}'..='\u{206f}' => matches!(c, '\u{200c}' | '\u{200d}' | '\u{203f}' | '\u{2040}'),
        '\u{300}'.. => !is_blank(c),
        _ => c.is_alphanumeric(),
    };
    text.find(|c| !continues(c)).unwrap_or(text.len())
}
