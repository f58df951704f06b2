//! A tree that no parser made, so that paths can be evaluated over records as they are over a page.

use encoding_rs::UTF_8;
use html5ever::{Attribute, QualName, ns};

use crate::arena::ArenaWriter;
use crate::{NodeKind, Page, PageError};

/// Takes nodes in document order. Names mean nothing here: a `script` is seen, and a `td` needs no table.
pub struct TreeBuilder(ArenaWriter);

fn named(name: &str) -> QualName {
    QualName::new(None, ns!(), name.into())
}

impl Default for TreeBuilder {
    fn default() -> Self {
        Self::with_ids_after(0)
    }
}

impl TreeBuilder {
    /// The ids up to `last` are spent on attributes of the document, where no path looks.
    pub(crate) fn with_ids_after(last: usize) -> Self {
        let mut writer = ArenaWriter::new(last, 0);
        let spent = vec![Attribute { name: named(""), value: "".into() }; last];
        writer.open(NodeKind::Document, &named(""), &spent, "");
        Self(writer)
    }

    /// Starts an element, which needs its [`close`](Self::close).
    pub fn open<'a>(&mut self, name: &str, attributes: impl Iterator<Item = (&'a str, &'a str)>) {
        let attribute =
            |(name, value): (_, &str)| Attribute { name: named(name), value: value.into() };
        let attributes: Vec<_> = attributes.map(attribute).collect();
        self.0.open(NodeKind::Element, &named(name), &attributes, "");
    }

    pub fn text(&mut self, text: &str) {
        self.0.open(NodeKind::Text, &named(""), &[], text);
        self.0.close();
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
