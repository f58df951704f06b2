//! Reads JSON records against the DTD.

use serde_json::Value;
use wrapsmith_schema::{Field, FieldPath, Schema};

use super::LocateError;

pub(super) struct Entry {
    /// "example 2", for messages.
    pub name: String,
    pub values: Vec<Wanted>,
}

pub(super) struct Wanted {
    pub field: FieldPath,
    pub text: String,
    pub example: Vec<u32>,
}

pub(super) fn entries(
    schema: &Schema,
    json: &Value,
    noun: &'static str,
) -> Result<Vec<Entry>, LocateError> {
    let records = match json {
        Value::Array(records) => records.as_slice(),
        Value::Object(_) => std::slice::from_ref(json),
        _ => return Err(LocateError::NotAnArray(noun)),
    };

    let read = |(record, index): (&Value, u32)| {
        let mut entry = Entry { name: format!("{noun} {}", index + 1), values: Vec::new() };
        record.is_object().then_some(()).ok_or(LocateError::NotAnArray(noun))?;
        entry.read_object(&record_fields(schema, record), record, &[index])?;
        Ok(entry)
    };
    records.iter().zip(0..).map(read).collect()
}

/// The key that says which element a record is, where records of several kinds alternate.
const KIND: &str = "#element";

/// The keys that a record may have, with their fields.
fn record_fields(schema: &Schema, record: &Value) -> Vec<(String, Field)> {
    let usual = schema.record();
    let mut fields = schema.record_fields();
    let kind = record
        .get(KIND)
        .and_then(Value::as_str)
        .and_then(|name| schema.field(&usual.parent()?.child(name)));
    if let Some(kind) = kind {
        fields.retain(|(_, field)| !field.path.starts_with(&usual));
        fields.extend(keyed(&kind));
    }
    fields
}

fn keyed(block: &Field) -> Vec<(String, Field)> {
    block.children().into_iter().map(|field| (field.key().to_owned(), field)).collect()
}

impl Entry {
    fn read_object(
        &mut self,
        fields: &[(String, Field)],
        object: &Value,
        example: &[u32],
    ) -> Result<(), LocateError> {
        for (key, value) in object.as_object().into_iter().flatten().filter(|(key, _)| *key != KIND)
        {
            let exactly = fields.iter().find(|(known, _)| known == key);
            let loosely = || {
                fields.iter().find(|(known, _)| {
                    known.eq_ignore_ascii_case(key.trim().trim_start_matches('@'))
                })
            };
            let Some((_, field)) = exactly.or_else(loosely) else {
                let known =
                    fields.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(", ");
                return Err(LocateError::UnknownField {
                    entry: self.name.clone(),
                    field: key.clone(),
                    known,
                });
            };
            match value {
                Value::Array(items) if items.len() > 1 && !field.repeats() => {
                    return Err(self.wrong_shape(
                        field,
                        "a single value, since the DTD does not let it repeat",
                    ));
                }
                Value::Array(items) => {
                    items.iter().zip(0..).try_for_each(|(item, index)| {
                        self.read_item(field, item, example, index)
                    })?;
                }
                item => self.read_item(field, item, example, 0)?,
            }
        }
        Ok(())
    }

    fn read_item(
        &mut self,
        field: &Field,
        item: &Value,
        example: &[u32],
        index: u32,
    ) -> Result<(), LocateError> {
        let mut example = example.to_vec();
        example.extend((field.is_block() && field.repeats()).then_some(index));
        let text = match item {
            Value::Null => return Ok(()),
            Value::Object(_) if field.is_block() => {
                return self.read_object(&keyed(field), item, &example);
            }
            Value::Object(_) | Value::Array(_) => return Err(self.wrong_shape(field, "text")),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let own_text =
            if field.is_block() { field.child(FieldPath::TEXT) } else { Some(field.clone()) };
        let field =
            own_text.ok_or_else(|| self.wrong_shape(field, "an object with its fields"))?.path;
        if !text.trim().is_empty() {
            self.values.push(Wanted { field, text, example });
        }
        Ok(())
    }

    fn wrong_shape(&self, field: &Field, expected: &'static str) -> LocateError {
        LocateError::WrongShape {
            entry: self.name.clone(),
            field: field.key().to_owned(),
            expected,
        }
    }
}
