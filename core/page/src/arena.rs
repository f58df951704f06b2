//! The stored tree: one array in document order, each element followed by its attributes and then
//! its descendants. A subtree is a range of it, so no walk needs recursion or a stack.

use html5ever::{Attribute, LocalName, QualName, local_name, ns};

use crate::text::{is_block, is_unseen};
use crate::{MAX_BYTES, Namespace, NodeKind, PageError};

pub(crate) const NONE: u32 = u32::MAX;

pub(crate) struct Slot {
    pub name: LocalName,
    pub parent: u32,
    pub previous_sibling: u32,
    /// The slot after the attributes: the first child, if it is below `end`.
    pub content: u32,
    /// The slot after the last descendant.
    pub end: u32,
    pub value_start: u32,
    pub value_end: u32,
    pub kind: NodeKind,
    pub namespace: Namespace,
    /// A script, a style or the like, or something inside one.
    pub unseen: bool,
    /// Text that a block's edge or a `<br>` parts from the text before it.
    pub starts_line: bool,
    /// A block or `<br>`, or an element around one.
    pub breaks_line: bool,
}

pub(crate) struct Arena {
    pub slots: Vec<Slot>,
    pub values: String,
    pub quirks: bool,
}

/// Fills an arena from a walk over a tree.
pub(crate) struct ArenaWriter {
    arena: Arena,
    open: u32,
    just_closed: u32,
    line_ended: bool,
    overflowed: bool,
}

impl ArenaWriter {
    pub(crate) fn new(nodes: usize, bytes: usize) -> Self {
        let arena = Arena {
            slots: Vec::with_capacity(nodes),
            values: String::with_capacity(bytes),
            quirks: false,
        };
        Self { arena, open: NONE, just_closed: NONE, line_ended: false, overflowed: false }
    }

    pub(crate) fn open(
        &mut self,
        kind: NodeKind,
        name: &QualName,
        attributes: &[Attribute],
        value: &str,
    ) {
        let index = self.arena.slots.len() as u32;
        let unseen = is_unseen(&name.local)
            || self.arena.slots.get(self.open as usize).is_some_and(|up| up.unseen);
        let breaks_line = is_block(&name.local);
        let starts_line = kind == NodeKind::Text && !unseen && std::mem::take(&mut self.line_ended);
        self.line_ended |= breaks_line;
        let namespace = match name.ns {
            ns!(svg) => Namespace::Svg,
            ns!(mathml) => Namespace::MathMl,
            _ => Namespace::Html,
        };
        let slot = Slot {
            previous_sibling: std::mem::replace(&mut self.just_closed, NONE),
            content: index + 1 + attributes.len() as u32,
            namespace,
            unseen,
            starts_line,
            breaks_line,
            ..self.leaf(kind, name.local.clone(), value)
        };
        self.arena.slots.push(slot);
        self.open = index;
        for Attribute { name, value } in attributes {
            let name = match &name.prefix {
                Some(prefix) if !prefix.is_empty() => format!("{prefix}:{}", name.local).into(),
                _ => name.local.clone(),
            };
            let slot = self.leaf(NodeKind::Attribute, name, value);
            self.arena.slots.push(slot);
        }
    }

    fn leaf(&mut self, kind: NodeKind, name: LocalName, value: &str) -> Slot {
        let values = &mut self.arena.values;
        let value_start = values.len() as u32;
        // The parser copies unclosed formatting tags, attributes and all, into every later block.
        if values.len() + value.len() > 4 * MAX_BYTES {
            self.overflowed = true;
        } else {
            values.push_str(value);
        }
        let end = self.arena.slots.len() as u32 + 1;
        Slot {
            name,
            parent: self.open,
            previous_sibling: NONE,
            content: end,
            end,
            value_start,
            value_end: values.len() as u32,
            kind,
            namespace: Namespace::Html,
            unseen: false,
            starts_line: false,
            breaks_line: false,
        }
    }

    pub(crate) fn close(&mut self) {
        let end = self.arena.slots.len() as u32;
        let slot = &mut self.arena.slots[self.open as usize];
        slot.end = end;
        self.line_ended |= slot.name != local_name!("") && is_block(&slot.name);
        let (parent, breaks_line) = (slot.parent, slot.breaks_line);
        if let Some(parent) = self.arena.slots.get_mut(parent as usize) {
            parent.breaks_line |= breaks_line;
        }
        self.just_closed = std::mem::replace(&mut self.open, parent);
    }

    pub(crate) fn finish(self, quirks: bool) -> Result<Arena, PageError> {
        if self.overflowed { Err(PageError::TooLarge) } else { Ok(Arena { quirks, ..self.arena }) }
    }
}
