//! One step of a path: along its axis, through its node test and its predicates.

use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::{Node, NodeKind, Region};

use super::Focus;
use super::axis::{Axis, Flow};
use super::select::{Visit, collect, into_document_order};
use super::tree::{Needs, NodeTest, Predicate, Step, Type};

/// How many predicates can count positions while nodes stream by.
const COUNTERS: usize = 4;

impl<'e, 'p> Focus<'e, 'p> {
    /// What `step` selects from all of `contexts`, in document order.
    pub(super) fn step_from_all(
        self,
        step: &'e Step,
        mut contexts: Vec<Region<'p>>,
    ) -> Vec<Region<'p>> {
        if !step.is_positional() {
            step.axis.drop_redundant(&mut contexts);
        }
        let mut nodes = collect(|add| {
            contexts.iter().try_for_each(|&context| self.step_from(step, context, add))
        });
        into_document_order(&mut nodes);
        nodes
    }

    /// Visits what `step` selects from one context, nearest first.
    pub(super) fn step_from(
        self,
        step: &'e Step,
        context: Region<'p>,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        let plain =
            step.predicates.iter().take_while(|predicate| predicate.needs == Needs::Node).count();
        let (plain, positional) = step.predicates.split_at(plain);
        self.filter(positional, |offer| self.matches_along(step, plain, context, offer), visit)
    }

    fn matches_along(
        self,
        step: &'e Step,
        plain: &'e [Predicate],
        context: Region<'p>,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        let matches = |node: Region<'p>| {
            step.test.passes(node, step.axis)
                && plain.iter().all(|predicate| self.on(node, 1, 1).boolean(&predicate.expr))
        };
        if let (Axis::Descendant, NodeTest::Name(name)) = (step.axis, &step.test) {
            return context
                .descendants_named(name)
                .map(Node::region)
                .filter(|node| matches(*node))
                .try_for_each(visit);
        }
        let indexes = &self.session.indexes;
        // An index is of one tree, and a page's JSON is another.
        let is_indexed = step.axis.is_sideways()
            && !plain.iter().any(Predicate::varies)
            && !context.page().is_json();
        if is_indexed && let Some(index) = indexes.of(step) {
            return index.walk(context, visit);
        }
        let mut length = 0;
        let flow = step.axis.walk(context, |node| {
            length += 1;
            if matches(node) { visit(node) } else { Continue(()) }
        });
        if is_indexed {
            indexes.count_walk(step, length, context.page(), matches);
        }
        flow
    }

    /// Visits the nodes of `source` that pass `predicates`, and reads no more of it than they need.
    pub(super) fn filter(
        self,
        predicates: &'e [Predicate],
        source: impl FnOnce(Visit<'_, 'p>) -> Flow,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        let streamed = predicates
            .iter()
            .take(COUNTERS)
            .take_while(|predicate| predicate.needs < Needs::Size)
            .count();
        let (streamed, rest) = predicates.split_at(streamed);
        if rest.is_empty() {
            return self.filter_stream(streamed, source, visit);
        }
        let mut nodes = collect(|add| self.filter_stream(streamed, source, add));
        for predicate in rest {
            let (mut position, size) = (0, nodes.len());
            nodes.retain(|&node| {
                position += 1;
                self.on(node, position, size).passes(predicate)
            });
        }
        nodes.into_iter().try_for_each(visit)
    }

    fn filter_stream(
        self,
        predicates: &'e [Predicate],
        source: impl FnOnce(Visit<'_, 'p>) -> Flow,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        if predicates.is_empty() {
            return source(visit);
        }
        let mut positions = [0; COUNTERS];
        let mut flow = Continue(());
        let _ = source(&mut |node| {
            let mut is_last = false;
            let passes = predicates.iter().zip(&mut positions).all(|(predicate, position)| {
                *position += 1;
                is_last |= *position as f64 >= predicate.last_position();
                self.on(node, *position, 0).passes(predicate)
            });
            if passes {
                flow = visit(node);
            }
            if is_last { Break(()) } else { flow }
        });
        flow
    }

    fn passes(self, predicate: &'e Predicate) -> bool {
        match predicate.expr.result_type() {
            Type::Number => self.number(&predicate.expr) == self.position as f64,
            _ => self.boolean(&predicate.expr),
        }
    }
}

impl NodeTest {
    #[inline]
    fn passes(&self, region: Region<'_>, axis: Axis) -> bool {
        let Some(node) = region.as_node() else {
            return matches!(self, Self::AnyNode | Self::AnyName);
        };
        let is_principal = || axis == Axis::Attribute || node.is_element();
        match self {
            Self::Name(name) => node.is(name) && is_principal(),
            Self::Prefix(prefix) => node.name().starts_with(&**prefix) && is_principal(),
            Self::AnyName => is_principal(),
            Self::AnyNode => true,
            Self::Text => node.kind() == NodeKind::Text,
            Self::Comment => node.kind() == NodeKind::Comment,
            // HTML parses them as comments.
            Self::Instruction => false,
        }
    }
}
