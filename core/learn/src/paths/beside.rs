//! Paths by way of a neighbour: `a/following-sibling::text()[1]`.

use wrapsmith_page::Node;

use super::{Proposal, Target, cheapest, descents, relative};

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    let mut found = Vec::new();
    for (holder, cost) in target
        .holders()
        .into_iter()
        .filter(|_| target.is_inside() && target.place.is_visible())
        .take(3)
    {
        // At the top of a run the next sibling may be another record's.
        if !holder.parent().is_some_and(|parent| target.record.contains(parent)) {
            continue;
        }
        let before = holder.preceding_siblings().find(|node| node.is_element());
        let after = holder.following_siblings().find(|node| node.is_element());
        for (neighbour, axis, extra) in [(before, "following", 0.4), (after, "preceding", 0.7)] {
            let Some(neighbour) = neighbour.filter(|node: &Node| target.record.contains(*node))
            else {
                continue;
            };
            let alone = if target.hints.is_alone { 0.6 } else { 0.0 };
            let step = Proposal::new(
                format!("/{axis}-sibling::{}[1]", holder.node_test()),
                cost + extra + alone,
            );
            let ways = cheapest(descents(target.record, neighbour, target.hints), 6);
            found.extend(ways.into_iter().map(|way| relative(target.record, way).then(&step)));
        }
    }
    found
}
