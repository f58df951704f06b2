//! The tokens of a dotted path. Blanks between them and letter case do not matter.

use crate::diagnostic::Diagnostic;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Scanner<'t> {
    pub text: &'t str,
    pub at: usize,
}

impl<'t> Scanner<'t> {
    pub fn rest(&self) -> &'t str {
        self.text[self.at..].trim_start()
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest().split_at(length);
        self.at = self.text.len() - rest.len();
        taken
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next =
            self.rest().get(..token.len()).is_some_and(|next| next.eq_ignore_ascii_case(token));
        is_next && !self.take(token.len()).is_empty()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.name_length() == word.len() && self.eat(word)
    }

    pub fn require(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let start = self.text.len() - self.rest().len();
        Diagnostic::new(start..start, format!("expected {what}"))
    }

    /// A hyphen is part of a name unless it starts an arrow.
    fn name_length(&self) -> usize {
        let rest = self.rest();
        let ends = |&(at, c): &(usize, char)| match c {
            '-' => !rest[at + 1..].starts_with(char::is_alphanumeric),
            _ => !c.is_alphanumeric() && c != '_',
        };
        rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)
    }

    pub fn name(&mut self) -> Parsed<String> {
        match self.name_length() {
            0 => Err(self.expected("a name")),
            length => Ok(self.take(length).to_lowercase()),
        }
    }

    pub fn argument(&mut self) -> Parsed<String> {
        self.require("(")?;
        let name =
            if self.rest().starts_with(['"', '\'']) { self.value()?.into() } else { self.name()? };
        self.require(")").map(|()| name)
    }

    fn digits(&mut self) -> &'t str {
        self.take(self.rest().bytes().take_while(u8::is_ascii_digit).count())
    }

    pub fn position(&mut self) -> Option<usize> {
        self.digits().parse::<usize>().ok()?.checked_add(1)
    }

    /// A number, or text between quotes or slashes.
    pub fn value(&mut self) -> Parsed<&'t str> {
        let rest = self.rest();
        match rest.chars().next() {
            Some('0'..='9') => Ok(self.digits()),
            Some(quote @ ('"' | '\'' | '/')) if let Some(length) = rest[1..].find(quote) => {
                Ok(&self.take(length + 2)[1..=length])
            }
            _ => Err(self.expected("text in quotes")),
        }
    }
}
