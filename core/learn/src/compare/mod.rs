//! The difference between two pages' trees, in near linear time.
//!
//! `matching` pairs the nodes that a person sees. What has no partner is inserted or deleted; the rest may have
//! changed or moved.

mod matching;
pub(crate) mod order;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use wrapsmith_page::{Node, NodeId, Page};

use matching::Side;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Each is of an element or a text, and stands for all that is in it, unless it is `Changed`.
    pub changes: Vec<Change>,
    /// The old and the new node of each text or element that is on both pages, in the old page's order.
    pub pairs: Vec<(NodeId, NodeId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub kind: ChangeKind,
    /// `None` if it is inserted.
    pub old: Option<NodeId>,
    /// `None` if it is deleted.
    pub new: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChangeKind {
    Inserted,
    Deleted,
    /// To another parent, or past its siblings. A new or removed container around it is no move.
    Moved,
    /// A text reads otherwise, or an element has another name, class or id.
    Changed,
}

impl ChangeKind {
    pub const ALL: [Self; 4] = [Self::Inserted, Self::Deleted, Self::Moved, Self::Changed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inserted => "inserted",
            Self::Deleted => "deleted",
            Self::Moved => "moved",
            Self::Changed => "changed",
        }
    }
}

impl Comparison {
    pub fn count(&self, kind: ChangeKind) -> usize {
        self.changes.iter().filter(|change| change.kind == kind).count()
    }
}

pub fn compare(old: &Page, new: &Page) -> Comparison {
    let (old, new) = matching::pair_up(old, new);
    let pairs: Vec<_> =
        old.nodes.iter().filter_map(|node| Some((*node, old.partner(*node)?))).collect();
    let of_pair = |kind| {
        move |&(old, new): &(Node, Node)| Change { kind, old: Some(old.id()), new: Some(new.id()) }
    };
    let deleted =
        alone(&old).map(|node| Change { kind: ChangeKind::Deleted, old: Some(node), new: None });
    let inserted =
        alone(&new).map(|node| Change { kind: ChangeKind::Inserted, old: None, new: Some(node) });
    let changed =
        pairs.iter().filter(|(old, new)| differ(*old, *new)).map(of_pair(ChangeKind::Changed));
    let moved = moved(&old, &new, &pairs);
    Comparison {
        changes: deleted
            .chain(inserted)
            .chain(moved.iter().map(of_pair(ChangeKind::Moved)))
            .chain(changed)
            .collect(),
        pairs: pairs.iter().map(|(old, new)| (old.id(), new.id())).collect(),
    }
}

fn differ(old: Node<'_>, new: Node<'_>) -> bool {
    match old.is_element() {
        true => {
            old.name() != new.name()
                || !old.classes().eq(new.classes())
                || old.attribute("id") != new.attribute("id")
        }
        false => !old.value().split_whitespace().eq(new.value().split_whitespace()),
    }
}

/// The outermost nodes that show something and hold nothing of the other page.
fn alone(side: &Side) -> impl Iterator<Item = NodeId> {
    let mut holds_pair = vec![false; side.nodes[0].page().node_count()];
    for node in side.nodes.iter().rev() {
        holds_pair[node.id().index()] |= side.partner(*node).is_some();
        if let Some(parent) = node.parent() {
            holds_pair[parent.id().index()] |= holds_pair[node.id().index()];
        }
    }
    let is_outermost = move |node: &&Node| {
        !holds_pair[node.id().index()]
            && node.parent().is_some_and(|it| holds_pair[it.id().index()])
    };
    side.nodes
        .iter()
        .filter(is_outermost)
        .filter(|node| side.weight(**node) > 0)
        .map(|node| node.id())
}

fn moved<'p>(
    old: &Side<'p>,
    new: &Side<'p>,
    pairs: &[(Node<'p>, Node<'p>)],
) -> Vec<(Node<'p>, Node<'p>)> {
    let (old_anchors, new_anchors) = (anchors(old), anchors(new));
    let mut moved = Vec::new();
    let mut families: HashMap<NodeId, Vec<_>> = HashMap::new();
    for &(before, after) in pairs.iter().skip(1).filter(|(before, _)| old.weight(*before) > 0) {
        let anchor = old_anchors[before.id().index()];
        match old.partner(anchor) == Some(new_anchors[after.id().index()]) {
            true => families.entry(anchor.id()).or_default().push((before, after)),
            false => moved.push((before, after)),
        }
    }
    for family in families.values() {
        let places: Vec<_> = family.iter().map(|(_, after)| after.id()).collect();
        moved.extend(order::out_of_order(&places).map(|at| family[at]));
    }
    moved.sort();
    moved
}

/// For each node, its nearest ancestor that has a partner.
fn anchors<'p>(side: &Side<'p>) -> Vec<Node<'p>> {
    let root = side.nodes[0];
    let mut anchors = vec![root; root.page().node_count()];
    for (node, parent) in side.nodes.iter().filter_map(|node| Some((node, node.parent()?))) {
        anchors[node.id().index()] =
            if side.partner(parent).is_some() { parent } else { anchors[parent.id().index()] };
    }
    anchors
}
