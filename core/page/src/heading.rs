//! The heading that a part of the page stands under.

use html5ever::local_name;

use crate::{Node, NodeId, Page, Region};

impl<'p> Region<'p> {
    /// The nearest heading above: one that comes before this region, or before an element around
    /// it. A heading inside an earlier record belongs to that record, and does not count.
    pub fn heading(self) -> Option<Node<'p>> {
        let page = self.page();
        page.node(page.headings.get_or_init(|| headings_above(page))[self.first().id().index()]?)
    }
}

fn headings_above(page: &Page) -> Vec<Option<NodeId>> {
    let mut above = vec![None; page.node_count()];
    for node in (1..page.node_count() as u32).map(|index| Node::at(page, index)) {
        above[node.id().index()] = match node.previous_sibling() {
            Some(previous) => {
                heading_made_by(previous).map(Node::id).or(above[previous.id().index()])
            }
            None => node.parent().and_then(|parent| above[parent.id().index()]),
        };
    }
    above
}

/// The node if it is a heading, or the heading that it only wraps.
fn heading_made_by(node: Node<'_>) -> Option<Node<'_>> {
    if *node.tag() == local_name!("header") {
        return node.descendants().find(|inner| inner.is_heading());
    }
    if !node.is_element() {
        return None;
    }
    let mut texts = node.region().visible_texts();
    let first = texts.next()?;
    let around_all_text = first.common_ancestor(texts.next_back().unwrap_or(first));
    around_all_text
        .self_and_ancestors()
        .take_while(|inner| node.contains(*inner))
        .find(|inner| inner.is_heading())
}

impl Node<'_> {
    /// `h1` to `h6`, a caption, a legend, or a heading cell that has its row to itself.
    pub fn is_heading(self) -> bool {
        match self.name() {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "caption" | "legend" => self.is_element(),
            "th" | "td" => {
                let alone = !self
                    .preceding_siblings()
                    .chain(self.following_siblings())
                    .any(Node::is_element);
                alone && (self.name() == "th" || self.span(&local_name!("colspan")) > 1)
            }
            _ => self.attribute_by_atom(&local_name!("role")) == Some("heading"),
        }
    }
}
