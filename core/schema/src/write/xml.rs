use std::{borrow::Cow, io};

use quick_xml::{
    Writer,
    escape::partial_escape,
    events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event, attributes::Attribute},
};

use super::{IN_MEMORY, Layout, Piece};
use crate::{Content, Element, Schema, model::ContentModel};

const PAGES: &str = "pages";

pub(super) fn piece(schema: &Schema, root: &Element, layout: Layout) -> Piece {
    XmlWriter { schema, writer: Writer::new(Vec::new()) }.piece(root, layout).expect(IN_MEMORY)
}

struct XmlWriter<'a> {
    schema: &'a Schema,
    writer: Writer<Vec<u8>>,
}

/// How deep an element is indented. `None` within text, where added space would change the text.
type Depth = Option<usize>;

impl XmlWriter<'_> {
    fn piece(mut self, root: &Element, layout: Layout) -> io::Result<Piece> {
        self.writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.line(Some(0));
        let (start, depth) = match layout {
            Layout::OneRoot => (self.start_tag(root), self.depth_within(root, Some(0))),
            Layout::RootPerPage => (BytesStart::new(PAGES), Some(1)),
        };
        self.writer.write_event(Event::Start(start.borrow()))?;
        let opening = self.take();
        match layout {
            Layout::OneRoot => self.content(root, depth)?,
            Layout::RootPerPage => self.element(root, depth)?,
        }
        let body = self.take();
        self.line(depth.map(|_| 0));
        self.writer.write_event(Event::End(start.to_end()))?;
        self.line(Some(0));
        Ok(Piece { opening, body, closing: self.take(), ..Piece::default() })
    }

    fn take(&mut self) -> Vec<u8> {
        std::mem::take(self.writer.get_mut())
    }

    fn line(&mut self, depth: Depth) {
        if let Some(depth) = depth {
            self.writer.get_mut().push(b'\n');
            self.writer.get_mut().extend(std::iter::repeat_n(b' ', 2 * depth));
        }
    }

    fn depth_within(&self, element: &Element, depth: Depth) -> Depth {
        let takes_space = |number| match self.schema.element_type(number).content {
            ContentModel::Elements(_) => true,
            ContentModel::Any => element.children().next().is_some(),
            ContentModel::Empty | ContentModel::Mixed(_) => false,
        };
        let is_outline = element.texts().next().is_none()
            && self.schema.number_of(&element.name).is_none_or(takes_space);
        depth.filter(|_| is_outline).map(|depth| depth + 1)
    }

    /// The DTD's default attributes are spelt out, as the document does not refer to the DTD.
    fn start_tag<'e>(&self, element: &'e Element) -> BytesStart<'e> {
        let declared =
            self.schema.number_of(&element.name).map(|number| self.schema.element_type(number));
        let defaults = (declared.into_iter().flat_map(|declared| &declared.attributes))
            .filter(|attribute| element.attribute(&attribute.name).is_none())
            .filter_map(|attribute| Some((&attribute.name, attribute.default_value()?)));
        let mut tag = BytesStart::new(&*element.name);
        for (name, value) in
            element.attributes.iter().map(|(name, value)| (name, value.as_str())).chain(defaults)
        {
            tag.push_attribute(Attribute::from((&**name, &*allowed_in_xml(value))));
        }
        tag
    }

    fn element(&mut self, element: &Element, depth: Depth) -> io::Result<()> {
        self.line(depth);
        let start = self.start_tag(element);
        if element.content.is_empty() {
            return self.writer.write_event(Event::Empty(start));
        }
        self.writer.write_event(Event::Start(start))?;
        let inner = self.depth_within(element, depth);
        self.content(element, inner)?;
        self.line(inner.and(depth));
        self.writer.write_event(Event::End(BytesEnd::new(&*element.name)))
    }

    fn content(&mut self, element: &Element, depth: Depth) -> io::Result<()> {
        element.content.iter().try_for_each(|content| match content {
            Content::Element(child) => self.element(child, depth),
            Content::Text(text) => self.writer.write_event(Event::Text(BytesText::from_escaped(
                partial_escape(allowed_in_xml(text)),
            ))),
        })
    }
}

/// XML has no way to write most control characters. Those that part words become a space, the others U+FFFD.
pub fn allowed_in_xml(text: &str) -> Cow<'_, str> {
    let is_forbidden = |c| matches!(c, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}');
    if text.contains(is_forbidden) {
        text.replace(['\u{B}', '\u{C}'], " ").replace(is_forbidden, "\u{FFFD}").into()
    } else {
        text.into()
    }
}
