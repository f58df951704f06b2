//! A piece of a page that may be a field's value.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use wrapsmith_page::{Node, NodeKind, Page, Region};

use crate::Spot;
use crate::lesson::spread;
use crate::places::Place;

/// How many items of a list are tried for an overlap.
const TRIED: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item<'p> {
    /// The innermost node that holds all of the text.
    pub node: Node<'p>,
    /// Where the text is in the page's visible text; empty for what nobody sees.
    pub shown: Range<usize>,
    pub text: Cow<'p, str>,
}

/// Many readings of a long list have the very same items.
pub(crate) type Items<'p> = Arc<[Item<'p>]>;

impl<'p> Item<'p> {
    pub fn shown(page: &'p Page, shown: Range<usize>) -> Self {
        let map = page.text_map();
        let node = map.node_at(page, shown.start).common_ancestor(map.node_at(page, shown.end - 1));
        Self { node, text: map.text()[shown.clone()].into(), shown }
    }

    /// Text that stands in an attribute or a script, or that a rule computed within `node`.
    pub fn unseen(node: Node<'p>, text: impl Into<Cow<'p, str>>) -> Self {
        let owner = node.parent().filter(|_| node.kind() == NodeKind::Attribute).unwrap_or(node);
        let at = node.page().text_map().range(owner.region()).start;
        Self { node, shown: at..at, text: text.into() }
    }

    /// A link is taken as written, so that it compares with or without the page's address.
    pub fn attribute(node: Node<'p>) -> Self {
        Self::unseen(node, node.value().trim())
    }

    /// What a rule read in a region. `part` says where in it, if the rule knows.
    pub fn read(region: Region<'p>, text: &str, part: Option<&Range<usize>>) -> Self {
        let (page, node) = (region.page(), region.first());
        let (whole, shown) = (page.text_map().range(region), page.text_map().text_of(region));
        let at_part = part.filter(|&part| shown.get(part.clone()) == Some(text));
        match at_part.map(|part| part.start).or_else(|| shown.find(text)) {
            Some(at) if !text.is_empty() => {
                Self::shown(page, whole.start + at..whole.start + at + text.len())
            }
            _ if node.is_link() && part.is_none() => Self::attribute(node),
            _ => Self::unseen(node, text.to_owned()),
        }
    }

    pub fn at(page: &'p Page, spot: &Spot) -> Option<Self> {
        let place = Place::of(page, spot)?;
        Some(Self::read(place.node.region(), &place.text(), place.span.as_ref()))
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let start = self.shown.start;
        match &self.text {
            _ if self.is_visible() => {
                Self::shown(self.node.page(), start + range.start..start + range.end)
            }
            Cow::Borrowed(text) => Self::unseen(self.node, &text[range]),
            Cow::Owned(text) => Self::unseen(self.node, text[range].to_owned()),
        }
    }

    pub fn is_visible(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn is_link(&self) -> bool {
        self.node.is_link()
    }

    /// The element that holds the text or has the attribute.
    pub fn element(&self) -> Node<'p> {
        self.node.self_and_ancestors().find(|node| node.is_element()).unwrap_or(self.node)
    }

    /// The first node that gives some of the text.
    pub fn first_node(&self) -> Node<'p> {
        let page = self.node.page();
        if self.is_visible() { page.text_map().node_at(page, self.shown.start) } else { self.node }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        if self.is_visible() && other.is_visible() {
            self.shown.start < other.shown.end && other.shown.start < self.shown.end
        } else {
            self.node == other.node
                && (self.text.contains(&*other.text) || other.text.contains(&*self.text))
        }
    }

    /// `None` for text that a rule computed.
    pub fn place(&self) -> Option<Place<'p>> {
        let (start, length) = if self.is_visible() {
            let whole = self.node.page().text_map().range(self.node.region());
            (self.shown.start - whole.start, whole.len())
        } else if self.text == self.node.value().trim() {
            (0, self.text.len())
        } else {
            let whole = self.node.text();
            (whole.find(&*self.text)?, whole.len())
        };
        let span = (length != self.text.len()).then(|| start..start + self.text.len());
        Some(Place { node: self.node, shown: self.shown.clone(), span })
    }

    pub fn spot(&self) -> Option<Spot> {
        self.place().map(|place| place.spot())
    }
}

/// The share of one list that overlaps the other, whichever is greater. Both are in page order.
pub(crate) fn overlap<'p>(ours: &[Item<'p>], theirs: &[Item<'p>]) -> f32 {
    let share = |some: &[Item<'p>], others: &[Item<'p>]| {
        let is_met = |item: &&Item<'p>| {
            let from = others.partition_point(|other| other.shown.end < item.shown.start);
            let mut near = others[from..].iter().take_while(|it| it.shown.start <= item.shown.end);
            near.any(|other| other.overlaps(item))
        };
        spread(some, TRIED).filter(is_met).count() as f32 / some.len().clamp(1, TRIED) as f32
    };
    share(ours, theirs).max(share(theirs, ours))
}

/// How many texts two lists have in common, wherever they stand.
pub(crate) fn common_texts(ours: &[Item<'_>], theirs: &[Item<'_>]) -> usize {
    let mut left: HashMap<&str, usize> =
        HashMap::with_capacity_and_hasher(ours.len(), Default::default());
    ours.iter().for_each(|item| *left.entry(&item.text).or_default() += 1);
    let take = |item: &&Item| {
        let count = left.get_mut(&*item.text).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    };
    theirs.iter().filter(take).count()
}
