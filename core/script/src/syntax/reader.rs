//! The script's words, strings, blocks and expressions, for the grammar of another file.

use std::sync::Arc;

use super::cursor::{Cursor, Parsed, unclosed};
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::{FUNCTIONS, Formula, OLD};

pub struct Reader<'c, 's> {
    cursor: &'c mut Cursor<'s>,
    file: Arc<str>,
}

impl Formula {
    /// A formula that stands alone.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Reader::read(text, false, |reader| reader.formula())
    }
}

impl<'s> Reader<'_, 's> {
    /// Has `statement` read each line of a file.
    pub fn read_lines(
        source: &'s str,
        mut statement: impl FnMut(&mut Reader<'_, 's>) -> Parsed<()>,
    ) -> Parsed<()> {
        Self::read(source, true, |reader| {
            reader.cursor.skip_lines();
            while !reader.cursor.rest().is_empty() {
                statement(reader)?;
                reader.cursor.end_of_line()?;
            }
            Ok(())
        })
    }

    fn read<T>(
        source: &'s str,
        lines_matter: bool,
        grammar: impl FnOnce(&mut Reader<'_, 's>) -> Parsed<T>,
    ) -> Parsed<T> {
        Cursor::parse_all(source, lines_matter, |cursor| {
            cursor.more_functions = FUNCTIONS;
            grammar(&mut Reader { cursor, file: source.into() })
        })
    }

    /// Has `statement` read each line between braces, if a brace comes next.
    pub fn block(&mut self, mut statement: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if !self.cursor.continues(|next| next.eat("{")) {
            return Ok(());
        }
        let open = self.span_from(0).end - 1;
        self.cursor.skip_lines();
        while !self.eat("}") {
            if self.cursor.rest().is_empty() {
                return Err(unclosed(open, "{", "}"));
            }
            statement(self)?;
            if !self.cursor.rest().starts_with('}') {
                self.cursor.end_of_line()?;
            }
        }
        Ok(())
    }

    /// Items with commas between them. The line may break after a comma.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            self.cursor.skip_lines();
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Where the next token starts.
    pub fn start(&self) -> usize {
        self.cursor.start()
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.cursor.span_from(start)
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        self.cursor.eat(sign)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.cursor.eat_word(word)
    }

    /// Takes a sign or a word that must come next.
    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        let is_word = token.starts_with(char::is_alphabetic);
        let found = if is_word { self.eat_word(token) } else { self.eat(token) };
        if found { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        self.cursor.expected(what)
    }

    pub fn name(&mut self, what: &str) -> Parsed<(&'s str, Span)> {
        self.cursor.name(what)
    }

    /// One of the `known` words.
    pub fn keyword(&mut self, what: &str, known: &[&str]) -> Parsed<(&'s str, Span)> {
        let (word, span) = self.name(what)?;
        if known.contains(&word) {
            return Ok((word, span));
        }
        let message = format!("expected {what}, found `{word}`");
        Err(Diagnostic::unknown(span, message, word, known.iter().copied()))
    }

    /// `name` or `@name`, if one comes next.
    pub fn field(&mut self) -> Option<(String, Span)> {
        let is_next = self.cursor.ahead(|next| next.field_name().is_ok());
        let name = is_next.then(|| self.cursor.field_name())?.ok()?;
        Some((name.text, name.span))
    }

    pub fn string(&mut self, what: &str) -> Parsed<(&'s str, Span)> {
        self.cursor.string(what)
    }

    pub fn text_or_number(&mut self) -> Parsed<String> {
        self.cursor.text_or_number()
    }

    pub fn number(&mut self) -> Option<f64> {
        self.cursor.number()
    }

    pub fn formula(&mut self) -> Parsed<Formula> {
        self.cursor.locals = vec![("old".into(), OLD)];
        let reads = self.cursor.local_reads;
        let expr = self.cursor.expression()?;
        let old = (self.cursor.local_reads > reads).then(|| ("old", expr.span.clone()));
        let variables = self.cursor.variables.drain(..).chain(old);
        let variables = variables.map(|(name, span)| (name.to_owned(), span)).collect();
        let formula = Formula { expr, file: self.file.clone(), variables };
        formula.check_constants().map(|()| formula)
    }
}
