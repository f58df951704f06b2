//! Whether two nodes play the same part on a page, by where they stand and how they are built.

use std::hash::{BuildHasher, Hash};

use wrapsmith_page::{Node, NodeKind, Region};

use crate::names::{Naming, names_furniture, naming};

/// Branches that differ further up than this are strange enough.
const MOST_COMPARED: usize = 12;

pub(crate) fn steady_classes(node: Node<'_>) -> impl Iterator<Item = &str> + Clone {
    node.classes().filter(|class| naming(class) != Naming::Unsteady)
}

fn is_furniture(node: Node<'_>) -> bool {
    match node.name() {
        "nav" | "footer" => node.is_element(),
        "html" | "body" | "main" | "article" => false,
        _ => node.classes().chain(node.attribute("id")).any(names_furniture),
    }
}

/// 1 in a menu, a footer, an advertisement or the like; else 0.
pub(crate) fn furniture_around(node: Node<'_>) -> f32 {
    let map = node.page().text_map();
    // A wrapper around most of the page is not furniture, whatever it is called.
    let mut parts = node
        .self_and_ancestors()
        .take_while(|part| map.range(part.region()).len() * 2 < map.text().len());
    f32::from(parts.any(is_furniture))
}

/// Whether the element is a heading, or is made to look like one.
pub(crate) fn is_set_off(element: Node<'_>) -> bool {
    let says_so =
        |class: &str| ["head", "title"].iter().any(|it| class.to_lowercase().contains(it));
    element.is_heading()
        || matches!(element.name(), "b" | "strong" | "summary")
        || element.classes().any(says_so)
}

/// The node and the elements around it that `other` is not in, mere formatting aside.
fn own_branch<'p>(node: Node<'p>, other: Node<'p>) -> impl Iterator<Item = Node<'p>> + Clone {
    let is_formatting =
        |up: &Node| matches!(up.name(), "font" | "b" | "i" | "u" | "center" | "strong" | "em");
    let above = node.ancestors().take_while(move |up| !up.contains(other));
    std::iter::once(node).chain(above.filter(move |up| !is_formatting(up)))
}

/// From 0 to 1: how much the names of two elements of one tag differ.
fn name_gap(a: Node<'_>, b: Node<'_>) -> f32 {
    if a.attribute("class") == b.attribute("class") {
        return 0.0;
    }
    let (ours, shared) = steady_classes(a)
        .fold((0, 0), |(all, shared), class| (all + 1, shared + usize::from(b.has_class(class))));
    let all = ours + steady_classes(b).filter(|class| !a.has_class(class)).count();
    (all - shared) as f32 / all.max(1) as f32
}

/// Whether both have a class that says what they are, and none in common.
pub(crate) fn is_named_otherwise(a: Node<'_>, b: Node<'_>) -> bool {
    let is_named = |node: Node<'_>| node.classes().any(|class| naming(class) == Naming::Meaningful);
    name_gap(a, b) == 1.0 && is_named(a) && is_named(b)
}

/// From 0, in the same kind of place as `marked`, to 1, in another part of the page.
pub(crate) fn strangeness<'p>(node: Node<'p>, marked: Node<'p>) -> f32 {
    if node == marked {
        return 0.0;
    }
    let (ours, theirs) = (own_branch(node, marked), own_branch(marked, node));
    // Most nodes of a long list stand just as the marked one does, which one pass can tell.
    let names = |it: Node<'p>| (it.name(), it.attribute("class"), it.attribute("id"));
    if ours.clone().map(names).eq(theirs.clone().map(names)) {
        return 0.0;
    }
    let same_tags = ours.clone().map(Node::name).eq(theirs.clone().map(Node::name));
    let gaps = ours
        .clone()
        .zip(theirs.clone())
        .filter(|(a, b)| a.name() == b.name())
        .map(|(a, b)| name_gap(a, b));
    let gap = gaps.fold(0.0, f32::max);
    let same_ids =
        || ours.clone().zip(theirs.clone()).all(|(a, b)| a.attribute("id") == b.attribute("id"));
    if same_tags && gap == 0.0 && same_ids() {
        return 0.0;
    }
    let is_aside = |part: Node| is_furniture(part) || part.name() == "aside";
    if ours.clone().any(is_aside) && !theirs.clone().any(is_aside) {
        return 1.0;
    }
    if same_tags {
        return 0.4 * gap;
    }
    let [ours, theirs] =
        [ours, theirs].map(|branch| branch.take(MOST_COMPARED).map(Node::name).collect::<Vec<_>>());
    let edits = strsim::generic_levenshtein(&ours, &theirs);
    (0.2 + 0.12 * edits as f32 + 0.3 * gap).min(0.9)
}

pub(crate) fn least_strangeness<'p>(
    node: Node<'p>,
    marked: impl IntoIterator<Item = Node<'p>>,
) -> f32 {
    let mut least: f32 = 1.0;
    for other in marked {
        least = least.min(strangeness(node, other));
        if least == 0.0 {
            break;
        }
    }
    least
}

/// How a region is built: the kinds of things in its top levels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Build(Vec<u64>);

pub(crate) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Build {
    pub fn of(region: Region<'_>) -> Self {
        const MOST_NODES: usize = 120;
        let mut traits = Vec::new();
        for node in region.descendants().map(Region::first).take(MOST_NODES) {
            if node.is_element() && !node.is_unseen() {
                traits.push(hash(node.name()));
                traits.extend(
                    node.classes()
                        .next()
                        .filter(|class| naming(class) != Naming::Unsteady)
                        .map(hash),
                );
            } else if node.is_visible_text() {
                traits.push(hash(
                    node.parent().filter(|parent| region.contains(*parent)).map(Node::name),
                ));
            }
        }
        // Each further child of one kind is a trait too, so that a row's width counts.
        let children = region.children().map(Region::first).filter(|child| child.is_element());
        traits.extend(children.take(8).enumerate().map(|(at, _)| hash(at)));
        Self::from_traits(traits)
    }

    /// As [`of`](Self::of), with what marks the start of a run: how its text begins, and what comes before it.
    pub fn of_start(node: Node<'_>) -> Self {
        let mut traits = Self::of(node.region()).0;
        let text = node.page().text_map().text_of(node.region());
        let is_seen = |other: &Node| other.is_element() || other.is_visible_text();
        let before: Vec<_> =
            node.preceding_siblings().filter(is_seen).take(2).map(Node::name).collect();
        traits.extend([
            hash((1, before.first())),
            hash((2, before)),
            hash((3, text.split(' ').next())),
        ]);
        traits.extend([
            hash((4, text.contains(char::is_numeric))),
            hash((5, node.kind() == NodeKind::Text)),
        ]);
        traits.extend(steady_classes(node).map(|class| hash((6, class))));
        Self::from_traits(traits)
    }

    fn from_traits(mut traits: Vec<u64>) -> Self {
        traits.sort_unstable();
        traits.dedup();
        Self(traits)
    }

    /// From 0 to 1, with the most alike of `others`.
    pub fn likeness<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> f32 {
        let with = |other: &Self| {
            let shared = self.0.iter().filter(|own| other.0.binary_search(own).is_ok()).count();
            match self.0.len() + other.0.len() {
                0 => 1.0,
                all => 2.0 * shared as f32 / all as f32,
            }
        };
        others.into_iter().map(with).fold(0.0, f32::max)
    }
}
