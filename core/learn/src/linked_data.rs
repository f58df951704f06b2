//! Reads a page's JSON-LD.

use std::collections::HashMap;

use serde_json::{Map, Value};
use wrapsmith_page::Node;

/// Each reference gets a copy of a name.
const LONGEST_NAME: usize = 200;

/// The data of a `script` element that holds some. A thing that it refers to by `@id` has its name put in there.
pub(crate) fn of(element: Node<'_>) -> Option<Value> {
    element.attribute("type").filter(|kind| *kind == "application/ld+json")?;
    // Pages often break lines within strings, which JSON forbids.
    let json = element.string_value().replace(char::is_control, " ");
    let mut data = serde_json::from_str(&json).ok()?;
    let mut names = HashMap::new();
    each_object(&mut data, &mut |object| {
        let name = object.get("name").and_then(Value::as_str).filter(|it| it.len() <= LONGEST_NAME);
        names.extend(id_of(object).zip(name.map(Value::from)));
    });
    each_object(&mut data, &mut |object| {
        let name = id_of(object).filter(|_| object.len() == 1).and_then(|id| names.get(&id));
        object.extend(name.map(|name| ("name".into(), name.clone())));
    });
    Some(data)
}

fn id_of(object: &Map<String, Value>) -> Option<String> {
    Some(object.get("@id")?.as_str()?.to_owned())
}

/// serde_json limits the depth of what it parses, and so that of this walk.
fn each_object(value: &mut Value, visit: &mut impl FnMut(&mut Map<String, Value>)) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(|value| each_object(value, visit)),
        Value::Object(object) => {
            visit(object);
            object.values_mut().for_each(|value| each_object(value, visit));
        }
        _ => {}
    }
}
