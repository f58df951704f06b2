//! What follows `next`, `call` and `expect`.

use std::sync::Arc;

use wrapsmith_page::composed;

use super::cursor::{Cursor, Parsed};
use super::expression::pattern;
use super::script::given_twice;
use crate::diagnostic::Diagnostic;
use crate::rule::{Expected, Pager, Turn};
use crate::script::tree::{Call, Callee, Expectation};

const EXPECT_FORMS: &str = "write `expect price from 20 to 500`, `expect phone like 'pattern'`, \
    `expect kind among ('a', 'b')` or `expect at least 5 hotel`";

impl Cursor<'_> {
    pub(super) fn pager(&mut self) -> Parsed<Arc<Pager>> {
        let turn = if self.attempt(|next| next.eat_word("counting") && next.at_string()) {
            let parameter = self.string("the parameter's name")?.0.to_owned();
            let step = if self.eat_word("by") { self.count()? } else { 1 };
            Turn::Counting { parameter, step }
        } else {
            Turn::Link(self.rule_body()?)
        };
        let until = self.continues_with("until").then(|| self.expression()).transpose()?;
        Ok(Arc::new(Pager { turn, until }))
    }

    pub(super) fn at_wrapper_call(&mut self) -> bool {
        self.ahead(|next| next.eat_word("call") && (next.at_string() || next.eat_word("self")))
    }

    pub(super) fn wrapper_call(&mut self) -> Parsed<Call> {
        let start = self.start();
        self.eat_word("call");
        let callee_start = self.start();
        let callee = if self.eat_word("self") {
            Callee::Itself
        } else {
            Callee::File(self.string("the wrapper's file")?.0.to_owned())
        };
        let callee_span = self.span_from(callee_start);
        let link = self.continues_with("on").then(|| self.rule_body()).transpose()?;
        let mut arguments: Vec<(String, _)> = Vec::new();
        let mut has_more = self.continues_with("with");
        while has_more {
            self.skip_lines();
            let (name, span) = self.name("a parameter's name")?;
            if arguments.iter().any(|(earlier, _)| earlier == name) {
                return Err(given_twice(name, span));
            }
            if !self.eat("=") {
                return Err(self.expected("`=`"));
            }
            arguments.push((name.to_owned(), self.rule_body()?));
            has_more = self.eat(",");
        }
        Ok(Call { callee, callee_span, link, arguments, span: self.span_from(start) })
    }

    pub(super) fn expectation(&mut self, start: usize) -> Parsed<Expectation> {
        let (expected, field) = if self.attempt(|it| it.eat_word("at") && it.eat_word("least")) {
            (Expected::AtLeast(self.count()? as usize), self.field_name()?)
        } else {
            let field = self.field_name()?;
            (self.expected_values(start)?, field)
        };
        Ok(Expectation { field, expected, span: self.span_from(start) })
    }

    fn expected_values(&mut self, start: usize) -> Parsed<Expected> {
        if self.eat_word("like") {
            let (text, span) = self.string("a pattern")?;
            return pattern(text, span).map(Expected::Like);
        }
        if self.attempt(|next| next.eat_word("among") && next.rest().starts_with('(')) {
            let word = |cursor: &mut Self| Ok(composed(&cursor.text_or_number()?).into());
            return self.arguments(word).map(Expected::Among);
        }
        match (self.bound("from")?, self.bound("to")?) {
            (None, None) => Err(self.expected("what is expected").hint(EXPECT_FORMS)),
            (Some(least), Some(most)) if least > most => {
                Err(Diagnostic::new(self.span_from(start), "no number lies in this range"))
            }
            (least, most) => Ok(Expected::Range { least, most }),
        }
    }

    fn bound(&mut self, word: &str) -> Parsed<Option<f64>> {
        if !self.eat_word(word) {
            return Ok(None);
        }
        let sign = if self.eat("-") { -1.0 } else { 1.0 };
        self.number().map(|number| Some(sign * number)).ok_or_else(|| self.expected("a number"))
    }

    fn count(&mut self) -> Parsed<u64> {
        let start = self.start();
        match self.number().ok_or_else(|| self.expected("a number"))? {
            number if number >= 1.0 && number.fract() == 0.0 => Ok(number as u64),
            _ => Err(Diagnostic::new(self.span_from(start), "expected a whole number above 0")),
        }
    }
}
