//! Keeps sideways steps from going quadratic. `preceding::h2[1]` costs its distance, which adds up
//! when thousands of records share a heading. Once a step has walked more than the page holds, its
//! matches are listed, and from then on looked up.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wrapsmith_page::{Node, NodeId, NodeKind, Page, Region};

use super::axis::{Axis, Flow};
use super::tree::Step;

/// Shorter walks are not worth counting.
const LONG_WALK: usize = 32;

#[derive(Default)]
pub(super) struct Indexes<'p>(RefCell<BTreeMap<*const Step, State<'p>>>);

enum State<'p> {
    Walked(usize),
    Listed(Rc<Index<'p>>),
}

/// A step's matches in document order; for a sibling axis, grouped by parent.
pub(super) struct Index<'p> {
    axis: Axis,
    nodes: Vec<Node<'p>>,
}

impl<'p> Indexes<'p> {
    pub fn of(&self, step: &Step) -> Option<Rc<Index<'p>>> {
        match self.0.borrow().get(&std::ptr::from_ref(step))? {
            State::Listed(index) => Some(index.clone()),
            State::Walked(_) => None,
        }
    }

    pub fn count_walk(
        &self,
        step: &Step,
        length: usize,
        page: &'p Page,
        matches: impl Fn(Region<'p>) -> bool,
    ) {
        if length < LONG_WALK {
            return;
        }
        let total = match self.0.borrow_mut().entry(step).or_insert(State::Walked(0)) {
            State::Walked(total) => {
                *total += length;
                *total
            }
            State::Listed(_) => return,
        };
        if total > page.node_count() {
            let mut nodes: Vec<_> =
                page.root().descendants().filter(|node| matches(node.region())).collect();
            nodes.sort_by_key(|&node| group(step.axis, node));
            self.0
                .borrow_mut()
                .insert(step, State::Listed(Rc::new(Index { axis: step.axis, nodes })));
        }
    }
}

fn group(axis: Axis, node: Node<'_>) -> Option<NodeId> {
    let by_parent = matches!(axis, Axis::FollowingSibling | Axis::PrecedingSibling);
    node.parent().filter(|_| by_parent && node.kind() != NodeKind::Attribute).map(Node::id)
}

impl<'p> Index<'p> {
    /// Visits the matches along the axis, nearest first.
    pub fn walk(&self, from: Region<'p>, visit: impl FnMut(Region<'p>) -> Flow) -> Flow {
        let (first, own) = (from.first(), group(self.axis, from.first()));
        let bound = |is_before: &dyn Fn(Node<'p>) -> bool| {
            self.nodes.partition_point(|&node| {
                let theirs = group(self.axis, node);
                theirs < own || (theirs == own && is_before(node))
            })
        };
        if self.axis.is_reverse() {
            let before = &self.nodes[bound(&|_| false)..bound(&|node| node < first)];
            before
                .iter()
                .rev()
                .filter(|node| !node.contains(first))
                .map(|node| node.region())
                .try_for_each(visit)
        } else {
            let after =
                &self.nodes[bound(&|node| node < first || from.contains(node))..bound(&|_| true)];
            after.iter().map(|node| node.region()).try_for_each(visit)
        }
    }
}
