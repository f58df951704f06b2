//! JSON as a tree of elements, so that the paths, rules and checks for pages serve it too.

mod embedded;
mod syntax;
mod tree;

pub(crate) use embedded::Embedded;
pub use syntax::JsonFault;
use syntax::Reader;

use crate::arena::Arena;
use crate::{Namespace, Node, NodeKind, Page, PageError, TreeBuilder};

/// The tree of a JSON reply, or `None` if the text is something else.
pub(crate) fn reply(text: &str) -> Option<Result<Arena, PageError>> {
    // Some servers put this before their JSON, so that no page can load it as a script.
    let json =
        text.trim_start().trim_start_matches(")]}',").trim_start_matches(")]}'").trim_start();
    let inner = json.strip_prefix(['{', '['])?.trim_start();
    let mut reader = Reader::of_data(json);
    let fault = match reader.value() {
        Ok(value) if reader.peek().is_none() => {
            let mut builder = TreeBuilder::default();
            builder.reserve(reader.nodes);
            tree::add(&mut builder, &value);
            return Some(tree::finish(builder).map(|page| page.arena));
        }
        // A page may begin with a server's note, such as `[error]` or a line of its log.
        Ok(_) if reader.rest.contains('<') => return None,
        Err(_) if !inner.starts_with(['"', '{', '[']) => return None,
        Ok(_) => JsonFault::Stray,
        Err(fault) => fault,
    };
    let line = 1 + text[..text.len() - reader.rest.len()].matches('\n').count() as u64;
    Some(Err(PageError::Json { line, fault }))
}

impl Page {
    /// Whether the page is JSON, not HTML.
    pub fn is_json(&self) -> bool {
        self.root().namespace() == Namespace::Json
    }

    /// The value by which a JSON reply says that its list goes on, such as `"next_page": 2`.
    pub fn json_onward(&self) -> Option<Node<'_>> {
        const FLAGS: [&str; 4] = ["hasmore", "hasnext", "hasnextpage", "more"];
        const WAYS: [&str; 9] = [
            "next",
            "nextcursor",
            "nextlink",
            "nextoffset",
            "nextpage",
            "nextpagetoken",
            "nextpageurl",
            "nexturl",
            "odatanextlink",
        ];
        let root = self.root().first_child().filter(|_| self.is_json())?;
        // What stands in a record speaks of that record.
        let is_single = |node: &Node| {
            let neighbours = [node.previous_sibling(), node.next_sibling()];
            neighbours.iter().flatten().all(|other| other.name() != node.name())
        };
        let named = |names: &[&str]| {
            let members = root.attributes().chain(root.descendants());
            members.into_iter().find(|node| {
                let name = node.name().replace(['_', '-', '.'], "").to_lowercase();
                names.contains(&name.as_str()) && node.ancestors().all(|it| is_single(&it))
            })
        };
        let told = named(&FLAGS).or_else(|| named(&WAYS))?;
        is_set(told).then_some(told)
    }

    /// Whether a JSON reply has an empty array at these [keys](Node::json_keys), and tells of no error.
    pub fn has_empty_json_array(&self, keys: &str) -> bool {
        let nodes = || self.root().descendants().filter(|_| self.is_json());
        let is_error = |node: Node| node.name().to_lowercase().starts_with("error") && is_set(node);
        let mut comments = nodes().filter(|node| node.kind() == NodeKind::Comment);
        comments.any(|it| it.json_keys().as_deref() == Some(keys)) && !nodes().any(is_error)
    }
}

impl Node<'_> {
    /// The keys that lead to a JSON value, as in `/json/data/items`.
    pub fn json_keys(self) -> Option<String> {
        let key = |node: Self| node.value().strip_suffix(tree::EMPTY).unwrap_or(node.name());
        let mut keys: Vec<_> = self.self_and_ancestors().map(key).collect();
        keys.reverse();
        self.page().is_json().then(|| keys.join("/"))
    }
}

fn is_set(value: Node) -> bool {
    !matches!(value.text().as_str(), "" | "false" | "0" | "-1")
}
