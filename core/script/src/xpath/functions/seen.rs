//! Our own functions, which name what a person sees on the page.

use std::borrow::Cow;

use wrapsmith_page::{Node, Region};

use super::Parameter::{Nodes, Pattern, Selector, Text};
use super::{Call, Function, Reads, node_set};
use crate::xpath::tree::Type;
use crate::xpath::{Excess, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::new("has-class", &[Text], Type::Boolean, has_class).reading(Reads::Page),
    Function::new("after", &[Text, Nodes], Type::Nodes, after).last_optional().reading(Reads::Page),
    Function::new("column", &[Text], Type::Nodes, |call| {
        Value::Nodes(in_grid(call).column(&call.text(0)))
    })
    .reading(Reads::Page),
    Function::new("row", &[Text], Type::Nodes, |call| {
        node_set(in_grid(call).row(&call.text(0)).map(Node::region))
    })
    .reading(Reads::Page),
    Function::new("below", &[], Type::Nodes, |call| {
        node_set(in_grid(call).cells_below().map(Node::region))
    })
    .reading(Reads::Page),
    Function::new("heading", &[], Type::Nodes, |call| {
        node_set(call.focus.region.heading().map(Node::region))
    })
    .reading(Reads::Page),
    Function::new("lines", &[Nodes], Type::Nodes, |call| {
        node_set(call.nodes(0).into_iter().flat_map(Region::lines))
    })
    .last_optional(),
    Function::new("paragraphs", &[Nodes], Type::Nodes, |call| {
        node_set(call.nodes(0).into_iter().flat_map(Region::paragraphs))
    })
    .last_optional(),
    Function::new("runs", &[Nodes, Nodes], Type::Nodes, runs).last_optional(),
    Function::new("css", &[Selector], Type::Nodes, |call| {
        node_set(call.focus.region.select(call.selector(0)))
    })
    .reading(Reads::Page),
    Function::new("onward", &[Text], Type::Nodes, onward).reading(Reads::Page),
    Function::new("visible-text", &[Nodes], Type::Text, |call| {
        Value::Text(call.first(0).map(Region::text).unwrap_or_default().into())
    })
    .last_optional(),
    Function::new("matches", &[Text, Pattern], Type::Boolean, |call| {
        Value::Boolean(call.pattern(1).is_match(&visible(call, 0)))
    }),
    Function::new("ends-with", &[Text, Text], Type::Boolean, |call| {
        Value::Boolean(visible(call, 0).ends_with(&*visible(call, 1)))
    }),
];

/// An argument as text; of nodes, what a person sees in the first.
fn visible<'e>(call: &Call<'e, '_>, index: usize) -> Cow<'e, str> {
    match call.arguments[index].result_type() {
        Type::Nodes => call.first(index).map(Region::text).unwrap_or_default().into(),
        _ => call.text(index),
    }
}

/// The context, for a function that reads its table as a grid.
fn in_grid<'p>(call: &Call<'_, 'p>) -> Region<'p> {
    if call.focus.region.is_past_the_grid() {
        call.focus.session.allowance.refuse(Excess::Columns);
    }
    call.focus.region
}

fn has_class<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let wanted = call.text(0);
    let mut classes = wanted.split_ascii_whitespace().peekable();
    let has_all =
        |node: Node<'_>| classes.peek().is_some() && classes.all(|class| node.has_class(class));
    Value::Boolean(call.focus.region.as_node().is_some_and(has_all))
}

fn after<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let label = call.text(0);
    node_set(call.nodes(1).into_iter().flat_map(|within| within.after(&label)))
}

fn onward<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let (name, region) = (call.text(0), call.focus.region);
    let inside = region.descendants().map(Region::first);
    let is_named =
        |node: &Node| node.is_element() && (name == "*" || node.name().eq_ignore_ascii_case(&name));
    node_set(inside.chain(region.last().following()).filter(is_named).map(Node::region))
}

fn runs<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let stops = if call.arguments.len() > 1 { call.nodes(1) } else { Vec::new() };
    node_set(call.focus.region.runs(&call.nodes(0), &stops))
}
