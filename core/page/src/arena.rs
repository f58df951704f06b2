//! The stored tree: one array in document order, each element followed by its attributes and then
//! its descendants. A subtree is a range of it, so no walk needs recursion or a stack.

use std::ops::Range;

use crate::limits::MAX_TEXT_BYTES;
use crate::names::{NameId, Names};
use crate::{Namespace, NodeKind, PageError};

pub(crate) const NONE: u32 = u32::MAX;

/// A range of bytes or of attributes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    pub name: NameId,
    pub value: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub name: NameId,
    pub parent: u32,
    pub previous_sibling: u32,
    /// The slot after the attributes: the first child, if it is below `end`.
    pub content: u32,
    /// The slot after the last descendant.
    pub end: u32,
    pub value: Span,
    pub kind: NodeKind,
    pub namespace: Namespace,
    /// A script, a style or the like, or something inside one.
    pub unseen: bool,
    /// A text that a block's edge or a `<br>` parts from the text before it. Or an element that is, or holds, a
    /// block or a `<br>`.
    pub parts_lines: bool,
}

/// All the text of a tree. It starts as the page's source, so that most values are ranges of that and need no copy.
#[derive(Default)]
pub(crate) struct Values {
    pub text: String,
    pub overflowed: bool,
}

impl Values {
    pub fn of_source(source: &str) -> Self {
        // Texts are copied behind it. Room that stays unused costs nothing.
        let mut text = String::with_capacity(2 * source.len());
        text.push_str(source);
        Self { text, overflowed: false }
    }

    #[inline]
    pub fn add(&mut self, value: &str) -> Span {
        let start = self.text.len();
        if start + value.len() > MAX_TEXT_BYTES {
            self.overflowed = true;
        } else {
            self.text.push_str(value);
        }
        (start..self.text.len()).into()
    }

    fn joined(&mut self, first: Span, second: Span) -> Span {
        if first.end == second.start {
            return Span { end: second.end, ..first };
        }
        let is_last = first.range().end == self.text.len();
        let mut copy = |span: Span| {
            let value = String::from(&self.text[span.range()]);
            self.add(&value)
        };
        let start = if is_last { first.start } else { copy(first).start };
        Span { start, end: copy(second).end }
    }
}

pub(crate) struct Arena {
    pub slots: Vec<Slot>,
    pub names: Names,
    pub values: Values,
    pub quirks: bool,
}

/// Fills an arena from a walk over a tree.
pub(crate) struct ArenaWriter {
    pub arena: Arena,
    open: u32,
    just_closed: u32,
    line_ended: bool,
    is_unseen: bool,
}

impl ArenaWriter {
    pub fn new(nodes: usize, names: Names, values: Values) -> Self {
        let arena = Arena { slots: Vec::with_capacity(nodes), names, values, quirks: false };
        Self { arena, open: NONE, just_closed: NONE, line_ended: false, is_unseen: false }
    }

    /// Starts an element or the document, which needs its [`close`](Self::close).
    #[inline(always)]
    pub fn open(&mut self, kind: NodeKind, name: (Namespace, NameId), attributes: &[Attribute]) {
        let ((namespace, name), index) = (name, self.arena.slots.len() as u32);
        let known = &self.arena.names[name];
        self.line_ended |= known.is_block;
        self.is_unseen |= known.is_unseen;
        self.arena.slots.push(Slot {
            name,
            previous_sibling: std::mem::replace(&mut self.just_closed, NONE),
            content: index + 1 + attributes.len() as u32,
            namespace,
            unseen: self.is_unseen,
            parts_lines: known.is_block,
            ..leaf(kind, index, self.open, Span::default())
        });
        self.open = index;
        for (own, attribute) in (index + 1..).zip(attributes) {
            let slot = leaf(NodeKind::Attribute, own, index, attribute.value);
            self.arena.slots.push(Slot { name: attribute.name, ..slot });
        }
    }

    /// Adds a comment or a text. Text joins the text before it.
    #[inline]
    pub fn add(&mut self, kind: NodeKind, value: Span) {
        let (index, is_text) = (self.arena.slots.len() as u32, kind == NodeKind::Text);
        if let Some(before) = self.arena.slots.get_mut(self.just_closed as usize)
            && is_text
            && before.kind == NodeKind::Text
        {
            before.value = self.arena.values.joined(before.value, value);
            return;
        }
        self.arena.slots.push(Slot {
            previous_sibling: std::mem::replace(&mut self.just_closed, index),
            unseen: self.is_unseen,
            parts_lines: is_text && !self.is_unseen && std::mem::take(&mut self.line_ended),
            ..leaf(kind, index, self.open, value)
        });
    }

    #[inline]
    pub fn close(&mut self) {
        let end = self.arena.slots.len() as u32;
        let slot = &mut self.arena.slots[self.open as usize];
        slot.end = end;
        self.line_ended |= self.arena.names[slot.name].is_block;
        let Slot { parent, parts_lines, .. } = *slot;
        if let Some(parent) = self.arena.slots.get_mut(parent as usize) {
            parent.parts_lines |= parts_lines;
            self.is_unseen = parent.unseen;
        }
        self.just_closed = std::mem::replace(&mut self.open, parent);
    }

    pub fn finish(self, quirks: bool) -> Result<Arena, PageError> {
        if self.arena.values.overflowed {
            return Err(PageError::TooMuchText);
        }
        if self.arena.names.are_too_many() {
            return Err(PageError::TooManyNames);
        }
        Ok(Arena { quirks, ..self.arena })
    }
}

#[inline]
fn leaf(kind: NodeKind, index: u32, parent: u32, value: Span) -> Slot {
    Slot {
        name: NameId::NONE,
        parent,
        previous_sibling: NONE,
        content: index + 1,
        end: index + 1,
        value,
        kind,
        namespace: Namespace::Html,
        unseen: false,
        parts_lines: false,
    }
}
