//! The core library of XPath 1.0, in the order of the specification's section 4.

use std::borrow::Cow;

use wrapsmith_page::{Namespace, Node, Region};

use super::Parameter::{Anything, Nodes, Number, Text};
use super::{Call, Function, Reads, node_set};
use crate::xpath::Value;
use crate::xpath::tree::Type;
use crate::xpath::value::{XML_SPACE, number_in};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::new("last", &[], Type::Number, |call| count(call.focus.size)).reading(Reads::Size),
    Function::new("position", &[], Type::Number, |call| count(call.focus.position))
        .reading(Reads::Position),
    Function::new("count", &[Nodes], Type::Number, |call| {
        count(call.focus.count(&call.arguments[0]))
    }),
    Function::new("id", &[Anything], Type::Nodes, id).reading(Reads::Page),
    Function::new("local-name", &[Nodes], Type::Text, |call| name_by(call, local_name))
        .last_optional(),
    Function::new("namespace-uri", &[Nodes], Type::Text, |call| name_by(call, namespace_uri))
        .last_optional(),
    Function::new("name", &[Nodes], Type::Text, |call| name_by(call, Node::name)).last_optional(),
    Function::new("string", &[Anything], Type::Text, |call| Value::Text(call.text(0)))
        .last_optional(),
    Function::new("concat", &[Text, Text], Type::Text, concat).last_repeated(),
    Function::new("starts-with", &[Text, Text], Type::Boolean, |call| {
        Value::Boolean(call.text(0).starts_with(&*call.text(1)))
    }),
    Function::new("contains", &[Text, Text], Type::Boolean, |call| {
        Value::Boolean(call.text(0).contains(&*call.text(1)))
    }),
    Function::new("substring-before", &[Text, Text], Type::Text, |call| {
        owned(call.text(0).split_once(&*call.text(1)).map_or("", |(before, _)| before))
    }),
    Function::new("substring-after", &[Text, Text], Type::Text, |call| {
        owned(call.text(0).split_once(&*call.text(1)).map_or("", |(_, after)| after))
    }),
    Function::new("substring", &[Text, Number, Number], Type::Text, substring).last_optional(),
    Function::new("string-length", &[Text], Type::Number, |call| {
        count(call.text(0).chars().count())
    })
    .last_optional(),
    Function::new("normalize-space", &[Text], Type::Text, |call| {
        owned(words(&call.text(0)).collect::<Vec<_>>().join(" "))
    })
    .last_optional(),
    Function::new("translate", &[Text, Text, Text], Type::Text, translate),
    Function::new("boolean", &[Anything], Type::Boolean, |call| Value::Boolean(call.boolean(0))),
    Function::new("not", &[Anything], Type::Boolean, |call| Value::Boolean(!call.boolean(0))),
    Function::new("true", &[], Type::Boolean, |_| Value::Boolean(true)),
    Function::new("false", &[], Type::Boolean, |_| Value::Boolean(false)),
    Function::new("lang", &[Text], Type::Boolean, lang).reading(Reads::Page),
    Function::new("number", &[Anything], Type::Number, |call| {
        Value::Number(if call.arguments.is_empty() {
            number_in(&call.text(0))
        } else {
            call.number(0)
        })
    })
    .last_optional(),
    Function::new("sum", &[Nodes], Type::Number, |call| {
        Value::Number(call.focus.sum(&call.arguments[0]))
    }),
    Function::new("floor", &[Number], Type::Number, |call| Value::Number(call.number(0).floor())),
    Function::new("ceiling", &[Number], Type::Number, |call| Value::Number(call.number(0).ceil())),
    Function::new("round", &[Number], Type::Number, |call| Value::Number(round(call.number(0)))),
];

fn count<'e, 'p>(count: usize) -> Value<'e, 'p> {
    Value::Number(count as f64)
}

fn owned<'e, 'p>(text: impl Into<String>) -> Value<'e, 'p> {
    Value::Text(Cow::Owned(text.into()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(XML_SPACE).filter(|word| !word.is_empty())
}

fn id<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let lists = match call.arguments[0].result_type() {
        Type::Nodes => call.nodes(0).into_iter().map(Region::string_value).collect(),
        _ => vec![call.text(0)],
    };
    let element = |id| call.focus.session.element_with_id(call.focus.region.page(), id);
    node_set(lists.iter().flat_map(|list| words(list)).filter_map(element).map(Node::region))
}

fn name_by<'e, 'p>(call: &Call<'e, 'p>, name: fn(Node<'p>) -> &'p str) -> Value<'e, 'p> {
    Value::Text(call.first(0).and_then(Region::as_node).map_or("", name).into())
}

fn local_name(node: Node<'_>) -> &str {
    node.name().split_once(':').map_or(node.name(), |(_, local)| local)
}

/// The parser gives an attribute a namespace only in SVG and MathML.
fn namespace_uri(node: Node<'_>) -> &str {
    let is_foreign =
        |element: Node| matches!(element.namespace(), Namespace::Svg | Namespace::MathMl);
    match node.name().split_once(':').filter(|_| node.parent().is_some_and(is_foreign)) {
        _ if node.is_element() => node.namespace().uri(),
        Some(("xlink", _)) => "http://www.w3.org/1999/xlink",
        Some(("xml", _)) => "http://www.w3.org/XML/1998/namespace",
        _ => "",
    }
}

fn concat<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let mut text = String::new();
    for part in (0..call.arguments.len()).map(|index| call.text(index)) {
        if !call.focus.session.allowance.fits(0, text.len() + part.len()) {
            return owned("");
        }
        text += &part;
    }
    owned(text)
}

fn substring<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let start = round(call.number(1));
    let end = if call.arguments.len() > 2 { start + round(call.number(2)) } else { f64::INFINITY };
    let text = call.text(0);
    let kept = text
        .chars()
        .zip(1u32..)
        .filter(|&(_, position)| (start..end).contains(&f64::from(position)));
    owned(kept.map(|(c, _)| c).collect::<String>())
}

fn translate<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let (from, to) = (call.text(1), call.text(2));
    let translated = |c| {
        from.chars().position(|other| other == c).map_or(Some(c), |index| to.chars().nth(index))
    };
    owned(call.text(0).chars().filter_map(translated).collect::<String>())
}

/// HTML's `lang` counts as `xml:lang`.
fn lang<'e, 'p>(call: &Call<'e, 'p>) -> Value<'e, 'p> {
    let wanted = call.text(0);
    let region = call.focus.region;
    let mut around = region.as_node().into_iter().chain(region.first().ancestors());
    let declared = around.find_map(|node| node.attribute("xml:lang").or(node.attribute("lang")));
    let parts = declared.and_then(|declared| declared.split_at_checked(wanted.len()));
    Value::Boolean(parts.is_some_and(|(main, sub)| {
        main.eq_ignore_ascii_case(&wanted) && (sub.is_empty() || sub.starts_with('-'))
    }))
}

/// Halves go up, also below zero, and a zero keeps the sign.
fn round(number: f64) -> f64 {
    let below = number.floor();
    (if number - below >= 0.5 { below + 1.0 } else { below }).copysign(number)
}
