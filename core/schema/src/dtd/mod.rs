//! The DTD parser. It reads the text that it is given and nothing else.

mod attributes;
mod content;
mod entities;
mod scanner;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use content::ContentParser;
use scanner::{Parsed, Scanner};

use crate::model::{Attribute, ElementType, Span};

const MAX_BYTES: usize = 8 << 20;

/// The declarations of a DTD. There is at least one element, and each element named in it is declared.
#[derive(Default)]
pub(crate) struct Dtd {
    pub elements: Vec<ElementType>,
    pub index: HashMap<Arc<str>, usize>,
    /// The root, if a `DOCTYPE` names it.
    pub root: Option<Arc<str>>,
    /// Each place where an element is named.
    pub mentions: Vec<(Arc<str>, usize)>,
    pub unparsed_entities: HashSet<String>,
}

pub(crate) fn parse(source: &str) -> Parsed<Dtd> {
    let mut parser =
        Parser { scanner: Scanner::new(source), dtd: Dtd::default(), lists: Vec::new() };
    if source.len() > MAX_BYTES {
        return Err(parser
            .scanner
            .error(format!("the DTD is larger than {} MiB", MAX_BYTES >> 20)));
    }
    parser.document()?;
    parser.finish()
}

struct Parser<'s> {
    scanner: Scanner<'s>,
    dtd: Dtd,
    /// Each `ATTLIST`, with its element, which may be declared later.
    lists: Vec<(Arc<str>, Vec<Attribute>, Span)>,
}

