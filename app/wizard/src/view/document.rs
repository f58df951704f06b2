//! A page as the view gets it: the engine's tree as data, with every address taken out or turned
//! to a file of the sample. The view's content security policy is a second fence behind this one.

use std::borrow::Cow;

use serde::Serialize;
use wrapsmith_engine::Assets;
use wrapsmith_page::{Namespace, Node, NodeId, NodeKind, Page};

/// Browsers lay out no deeper than this, and their parsers hang deeper nodes from that level.
const MAX_DEPTH: u16 = 500;

/// Attributes that load or contact something.
const OUTGOING: [&str; 17] = [
    "action",
    "archive",
    "attributionsrc",
    "background",
    "code",
    "codebase",
    "data",
    "formaction",
    "href",
    "http-equiv",
    "imagesrcset",
    "manifest",
    "ping",
    "poster",
    "src",
    "srcdoc",
    "srcset",
];

/// Attributes that get in the way of picking. A `name` can shadow a method of the document.
const INTERFERING: [&str; 9] = [
    "autofocus",
    "contenteditable",
    "crossorigin",
    "disabled",
    "inert",
    "integrity",
    "name",
    "title",
    "usemap",
];

pub struct Document {
    /// A page that holds nothing but the tree.
    pub(super) html: String,
    pub(super) assets: Assets,
}

#[derive(Serialize)]
struct Tree<'p> {
    root: NodeId,
    unstyled: bool,
    nodes: Vec<Entry<'p>>,
}

#[derive(Serialize)]
struct Entry<'p> {
    id: NodeId,
    parent: NodeId,
    #[serde(flatten)]
    content: Content<'p>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'p> {
    Element {
        name: &'p str,
        #[serde(skip_serializing_if = "Option::is_none")]
        namespace: Option<&'static str>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        attributes: Vec<Attribute<'p>>,
    },
    Text {
        text: Cow<'p, str>,
    },
    Comment {
        comment: bool,
    },
}

type Attribute<'p> = (&'p str, Cow<'p, str>);

impl Document {
    pub fn new(page: &Page, assets: &Assets) -> Self {
        let json = serde_json::to_string(&tree(page, assets)).expect("a tree is plain data");
        let doctype = if page.is_quirks() { "" } else { "<!doctype html>" };
        let json = json.replace('<', "\\u003c");
        let html = format!("{doctype}<script id=tree type=application/json>{json}</script>");
        Self { html, assets: assets.clone() }
    }
}

fn tree<'p>(page: &'p Page, assets: &Assets) -> Tree<'p> {
    let root = page.root();
    // For each node, its depth and the node that its children hang from.
    let mut holders = vec![(0, root.id()); page.node_count()];
    let entry = |node: Node<'p>| {
        let (depth, parent) = holders[node.parent().unwrap_or(root).id().index()];
        holders[node.id().index()] =
            if depth < MAX_DEPTH { (depth + 1, node.id()) } else { (depth, parent) };
        Entry { id: node.id(), parent, content: content(node, assets) }
    };
    let nodes = root.descendants().map(entry).collect();
    let sheets: Vec<_> = root.descendants().filter_map(stylesheet_of).collect();
    // A part of a page, as a search returns it, names no sheet, but its icons still count on one.
    let needs_sheet = || {
        let is_unsized = |node: Node<'_>| node.name() == "svg" && node.attribute("width").is_none();
        root.descendants().any(is_unsized) && root.descendants().all(|it| it.name() != "style")
    };
    let unstyled = sheets.iter().all(|link| assets.for_link(link).is_none())
        && (!sheets.is_empty() || needs_sheet());
    Tree { root: root.id(), unstyled, nodes }
}

fn content<'p>(node: Node<'p>, assets: &Assets) -> Content<'p> {
    match node.kind() {
        // A value of JSON is a row that the view heads with its key.
        NodeKind::Element if node.page().is_json() => Content::Element {
            name: if node.ancestors().nth(1).is_none() { "html" } else { "div" },
            namespace: None,
            attributes: vec![("data-wrapsmith-key", node.name().into())],
        },
        NodeKind::Text if node.page().is_json() => Content::Text { text: node.value().into() },
        NodeKind::Element => Content::Element {
            name: node.name(),
            namespace: (node.namespace() != Namespace::Html).then(|| node.namespace().uri()),
            attributes: attributes(node, assets),
        },
        NodeKind::Text if node.parent().is_some_and(|parent| parent.name() == "style") => {
            Content::Text { text: assets.rewrite_css(node.value(), "").into() }
        }
        NodeKind::Text if node.is_unseen() => Content::Text { text: "".into() },
        NodeKind::Text => Content::Text { text: node.value().into() },
        _ => Content::Comment { comment: true },
    }
}

