//! Which record each item belongs to, where one item of each record, its anchor, is known.

use std::cmp::Ordering;

use wrapsmith_page::Node;

/// An item between two anchors.
struct Gap {
    /// The anchor after it. The one before it is one less.
    next: usize,
    /// Whether it shares a smaller part of the page with the anchor before (`Greater`) or after.
    leaning: Ordering,
    /// That part holds no other anchor.
    is_inside: bool,
}

/// For each node, how many anchors start before it or with it. One walk does, as both are nearly in order.
fn ranks<'p>(anchors: &[Node<'p>], nodes: &[Node<'p>]) -> impl Iterator<Item = usize> {
    nodes.iter().scan(0, |next: &mut usize, node| {
        if anchors[..*next].last().is_some_and(|anchor| anchor > node) {
            *next = anchors.partition_point(|anchor| anchor <= node);
        }
        *next += anchors[*next..].iter().take_while(|anchor| *anchor <= node).count();
        Some(*next)
    })
}

fn gap<'p>(anchors: &[Node<'p>], node: Node<'p>, next: usize) -> Gap {
    let shared = |at: Option<usize>| Some(anchors.get(at?)?.common_ancestor(node));
    let (before, after) = (shared(next.checked_sub(1)), shared(Some(next)));
    let leaning = before.cmp(&after);
    let (holder, beyond) =
        if leaning.is_gt() { (before, next.checked_sub(2)) } else { (after, Some(next + 1)) };
    let holds = |at: Option<usize>| {
        at.and_then(|at| anchors.get(at))
            .zip(holder)
            .is_some_and(|(it, holder)| holder.contains(*it))
    };
    Gap { next, leaning, is_inside: leaning.is_ne() && !holds(beyond) }
}

/// For the first node of each item, the anchor of its record. Both lists are in page order.
pub(super) fn own<'p>(anchors: &[Node<'p>], items: &[Node<'p>]) -> Vec<Option<usize>> {
    let placed = items.iter().zip(ranks(anchors, items));
    let gaps: Vec<Gap> = placed.map(|(node, next)| gap(anchors, *node, next)).collect();
    let among = || gaps.iter().filter(|gap| gap.next > 0 && gap.next < anchors.len());
    let is_boxed = among().filter(|gap| gap.is_inside).count() * 10 >= among().count() * 8
        && gaps.iter().any(|gap| gap.is_inside);
    // Where records are runs of siblings, the first one shows on which side of the anchor the field stands.
    let leads = match among().map(|gap| gap.leaning as isize).sum::<isize>() {
        0 => {
            gaps.first().is_some_and(|gap| gap.next == 0)
                && gaps.last().is_some_and(|gap| gap.next < anchors.len())
        }
        sum => sum < 0,
    };
    let anchor = |gap: &Gap| {
        let is_before = if gap.is_inside { gap.leaning.is_lt() } else { leads };
        let at = if is_before { Some(gap.next) } else { gap.next.checked_sub(1) };
        at.filter(|at| *at < anchors.len() && (gap.is_inside || !is_boxed))
    };
    gaps.iter().map(anchor).collect()
}

/// For each anchor, the last item before it: a heading over several records.
pub(super) fn shared<'p>(anchors: &[Node<'p>], items: &[Node<'p>]) -> Vec<Option<usize>> {
    let last_before =
        |anchor: &Node<'p>| items.partition_point(|item| item < anchor).checked_sub(1);
    anchors.iter().map(last_before).collect()
}
