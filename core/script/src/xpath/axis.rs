//! The thirteen axes. A run counts as an element whose children are its siblings.

use std::collections::HashSet;
use std::iter::once;
use std::ops::ControlFlow::{self, Continue};

use wrapsmith_page::{Node, NodeKind, Region};

pub(crate) type Flow = ControlFlow<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    Following,
    FollowingSibling,
    Namespace,
    Parent,
    Preceding,
    PrecedingSibling,
    Itself,
}

impl Axis {
    pub const NAMES: [(&str, Self); 13] = [
        ("ancestor", Self::Ancestor),
        ("ancestor-or-self", Self::AncestorOrSelf),
        ("attribute", Self::Attribute),
        ("child", Self::Child),
        ("descendant", Self::Descendant),
        ("descendant-or-self", Self::DescendantOrSelf),
        ("following", Self::Following),
        ("following-sibling", Self::FollowingSibling),
        ("namespace", Self::Namespace),
        ("parent", Self::Parent),
        ("preceding", Self::Preceding),
        ("preceding-sibling", Self::PrecedingSibling),
        ("self", Self::Itself),
    ];

    pub(super) fn is_reverse(self) -> bool {
        matches!(
            self,
            Self::Ancestor | Self::AncestorOrSelf | Self::Preceding | Self::PrecedingSibling
        )
    }

    /// Whether no two nodes reach the same node along it.
    pub(super) fn is_local(self) -> bool {
        matches!(self, Self::Child | Self::Attribute | Self::Itself | Self::Namespace)
    }

    pub(super) fn is_upward(self) -> bool {
        matches!(self, Self::Parent | Self::Ancestor | Self::AncestorOrSelf)
    }

    /// Whether it leaves the node for the rest of the page.
    pub(super) fn is_sideways(self) -> bool {
        matches!(
            self,
            Self::Following | Self::FollowingSibling | Self::Preceding | Self::PrecedingSibling
        )
    }

    /// Visits the axis, nearest first, until `visit` breaks.
    #[inline]
    pub(super) fn walk<'p>(
        self,
        from: Region<'p>,
        mut visit: impl FnMut(Region<'p>) -> Flow,
    ) -> Flow {
        let ancestors = || from.first().ancestors().map(Node::region);
        match self {
            Self::Child => from.children().try_for_each(visit),
            Self::Descendant => from.descendants().try_for_each(visit),
            Self::DescendantOrSelf => once(from).chain(from.descendants()).try_for_each(visit),
            Self::Attribute => from.as_node().map_or(Continue(()), |node| {
                node.attributes().map(Node::region).try_for_each(visit)
            }),
            Self::Itself => visit(from),
            Self::Parent => from.parent().map_or(Continue(()), visit),
            Self::Ancestor => ancestors().try_for_each(visit),
            Self::AncestorOrSelf => once(from).chain(ancestors()).try_for_each(visit),
            Self::Following => from.last().following().map(Node::region).try_for_each(visit),
            Self::FollowingSibling => {
                from.last().following_siblings().map(Node::region).try_for_each(visit)
            }
            Self::Preceding => from.first().preceding().map(Node::region).try_for_each(visit),
            Self::PrecedingSibling => {
                from.first().preceding_siblings().map(Node::region).try_for_each(visit)
            }
            // As in a browser, an HTML page has no namespace nodes.
            Self::Namespace => Continue(()),
        }
    }

    /// Drops the contexts from which the axis reaches nothing that it does not reach from another.
    pub(super) fn drop_redundant(self, contexts: &mut Vec<Region<'_>>) {
        if contexts.len() < 2 || contexts.iter().any(|context| context.is_run()) {
            return;
        }
        let is_attribute = |context: &Region<'_>| context.first().kind() == NodeKind::Attribute;
        match self {
            Self::Descendant | Self::DescendantOrSelf if !contexts.iter().any(is_attribute) => {
                contexts.dedup_by(|later, earlier| earlier.covers(*later));
            }
            Self::Following => {
                let ends_first =
                    contexts.windows(2).take_while(|pair| pair[0].covers(pair[1])).count();
                *contexts = vec![contexts[ends_first]];
            }
            Self::Preceding => drop(contexts.drain(..contexts.len() - 1)),
            Self::FollowingSibling | Self::PrecedingSibling => {
                if self.is_reverse() {
                    contexts.reverse();
                }
                let mut parents = HashSet::new();
                contexts.retain(|context| {
                    !is_attribute(context) && parents.insert(context.parent().map(Region::id))
                });
            }
            _ => {}
        }
    }
}
