//! The way into the JSON that a page holds, and what addresses for JSON replies need.

use percent_encoding::utf8_percent_encode;
use wrapsmith_page::{Node, Region};

use super::Parameter::{Anything, Text};
use super::{Call, Function, Reads, node_set};
use crate::script::start::ENCODED;
use crate::xpath::tree::{Expr, Type};
use crate::xpath::{Excess, Value};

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
        Some(Type::Nodes) => {
            let each: Result<Vec<_>, _> = call.nodes(0).into_iter().map(Region::json).collect();
            each.map(|each| each.concat())
        }
        Some(_) => page.json_named(&call.text(0)),
    };
    let values = values.inspect_err(|&it| call.focus.session.allowance.refuse(Excess::Json(it)));
    node_set(values.into_iter().flatten().map(Node::region))
}
