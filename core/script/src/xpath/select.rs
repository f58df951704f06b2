//! Expressions to nodes. Nodes stream to a visitor wherever their order allows, so that a caller
//! who wants only the first, or to know if there is any, ends the search and allocates nothing.

use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::Region;

use super::axis::Flow;
use super::session::{Search, Shared};
use super::tree::{Expr, ExprKind, Path, PathStart, Step};
use super::value::number_in;
use super::{Focus, Value};

pub(crate) type Visit<'v, 'p> = &'v mut dyn FnMut(Region<'p>) -> Flow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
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

    pub(super) fn count(self, expr: &'e Expr) -> usize {
        self.shared(expr).map_or_else(
            || collect(|add| self.search(expr, Order::Document, add)).len(),
            |nodes| nodes.len(),
        )
    }

    /// The nodes of an expression that many contexts have in common, once that is known.
    pub(super) fn shared(self, expr: &'e Expr) -> Option<Shared<'p>> {
        match &expr.kind {
            ExprKind::Local(local) => self.session.bound(local.slot).nodes(),
            ExprKind::Path(Path { from: PathStart::Context, steps }) => {
                self.recalled_from_above(expr, steps)
            }
            ExprKind::Path(Path { from: PathStart::Nodes(start), steps })
                if matches!(start.kind, ExprKind::Local(_)) =>
            {
                self.recalled_below(expr, &self.shared(start)?, steps)
            }
            _ => self.recalled(expr),
        }
    }

    pub(super) fn sum(self, expr: &'e Expr) -> f64 {
        let add = |nodes: &[Region<'p>]| {
            nodes.iter().fold(0.0, |sum, node| sum + number_in(&node.string_value()))
        };
        match self.shared(expr) {
            Some(nodes) => {
                self.session.summary(expr, &nodes).map_or_else(|| add(&nodes), |it| it.sum)
            }
            None => add(&self.nodes(expr)),
        }
    }

    /// Visits, in document order, where the first `count` steps of a path lead.
    pub fn each_after_steps(self, expr: &'e Expr, count: usize, visit: Visit<'_, 'p>) -> Flow {
        match &expr.kind {
            ExprKind::Path(path) if count < path.steps.len() => {
                self.path(&path.from, &path.steps[..count], Order::Document, visit)
            }
            _ => self.each_in_order(expr, visit),
        }
    }

    fn each(self, expr: &'e Expr, order: Order, visit: Visit<'_, 'p>) -> Flow {
        match self.recalled(expr) {
            Some(nodes) => nodes.iter().copied().try_for_each(visit),
            None => self.search(expr, order, visit),
        }
    }

    fn recalled(self, expr: &'e Expr) -> Option<Shared<'p>> {
        let search = |add: Visit<'_, 'p>| self.search(expr, Order::Document, add);
        expr.is_absolute()
            .then(|| self.session.remembered(Search::Whole(expr), self.root(), search))?
    }

    /// The nodes of a path such as `../li`, which many records have in common.
    fn recalled_from_above(self, expr: &'e Expr, steps: &'e [Step]) -> Option<Shared<'p>> {
        let (climb, descent) = climb_and_descent(steps)?;
        let tops = collect(|add| self.walk(&[self.region], climb, Order::Document, add));
        self.recalled_below(expr, &tops, descent)
    }

    fn recalled_below(
        self,
        expr: &'e Expr,
        tops: &[Region<'p>],
        descent: &'e [Step],
    ) -> Option<Shared<'p>> {
        let (&[top], false) = (tops, descent.iter().any(Step::varies)) else { return None };
        let search = |add: Visit<'_, 'p>| self.walk(&[top], descent, Order::Document, add);
        self.session.remembered(Search::Whole(expr), top, search)
    }

    /// Visits the nodes of a call that searches the `places`, as `../css('h1')` and `after('Date', /)` do.
    fn searched_within(
        self,
        expr: &'e Expr,
        places: &[Region<'p>],
        is_fixed: bool,
        within: impl Fn(Region<'p>) -> Vec<Region<'p>>,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        let search = |add: Visit<'_, 'p>| {
            let mut nodes = places.iter().copied().flat_map(&within).collect();
            into_document_order(&mut nodes);
            nodes.into_iter().try_for_each(add)
        };
        let known = match places {
            &[place] if is_fixed => self.session.remembered(Search::Whole(expr), place, search),
            _ => None,
        };
        match known {
            Some(nodes) => nodes.iter().copied().try_for_each(visit),
            None => search(visit),
        }
    }

    fn root(self) -> Region<'p> {
        self.region.page().root().region()
    }

    pub(super) fn search(self, expr: &'e Expr, order: Order, visit: Visit<'_, 'p>) -> Flow {
        match &expr.kind {
            ExprKind::Path(path) => self.path(&path.from, &path.steps, order, visit),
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
            ExprKind::Each(contexts, call) => {
                let from_one = |context| self.on(context, 1, 1).nodes(call);
                let is_fixed = matches!(&call.kind, ExprKind::Call(_, all) if all.iter().all(Expr::is_literal));
                self.searched_within(expr, &self.nodes(contexts), is_fixed, from_one, visit)
            }
            ExprKind::Call(function, arguments)
                if let [Expr { kind: ExprKind::Text(label), .. }, places] = &arguments[..]
                    && function.name == "after" =>
            {
                self.searched_within(expr, &self.nodes(places), true, |it| it.after(label), visit)
            }
            _ => match self.value(expr) {
                Value::Nodes(nodes) => nodes.into_iter().try_for_each(visit),
                _ => Continue(()),
            },
        }
    }

    fn path(
        self,
        from: &'e PathStart,
        steps: &'e [Step],
        order: Order,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        match from {
            PathStart::Root => self.walk_shared(self.root(), steps, order, visit),
            PathStart::Nodes(expr) if steps.is_empty() => self.each(expr, order, visit),
            PathStart::Nodes(expr) => self.walk(&self.nodes(expr), steps, order, visit),
            PathStart::Context => match climb_and_descent(steps) {
                None => self.walk(&[self.region], steps, order, visit),
                Some((climb, descent)) => {
                    match &collect(|add| self.walk(&[self.region], climb, Order::Document, add))[..]
                    {
                        &[top] => self.walk_shared(top, descent, order, visit),
                        tops => self.walk(tops, descent, order, visit),
                    }
                }
            },
        }
    }

    /// Walks from a place that other records are likely to walk from too.
    fn walk_shared(
        self,
        from: Region<'p>,
        steps: &'e [Step],
        order: Order,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        if let Some(first) = steps.iter().position(Step::varies) {
            let (fixed, varying) = steps.split_at(first);
            let candidates = || collect(|add| self.walk_shared(from, fixed, Order::Document, add));
            return self.walk(&self.joined(&varying[0], from, candidates), varying, order, visit);
        }
        let search = |add: Visit<'_, 'p>| self.walk(&[from], steps, Order::Document, add);
        match self.session.remembered(Search::Steps(steps.as_ptr(), steps.len()), from, search) {
            Some(nodes) => nodes.iter().copied().try_for_each(visit),
            None => self.walk(&[from], steps, order, visit),
        }
    }
}

/// Splits a path such as `ancestor::table//th` after its last step up, if it only goes down from there.
fn climb_and_descent(steps: &[Step]) -> Option<(&[Step], &[Step])> {
    let top = steps.iter().rposition(|step| step.axis.is_upward() || step.axis.is_sideways())?;
    (steps[top].axis.is_upward() && top + 1 < steps.len()).then(|| steps.split_at(top + 1))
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
