//! Paths by the heading of the value's section: `//section[contains(h2, 'Rooms')]//li`.

use wrapsmith_page::{Node, Region};
use wrapsmith_script::literal;

use super::{Proposal, Target, relative};

const LONGEST_HEADING: usize = 30;

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    let first = target.place.node.region().heading().filter(|_| target.is_inside());
    // A sub-heading may stand between the section's heading and the value.
    let headings = std::iter::successors(first, |heading| {
        heading.region().heading().filter(|above| above < heading)
    });
    let in_record = headings.take(3).filter(|heading| target.record.contains(*heading));
    in_record.flat_map(|heading| under(target, heading)).collect()
}

fn under<'p>(target: &Target<'_, 'p>, heading: Node<'p>) -> Vec<Proposal> {
    let Some(wording) = heading.region().visible_texts().next().map(Node::text) else {
        return Vec::new();
    };
    // "Serves 4" and "Rooms in Leeds" are other words on the next page.
    let wording = wording.split(char::is_numeric).next().unwrap_or("").trim();
    let affinity = target.hints.vocabulary.affinity(wording);
    let Some(wording) = wording
        .split(' ')
        .find(|word| target.hints.vocabulary.affinity(word) > 0.5)
        .or(Some(wording))
        .filter(|it| (3..=LONGEST_HEADING).contains(&it.len()))
    else {
        return Vec::new();
    };
    let cost = 1.3 - 0.6 * affinity + 0.25 * wording.matches(' ').count() as f32;
    let (quoted, tag) = (literal(wording), heading.node_test());
    let anywhere =
        |step: String| relative(target.record, Proposal::new(format!("//{step}"), 0.0)).text;

    let section = heading.common_ancestor(target.place.node);
    let mut steps: Vec<Node> =
        heading.self_and_ancestors().take_while(|node| *node != section).collect();
    steps.reverse();
    let down = steps.iter().map(|node| node.node_test()).collect::<Vec<_>>().join("/");
    let whole = Proposal::new(
        anywhere(format!("{}[contains({down}, {quoted})]", section.node_test())),
        cost,
    );
    let mut found = target.via(&whole, section.region(), 6);

    // Sections that are only a heading and the siblings after it.
    if let (Some(top), Some(last)) = (steps.first(), section.children().last()) {
        let start =
            anywhere(format!("{tag}[contains(., {quoted})]")) + &"/..".repeat(steps.len() - 1);
        let run =
            Proposal::new(format!("runs({start}, {})", anywhere(tag.into_owned())), cost + 0.15);
        found.extend(target.via(&run, Region::run(*top, last), 6));
    }
    found
}
