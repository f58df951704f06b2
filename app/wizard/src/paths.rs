//! A node's path, in the notations that the path bar offers.

use wrapsmith_page::{Node, NodeKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    XPath,
    Css,
    Dotted,
}

impl Notation {
    pub const ALL: [Self; 3] = [Self::XPath, Self::Css, Self::Dotted];

    pub fn name(self) -> &'static str {
        match self {
            Self::XPath => "XPath",
            Self::Css => "CSS",
            Self::Dotted => "Dotted",
        }
    }

    /// The path of this node alone. CSS can name only elements, so a text gives its parent's.
    pub fn path(self, node: Node<'_>) -> String {
        let steps = steps(node).into_iter();
        match self {
            Self::XPath => node.location(),
            Self::Css => {
                steps.filter(|step| step.is_element()).map(css_step).collect::<Vec<_>>().join(" > ")
            }
            Self::Dotted => steps.map(dotted_step).collect::<Vec<_>>().join("."),
        }
    }
}

/// From `html` down to the node.
pub fn steps(node: Node<'_>) -> Vec<Node<'_>> {
    let mut steps: Vec<_> =
        node.self_and_ancestors().filter(|step| step.parent().is_some()).collect();
    steps.reverse();
    steps
}

/// A short name to know a step by: `div.card`, `ul#menu`, `td[3]`.
pub fn caption(node: Node<'_>) -> String {
    let id = node.attribute("id").filter(|id| !id.is_empty()).map(|id| format!("#{id}"));
    let class = || node.classes().next().map(|class| format!(".{class}"));
    let position = || shared_position(node).map(|position| format!("[{position}]"));
    format!("{}{}", node.node_test(), id.or_else(class).or_else(position).unwrap_or_default())
}

/// The node's position among its like, unless it is the only one.
fn shared_position(node: Node<'_>) -> Option<usize> {
    Some(node.position()).filter(|&position| position > 1 || !node.is_last())
}

fn css_step(node: Node<'_>) -> String {
    let mut step = String::new();
    cssparser::serialize_identifier(node.name(), &mut step).expect("a string takes any text");
    step.extend(shared_position(node).map(|position| format!(":nth-of-type({position})")));
    step
}

/// Positions count from zero, as in a program.
fn dotted_step(node: Node<'_>) -> String {
    let name = if node.kind() == NodeKind::Text { "text".into() } else { node.node_test() };
    match shared_position(node) {
        Some(position) => format!("{name}[{}]", position - 1),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use wrapsmith_page::{CssSelector, Page};

    use super::*;

    #[test]
    fn wrapsmith_path_reads_each_copied_path_as_the_same_element() {
        let html = "<div><p>One<p>Two <b>a</b><b>b</b></div><div><table><td>c<td><a href=x>d</a>";
        let page = Page::from_html(html).unwrap();
        let body = page.locate("/html/body").unwrap();
        for node in body.descendants().filter(|node| node.is_element()) {
            for path in Notation::ALL.map(|notation| notation.path(node)) {
                let values = wrapsmith_engine::Trial::new(&path, None).unwrap().run(&page).values;
                let found: Vec<_> = values.into_iter().map(|(_, node)| node).collect();
                assert_eq!(found, [Some(node.id())], "{path}");
            }
        }
    }

    #[test]
    fn each_notation_names_the_one_node() {
        let page = Page::from_html("<ul class='a b'><li>One<li><o:p>Two</o:p></ul>").unwrap();
        let item = page.locate("/html/body/ul/li[2]").unwrap();
        let paths = Notation::ALL.map(|notation| notation.path(item));
        assert_eq!(
            paths,
            ["/html/body/ul/li[2]", "html > body > ul > li:nth-of-type(2)", "html.body.ul.li[1]"]
        );
        assert_eq!(
            steps(item).into_iter().map(caption).collect::<Vec<_>>(),
            ["html", "body", "ul.a", "li[2]"]
        );

        let prefixed = item.first_child().unwrap();
        let selector = CssSelector::parse(&Notation::Css.path(prefixed)).unwrap();
        let found: Vec<_> = page
            .root()
            .region()
            .select(&selector)
            .into_iter()
            .map(|found| found.first().id())
            .collect();
        assert_eq!(found, [prefixed.id()]);
    }
}
