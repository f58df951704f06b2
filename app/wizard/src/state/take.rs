//! Which of a clicked node's values is meant: its text, its link, its picture or an attribute.

use wrapsmith_page::{Node, NodeKind};
use wrapsmith_schema::FieldPath;

use crate::{fields, places};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Take {
    Text,
    Link,
    Picture,
    /// Any other attribute, which is selected as a node of its own.
    Attribute,
}

impl Take {
    /// What a click can mean.
    pub const ALL: [Self; 3] = [Self::Text, Self::Link, Self::Picture];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Link => "Link",
            Self::Picture => "Picture",
            Self::Attribute => "Attribute",
        }
    }

    /// What a field's name suggests: `photo_url` is a picture, `link_text` a text.
    pub fn for_field(field: &FieldPath) -> Self {
        let name = fields::name(field).to_lowercase();
        let ends_with = |words: &[&str], name: &str| words.iter().any(|word| name.ends_with(word));
        let links = ["url", "uri", "link", "href", "website", "homepage"];
        let stem = links.iter().find_map(|word| name.strip_suffix(word));
        let pictures = ["image", "img", "picture", "photo", "thumbnail", "logo", "poster", "src"];
        if ends_with(&pictures, stem.unwrap_or(&name).trim_end_matches(['_', '-', '.'])) {
            Self::Picture
        } else if stem.is_some() {
            Self::Link
        } else {
            Self::Text
        }
    }

    /// What a marked node gives.
    pub fn of(node: Node<'_>) -> Self {
        match node.parent().and_then(Node::picture) {
            Some(picture) if picture == node => Self::Picture,
            _ if node.is_link() => Self::Link,
            _ if node.kind() == NodeKind::Attribute && Self::Text.source(node) != Some(node) => {
                Self::Attribute
            }
            _ => Self::Text,
        }
    }

    /// The node that gives this for a click on `node`: it, or a link or picture in or around it.
    pub fn source(self, node: Node<'_>) -> Option<Node<'_>> {
        let (own, node) = (node, places::shown(node));
        let within = || [node].into_iter().chain(node.descendants());
        match self {
            Self::Text if node.region().has_text() => Some(node),
            Self::Text => ["value", "alt", "content", "title", "aria-label"]
                .into_iter()
                .filter_map(|name| node.attribute_node(name))
                .find(|attribute| !attribute.value().trim().is_empty()),
            Self::Link => node
                .ancestors()
                .chain(within())
                .find_map(|link| link.attribute_node("href").filter(|_| link.name() == "a")),
            Self::Picture => within()
                .filter(|node| matches!(node.name(), "img" | "video"))
                .find_map(Node::picture),
            Self::Attribute => Some(own).filter(|own| own.kind() == NodeKind::Attribute),
        }
    }

    /// What a click on this node can mean.
    pub fn offered(node: Node<'_>) -> Vec<Self> {
        Self::ALL.into_iter().filter(|take| take.source(node).is_some()).collect()
    }

    /// What a click most likely means when nothing says otherwise.
    pub fn likeliest(node: Node<'_>) -> Option<Self> {
        if node.kind() == NodeKind::Attribute {
            return Some(Self::Attribute);
        }
        let order = if node.region().has_text() {
            Self::ALL
        } else {
            [Self::Picture, Self::Link, Self::Text]
        };
        order.into_iter().find(|take| take.source(node).is_some())
    }
}

#[cfg(test)]
mod tests {
    use wrapsmith_page::Page;

    use super::*;

    #[test]
    fn a_fields_name_suggests_what_to_take() {
        let take = |name| Take::for_field(&FieldPath::root("item").child(name));
        assert_eq!(
            ["@href", "pdfUrl", "photo_url", "link_text"].map(take),
            [Take::Link, Take::Link, Take::Picture, Take::Text]
        );
    }

    #[test]
    fn a_picture_in_a_link_offers_all_three() {
        let page =
            Page::from_html("<a href=/mug><img alt=Mug src=data:, data-src=/mug.jpg></a>").unwrap();
        let image = page.locate("/html/body/a/img").unwrap();
        let sources = Take::ALL.map(|take| take.source(image).unwrap());
        assert_eq!(sources.map(Node::value), ["Mug", "/mug", "/mug.jpg"]);
        assert_eq!(sources.map(Take::of), Take::ALL);
        assert_eq!(Take::likeliest(image), Some(Take::Picture));
    }
}