fn attributes<'p>(element: Node<'p>, assets: &Assets) -> Vec<Attribute<'p>> {
    if element.name() == "link" {
        return link_attributes(element, assets).unwrap_or_default();
    }
    let file = |link: &str| match assets.for_link(link) {
        Some(asset) => Some(Cow::from(asset.name.to_owned())),
        None => link.starts_with("data:image/").then(|| link.to_owned().into()),
    };
    let kept = element.attributes().filter_map(|attribute| {
        let (name, value) = (attribute.name(), attribute.value());
        match name {
            "style" => Some((name, assets.rewrite_css(value, "").into())),
            "background" | "poster" => Some((name, file(value)?)),
            // Still a link to the page's styles, but one that leads nowhere.
            "href" if element.name() == "a" => Some((name, format!("#{value}").into())),
            "href" | "xlink:href" if element.namespace() == Namespace::Svg => {
                value.starts_with('#').then(|| ("href", value.into()))
            }
            _ if name.starts_with("on")
                || OUTGOING.contains(&name)
                || INTERFERING.contains(&name) =>
            {
                None
            }
            _ => Some((name, value.into())),
        }
    });
    let picture = element.picture().or(element.attribute_node("src"));
    let picture = picture.filter(|_| matches!(element.name(), "img" | "input"));
    kept.chain(picture.and_then(|link| Some(("src", file(link.value())?)))).collect()
}

/// Only a stylesheet stays a link: other kinds connect ahead, and no policy governs that.
fn link_attributes<'p>(link: Node<'p>, assets: &Assets) -> Option<Vec<Attribute<'p>>> {
    let file = assets.for_link(stylesheet_of(link)?)?;
    // A handler there is the usual way to switch a sheet from `print` to `all` once it has loaded.
    let media = link.attribute("media").filter(|_| link.attribute("onload").is_none());
    Some(vec![
        ("rel", "stylesheet".into()),
        ("href", file.name.to_owned().into()),
        ("media", media.unwrap_or("all").into()),
    ])
}

fn stylesheet_of(node: Node<'_>) -> Option<&str> {
    let rel = node.attribute("rel").filter(|_| node.name() == "link")?;
    let has = |word| rel.split_ascii_whitespace().any(|own| own.eq_ignore_ascii_case(word));
    node.attribute("href").filter(|_| has("stylesheet") && !has("alternate"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_and_no_script_reaches_the_view() {
        let page = Page::from_html(
            r#"<base href="//far.example/"><link rel=preconnect href="//far.example">
            <meta http-equiv=refresh content="0"><style>@import "//far.example/a.css";</style>
            <script src="//far.example/a.js">far.example()</script><body background="//far.example/b">
            <img src="//far.example/c" srcset="//far.example/d 2x" onerror="far.example()">
            <p style="background: url(//far.example/e)">&lt;/script></p><iframe src="//far.example"></iframe>
            <svg><image xlink:href="//far.example/f"/></svg><form action="//far.example"></form>"#,
        );
        let html = Document::new(&page.unwrap(), &Assets::default()).html;
        assert!(!html.contains("far.example") && !html.contains("refresh"), "{html}");
        assert_eq!(html.matches("</script>").count(), 1);
    }

    #[test]
    fn every_node_keeps_its_parent_as_deep_as_a_browser_goes() {
        let page =
            Page::from_html(&format!("<table><td><!--x-->{}end", "<div>".repeat(600))).unwrap();
        let nodes = tree(&page, &Assets::default()).nodes;
        assert_eq!(nodes.len(), page.root().descendants().count());
        for entry in nodes {
            let mut ancestors: Vec<_> =
                page.node(entry.id).unwrap().ancestors().map(Node::id).collect();
            ancestors.reverse();
            ancestors.truncate(usize::from(MAX_DEPTH) + 1);
            assert_eq!(ancestors.last(), Some(&entry.parent));
        }
    }
}
