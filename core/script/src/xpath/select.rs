//! Expressions to nodes. Nodes stream to a visitor wherever their order allows, so that a caller
//! who wants only the first, or to know if there is any, ends the search and allocates nothing.

use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::Region;

use super::axis::{Axis, Flow};
use super::session::Shared;
use super::tree::{Expr, ExprKind, PathStart, Step};
use super::{Focus, Value};

pub(crate) type Visit<'v, 'p> = &'v mut dyn FnMut(Region<'p>) -> Flow;

/// How many of a path's last steps may stream into one another; each takes some of the stack.
const STREAMED_STEPS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Document,
    /// And a node may come more than once.
    Any,
}

impl<'e, 'p> Focus<'e, 'p> {
    pub fn nodes(self, expr: &'e Expr) -> Vec<Region<'p>> {
        collect(|add| self.each_in_order(expr, add))
    }

    pub(super) fn first(self, expr: &'e Expr) -> Option<Region<'p>> {
        let mut first = None;
        let _ = self.each_in_order(expr, &mut |node| {
            first = Some(node);
            Break(())
        });
        first
    }

    pub fn each_in_order(self, expr: &'e Expr, visit: Visit<'_, 'p>) -> Flow {
        self.each(expr, Order::Document, visit)
    }

    pub(super) fn each_in_any_order(self, expr: &'e Expr, visit: Visit<'_, 'p>) -> Flow {
        self.each(expr, Order::Any, visit)
    }

    /// Visits, in document order, where the first `count` steps of a path lead.
    pub fn each_after_steps(self, expr: &'e Expr, count: usize, visit: Visit<'_, 'p>) -> Flow {
        match &expr.kind {
            ExprKind::Path(path) if count < path.steps.len() => {
                let search = |visit: Visit<'_, 'p>| {
                    self.walk(&path.from, &path.steps[..count], Order::Document, visit)
                };
                match self.recalled(expr, count, search) {
                    Some(nodes) => nodes.iter().copied().try_for_each(visit),
                    None => search(visit),
                }
            }
            _ => self.each_in_order(expr, visit),
        }
    }

    fn each(self, expr: &'e Expr, order: Order, visit: Visit<'_, 'p>) -> Flow {
        match self.recalled(expr, usize::MAX, |add| self.search(expr, Order::Document, add)) {
            Some(nodes) => nodes.iter().copied().try_for_each(visit),
            None => self.search(expr, order, visit),
        }
    }

    fn recalled(
        self,
        expr: &Expr,
        steps: usize,
        search: impl FnOnce(Visit<'_, 'p>) -> Flow,
    ) -> Option<Shared<'p>> {
        expr.is_absolute().then(|| self.session.remembered((expr, steps), || collect(search)))?
    }

    fn search(self, expr: &'e Expr, order: Order, visit: Visit<'_, 'p>) -> Flow {
        match &expr.kind {
            ExprKind::Path(path) => self.walk(&path.from, &path.steps, order, visit),
            ExprKind::Filter(nodes, predicates) => {
                self.filter(predicates, |offer| self.each_in_order(nodes, offer), visit)
            }
            ExprKind::Union(parts) if order == Order::Any => {
                parts.iter().try_for_each(|part| self.each(part, order, visit))
            }
            ExprKind::Union(_) => {
                let mut nodes = collect(|add| self.search(expr, Order::Any, add));
                into_document_order(&mut nodes);
                nodes.into_iter().try_for_each(visit)
            }
            _ => match self.value(expr) {
                Value::Nodes(nodes) => nodes.into_iter().try_for_each(visit),
                _ => Continue(()),
            },
        }
    }

    fn walk(
        self,
        from: &'e PathStart,
        steps: &'e [Step],
        order: Order,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        // Past the last step along which contexts can meet, no work is done twice by streaming.
        let last_shared = steps.iter().rposition(|step| !step.axis.is_local()).unwrap_or(0);
        let (head, tail) =
            steps.split_at(last_shared.max(steps.len().saturating_sub(STREAMED_STEPS)));
        let streams = order == Order::Any || streams_in_order(tail);
        let origin = match from {
            PathStart::Root => self.region.page().root().region(),
            _ => self.region,
        };
        let starts = match from {
            PathStart::Nodes(expr) => self.nodes(expr),
            _ if streams && head.is_empty() => return self.stream(origin, tail, visit),
            _ => vec![origin],
        };
        let advance = |contexts, step| self.step_from_all(step, contexts);
        let contexts = head.iter().fold(starts, advance);
        match contexts[..] {
            [only] if streams => self.stream(only, tail, visit),
            _ => tail.iter().fold(contexts, advance).into_iter().try_for_each(visit),
        }
    }

    fn stream(self, context: Region<'p>, steps: &'e [Step], visit: Visit<'_, 'p>) -> Flow {
        match steps {
            [] => visit(context),
            [last] => self.step_from(last, context, visit),
            [first, rest @ ..] => {
                self.step_from(first, context, &mut |node| self.stream(node, rest, visit))
            }
        }
    }
}

/// Whether a step from one context, and local steps after it, meet their nodes in document order.
fn streams_in_order(steps: &[Step]) -> bool {
    let [first, rest @ ..] = steps else { return true };
    let selects_one =
        first.predicates.iter().any(|predicate| matches!(predicate.expr.kind, ExprKind::Number(_)));
    let may_nest =
        matches!(first.axis, Axis::Descendant | Axis::DescendantOrSelf | Axis::Following);
    let goes_down = rest.iter().any(|step| step.axis == Axis::Child);
    selects_one || !(first.axis.is_reverse() || (may_nest && goes_down))
}

pub(super) fn collect<'p>(source: impl FnOnce(Visit<'_, 'p>) -> Flow) -> Vec<Region<'p>> {
    let mut nodes = Vec::new();
    let _ = source(&mut |node| {
        nodes.push(node);
        Continue(())
    });
    nodes
}

/// The sort takes linear time over nodes that are in order already, or in reverse.
pub(super) fn into_document_order(nodes: &mut Vec<Region<'_>>) {
    nodes.sort_unstable();
    nodes.dedup();
}
