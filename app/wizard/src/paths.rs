//! A node's path, in the notations that the path bar offers.

use wrapsmith_page::{Node, NodeKind};
use wrapsmith_script::literal;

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
        let attribute = (node.kind() == NodeKind::Attribute).then(|| node.name());
        match self {
            Self::XPath => node.location(),
            Self::Css => {
                let elements: Vec<_> =
                    steps.filter(|step| step.is_element()).map(css_step).collect();
                elements.join(" > ")
                    + &attribute.map_or_else(String::new, |it| format!("::attr({it})"))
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

/// The narrowest plain XPath that takes all of the nodes. Where they lie at different depths, `//`
/// stands for the steps that they do not share.
pub fn generalised(nodes: &[Node<'_>]) -> String {
    let paths: Vec<_> = nodes.iter().map(|node| steps(*node)).collect();
    let shortest = paths.iter().map(Vec::len).min().unwrap_or_default();
    let from_top = |at: usize| paths.iter().map(|path| path[at]).collect::<Vec<_>>();
    let from_end = |at: usize| paths.iter().map(|it| it[it.len() - 1 - at]).collect::<Vec<_>>();
    let written = |level: Vec<Node<'_>>| format!("/{}", common_step(&level));
    if paths.iter().all(|path| path.len() == shortest) {
        return (0..shortest).map(from_top).map(written).collect();
    }
    let is_alike = |level: &Vec<Node<'_>>| alike(level, Node::node_test);
    let tail = (0..shortest).map(from_end).take_while(is_alike).count().max(1);
    let head: String =
        (0..shortest - tail).map(from_top).take_while(is_alike).map(written).collect();
    format!("{head}/{}", (0..tail).rev().map(from_end).map(written).collect::<String>())
}

fn alike<'p, T: PartialEq>(nodes: &[Node<'p>], trait_of: impl Fn(Node<'p>) -> T) -> bool {
    nodes.windows(2).all(|pair| trait_of(pair[0]) == trait_of(pair[1]))
}

/// One step for several nodes: by the class that they share, or else by their position.
fn common_step(nodes: &[Node<'_>]) -> String {
    let (first, is_named_alike) = (nodes[0], alike(nodes, Node::node_test));
    let test = match is_named_alike {
        true => first.node_test(),
        false if nodes.iter().all(|node| node.is_element()) => "*".into(),
        false if nodes.iter().all(|node| node.kind() == NodeKind::Attribute) => "@*".into(),
        false => "node()".into(),
    };
    let class = first.classes().find(|class| nodes.iter().all(|node| node.has_class(class)));
    let position =
        shared_position(first).filter(|_| is_named_alike && alike(nodes, Node::position));
    match (class, position) {
        (_, Some(position)) if class.is_none() || alike(nodes, Node::id) => {
            format!("{test}[{position}]")
        }
        (Some(class), _) if !alike(nodes, Node::id) => {
            format!("{test}[has-class({})]", literal(class))
        }
        _ => test.into(),
    }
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
    fn what_paths_have_in_common_takes_them_all_and_their_like() {
        let html = "<ul><li class='a x'><b>1</b><li class=ad><b>2</b><li class=a><i><b>3</b></i><li class=a><b>4</b>";
        let page = Page::from_html(html).unwrap();
        let bold: Vec<_> = page.root().descendants().filter(|node| node.name() == "b").collect();
        assert_eq!(generalised(&[bold[0], bold[3]]), "/html/body/ul/li[has-class('a')]/b");
        assert_eq!(generalised(&[bold[0], bold[2]]), "/html/body/ul/li[has-class('a')]//b");
        let nodes: Vec<_> = page.root().descendants().collect();
        for pair in nodes.iter().flat_map(|one| nodes.iter().map(|other| [*one, *other])) {
            let path = wrapsmith_script::XPath::parse(&generalised(&pair)).unwrap();
            let taken = path.select(page.root().region()).unwrap();
            assert!(pair.iter().all(|it| taken.contains(&it.region())), "{}", generalised(&pair));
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
