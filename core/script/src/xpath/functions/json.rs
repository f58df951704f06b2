//! The way into the JSON that a page holds, and what addresses for JSON replies need.

use percent_encoding::utf8_percent_encode;
use wrapsmith_page::{Node, Region};

use super::Parameter::{Anything, Text};
use super::{Call, Function, Reads, node_set};
use crate::script::start::ENCODED;
use crate::xpath::Value;
use crate::xpath::tree::{Expr, Type};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::new("json", &[Anything], Type::Nodes, json).last_optional().reading(Reads::Page),
    Function::new("encode-for-uri", &[Text], Type::Text, |call| {
        Value::Text(utf8_percent_encode(&call.text(0), ENCODED).to_string().into())
    }),
];

fn json<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let page = call.focus.region.page();
    let values = match call.arguments.first().map(Expr::result_type) {
        None => page.json(),
        Some(Type::Nodes) => call.nodes(0).into_iter().flat_map(Region::json).collect(),
        Some(_) => page.json_named(&call.text(0)),
    };
    node_set(values.into_iter().map(Node::region))
}