impl Parser<'_> {
    fn document(&mut self) -> Parsed<()> {
        self.scanner.eat("\u{FEFF}");
        self.skip_remarks()?;
        if self.scanner.eat("<!DOCTYPE") {
            return self.doctype();
        }
        self.declarations()?;
        if self.scanner.rest().is_empty() { Ok(()) } else { Err(self.not_a_declaration()) }
    }

    /// Whatever follows the `DOCTYPE` is an XML document, and is left unread.
    fn doctype(&mut self) -> Parsed<()> {
        self.scanner.required_space()?;
        self.dtd.root = Some(self.mention("the name of the root element")?);
        self.scanner.space()?;
        if let Some(address) = entities::external_address(&mut self.scanner)? {
            return Err(self.scanner.external("the DOCTYPE", &address));
        }
        self.scanner.expect("[")?;
        self.declarations()?;
        if !self.scanner.eat("]") {
            return Err(self.scanner.expected("a declaration, or the `]>` that ends the DOCTYPE"));
        }
        self.close()
    }

    /// Skips space, comments and processing instructions, the text declaration among them.
    fn skip_remarks(&mut self) -> Parsed<()> {
        loop {
            self.scanner.space()?;
            if self.scanner.eat("<!--") {
                self.scanner.until("-->", "comment")?;
            } else if self.scanner.eat("<?") {
                self.scanner.until("?>", "instruction")?;
            } else {
                return Ok(());
            }
        }
    }

    fn declarations(&mut self) -> Parsed<()> {
        let mut open_sections = 0_usize;
        loop {
            self.skip_remarks()?;
            let start = self.scanner.here();
            if self.scanner.eat("<!ELEMENT") {
                self.element(start)?;
            } else if self.scanner.eat("<!ATTLIST") {
                self.attribute_list(start)?;
            } else if self.scanner.eat("<!ENTITY") {
                self.dtd.unparsed_entities.extend(entities::declaration(&mut self.scanner)?);
                self.close()?;
            } else if self.scanner.eat("<!NOTATION") {
                self.notation()?;
            } else if self.scanner.eat("<![") {
                open_sections += usize::from(self.conditional_section()?);
            } else if open_sections == 0 {
                return Ok(());
            } else if self.scanner.eat("]]>") {
                open_sections -= 1;
            } else {
                return Err(self
                    .scanner
                    .expected("a declaration, or the `]]>` that ends the INCLUDE section"));
            }
        }
    }

    fn not_a_declaration(&self) -> crate::SchemaError {
        self.scanner.expected("a DTD declaration such as <!ELEMENT name (#PCDATA)>")
    }

    fn close(&mut self) -> Parsed<()> {
        self.scanner.space()?;
        self.scanner.expect(">")
    }

    fn mention(&mut self, what: &str) -> Parsed<Arc<str>> {
        let offset = self.scanner.offset();
        let name: Arc<str> = self.scanner.name(what)?.into();
        self.dtd.mentions.push((name.clone(), offset));
        Ok(name)
    }

    fn element(&mut self, start: Option<usize>) -> Parsed<()> {
        self.scanner.required_space()?;
        let offset = self.scanner.offset();
        let name = self.mention("the name of an element")?;
        if self.dtd.index.insert(name.clone(), self.dtd.elements.len()).is_some() {
            return Err(self
                .scanner
                .error_at(offset, format!("the element `{name}` is declared twice")));
        }
        self.scanner.space()?;
        let content_start = self.scanner.here();
        let mut parser = ContentParser { scanner: &mut self.scanner, mentions: Vec::new() };
        let content = parser.model()?;
        self.dtd.mentions.append(&mut parser.mentions);
        let content_span = self.scanner.span_from(content_start);
        self.close()?;
        let span = self.scanner.span_from(start);
        let (attributes, attribute_lists) = Default::default();
        self.dtd.elements.push(ElementType {
            name,
            content,
            attributes,
            span,
            content_span,
            attribute_lists,
        });
        Ok(())
    }

    fn attribute_list(&mut self, start: Option<usize>) -> Parsed<()> {
        self.scanner.required_space()?;
        let element = self.mention("the name of an element")?;
        let mut attributes = attributes::definitions(&mut self.scanner)?;
        self.close()?;
        if let [only] = &mut attributes[..]
            && only.span.is_some()
        {
            only.span = self.scanner.span_from(start);
        }
        self.lists.push((element, attributes, self.scanner.span_from(start)));
        Ok(())
    }

    fn notation(&mut self) -> Parsed<()> {
        self.scanner.required_space()?;
        self.scanner.name("the name of a notation")?;
        self.scanner.required_space()?;
        entities::external_address(&mut self.scanner)?
            .ok_or_else(|| self.scanner.expected("SYSTEM or PUBLIC"))?;
        self.close()
    }

    /// Skips an ignored section whole. Of an included one it reads the opening, and returns true.
    fn conditional_section(&mut self) -> Parsed<bool> {
        self.scanner.space()?;
        let keyword =
            self.scanner.word("INCLUDE or IGNORE", |word| matches!(word, "INCLUDE" | "IGNORE"))?;
        self.scanner.space()?;
        self.scanner.expect("[")?;
        let mut open = usize::from(keyword == "IGNORE");
        while open > 0 {
            open += self.scanner.until("]]>", "IGNORE section")?.matches("<![").count();
            open -= 1;
        }
        Ok(keyword == "INCLUDE")
    }

    fn finish(mut self) -> Parsed<Dtd> {
        if let Some((name, offset)) =
            self.dtd.mentions.iter().find(|(name, _)| !self.dtd.index.contains_key(name))
        {
            let hint = match &**name {
                "PCDATA" | "CDATA" => "text is written #PCDATA".into(),
                _ => format!("add <!ELEMENT {name} (#PCDATA)>"),
            };
            return Err(self
                .scanner
                .error_at(*offset, format!("the element `{name}` is never declared; {hint}")));
        }
        if self.dtd.elements.is_empty() {
            return Err(self.not_a_declaration());
        }
        // As XML prescribes, the first definition of an attribute counts.
        let mut seen = HashSet::new();
        for (element, mut attributes, span) in self.lists {
            attributes.retain(|attribute| seen.insert((element.clone(), attribute.name.clone())));
            let element = &mut self.dtd.elements[self.dtd.index[&element]];
            element.attributes.append(&mut attributes);
            element.attribute_lists.push(span);
        }
        Ok(self.dtd)
    }
}
