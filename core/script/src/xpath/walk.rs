//! The steps of a path, one after another: over whole sets of nodes, or streaming into each other.

use std::ops::ControlFlow::Continue;

use wrapsmith_page::Region;

use super::Focus;
use super::axis::{Axis, Flow};
use super::select::{Order, Visit};
use super::tree::{ExprKind, Step};

/// How many of a path's last steps may stream; each takes some of the stack.
const STREAMED_STEPS: usize = 4;

impl<'e, 'p> Focus<'e, 'p> {
    pub(super) fn walk(
        self,
        starts: &[Region<'p>],
        steps: &'e [Step],
        order: Order,
        visit: Visit<'_, 'p>,
    ) -> Flow {
        // Past the last step along which contexts can meet, streaming does no work twice.
        let last_shared = steps.iter().rposition(|step| !step.axis.is_local()).unwrap_or(0);
        let (head, tail) =
            steps.split_at(last_shared.max(steps.len().saturating_sub(STREAMED_STEPS)));
        let advanced;
        let contexts = if head.is_empty() {
            starts
        } else {
            advanced = self.advance(starts, head);
            &advanced
        };
        match (contexts, tail) {
            (&[only], _) if order == Order::Any || streams_in_order(tail) => {
                self.stream(only, tail, visit)
            }
            (&[only], [first, rest @ ..]) if !first.axis.is_reverse() => {
                self.stream_by_subtree(only, first, rest, visit)
            }
            _ => self.advance(contexts, tail).into_iter().try_for_each(visit),
        }
    }

    fn advance(self, starts: &[Region<'p>], steps: &'e [Step]) -> Vec<Region<'p>> {
        steps.iter().fold(starts.to_vec(), |contexts, step| self.step_from_all(step, contexts))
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

    /// In `.//div/a` a `div` may hold others, whose links come before some of its own. So nodes of
    /// the first step wait until the walk has left the outermost of them.
    fn stream_by_subtree(
        self,
        context: Region<'p>,
        first: &'e Step,
        rest: &'e [Step],
        visit: Visit<'_, 'p>,
    ) -> Flow {
        let mut waiting: Vec<Region<'p>> = Vec::new();
        let mut release = |waiting: &[Region<'p>]| match waiting {
            &[only] => self.stream(only, rest, visit),
            nested => self.advance(nested, rest).into_iter().try_for_each(&mut *visit),
        };
        self.step_from(first, context, &mut |node| {
            if waiting.first().is_some_and(|outermost| !outermost.covers(node)) {
                release(&waiting)?;
                waiting.clear();
            }
            waiting.push(node);
            Continue(())
        })?;
        release(&waiting)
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
