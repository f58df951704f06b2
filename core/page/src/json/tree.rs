//! JSON values as elements.

use std::borrow::Cow;

use super::syntax::Value;
use crate::{Namespace, NodeKind, Page, PageError, TreeBuilder};

/// The name of an outermost value.
const ROOT: &str = "json";
/// The name of a value in an array that has no key.
const ITEM: &str = "item";

/// What follows the key in the comment for an empty array.
pub(super) const EMPTY: &str = ": []";

pub(super) fn add(tree: &mut TreeBuilder, value: &Value) {
    add_element(tree, ROOT, value);
}

fn add_element(tree: &mut TreeBuilder, name: &str, value: &Value) {
    let members = if let Value::Object(members) = value { &members[..] } else { &[] };
    tree.open(name, members.iter().filter_map(attributes).flatten());
    match value {
        Value::Text(text) if !text.is_empty() => tree.text(text),
        Value::Array(items) => add_each(tree, ITEM, items),
        _ => {}
    }
    for (key, value) in members.iter().filter(|member| attributes(member).is_none()) {
        let name = Some(key.strip_prefix('@').unwrap_or(key)).filter(|name| !name.is_empty());
        if !matches!(value, Value::Null) {
            add_each(tree, name.unwrap_or("_"), one_or_many(value));
        }
    }
    tree.close();
}

/// An empty array leaves a comment, by which "no results" can be told from a key that has gone.
fn add_each(tree: &mut TreeBuilder, name: &str, values: &[Value]) {
    values.iter().for_each(|value| add_element(tree, name, value));
    if values.is_empty() {
        tree.comment(&format!("{name}{EMPTY}"));
    }
}

/// A key such as `b` means nothing here: every value stands on a line of its own.
pub(super) fn finish(tree: TreeBuilder) -> Result<Page, PageError> {
    let mut page = tree.finish()?;
    for slot in &mut page.arena.slots {
        slot.namespace = Namespace::Json;
        slot.parts_lines = matches!(slot.kind, NodeKind::Text | NodeKind::Element);
    }
    Ok(page)
}

fn one_or_many<'v, 's>(value: &'v Value<'s>) -> &'v [Value<'s>] {
    if let Value::Array(items) = value { items } else { std::slice::from_ref(value) }
}

/// `"@type": ["A", "B"]` gives the attribute twice, so that `@type = 'B'` holds.
fn attributes<'v>((key, value): &'v (Cow<str>, Value)) -> Option<Vec<(&'v str, &'v str)>> {
    let name = key.strip_prefix('@').filter(|name| !name.is_empty())?;
    let attribute = |value: &'v Value| match value {
        Value::Text(text) => Some((name, &**text)),
        _ => None,
    };
    one_or_many(value).iter().map(attribute).collect()
}
