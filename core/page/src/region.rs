//! A node, or a run of siblings that acts as one element.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::iter::successors;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::arena::NONE;
use crate::{Node, NodeId, NodeKind, Page};

/// A [`Region`] as plain data. Ids compare in document order, a run before its first node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegionId {
    first: u32,
    /// The last sibling of a run; `NONE` for a node.
    last: u32,
    /// Bytes left out at the start of the first node, a text: the label in "Phone: 123".
    skip: u32,
}

impl RegionId {
    pub fn first(self) -> NodeId {
        NodeId(self.first)
    }
}

impl From<NodeId> for RegionId {
    #[inline]
    fn from(node: NodeId) -> Self {
        Self { first: node.0, last: NONE, skip: 0 }
    }
}

impl PartialOrd for RegionId {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for RegionId {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |id: &Self| (id.first, id.last == NONE, Reverse(id.last), id.skip);
        key(self).cmp(&key(other))
    }
}

/// One node, or a run of siblings: a nameless element whose children are those siblings.
#[derive(Clone, Copy)]
pub struct Region<'p> {
    page: &'p Page,
    id: RegionId,
}

impl<'p> From<Node<'p>> for Region<'p> {
    #[inline]
    fn from(node: Node<'p>) -> Self {
        Self { page: node.page(), id: node.id().into() }
    }
}

impl Page {
    /// `None` if the id cannot be of this page.
    pub fn region(&self, id: RegionId) -> Option<Region<'_>> {
        let first = self.node(id.first())?;
        let last = if id.last == NONE { first } else { self.node(NodeId(id.last))? };
        let sound = first <= last
            && first.parent() == last.parent()
            && first.value().is_char_boundary(id.skip as usize);
        sound.then_some(Region { page: self, id })
    }
}

impl<'p> Region<'p> {
    /// The siblings from `first` to `last`, both included.
    pub fn run(first: Node<'p>, last: Node<'p>) -> Self {
        debug_assert!(first <= last && first.parent() == last.parent());
        Self { page: first.page(), id: RegionId { first: first.index, last: last.index, skip: 0 } }
    }

    #[inline]
    pub(crate) fn skipping(self, bytes: usize) -> Self {
        Self { id: RegionId { skip: bytes as u32, ..self.id }, ..self }
    }

    pub fn page(self) -> &'p Page {
        self.page
    }

    #[inline]
    pub fn id(self) -> RegionId {
        self.id
    }

    #[inline]
    pub fn is_run(self) -> bool {
        self.id.last != NONE
    }

    /// `None` for a run.
    #[inline]
    pub fn as_node(self) -> Option<Node<'p>> {
        (!self.is_run()).then_some(self.first())
    }

    /// The node itself, or the first sibling of a run.
    #[inline]
    pub fn first(self) -> Node<'p> {
        Node::at(self.page, self.id.first)
    }

    /// The node itself, or the last sibling of a run.
    #[inline]
    pub fn last(self) -> Node<'p> {
        Node::at(self.page, if self.is_run() { self.id.last } else { self.id.first })
    }

    #[inline]
    pub(crate) fn slots(self) -> Range<u32> {
        self.id.first..self.last().slot().end
    }

    /// The node itself, or the siblings of a run.
    pub fn nodes(self) -> impl Iterator<Item = Node<'p>> + Clone {
        let last = self.last();
        successors(
            Some(self.first()),
            move |node| if *node < last { node.next_sibling() } else { None },
        )
    }

    #[inline]
    pub fn contains(self, node: Node<'p>) -> bool {
        self.slots().contains(&node.index) && std::ptr::eq(self.page, node.page())
    }

    /// Whether all of `other` lies inside this region.
    pub fn covers(self, other: Self) -> bool {
        self.contains(other.first()) && self.contains(other.last())
    }

    /// A node of this region, still without the label that the region leaves out.
    #[inline]
    fn member(self, node: Node<'p>) -> Self {
        node.region().skipping(if node.index == self.id.first { self.id.skip as usize } else { 0 })
    }

    /// A text's content, less what this region leaves out of it.
    #[inline]
    pub(crate) fn content_of(self, node: Node<'p>) -> &'p str {
        if node.index == self.id.first {
            &node.value()[self.id.skip as usize..]
        } else {
            node.value()
        }
    }

    pub fn parent(self) -> Option<Self> {
        self.first().parent().map(Self::from)
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let first = if self.is_run() { Some(self.first()) } else { self.first().first_child() };
        let end = self.slots().end;
        successors(first, |node| node.next_sibling())
            .take_while(move |node| node.index < end)
            .map(move |node| self.member(node))
    }

    #[inline]
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let start = if self.is_run() { self.id.first } else { self.first().slot().content };
        Node::within(self.page, start..self.slots().end).map(move |node| self.member(node))
    }

    /// XPath's string value.
    pub fn string_value(self) -> Cow<'p, str> {
        if self
            .as_node()
            .is_some_and(|node| !matches!(node.kind(), NodeKind::Element | NodeKind::Document))
        {
            return self.content_of(self.first()).into();
        }
        let mut value = Cow::Borrowed("");
        for node in
            Node::within(self.page, self.slots()).filter(|node| node.kind() == NodeKind::Text)
        {
            if value.is_empty() {
                value = self.content_of(node).into();
            } else {
                value.to_mut().push_str(self.content_of(node));
            }
        }
        value
    }

    /// What a field takes from this region: its [`text`](Self::text), or a link made absolute.
    pub fn value(self) -> String {
        self.as_node().and_then(Node::link).unwrap_or_else(|| self.text())
    }
}

impl PartialEq for Region<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.page, other.page)
    }
}

impl Eq for Region<'_> {}

impl PartialOrd for Region<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Region<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.id, std::ptr::from_ref(self.page)).cmp(&(other.id, std::ptr::from_ref(other.page)))
    }
}

impl std::fmt::Debug for Region<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.as_node() {
            Some(node) => node.fmt(f),
            None => write!(f, "{:?} to {:?}", self.first(), self.last()),
        }
    }
}
