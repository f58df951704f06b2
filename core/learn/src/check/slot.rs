//! Where in its template a page's only record has a value. Something there that no rule takes is that value, renamed.

use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, Page};

use super::clue::{names_of, with_name};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Slot {
    /// The name of an element above it that no other element has.
    anchor: String,
    /// The way down from there: `li 2/3 span 1/1`. An honest absence changes one of the counts.
    steps: String,
    /// The letters of a short text just before it, which may be its label.
    lead: Option<String>,
}

impl Slot {
    /// From two anchors, since the nearer one may be renamed along with the value.
    pub fn all_of(element: Node<'_>) -> Vec<Self> {
        let is_unique =
            |name: &String| with_name(element.page().root().region(), name).nth(1).is_none();
        let slot = |anchor: Node| {
            let (anchor, steps) = (names_of(anchor).find(is_unique)?, steps(anchor, element));
            Some(Self { anchor, steps, lead: lead(element) })
        };
        element.ancestors().take(6).filter_map(slot).take(2).collect()
    }

    pub fn find<'p>(&self, page: &'p Page) -> Option<Node<'p>> {
        let anchor = with_name(page.root().region(), &self.anchor).next()?;
        let mut positions =
            self.steps.split(' ').filter_map(|step| step.split_once('/')?.0.parse().ok());
        let element = positions
            .try_fold(anchor, |parent, at: usize| with_text(parent).nth(at.checked_sub(1)?))?;
        (steps(anchor, element) == self.steps
            && (self.lead.is_none() || lead(element) == self.lead))
            .then_some(element)
    }
}

fn with_text(parent: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    parent.children().filter(|child| child.is_element() && child.region().has_text())
}

fn steps<'p>(anchor: Node<'p>, element: Node<'p>) -> String {
    let step = |part: Node<'p>| {
        let siblings = with_text(part.parent()?);
        let at = siblings.clone().position(|it| it == part)?;
        Some(format!("{} {}/{}", part.name(), at + 1, siblings.count()))
    };
    let mut steps: Vec<_> =
        element.self_and_ancestors().take_while(|it| *it != anchor).filter_map(step).collect();
    steps.reverse();
    steps.join(" ")
}

fn lead(element: Node<'_>) -> Option<String> {
    let text = element.preceding().find(|node| node.is_visible_text())?.value().trim();
    (text.len() < 25 && !text.contains(char::is_numeric))
        .then(|| text.chars().filter(|c| c.is_alphabetic()).collect())
}
