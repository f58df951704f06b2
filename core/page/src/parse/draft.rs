//! The linked tree that html5ever edits while it parses. It ends as an [`Arena`].

use html5ever::local_name;

use super::effort::Effort;
use crate::arena::{Arena, ArenaWriter, Attribute, NONE, Span, Values};
use crate::names::{NameId, Names};
use crate::{MAX_DEPTH, MAX_NODES, Namespace, NodeKind, PageError};

#[derive(Clone, Copy)]
pub(super) struct Linked {
    pub kind: NodeKind,
    pub namespace: Namespace,
    pub holds_html: bool,
    pub name: NameId,
    /// An element's attributes, or the bytes of a text or a comment.
    pub own: Span,
    pub depth: u32,
    pub parent: u32,
    previous: u32,
    next: u32,
    pub first_child: u32,
    last_child: u32,
}

pub(super) struct Tree {
    nodes: Vec<Linked>,
    pub attributes: Vec<Attribute>,
    pub names: Names,
    pub values: Values,
    /// How many `a` elements were made without attributes, and not [adorned](Self::adorn_newest).
    pub bare_links: usize,
    /// The name of the tag that the builder has been given.
    pub expected: NameId,
    deepest: u32,
    pub effort: Effort,
    /// For each name, where it last stood among the attributes of a tag that may have many.
    last_uses: Vec<u32>,
}

impl Tree {
    pub fn new(source: &str) -> Self {
        let room = (source.len() / 32).min(1 << 16);
        let mut tree = Self {
            nodes: Vec::with_capacity(room),
            attributes: Vec::with_capacity(room),
            names: Names::default(),
            values: Values::of_source(source),
            bare_links: 0,
            expected: NameId::NONE,
            deepest: 0,
            effort: Effort::default(),
            last_uses: Vec::new(),
        };
        tree.create(NodeKind::Document, Span::default());
        tree
    }

    #[inline]
    pub fn at(&mut self, node: u32) -> &mut Linked {
        &mut self.nodes[node as usize]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn create(&mut self, kind: NodeKind, own: Span) -> u32 {
        if self.nodes.len() == self.nodes.capacity() {
            self.grow();
        }
        self.nodes.push(Linked {
            kind,
            namespace: Namespace::Html,
            holds_html: false,
            name: NameId::NONE,
            own,
            depth: 0,
            parent: NONE,
            previous: NONE,
            next: NONE,
            first_child: NONE,
            last_child: NONE,
        });
        (self.nodes.len() - 1) as u32
    }

    /// A large tree gets room for the most nodes at once. Doubling up to there takes three times the address space.
    #[cold]
    fn grow(&mut self) {
        const LARGE: usize = 1 << 19;
        // The limit is checked after each tag, which can add an element for each level.
        let most = MAX_NODES + 4 * MAX_DEPTH as usize;
        let count = self.nodes.len();
        self.nodes.reserve(if (LARGE..most).contains(&count) { most - count } else { 1 });
    }

    /// Adds to the attributes from `first` on. Of two with one name, the earlier counts.
    #[inline]
    pub fn add_attribute(&mut self, first: usize, attribute: Attribute) {
        if self.attributes[first..].iter().all(|earlier| earlier.name != attribute.name) {
            self.attributes.push(attribute);
        }
    }

    /// The same for a tag with any number of attributes.
    pub fn add_attribute_among_many(&mut self, first: usize, attribute: Attribute) {
        self.last_uses.resize(self.names.count(), NONE);
        let last_use = &mut self.last_uses[attribute.name.index()];
        let earlier =
            self.attributes.get(*last_use as usize).filter(|_| *last_use as usize >= first);
        if earlier.is_none_or(|earlier| earlier.name != attribute.name) {
            *last_use = self.attributes.len() as u32;
            self.attributes.push(attribute);
        }
    }

    /// Gives a start tag's attributes to its element, if it made one. That comes after any that the tag implies.
    #[inline]
    pub fn adorn_newest(&mut self, nodes_before: usize, name: NameId, attributes: Span) {
        if let Some(newest) = self.nodes[nodes_before..].last_mut().filter(|it| it.name == name) {
            newest.own = attributes;
            self.bare_links -= usize::from(self.names[name].name == local_name!("a"));
        }
    }

    /// Gives the script or style that has just been made all of its text.
    pub fn fill_newest(&mut self, text: Span) {
        if !text.range().is_empty() {
            let node = self.create(NodeKind::Text, text);
            self.insert(node - 1, NONE, node);
        }
    }

    #[inline(always)]
    pub fn detach(&mut self, node: u32) {
        let Linked { parent, previous, next, .. } = *self.at(node);
        if parent == NONE {
            return;
        }
        match previous {
            NONE => self.at(parent).first_child = next,
            _ => self.at(previous).next = next,
        }
        match next {
            NONE => self.at(parent).last_child = previous,
            _ => self.at(next).previous = previous,
        }
        self.at(node).parent = NONE;
    }

    /// Inserts before `next`, or last if that is `NONE`.
    #[inline(always)]
    pub fn insert(&mut self, parent: u32, next: u32, node: u32) {
        self.detach(node);
        let nodes = &mut self.nodes[..];
        let depth = nodes[parent as usize].depth + 1;
        let previous = match nodes.get_mut(next as usize) {
            Some(next) => std::mem::replace(&mut next.previous, node),
            None => std::mem::replace(&mut nodes[parent as usize].last_child, node),
        };
        match nodes.get_mut(previous as usize) {
            Some(previous) => previous.next = node,
            None => nodes[parent as usize].first_child = node,
        }
        let own = &mut nodes[node as usize];
        (own.parent, own.previous, own.next, own.depth) = (parent, previous, next, depth);
        (self.effort.depth, self.deepest) = (depth, self.deepest.max(depth));
    }

    #[inline]
    pub fn is_past_a_limit(&self) -> bool {
        self.deepest > MAX_DEPTH
            || self.nodes.len() + self.attributes.len() > MAX_NODES
            || self.effort.is_too_great()
            || self.values.overflowed
            || self.names.are_too_many()
    }

    pub fn refusal(&self, line: u64) -> PageError {
        if self.deepest > MAX_DEPTH {
            PageError::TooDeep { line }
        } else if self.effort.is_too_great() {
            PageError::TooTangled { line }
        } else if self.names.are_too_many() {
            PageError::TooManyNames
        } else if self.values.overflowed {
            PageError::TooMuchText
        } else {
            PageError::TooManyNodes { line }
        }
    }

    pub fn into_arena(self, quirks: bool) -> Result<Arena, PageError> {
        let Self { nodes, attributes, names, values, .. } = self;
        let mut writer = ArenaWriter::new(nodes.len() + attributes.len(), names, values);
        let mut node = &nodes[0];
        loop {
            if matches!(node.kind, NodeKind::Text | NodeKind::Comment) {
                writer.add(node.kind, node.own);
            } else {
                writer.open(node.kind, (node.namespace, node.name), &attributes[node.own.range()]);
                if let Some(child) = nodes.get(node.first_child as usize) {
                    node = child;
                    continue;
                }
                writer.close();
            }
            while node.next == NONE {
                let Some(parent) = nodes.get(node.parent as usize) else {
                    return writer.finish(quirks);
                };
                node = parent;
                writer.close();
            }
            node = &nodes[node.next as usize];
        }
    }
}
