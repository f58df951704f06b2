//! A handle to one node, and the ways from it to others.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::iter::successors;
use std::ops::Range;

use html5ever::{LocalName, local_name};
use serde::{Deserialize, Serialize};

use crate::arena::{NONE, Slot};
use crate::names::NameId;
use crate::{Page, Region};

/// A node of one page. Ids compare in document order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// Dense from zero, for tables that hold something for each node.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    Document,
    Element,
    Attribute,
    Text,
    Comment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Html,
    Svg,
    MathMl,
    /// What JSON is read as.
    Json,
}

impl Namespace {
    pub fn uri(self) -> &'static str {
        match self {
            Self::Html => "http://www.w3.org/1999/xhtml",
            Self::Svg => "http://www.w3.org/2000/svg",
            Self::MathMl => "http://www.w3.org/1998/Math/MathML",
            Self::Json => "urn:wrapsmith:json",
        }
    }
}

/// The name of an element or attribute, prepared so that testing a node compares two integers.
/// It matches as written or in lower case, which is how HTML names are stored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    written: LocalName,
    lower: LocalName,
}

impl Name {
    pub fn new(name: &str) -> Self {
        Self { written: name.into(), lower: name.to_ascii_lowercase().into() }
    }

    pub(crate) fn spellings(&self) -> [&LocalName; 2] {
        [&self.written, &self.lower]
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }
}

/// A node of one page never equals or contains a node of another.
#[derive(Clone, Copy)]
pub struct Node<'p> {
    page: &'p Page,
    pub(crate) index: u32,
}

impl<'p> Node<'p> {
    #[inline]
    pub(crate) fn at(page: &'p Page, index: u32) -> Self {
        Self { page, index }
    }

    #[inline]
    pub(crate) fn slot(self) -> &'p Slot {
        &self.page.arena.slots[self.index as usize]
    }

    #[inline]
    fn other(self, index: u32) -> Option<Self> {
        (index != NONE).then_some(Self::at(self.page, index))
    }

    /// The nodes in a range of slots, attributes aside.
    #[inline]
    pub(crate) fn within(
        page: &'p Page,
        slots: Range<u32>,
    ) -> impl DoubleEndedIterator<Item = Self> + Clone {
        slots
            .map(move |index| Self::at(page, index))
            .filter(|node| node.kind() != NodeKind::Attribute)
    }

    #[inline]
    pub fn page(self) -> &'p Page {
        self.page
    }

    #[inline]
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    #[inline]
    pub fn region(self) -> Region<'p> {
        self.into()
    }

    #[inline]
    pub fn kind(self) -> NodeKind {
        self.slot().kind
    }

    #[inline]
    pub fn is_element(self) -> bool {
        self.kind() == NodeKind::Element
    }

    /// The name of an element or attribute; empty for other nodes.
    #[inline]
    pub fn name(self) -> &'p str {
        self.atom()
    }

    #[inline]
    pub(crate) fn atom(self) -> &'p LocalName {
        &self.page.arena.names[self.slot().name].name
    }

    /// Whether this element or attribute has that name.
    #[inline]
    pub fn is(self, name: &Name) -> bool {
        let own = self.atom();
        *own == name.written || (*own == name.lower && self.namespace() != Namespace::Json)
    }

    /// The name of an element; an attribute of the same name must not pass for one.
    #[inline]
    pub(crate) fn tag(self) -> &'p LocalName {
        let name = if self.is_element() { self.slot().name } else { NameId::NONE };
        &self.page.arena.names[name].name
    }

    #[inline]
    pub fn namespace(self) -> Namespace {
        self.slot().namespace
    }

    /// The content of a text, comment or attribute as it was parsed; empty for other nodes.
    #[inline]
    pub fn value(self) -> &'p str {
        &self.page.arena.values.text[self.slot().value.range()]
    }

    /// XPath's string value.
    pub fn string_value(self) -> Cow<'p, str> {
        self.region().string_value()
    }

    /// What a person sees: see [`Region::text`].
    pub fn text(self) -> String {
        self.region().text()
    }

    #[inline]
    pub fn attributes(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.index + 1..self.slot().content).map(move |index| Self::at(self.page, index))
    }

    #[inline]
    pub fn attribute_node(self, name: &str) -> Option<Self> {
        self.attributes().find(|attribute| attribute.name() == name)
    }

    #[inline]
    pub fn attribute(self, name: &str) -> Option<&'p str> {
        self.attribute_node(name).map(Self::value)
    }

    #[inline]
    pub(crate) fn attribute_by_atom(self, name: &LocalName) -> Option<&'p str> {
        self.attributes().find(|attribute| attribute.atom() == name).map(Self::value)
    }

    /// As written; empty if there is none.
    #[inline]
    pub fn class_attribute(self) -> &'p str {
        self.attribute_by_atom(&local_name!("class")).unwrap_or_default()
    }

    /// Whether two nodes of one page have the same name.
    #[inline]
    pub fn is_named_like(self, other: Self) -> bool {
        self.slot().name == other.slot().name
    }

    pub fn classes(self) -> impl Iterator<Item = &'p str> + Clone {
        self.class_attribute().split_ascii_whitespace()
    }

    #[inline]
    pub fn has_class(self, class: &str) -> bool {
        let all = self.class_attribute();
        all.len() >= class.len() && all.contains(class) && self.classes().any(|own| own == class)
    }

    /// The parent, or an attribute's element.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.other(self.slot().parent)
    }

    #[inline]
    pub fn first_child(self) -> Option<Self> {
        let slot = self.slot();
        (slot.content < slot.end).then_some(Self::at(self.page, slot.content))
    }

    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        let end = self.slot().end;
        let next = self.page.arena.slots.get(end as usize)?;
        (next.previous_sibling == self.index).then_some(Self::at(self.page, end))
    }

    #[inline]
    pub fn previous_sibling(self) -> Option<Self> {
        self.other(self.slot().previous_sibling)
    }

    /// Nearest first.
    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.parent(), |node| node.parent())
    }

    /// Nearest first, starting with this node.
    #[inline]
    pub fn self_and_ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(Some(self), |node| node.parent())
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.first_child(), |node| node.next_sibling())
    }

    #[inline]
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let slot = self.slot();
        Self::within(self.page, slot.content..slot.end)
    }

    pub fn following_siblings(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.next_sibling(), |node| node.next_sibling())
    }

    /// Nearest first.
    pub fn preceding_siblings(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.previous_sibling(), |node| node.previous_sibling())
    }

    /// XPath's `following` axis.
    pub fn following(self) -> impl Iterator<Item = Self> + Clone {
        Self::within(self.page, self.slot().end..self.page.node_count() as u32)
    }

    /// XPath's `preceding` axis, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Self> + Clone {
        Self::within(self.page, 0..self.index)
            .rev()
            .filter(move |node| node.slot().end <= self.index)
    }

    /// Whether `other` is this node, one of its attributes, or anywhere below it.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.region().contains(other)
    }

    /// The deepest node that contains both.
    pub fn common_ancestor(self, other: Self) -> Self {
        self.self_and_ancestors().find(|node| node.contains(other)).unwrap_or(self.page.root())
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.page, other.page)
    }
}

impl Eq for Node<'_> {}

impl PartialOrd for Node<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Node<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.index, std::ptr::from_ref(self.page))
            .cmp(&(other.index, std::ptr::from_ref(other.page)))
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.location())
    }
}
