//! A node's place as a plain path of names and positions, fit to store.

use std::borrow::Cow;

use crate::{Node, NodeKind, Page};

impl<'p> Node<'p> {
    /// The XPath node test for nodes like this one: `td`, `@href`, `text()`.
    pub fn node_test(self) -> Cow<'p, str> {
        let name = self.name();
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'));
        let is_quotable = !name.contains(['\'', '/', '[']);
        let test = match self.kind() {
            NodeKind::Text => return "text()".into(),
            NodeKind::Comment => return "comment()".into(),
            _ if is_plain => Cow::from(name),
            _ if is_quotable => format!("*[name()='{name}']").into(),
            _ => "*".into(),
        };
        if self.kind() == NodeKind::Attribute { format!("@{test}").into() } else { test }
    }

    fn is_like(self, other: Self) -> bool {
        self.kind() == other.kind()
            && (self.slot().name == other.slot().name || self.node_test() == "*")
    }

    /// This node's position, from 1, among the siblings that pass its [`node_test`](Self::node_test).
    pub fn position(self) -> usize {
        1 + self.preceding_siblings().filter(|other| self.is_like(*other)).count()
    }

    /// Whether no later sibling passes this node's [`node_test`](Self::node_test).
    pub fn is_last(self) -> bool {
        !self.following_siblings().any(|other| self.is_like(other))
    }

    /// The XPath of this node alone: `/html/body/div[2]/a/@href`.
    pub fn location(self) -> String {
        let step = |node: Self| match node.position() {
            1 if node.is_last() => node.node_test(),
            position => format!("{}[{position}]", node.node_test()).into(),
        };
        let mut steps: Vec<_> =
            self.self_and_ancestors().filter(|node| node.parent().is_some()).map(step).collect();
        steps.reverse();
        format!("/{}", steps.join("/"))
    }
}

impl Page {
    /// The node with that [`location`](Node::location).
    pub fn locate(&self, location: &str) -> Option<Node<'_>> {
        location.split('/').filter(|step| !step.is_empty()).try_fold(self.root(), |parent, step| {
            let numbered = step.strip_suffix(']').and_then(|step| step.rsplit_once('['));
            let numbered =
                numbered.and_then(|(test, position)| Some((test, position.parse::<usize>().ok()?)));
            let (test, position) = numbered.unwrap_or((step, 1));
            let passes =
                |node: &Node| node.node_test() == test || (test == "*" && node.is_element());
            parent
                .attributes()
                .chain(parent.children())
                .filter(passes)
                .nth(position.checked_sub(1)?)
        })
    }
}
