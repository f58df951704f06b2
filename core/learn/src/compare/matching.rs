//! Pairs the nodes of two pages: first equal subtrees, then upwards their parents, then downwards the children left.

use std::{
    collections::{HashMap, VecDeque},
    hash::{DefaultHasher, Hash, Hasher},
};

use wrapsmith_page::{Node, Page};

/// One page. The tables are by a node's index.
pub(super) struct Side<'p> {
    /// The document, and the elements and texts that can be seen, in order.
    pub nodes: Vec<Node<'p>>,
    /// Of names, texts and pictures, so that a restyled subtree is still itself.
    digests: Vec<u64>,
    /// How much a subtree shows.
    weights: Vec<usize>,
    partners: Vec<Option<Node<'p>>>,
}

/// What a picture weighs, in bytes of text.
const PICTURE: usize = 8;

fn is_seen(node: Node<'_>) -> bool {
    node.is_visible_text()
        || node.is_element() && !node.is_unseen() && !matches!(node.name(), "head" | "template")
}

fn seen_children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|child| is_seen(*child))
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'p> Side<'p> {
    fn of(page: &'p Page) -> Self {
        let count = page.node_count();
        let mut is_listed = vec![false; count];
        is_listed[0] = true;
        let mut nodes = vec![page.root()];
        for node in page.root().descendants().filter(|node| is_seen(*node)) {
            is_listed[node.id().index()] =
                node.parent().is_some_and(|it| is_listed[it.id().index()]);
            nodes.extend(is_listed[node.id().index()].then_some(node));
        }
        let (mut digests, mut weights) = (vec![0; count], vec![0; count]);
        for node in nodes.iter().rev() {
            let picture = node.attribute("src").filter(|_| node.name() == "img");
            let mut own = digest((node.name(), picture));
            let mut weight = picture.map_or(0, |_| PICTURE);
            for word in node.value().split_whitespace() {
                (own, weight) = (digest((own, word)), weight + word.len());
            }
            for child in seen_children(*node).map(|child| child.id().index()) {
                (own, weight) = (digest((own, digests[child])), weight + weights[child]);
            }
            (digests[node.id().index()], weights[node.id().index()]) = (own, weight);
        }
        Self { nodes, digests, weights, partners: vec![None; count] }
    }

    pub fn partner(&self, node: Node) -> Option<Node<'p>> {
        self.partners[node.id().index()]
    }

    pub fn weight(&self, node: Node) -> usize {
        self.weights[node.id().index()]
    }

    fn digest(&self, node: Node) -> u64 {
        self.digests[node.id().index()]
    }

    /// The node of each key that only one node has.
    fn unique(&self, key: Key) -> HashMap<u64, Option<Node<'p>>> {
        let mut unique = HashMap::new();
        for (key, node) in self.nodes.iter().filter_map(|node| Some((key(self, *node)?, *node))) {
            unique.entry(key).and_modify(|only| *only = None).or_insert(Some(node));
        }
        unique
    }
}

type Key = fn(&Side, Node) -> Option<u64>;

struct Matching<'p> {
    old: Side<'p>,
    new: Side<'p>,
}

pub(super) fn pair_up<'p>(old: &'p Page, new: &'p Page) -> (Side<'p>, Side<'p>) {
    let mut matching = Matching { old: Side::of(old), new: Side::of(new) };
    matching.pair(old.root(), new.root());
    matching
        .pair_unique(|_, node| matches!(node.name(), "html" | "body").then(|| digest(node.name())));
    // A stray "1" or "and" on both pages is chance.
    matching.pair_unique(|side, node| (side.weight(node) > 3).then(|| side.digest(node)));
    matching.pair_unique(|_, node| Some(digest((node.attribute("id")?, node.name()))));
    matching.pair_parents();
    matching.pair_unique(|_, node| Some(digest((node.attribute("class")?, node.name()))));
    matching.pair_children();
    (matching.old, matching.new)
}

impl<'p> Matching<'p> {
    fn pair(&mut self, old: Node<'p>, new: Node<'p>) {
        if self.old.partner(old).is_none() && self.new.partner(new).is_none() {
            self.old.partners[old.id().index()] = Some(new);
            self.new.partners[new.id().index()] = Some(old);
        }
    }

    fn pair_unique(&mut self, key: Key) {
        let theirs = self.new.unique(key);
        for (key, old) in self.old.unique(key) {
            if let (Some(old), Some(Some(new))) = (old, theirs.get(&key)) {
                self.pair(old, *new);
            }
        }
    }

    /// An element goes with the one that now holds most of what it held.
    fn pair_parents(&mut self) {
        for at in (0..self.old.nodes.len()).rev() {
            let old = self.old.nodes[at];
            if self.old.partner(old).is_some() {
                continue;
            }
            let mut votes = HashMap::new();
            for child in seen_children(old) {
                let parent = self.old.partner(child).and_then(Node::parent);
                if let Some(parent) = parent.filter(|it| self.new.partner(*it).is_none()) {
                    votes.entry(parent.id()).or_insert((0, parent)).0 += self.old.weight(child);
                }
            }
            let is_enough = |&(votes, new): &(usize, Node)| {
                let share = if new.name() == old.name() { 8 } else { 2 };
                share * votes >= self.old.weight(old).min(self.new.weight(new))
            };
            if let Some((_, new)) = votes.into_values().filter(is_enough).max() {
                self.pair(old, new);
            }
        }
    }

    /// In order: the children that are equal, then those with equal markup, then those of one name.
    fn pair_children(&mut self) {
        const KEYS: [Key; 3] = [
            |side, node| Some(side.digest(node)),
            |_, node| Some(digest((node.name(), node.attribute("class")))),
            |_, node| Some(digest(node.name())),
        ];
        for at in 0..self.old.nodes.len() {
            let old = self.old.nodes[at];
            let Some(new) = self.old.partner(old).filter(|_| old.first_child().is_some()) else {
                continue;
            };
            for key in KEYS {
                let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
                for child in seen_children(new).filter(|it| self.new.partner(*it).is_none()) {
                    waiting.entry(key(&self.new, child)).or_default().push_back(child);
                }
                for child in seen_children(old) {
                    if self.old.partner(child).is_none()
                        && let Some(other) =
                            waiting.get_mut(&key(&self.old, child)).and_then(VecDeque::pop_front)
                    {
                        self.pair(child, other);
                    }
                }
            }
        }
    }
}
