//! What a DTD says of its records. As in JSON output, each record carries the fields of the elements around it.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value};
use wrapsmith_schema::{Content, Element, Field, FieldPath, Schema};
use wrapsmith_script::{Diagnostic, Formula, Span};

use crate::xml;

#[derive(Clone, Debug)]
pub struct Shape {
    pub schema: Schema,
    /// The record's own fields, then those from around it, each with its place in the DTD.
    pub fields: Vec<(String, Field)>,
    /// `parent/child` for each element and attribute from the record down.
    edges: BTreeSet<String>,
    /// Those of the `edges` that repeat.
    lists: HashSet<String>,
}

impl Shape {
    pub fn of(schema: &Schema) -> Self {
        let record = schema.record();
        let siblings = record.parent().and_then(|parent| schema.field(&parent));
        let mut kinds = siblings.map_or_else(|| vec![schema.root()], |parent| parent.children());
        let around: Vec<Field> = (schema.record_fields().into_iter().map(|(_, field)| field))
            .filter(|field| !field.path.starts_with(&record))
            .collect();
        kinds.retain(|kind| around.iter().all(|field| field.path != kind.path));

        let mut fields: Vec<(String, Field)> = Vec::new();
        for field in kinds.iter().flat_map(Field::children) {
            if fields.iter().all(|(name, _)| name != field.name()) {
                fields.push((field.name().into(), field));
            }
        }
        for field in around {
            let is_taken = fields.iter().any(|(name, _)| name == field.name());
            let by_path = field.path.as_str().replace('/', ".").replace(['@', '#'], "");
            fields.push((if is_taken { by_path } else { field.name().into() }, field));
        }

        let (edges, lists) = Default::default();
        let mut shape = Self { schema: schema.clone(), fields: fields.clone(), edges, lists };
        for kind in &kinds {
            shape.edges.insert(format!("/{}", kind.name()));
            fields.iter().for_each(|(name, field)| shape.note(kind.name(), name, field));
        }
        shape
    }

    fn note(&mut self, parent: &str, name: &str, field: &Field) {
        let edge = format!("{parent}/{name}");
        if field.repeats() {
            self.lists.insert(edge.clone());
        }
        if self.edges.insert(edge) {
            field.children().iter().for_each(|child| self.note(name, child.name(), child));
        }
    }

    /// Whether the records of both have the same fields, however the DTDs are written.
    pub fn is_like(&self, other: &Self) -> bool {
        self.edges == other.edges
    }

    /// Whether a page is one record.
    pub fn is_single(&self) -> bool {
        self.schema.record().parent().is_none()
    }

    pub fn repeats(&self, record: &str, field: &str) -> bool {
        self.lists.contains(&format!("{record}/{field}"))
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|(name, _)| name.as_str())
    }

    pub fn check_field(&self, (name, span): &(String, Span)) -> Result<(), Diagnostic> {
        check(name, span, self.field_names())
    }

    /// A misspelt name would find nothing, for ever.
    pub fn check_names(&self, formula: &Formula, more: &[&str]) -> Result<(), Diagnostic> {
        let names = self.edges.iter().filter_map(|edge| edge.rsplit('/').next());
        let known = names.chain(more.iter().copied());
        formula.names().iter().try_for_each(|(name, span)| check(name, span, known.clone()))
    }

    /// The records of one page's output.
    pub fn records(&self, mut root: Element) -> Vec<Element> {
        let record = self.schema.record();
        let Some(parent) = record.parent() else { return vec![root] };
        let mut around = Element::new("");
        let outside = self
            .fields
            .iter()
            .filter(|(_, field)| field.path.steps().count() <= record.steps().count());
        outside.for_each(|(name, field)| copy(&mut root, &field.path, name, &mut around));
        let siblings =
            descend(&mut root, &parent).map(|it| std::mem::replace(it, Element::new("")));
        let mut records: Vec<Element> = siblings.into_iter().flat_map(xml::into_children).collect();
        let kinds: Vec<&str> = self.edges.iter().filter_map(|it| it.strip_prefix('/')).collect();
        records.retain(|record| kinds.contains(&&*record.name));
        for record in &mut records {
            record.attributes.extend_from_slice(&around.attributes);
            record.content.extend_from_slice(&around.content);
        }
        records
    }

    /// As `run --format json` has it.
    pub fn json(&self, element: &Element) -> Value {
        if element.attributes.is_empty() && element.children().next().is_none() {
            return element.text().into();
        }
        let mut object = Map::new();
        for (name, value) in &element.attributes {
            let clashes = element.children().any(|child| child.name == *name);
            object.insert(format!("{}{name}", if clashes { "@" } else { "" }), (**value).into());
        }
        for content in &element.content {
            let (name, value) = match content {
                Content::Text(text) => (FieldPath::TEXT, (**text).into()),
                Content::Element(child) => (&*child.name, self.json(child)),
            };
            match object.get_mut(name) {
                Some(Value::Array(items)) => items.push(value),
                Some(first) => *first = Value::Array(vec![first.take(), value]),
                None if self.repeats(&element.name, name) => {
                    object.insert(name.into(), Value::Array(vec![value]));
                }
                None => drop(object.insert(name.into(), value)),
            }
        }
        object.into()
    }
}

fn check<'k>(
    name: &str,
    span: &Span,
    known: impl Iterator<Item = &'k str> + Clone,
) -> Result<(), Diagnostic> {
    if known.clone().any(|it| it == name) {
        return Ok(());
    }
    let message = format!("the records have no field `{name}`");
    Err(Diagnostic::unknown(span.clone(), message, name, known.collect::<BTreeSet<_>>()))
}

/// Elements around a record do not repeat, so there is one at most.
fn descend<'e>(root: &'e mut Element, path: &FieldPath) -> Option<&'e mut Element> {
    path.steps().skip(1).try_fold(root, |element, step| {
        element.content.iter_mut().find_map(|content| match content {
            Content::Element(child) if &*child.name == step => Some(child),
            _ => None,
        })
    })
}

/// Gives `record` the values of a field around it, under a `name`.
fn copy(root: &mut Element, field: &FieldPath, name: &str, record: &mut Element) {
    let Some(holder) = field.parent().and_then(|parent| descend(root, &parent)) else { return };
    let text = match field.name() {
        FieldPath::TEXT => Some(holder.text()).filter(|text| !text.is_empty()),
        own => own.strip_prefix('@').and_then(|own| holder.attribute(own)).map(str::to_owned),
    };
    match (text, name.strip_prefix('@')) {
        (Some(text), Some(name)) => record.attributes.push((name.into(), text)),
        (Some(text), None) if name == FieldPath::TEXT => record.content.push(Content::Text(text)),
        (Some(text), None) => record.content.push(Content::Element(Element::with_text(name, text))),
        (None, _) => {
            let own = holder.children().filter(|child| &*child.name == field.name());
            let renamed = own.map(|child| Element { name: name.into(), ..child.clone() });
            record.content.extend(renamed.map(Content::Element));
        }
    }
}
