//! Any text as a DTD; then its fields, validation, the writers and the wizard's edits.
#![no_main]

use wrapsmith_fuzz::write_all;
use wrapsmith_schema::{Content, Element, Field, Occurs, Schema, TableOptions};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let schema = match Schema::parse(text) {
        Ok(schema) => schema,
        Err(fault) => return assert!(fault.line <= 1 + text.matches(['\n', '\r']).count()),
    };
    let mut fields = Vec::new();
    let root = filled(&schema.root(), &mut fields);
    schema.validate(&root).iter().for_each(|violation| drop(violation.to_string()));
    write_all(&schema, &root, &TableOptions::default(), false);
    let path = &fields[text.len() % fields.len()].path;
    let _ = (schema.without_field(path), schema.with_occurs(path, Occurs::Optional));
    let _ = (schema.renamed(path, "renamed"), schema.grouped(path, "group"));
});

/// An element with each of its fields, until there are enough of them.
fn filled(field: &Field, fields: &mut Vec<Field>) -> Element {
    fields.push(field.clone());
    let mut element = Element::new(field.name());
    for child in field.children() {
        if child.is_attribute() {
            let name = child.name().trim_start_matches('@');
            element.attributes.push((name.into(), "a".into()));
            fields.push(child);
        } else if !child.is_text() && fields.len() < 30 {
            element.content.push(Content::Element(filled(&child, fields)));
        }
    }
    if field.holds_text() {
        element.content.push(Content::Text("<&\u{b}".into()));
    }
    element
}
