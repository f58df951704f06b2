use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{IN_MEMORY, Piece};
use crate::{
    Element, Schema,
    members::{Kind, Member},
    record::elements_at,
};

/// The key that tells records apart where the DTD lets several elements alternate, as in `(book | film)*`.
pub(super) const KIND_KEY: &str = "#element";

pub(super) fn array_piece(schema: &Schema, root: &Element) -> Piece {
    let shared = shared_entries(schema, root);
    let records = records(schema, root, &shared);
    let array = serde_json::to_vec_pretty(&records).expect(IN_MEMORY);
    let body =
        array.strip_prefix(b"[").and_then(|items| items.strip_suffix(b"\n]")).unwrap_or_default();
    Piece { opening: b"[".into(), body: body.into(), closing: b"]\n".into(), ..Piece::default() }
}

pub(super) fn lines_piece(schema: &Schema, root: &Element) -> Piece {
    let mut body = Vec::new();
    for record in records(schema, root, &shared_entries(schema, root)) {
        serde_json::to_writer(&mut body, &record).expect(IN_MEMORY);
        body.push(b'\n');
    }
    Piece { body, ..Piece::default() }
}

fn records<'a>(schema: &'a Schema, root: &'a Element, shared: &'a [Entry<'a>]) -> Vec<Record<'a>> {
    schema.records(root).into_iter().map(|element| Record { schema, shared, element }).collect()
}

/// The fields of the elements around the records.
fn shared_entries<'a>(schema: &'a Schema, root: &'a Element) -> Vec<Entry<'a>> {
    let entries = schema.record_plan().shared.iter().filter_map(|field| {
        let holder = *elements_at(root, &field.path.parent()?).first()?;
        Some((&*field.key, value(schema, field.owner, &field.member, holder)?))
    });
    entries.collect()
}

type Entry<'a> = (&'a str, Value<'a>);

pub(super) enum Value<'a> {
    Text(&'a str),
    Element { schema: &'a Schema, number: usize, element: &'a Element },
    List(Vec<Value<'a>>),
}

/// What `holder`, an element of the type `owner`, has for one member.
pub(super) fn value<'a>(
    schema: &'a Schema,
    owner: usize,
    member: &Member,
    holder: &'a Element,
) -> Option<Value<'a>> {
    match member.kind {
        Kind::Attribute(number) => {
            schema.element_type(owner).attribute_value(number, holder).map(Value::Text)
        }
        Kind::Text => one_or_list(member, holder.texts().map(Value::Text)),
        Kind::Element(number) => {
            let elements = holder.children().filter(|child| child.name == member.name);
            one_or_list(member, elements.map(|element| Value::Element { schema, number, element }))
        }
    }
}

/// A single field that stands twice breaks the DTD, which is reported elsewhere; both values are kept.
fn one_or_list<'a>(member: &Member, values: impl Iterator<Item = Value<'a>>) -> Option<Value<'a>> {
    let mut values = values.peekable();
    let first = values.next()?;
    let is_list = member.occurs.repeats() || values.peek().is_some();
    Some(if is_list { Value::List([first].into_iter().chain(values).collect()) } else { first })
}

fn entries<'a>(
    schema: &'a Schema,
    number: usize,
    element: &'a Element,
) -> impl Iterator<Item = Entry<'a>> {
    let members = schema.shape(number).members.iter();
    members.filter_map(move |member| Some((&*member.key, value(schema, number, member, element)?)))
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(ref values) => values.serialize(serializer),
            Self::Element { schema, number, element }
                if schema.shape(number).members.is_empty() =>
            {
                serializer.serialize_str(&element.text())
            }
            Self::Element { schema, number, element } => {
                serializer.collect_map(entries(schema, number, element))
            }
        }
    }
}

struct Record<'a> {
    schema: &'a Schema,
    shared: &'a [Entry<'a>],
    element: &'a Element,
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { schema, shared, element } = *self;
        let mut object = serializer.serialize_map(None)?;
        if schema.record_plan().kinds.len() > 1 {
            object.serialize_entry(KIND_KEY, &element.name)?;
        }
        shared.iter().try_for_each(|(key, value)| object.serialize_entry(key, value))?;
        match schema
            .number_of(&element.name)
            .filter(|&number| !schema.shape(number).members.is_empty())
        {
            Some(number) => {
                entries(schema, number, element)
                    .try_for_each(|(key, value)| object.serialize_entry(key, &value))?;
            }
            None => object.serialize_entry(&element.name, &element.text())?,
        }
        object.end()
    }
}
