//! Paths that go down the tree: `h3/a`, `.//div[has-class('rooms')]//li`, `td[2]/text()[1]`.

use wrapsmith_page::{Node, NodeKind, Region};

use super::steps::{Basis, Condition, named, named_with_best, positioned};
use super::{Hints, Proposal, Target, cheapest};

const CHILD: f32 = 0.15;
/// Ancestors further up than this rarely tell a value from its neighbours.
const MOST_ANCHORS: usize = 12;

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    if !target.is_inside() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (holder, cost) in
        target.holders().into_iter().filter(|(holder, _)| target.record.contains(*holder))
    {
        let ways = descents(target.record, holder, target.hints);
        found.extend(ways.into_iter().map(|way| relative(target.record, way).dearer(cost)));
    }
    if target.record.is_run() {
        found.push(Proposal::new(".", 0.6));
    }
    found
}

/// A way down as a path of its own.
pub(crate) fn relative(record: Region<'_>, way: Proposal) -> Proposal {
    let text = match way.text.strip_prefix('/') {
        _ if record.parent().is_none() => return way,
        Some(rest) if !rest.starts_with('/') => rest.to_owned(),
        _ => format!(".{}", way.text),
    };
    Proposal { text, ..way }
}

/// The ways from a region down to a node in it. Each starts with a slash, or is empty.
pub(crate) fn descents<'p>(from: Region<'p>, to: Node<'p>, hints: &Hints) -> Vec<Proposal> {
    let below = |node: &Node<'p>| from.contains(*node) && Some(*node) != from.as_node();
    let mut chain: Vec<Node> = to.self_and_ancestors().take_while(below).collect();
    chain.reverse();
    let leaf = chain.pop_if(|last| !last.is_element());
    let ways = Descent::new(from, &chain, hints).all();
    let Some(leaf) = leaf else { return ways };
    let siblings = like_siblings(from, leaf);
    let endings = match leaf.kind() {
        NodeKind::Attribute if leaf.is_link() => vec![Proposal::new(leaf.node_test(), 0.0)],
        NodeKind::Attribute => vec![Proposal::new(leaf.node_test(), 1.2)],
        _ => {
            let others = named(leaf, hints).into_iter().chain(positioned(leaf, &siblings, hints));
            others.map(|step| step.dearer(0.2)).chain([Proposal::new("text()", 0.45)]).collect()
        }
    };
    let ways = cheapest(ways, 40);
    ways.iter().flat_map(|way| endings.iter().map(move |ending| way.then(&child(ending)))).collect()
}

fn child(step: &Proposal) -> Proposal {
    Proposal::new(format!("/{}", step.text), step.cost)
}

fn anywhere(step: &Proposal) -> Proposal {
    Proposal::new(format!("//{}", step.text), step.cost + 0.05)
}

/// The siblings that share a node's test. At the top of a run, only the run's own count.
fn like_siblings<'p>(from: Region<'p>, node: Node<'p>) -> Vec<Node<'p>> {
    let holder = node.parent().filter(|parent| from.contains(*parent)).map_or(from, Node::region);
    let is_like = |other: &Node| other.kind() == node.kind() && other.name() == node.name();
    holder.children().map(Region::first).filter(is_like).collect()
}

/// The elements between a region and a target, the target last, and the steps that name each.
struct Descent<'a, 'p> {
    chain: &'a [Node<'p>],
    named: Vec<Vec<Proposal>>,
    /// The condition of each one's best name.
    conditions: Vec<Option<Condition<'p>>>,
    positioned: Vec<Vec<Proposal>>,
    /// Each as a child, by its tag alone.
    plain: Vec<Proposal>,
    hints: &'a Hints,
    from_page: bool,
}

