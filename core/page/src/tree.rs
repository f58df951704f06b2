//! A tree that no parser made, so that paths can be evaluated over records as they are over a page.

use encoding_rs::UTF_8;

use crate::arena::{Arena, ArenaWriter, Attribute, Span, Values};
use crate::names::{NameId, Names};
use crate::{Namespace, NodeKind, Page, PageError};

/// Takes nodes in document order. Names mean nothing here: a `script` is seen, and a `td` needs no table.
pub struct TreeBuilder(ArenaWriter);

impl Default for TreeBuilder {
    fn default() -> Self {
        Self::with_ids_after(0)
    }
}

impl TreeBuilder {
    /// The ids up to `last` are spent on attributes of the document, where no path looks.
    pub(crate) fn with_ids_after(last: usize) -> Self {
        let mut writer = ArenaWriter::new(last, Names::default(), Values::default());
        let spent = vec![Attribute { name: NameId::NONE, value: Span::default() }; last];
        writer.open(NodeKind::Document, (Namespace::Html, NameId::NONE), &spent);
        Self(writer)
    }

    /// Starts an element, which needs its [`close`](Self::close).
    pub fn open<'a>(&mut self, name: &str, attributes: impl Iterator<Item = (&'a str, &'a str)>) {
        let Arena { names, values, .. } = &mut self.0.arena;
        let mut id =
            |name: &str| if names.are_too_many() { NameId::NONE } else { names.add(&name.into()) };
        let name = id(name);
        let attribute =
            |(name, value): (&str, _)| Attribute { name: id(name), value: values.add(value) };
        let attributes: Vec<_> = attributes.map(attribute).collect();
        self.0.open(NodeKind::Element, (Namespace::Html, name), &attributes);
    }

    pub fn text(&mut self, text: &str) {
        let text = self.0.arena.values.add(text);
        self.0.add(NodeKind::Text, text);
    }

    pub(crate) fn comment(&mut self, text: &str) {
        let text = self.0.arena.values.add(text);
        self.0.add(NodeKind::Comment, text);
    }

    pub(crate) fn reserve(&mut self, nodes: usize) {
        self.0.arena.slots.reserve(nodes);
    }

    pub(crate) fn node_count(&self) -> usize {
        self.0.arena.slots.len()
    }

    pub fn close(&mut self) {
        self.0.close();
    }

    pub fn finish(mut self) -> Result<Page, PageError> {
        self.0.close();
        let mut arena = self.0.finish(false)?;
        arena.slots.iter_mut().for_each(|slot| slot.unseen = false);
        Ok(Page::of_arena(arena, UTF_8))
    }
}
