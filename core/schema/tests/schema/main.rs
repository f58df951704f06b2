mod against_xmllint;
mod editing;
mod fields;
mod parsing;
mod reshaping;
mod tables;
mod validation;
mod writing;

use wrapsmith_schema::{Content, Element, FieldPath, Schema};

/// Parses `declarations`, and declares each of `texts` as an element that holds text.
fn schema(declarations: &str, texts: &str) -> Schema {
    let leaves: String =
        texts.split_whitespace().map(|name| format!("<!ELEMENT {name} (#PCDATA)>")).collect();
    Schema::parse(&format!("{declarations}{leaves}")).unwrap()
}

fn path(text: &str) -> FieldPath {
    text.parse().unwrap()
}

fn element(
    name: &str,
    attributes: &[(&str, &str)],
    children: impl IntoIterator<Item = Element>,
) -> Element {
    Element {
        name: name.into(),
        attributes: attributes.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        content: children.into_iter().map(Content::Element).collect(),
    }
}

fn text(name: &str, text: &str) -> Element {
    Element::with_text(name, text)
}
