//! Content models: what an `<!ELEMENT>` may hold.

use std::sync::Arc;

use super::scanner::{MAX_NESTING, Parsed, Scanner};
use crate::model::{ContentModel, Occurs, Particle, Term};

/// The most names that one content model may hold.
const MAX_NAMES: usize = 5000;

pub(super) struct ContentParser<'a, 's> {
    pub scanner: &'a mut Scanner<'s>,
    /// Each element named in the model, and where.
    pub mentions: Vec<(Arc<str>, usize)>,
}

impl ContentParser<'_, '_> {
    pub fn model(&mut self) -> Parsed<ContentModel> {
        let start = self.scanner.here();
        if self.scanner.eat("EMPTY") {
            return Ok(ContentModel::Empty);
        }
        if self.scanner.eat("ANY") {
            return Ok(ContentModel::Any);
        }
        if !self.scanner.eat("(") {
            return Err(self
                .scanner
                .expected("EMPTY, ANY, (#PCDATA) or a list of elements in brackets"));
        }
        self.scanner.space()?;
        if self.scanner.eat("#PCDATA") {
            return self.mixed();
        }
        let term = self.group(1)?;
        Ok(ContentModel::Elements(self.finish(term, start)))
    }

    fn mixed(&mut self) -> Parsed<ContentModel> {
        let mut names = Vec::new();
        self.scanner.space()?;
        while self.scanner.eat("|") {
            self.scanner.space()?;
            names.push(self.name()?);
            self.scanner.space()?;
        }
        if !self.scanner.eat(")") || !(self.scanner.eat("*") || names.is_empty()) {
            return Err(self.scanner.error(
                "text stands alone, as (#PCDATA), or among elements, as (#PCDATA | a | b)*",
            ));
        }
        Ok(ContentModel::Mixed(names))
    }

    /// Reads what follows an opening bracket, and the closing one.
    fn group(&mut self, depth: usize) -> Parsed<Term> {
        if depth > MAX_NESTING {
            return Err(self.scanner.error(format!("brackets nest more than {MAX_NESTING} deep")));
        }
        let mut items = vec![self.particle(depth)?];
        let is_choice = self.scanner.rest().starts_with('|');
        while self.scanner.eat(if is_choice { "|" } else { "," }) {
            items.push(self.particle(depth)?);
        }
        if self.scanner.rest().starts_with(['|', ',']) {
            return Err(self
                .scanner
                .error("`,` and `|` cannot share one pair of brackets; write (a, (b | c))"));
        }
        if !self.scanner.eat(")") {
            return Err(self.scanner.expected("`,`, `|` or `)`"));
        }
        Ok(if is_choice { Term::Choice(items) } else { Term::Sequence(items) })
    }

    /// Reads a name or a group, and the space around it.
    fn particle(&mut self, depth: usize) -> Parsed<Particle> {
        self.scanner.space()?;
        let start = self.scanner.here();
        let term =
            if self.scanner.eat("(") { self.group(depth + 1)? } else { Term::Name(self.name()?) };
        let particle = self.finish(term, start);
        self.scanner.space()?;
        Ok(particle)
    }

    fn finish(&mut self, term: Term, start: Option<usize>) -> Particle {
        let signs = [Occurs::Optional, Occurs::ZeroOrMore, Occurs::OneOrMore];
        let occurs =
            signs.into_iter().find(|sign| self.scanner.eat(sign.suffix())).unwrap_or(Occurs::One);
        Particle { term, occurs, span: self.scanner.span_from(start) }
    }

    fn name(&mut self) -> Parsed<Arc<str>> {
        if self.mentions.len() == MAX_NAMES {
            return Err(self
                .scanner
                .error(format!("this element lists more than {MAX_NAMES} others")));
        }
        if self.scanner.rest().starts_with("#PCDATA") {
            return Err(self.scanner.error("#PCDATA must come first, as in (#PCDATA | a | b)*"));
        }
        let offset = self.scanner.offset();
        let name: Arc<str> = self.scanner.name("the name of an element")?.into();
        self.mentions.push((name.clone(), offset));
        Ok(name)
    }
}
