//! Paths to text that is no one node: `lines(td[2])[1]`, `runs(p[2])`.

use wrapsmith_page::{Node, Region};

use super::{Proposal, Target, cheapest, descents, relative};

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    if target.is_inside() && target.place.is_visible() {
        [lines(target), run(target)].concat()
    } else {
        Vec::new()
    }
}

fn lines(target: &Target<'_, '_>) -> Vec<Proposal> {
    let around =
        target.place.node.self_and_ancestors().take_while(|node| target.record.contains(*node));
    let blocks = around
        .filter(|node| node.is_block() && !matches!(node.name(), "body" | "tr" | "tbody" | "table"))
        .take(2)
        .map(Node::region);
    let mut found = Vec::new();
    for block in blocks.chain(target.record.is_run().then_some(target.record)) {
        let lines = block.lines();
        let Some(at) =
            lines.iter().position(|line| target.place.is_in(*line)).filter(|_| lines.len() > 1)
        else {
            continue;
        };
        let mut picks = vec![Proposal::new(
            format!("[{}]", at + 1),
            if target.hints.is_alone { 1.3 } else { 0.6 },
        )];
        picks.extend((at + 1 == lines.len()).then(|| Proposal::new("[last()]", 0.75)));
        let has_breaks = block.children().any(|child| child.first().name() == "br");
        picks.extend((target.hints.repeats && has_breaks).then(|| Proposal::new("", 0.5)));
        let ways = match block.as_node().filter(|_| block != target.record) {
            Some(node) => cheapest(descents(target.record, node, target.hints), 8),
            None => vec![Proposal::new("", 0.5)],
        };
        for way in ways {
            let argument = if way.text.is_empty() { way } else { relative(target.record, way) };
            let call = Proposal::new(format!("lines({})", argument.text), argument.cost);
            found.extend(picks.iter().map(|pick| call.then(pick)));
        }
    }
    found
}

/// The value is several siblings, but not all of their parent's.
fn run<'p>(target: &Target<'_, 'p>) -> Vec<Proposal> {
    let (parent, shown) = (target.place.node, &target.place.shown);
    let map = parent.page().text_map();
    let child_where = |test: &dyn Fn(std::ops::Range<usize>) -> bool| {
        parent
            .children()
            .filter(|child| child.region().has_text())
            .find(|child| test(map.range(child.region())))
    };
    let first =
        child_where(&|range| range.start == shown.start).filter(|_| target.place.span.is_some());
    let (Some(first), Some(last)) = (first, child_where(&|range| range.end == shown.end)) else {
        return Vec::new();
    };
    let paths = |node: Node<'p>| {
        let ways = cheapest(descents(target.record, node, target.hints), 5);
        ways.into_iter().map(|way| relative(target.record, way)).collect::<Vec<_>>()
    };
    let mut rest = last.following_siblings().take_while(|node| target.record.contains(*node));
    let stops = match rest.clone().any(|node| Region::from(node).has_text()) {
        true => rest
            .find(|node| node.is_element() || node.is_visible_text())
            .map(paths)
            .unwrap_or_default(),
        false => vec![Proposal::new("", 0.0)],
    };
    let call = |start: &Proposal, stop: &Proposal| {
        let comma = if stop.text.is_empty() { "" } else { ", " };
        Proposal::new(
            format!("runs({}{comma}{})", start.text, stop.text),
            0.5 + start.cost + 0.5 * stop.cost,
        )
    };
    paths(first).iter().flat_map(|start| stops.iter().map(move |stop| call(start, stop))).collect()
}
