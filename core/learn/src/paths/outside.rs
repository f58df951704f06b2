//! Paths to a value that stands outside its record, mostly in a heading above a group of them:
//! `heading()`, `ancestor::table[1]/caption`, `preceding::b[contains(., 'Filed')][1]`.

use wrapsmith_page::Node;

use super::steps::named;
use super::{Proposal, Target, cheapest};

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    if target.is_inside() {
        return Vec::new();
    }
    let (record, value) = (target.record.first(), target.place.node);
    let mut found = Vec::new();
    if let Some(heading) = target.record.heading().filter(|heading| heading.contains(value)) {
        found.extend(target.via(&Proposal::new("heading()", 0.8), heading.region(), 6));
    }
    let common = record.common_ancestor(value);
    for up in climbs(target, common) {
        found.extend(target.via(&up.dearer(0.3), common.region(), 12));
    }
    let (direction, from) =
        if value < record { ("preceding", record) } else { ("following", target.record.last()) };
    let branch: Vec<Node> = value.self_and_ancestors().take_while(|node| *node != common).collect();
    let branch = branch.into_iter().filter(|node| node.is_element() || node.is_visible_text());
    if let (Some(side), Some(own)) = (
        branch.clone().last(),
        from.self_and_ancestors().find(|node| node.parent() == Some(common)),
    ) {
        let ups = if own == from { vec![Proposal::new("", 0.0)] } else { climbs(target, own) };
        let steps = nearest(target, side).into_iter().chain(adjacent(target, side, own));
        for step in steps {
            for up in &ups {
                let joint = if up.text.is_empty() { "" } else { "/" };
                let path = format!("{}{joint}{direction}-sibling::{}", up.text, step.text);
                found.extend(target.via(
                    &Proposal::new(path, up.cost + step.cost),
                    side.region(),
                    5,
                ));
            }
        }
    }
    for node in branch.take(4) {
        for step in nearest(target, node) {
            let path = Proposal::new(format!("{direction}::{}", step.text), step.cost + 0.4);
            found.extend(target.via(&path, node.region(), 4));
        }
    }
    found
}

/// The ways up from the record to an element around it.
fn climbs<'p>(target: &Target<'_, 'p>, to: Node<'p>) -> Vec<Proposal> {
    let above: Vec<Node> =
        target.record.first().ancestors().take_while(|node| *node >= to).collect();
    let same_tags = above.iter().filter(|node| node.name() == to.name()).count();
    let mut ways =
        vec![Proposal::new(vec![".."; above.len()].join("/"), 0.25 * above.len() as f32)];
    ways.push(Proposal::new(
        format!("ancestor::{}[{same_tags}]", to.node_test()),
        0.1 + 0.3 * same_tags as f32,
    ));
    let names = named(to, target.hints).into_iter();
    ways.extend(
        names.map(|step| Proposal::new(format!("ancestor::{}", step.text), 0.1 + 0.5 * step.cost)),
    );
    cheapest(ways, 3)
}

/// Steps that take the nearest node of this one's kind along an axis.
fn nearest(target: &Target<'_, '_>, node: Node<'_>) -> Vec<Proposal> {
    let test = node.node_test();
    let mut kinds = named(node, target.hints);
    kinds.push(Proposal::new(test.clone(), if node.is_heading() { 0.7 } else { 1.1 }));
    for child in
        node.children().filter(|child| child.is_element() && child.contains(target.place.node))
    {
        let inner = named(child, target.hints)
            .into_iter()
            .take(2)
            .chain([Proposal::new(child.node_test(), 0.9)]);
        kinds.extend(
            inner.map(|step| Proposal::new(format!("{test}[{}]", step.text), step.cost + 0.25)),
        );
        if child.attribute("colspan").is_some() {
            kinds.push(Proposal::new(format!("{test}[{}/@colspan]", child.node_test()), 1.1));
        }
    }
    kinds.into_iter().map(|kind| Proposal::new(format!("{}[1]", kind.text), kind.cost)).collect()
}

/// Steps that take a node only if it stands right before the record, as an optional first part does.
fn adjacent<'p>(target: &Target<'_, 'p>, node: Node<'p>, record: Node<'p>) -> Vec<Proposal> {
    if record.preceding_siblings().find(|it| it.is_element()) != Some(node) {
        return Vec::new();
    }
    let kinds = named(node, target.hints).into_iter().chain([Proposal::new(node.node_test(), 1.1)]);
    kinds.map(|kind| Proposal::new(format!("*[1][self::{}]", kind.text), kind.cost + 0.2)).collect()
}
