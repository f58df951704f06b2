//! Reads a DTD's text, stepping into parameter entities wherever space may stand.

use std::{collections::HashMap, rc::Rc};

use crate::{
    SchemaError, is_name,
    model::Span,
    names::{is_name_char, is_space},
};

/// The most text that all entities of a DTD may expand to.
const MAX_EXPANDED_BYTES: usize = 8 << 20;
/// How deep entities, and the groups of a content model, may nest.
pub(super) const MAX_NESTING: usize = 64;

pub(super) type Parsed<T> = Result<T, SchemaError>;

#[derive(Clone)]
pub(super) enum Entity {
    Text(Rc<str>),
    /// Holds the address, which is named in errors and never opened.
    External(String),
}

/// An entity whose text is being read.
struct Frame {
    name: String,
    text: Rc<str>,
    position: usize,
}

pub(super) struct Scanner<'s> {
    source: &'s str,
    position: usize,
    frames: Vec<Frame>,
    /// By `%name` or `&name`.
    entities: HashMap<String, Entity>,
    expanded: usize,
}

impl<'s> Scanner<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { source, position: 0, frames: Vec::new(), entities: HashMap::new(), expanded: 0 }
    }

    /// What is left of the text being read: an entity's, or the DTD's own.
    pub fn rest(&self) -> &str {
        self.frames
            .last()
            .map_or(&self.source[self.position..], |frame| &frame.text[frame.position..])
    }

    fn advance(&mut self, bytes: usize) {
        *self.frames.last_mut().map_or(&mut self.position, |frame| &mut frame.position) += bytes;
    }

    /// The place in the DTD's own text; within an entity, the end of the reference to it.
    pub fn offset(&self) -> usize {
        self.position
    }

    /// Where the next thing starts in the DTD's own text: unknown within an entity, save at its very start.
    pub fn here(&self) -> Option<usize> {
        match &self.frames[..] {
            [] => Some(self.position),
            [only] if only.position == 0 => Some(self.position - only.name.len() - 1),
            _ => None,
        }
    }

    /// From `start` to the end of what was last read: unknown within an entity, save at its very end.
    pub fn span_from(&self, start: Option<usize>) -> Span {
        self.frames
            .iter()
            .all(|frame| frame.position == frame.text.len())
            .then_some(start?..self.position)
    }

    pub fn error_at(&self, offset: usize, cause: impl Into<String>) -> SchemaError {
        SchemaError::at(self.source, offset, cause)
    }

    pub fn error(&self, cause: impl Into<String>) -> SchemaError {
        let within = self
            .frames
            .last()
            .map(|frame| format!(" (within {};)", frame.name))
            .unwrap_or_default();
        self.error_at(self.position, cause.into() + &within)
    }

    pub fn expected(&self, what: &str) -> SchemaError {
        let word: String = self.rest().chars().take_while(|&c| !is_space(c)).take(20).collect();
        let found = match word.as_str() {
            "" if self.rest().is_empty() => "the end of the text".into(),
            "" => "a space".into(),
            word if word.starts_with(char::is_whitespace) => {
                "a no-break or other special space, as in text that was copied from a web page"
                    .into()
            }
            word if word.contains(char::is_control) => "bytes that are not text".into(),
            word => format!("`{word}`"),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Skips space and the borders of parameter entities, and tells whether there were any.
    pub fn space(&mut self) -> Parsed<bool> {
        let mut skipped = false;
        loop {
            let rest = self.rest();
            let blank = rest.len() - rest.trim_start_matches(is_space).len();
            if blank > 0 {
                self.advance(blank);
            } else if rest.is_empty() && !self.frames.is_empty() {
                self.frames.pop();
            } else if rest.strip_prefix('%').is_some_and(|name| name.starts_with(is_name_char)) {
                self.enter_entity()?;
            } else {
                return Ok(skipped);
            }
            skipped = true;
        }
    }

    pub fn required_space(&mut self) -> Parsed<()> {
        if self.space()? { Ok(()) } else { Err(self.expected("a space")) }
    }

    fn enter_entity(&mut self) -> Parsed<()> {
        self.advance(1);
        let name = format!("%{}", self.name("the name of an entity")?);
        self.expect(";")?;
        let text = self.entity_text(&name, self.frames.len())?;
        self.frames.push(Frame { name, text, position: 0 });
        Ok(())
    }

    /// As XML prescribes, the first declaration of a name counts.
    pub fn declare_entity(&mut self, name: String, entity: Entity) {
        self.entities.entry(name).or_insert(entity);
    }

    /// The text of `%name` or `&name`, referred to from within `depth` other entities.
    pub fn entity_text(&mut self, name: &str, depth: usize) -> Parsed<Rc<str>> {
        let text = match self.entities.get(name) {
            Some(Entity::Text(text)) => text.clone(),
            Some(Entity::External(address)) => {
                return Err(self.external(&format!("the entity {name};"), address));
            }
            None => {
                return Err(
                    self.error(format!("the entity {name}; is not declared before this place"))
                );
            }
        };
        self.expanded += text.len() + name.len();
        if depth >= MAX_NESTING {
            Err(self.error(format!(
                "the entity {name}; refers to itself, or nests more than {MAX_NESTING} deep"
            )))
        } else if self.expanded > MAX_EXPANDED_BYTES {
            Err(self.error(format!(
                "at {name}; the entities expand to more than {} MiB",
                MAX_EXPANDED_BYTES >> 20
            )))
        } else {
            Ok(text)
        }
    }

    pub fn external(&self, what: &str, address: &str) -> SchemaError {
        self.error(format!(
            "{what} refers to \"{address}\", and other files are never read; paste its declarations into this DTD"
        ))
    }

    /// A run of name characters that `accept` accepts.
    pub fn word(&mut self, what: &str, accept: impl Fn(&str) -> bool) -> Parsed<String> {
        let rest = self.rest();
        let word = rest[..rest.find(|c| !is_name_char(c)).unwrap_or(rest.len())].to_owned();
        if !accept(&word) {
            return Err(self.expected(what));
        }
        self.advance(word.len());
        Ok(word)
    }

    pub fn name(&mut self, what: &str) -> Parsed<String> {
        self.word(what, is_name)
    }

    pub fn quoted(&mut self, what: &str) -> Parsed<String> {
        match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            Some(quote) => self.until(quote, "quoted text"),
            None => Err(self.expected(what)),
        }
    }

    /// The text up to `end`, which is skipped too.
    pub fn until(&mut self, end: &str, what: &str) -> Parsed<String> {
        let Some((text, _)) = self.rest().split_once(end) else {
            return Err(self.error(format!("this {what} is never closed with {end}")));
        };
        let text = text.to_owned();
        self.advance(text.len() + end.len());
        Ok(text)
    }
}