impl<'a, 'p> Descent<'a, 'p> {
    fn new(from: Region<'p>, chain: &'a [Node<'p>], hints: &'a Hints) -> Self {
        let near = |at: usize| at + MOST_ANCHORS >= chain.len();
        let names = |(at, node): (usize, &Node<'p>)| {
            if near(at) && node.name() != "html" && node.name() != "body" {
                named_with_best(*node, hints)
            } else {
                (Vec::new(), None)
            }
        };
        let (named, conditions) = chain.iter().enumerate().map(names).unzip();
        let plain = |node: &Node| {
            Proposal::new(node.node_test(), if node.name() == "tbody" { 0.0 } else { CHILD })
        };
        Self {
            chain,
            named,
            conditions,
            plain: chain.iter().map(plain).collect(),
            positioned: chain
                .iter()
                .map(|node| positioned(*node, &like_siblings(from, *node), hints))
                .collect(),
            hints,
            from_page: from.parent().is_none(),
        }
    }

    fn all(&self) -> Vec<Proposal> {
        let Some(last) = self.chain.len().checked_sub(1) else {
            return vec![Proposal::new("", 0.3)];
        };
        let unanchored = match (self.from_page, self.hints.is_alone) {
            (true, true) => 2.2,
            (true, false) => 1.3,
            (false, _) => 0.7,
        };
        let mut ways: Vec<Proposal> =
            self.plain_ways(0).into_iter().map(|way| way.dearer(unanchored)).collect();
        let mut anchors: Vec<(usize, Proposal)> = Vec::new();
        for at in 0..=last {
            let distance = 0.06 * (last - at) as f32;
            let heads = self.heads(at);
            for tail in if heads.is_empty() { Vec::new() } else { self.tails(at + 1) } {
                ways.extend(heads.iter().map(|head| head.then(&tail).dearer(distance)));
            }
            anchors.extend(self.named[at].iter().take(2).map(|step| (at, anywhere(step))));
        }
        // Two anchors, for a part that stands in several places of the page.
        anchors.sort_by(|a, b| Proposal::by_cost(&a.1, &b.1));
        anchors.truncate(6);
        for (inner_at, inner) in anchors.iter().filter(|(at, _)| *at < last) {
            let tails = cheapest(self.tails(inner_at + 1), 4);
            for (_, outer) in anchors.iter().filter(|(outer_at, _)| outer_at < inner_at) {
                ways.extend(tails.iter().map(|tail| outer.then(inner).then(tail).dearer(0.1)));
            }
        }
        ways
    }

    /// The ways to reach the element at `at` by naming it.
    fn heads(&self, at: usize) -> Vec<Proposal> {
        let is_child = at == 0 && !self.from_page;
        let mut heads: Vec<Proposal> = self.named[at].iter().map(anywhere).collect();
        if is_child {
            heads.extend(self.named[at].iter().chain(&self.positioned[at]).map(child));
        } else if !self.from_page && !self.positioned[at].is_empty() {
            let above = self.children(0..at, |_| true);
            heads.extend(self.positioned[at].iter().map(|step| above.then(&child(step))));
        }
        heads.extend(self.numbered(at));
        heads.extend(self.any_tag(at));
        heads
    }

    /// `//div[has-class('fact')][2]`, where like siblings share the name.
    fn numbered(&self, at: usize) -> Option<Proposal> {
        let (node, name) = (self.chain[at], self.named[at].first()?);
        let Basis::Class(class) = self.conditions[at].as_ref()?.basis else { return None };
        let is_like = |other: &Node| other.name() == node.name() && other.has_class(class);
        let before = node.preceding_siblings().filter(is_like).count();
        let cost = self.positioned[at].first()?.cost;
        (before > 0)
            .then(|| Proposal::new(format!("//{}[{}]", name.text, before + 1), name.cost + cost))
    }

    /// `//*[has-class('price')]`, for a name that several tags may carry.
    fn any_tag(&self, at: usize) -> Option<Proposal> {
        let condition = self.conditions[at].as_ref().filter(|it| it.basis != Basis::Other)?;
        Some(condition.on("//*").dearer(0.3))
    }

    /// The ways from the parent of the element at `from` to the target.
    fn tails(&self, from: usize) -> Vec<Proposal> {
        let Some(named) = self.named.last().filter(|_| from < self.chain.len()) else {
            return vec![Proposal::new("", 0.0)];
        };
        // A name under an anchor only narrows, so it is cheaper than one that must stand alone.
        let narrowing = named
            .iter()
            .take(3)
            .map(|step| anywhere(&Proposal::new(&step.text, 0.25 + 0.4 * step.cost)));
        self.plain_ways(from).into_iter().chain(narrowing).collect()
    }

    /// The ways that use only tags and positions.
    fn plain_ways(&self, from: usize) -> Vec<Proposal> {
        let (end, last) = (self.chain.len(), self.chain.len() - 1);
        let tag = |at: usize| Proposal::new(self.chain[at].node_test(), CHILD);
        let is_generic = matches!(self.chain[last].name(), "div" | "span");
        // A list may gain a wrapper on the next page, so its items are best sought at any depth.
        let is_item = self.hints.repeats && self.chain[last].name() == "li";
        let loose = if is_generic {
            0.5
        } else if is_item {
            -0.1
        } else {
            0.15
        };
        let mut ways =
            vec![self.children(from..end, |_| false), anywhere(&tag(last)).dearer(loose)];
        for start in (from + 1..last).rev().take(3) {
            ways.push(
                anywhere(&tag(start)).then(&self.children(start + 1..end, |_| false)).dearer(0.1),
            );
        }
        let choices: Vec<usize> =
            (from..end).filter(|at| !self.positioned[*at].is_empty()).collect();
        if choices.len() > 1 {
            ways.push(self.children(from..end, |_| true));
            ways.push(self.children(from..end, |at| Some(&at) != choices.last()));
        }
        for &numbered in choices.iter().rev().take(4) {
            let rest = self.children(numbered + 1..end, |_| false);
            for step in &self.positioned[numbered] {
                ways.push(self.children(from..numbered, |_| false).then(&child(step)).then(&rest));
                ways.extend(
                    (from > 0 || !self.from_page).then(|| anywhere(step).then(&rest).dearer(0.4)),
                );
            }
        }
        ways
    }

    /// Child steps through a stretch of the chain, numbered where asked and where there is a choice.
    fn children(
        &self,
        stretch: std::ops::Range<usize>,
        numbered: impl Fn(usize) -> bool,
    ) -> Proposal {
        let mut way = Proposal::new(String::with_capacity(8 * stretch.len()), 0.0);
        for at in stretch {
            let step =
                self.positioned[at].first().filter(|_| numbered(at)).unwrap_or(&self.plain[at]);
            way.text.extend(["/", &step.text]);
            way.cost += step.cost;
        }
        way
    }
}
