//! Elements to and from one line of XML, and to and from the tree that paths walk.

use std::sync::Arc;

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};
use wrapsmith_page::{Node, NodeKind, Page, PageError, TreeBuilder};
use wrapsmith_schema::{Content, Element};

use crate::Error;

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Reads what a run or [`line`] wrote. Blanks between elements are layout, and go.
pub fn parse(xml: &str) -> Result<Element, Error> {
    let (mut reader, mut names) = (Reader::from_str(xml), Names::default());
    let (mut open, mut text_start) = (Vec::<Element>::new(), 0);
    loop {
        let before = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(Error::damaged)?;
        if matches!(event, Event::Text(_) | Event::GeneralRef(_)) {
            continue;
        }
        let text = &xml[text_start..before];
        text_start = reader.buffer_position() as usize;
        if let Some(parent) = open.last_mut().filter(|_| !text.trim_ascii().is_empty()) {
            parent.content.push(Content::Text(unescape(text).map_err(Error::damaged)?.into()));
        }
        let closed = match event {
            Event::Start(tag) => {
                open.push(names.element(&tag)?);
                None
            }
            Event::Empty(tag) => Some(names.element(&tag)?),
            Event::End(_) => open.pop(),
            Event::Eof => return Err(Error::damaged("a document is cut short")),
            _ => None,
        };
        match (closed, open.last_mut()) {
            (Some(child), Some(parent)) => parent.content.push(Content::Element(child)),
            (Some(root), None) => return Ok(root),
            (None, _) => {}
        }
    }
}

/// A DTD has few names, and a document has each of them many times.
#[derive(Default)]
struct Names(Vec<Arc<str>>);

impl Names {
    fn shared(&mut self, name: &str) -> Arc<str> {
        self.0.iter().find(|known| &***known == name).cloned().unwrap_or_else(|| {
            self.0.push(name.into());
            self.0[self.0.len() - 1].clone()
        })
    }

    fn element(&mut self, tag: &BytesStart) -> Result<Element, Error> {
        let mut element = Element::new(self.shared(tag.name().0));
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(Error::damaged)?;
            let value = unescape(&attribute.value).map_err(Error::damaged)?;
            element.attributes.push((self.shared(attribute.key.0), value.into()));
        }
        Ok(element)
    }
}

/// Without a line break, so that equal elements are equal lines.
pub fn line(element: &Element) -> String {
    let mut xml = String::with_capacity(256);
    write(element, &mut xml);
    xml
}

fn write(element: &Element, xml: &mut String) {
    xml.extend(["<", &element.name]);
    for (name, value) in &element.attributes {
        xml.extend([" ", name, "=\""]);
        write_text(value, xml);
        xml.push('"');
    }
    if element.content.is_empty() {
        return xml.push_str("/>");
    }
    xml.push('>');
    for content in &element.content {
        match content {
            Content::Element(child) => write(child, xml),
            Content::Text(text) => write_text(text, xml),
        }
    }
    xml.extend(["</", &element.name, ">"]);
}

fn write_text(text: &str, xml: &mut String) {
    for character in text.chars() {
        match character {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '"' => xml.push_str("&quot;"),
            '\t' => xml.push_str("&#9;"),
            '\n' => xml.push_str("&#10;"),
            '\r' => xml.push_str("&#13;"),
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => xml.push(char::REPLACEMENT_CHARACTER),
            _ => xml.push(character),
        }
    }
}

/// A document with each child of the root on a line of its own.
pub fn document(root: &Element) -> String {
    if root.content.is_empty() || root.texts().next().is_some() {
        return format!("{DECLARATION}{}\n", line(root));
    }
    let tag = line(&element(&root.name, root.attributes.clone(), []));
    let children: String = root.children().map(|child| format!("  {}\n", line(child))).collect();
    format!("{DECLARATION}{}>\n{children}</{}>\n", tag.trim_end_matches("/>"), root.name)
}

pub fn element<N: Into<Arc<str>>>(
    name: &str,
    attributes: impl IntoIterator<Item = (N, String)>,
    children: impl IntoIterator<Item = Element>,
) -> Element {
    Element {
        name: name.into(),
        attributes: attributes.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        content: children.into_iter().map(Content::Element).collect(),
    }
}

pub fn into_children(element: Element) -> impl Iterator<Item = Element> {
    element.content.into_iter().filter_map(|content| match content {
        Content::Element(child) => Some(child),
        Content::Text(_) => None,
    })
}

/// The `elements` stand side by side under the document node.
pub fn tree<'e>(elements: impl IntoIterator<Item = &'e Element>) -> Result<Page, PageError> {
    let mut builder = TreeBuilder::default();
    elements.into_iter().for_each(|element| plant(element, &mut builder));
    builder.finish()
}

fn plant(element: &Element, builder: &mut TreeBuilder) {
    builder.open(&element.name, element.attributes.iter().map(|(name, it)| (&**name, &**it)));
    for content in &element.content {
        match content {
            Content::Element(child) => plant(child, builder),
            Content::Text(text) => builder.text(text),
        }
    }
    builder.close();
}

/// The element that a node of a [`tree`] stands for.
pub fn element_at(node: Node<'_>) -> Element {
    let content = node.children().map(|child| match child.kind() {
        NodeKind::Element => Content::Element(element_at(child)),
        _ => Content::Text(child.value().into()),
    });
    let attributes = node.attributes().map(|it| (it.name(), it.value().to_owned()));
    Element { content: content.collect(), ..element(node.name(), attributes, []) }
}
