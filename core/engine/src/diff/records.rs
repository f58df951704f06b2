use serde_json::Value;
use wrapsmith_schema::{Element, FieldPath, Format, Schema};

/// Records as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    /// Each key of a record, with its field.
    pub columns: Vec<(String, FieldPath)>,
    /// For each record and column, the values.
    pub rows: Vec<Vec<Vec<String>>>,
}

impl Records {
    pub(super) fn of(schema: &Schema, root: &Element) -> Self {
        let columns: Vec<_> =
            schema.record_fields().into_iter().map(|(key, field)| (key, field.path)).collect();
        let records: Vec<Value> =
            serde_json::from_str(&schema.render(root, Format::Json)).unwrap_or_default();
        let row = |record: &Value| columns.iter().map(|(key, _)| values(&record[key])).collect();
        Self { rows: records.iter().map(row).collect(), columns }
    }
}

/// A nested element is one value, with its parts in a row.
fn values(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(values).collect(),
        Value::Object(parts) => {
            vec![parts.values().flat_map(values).collect::<Vec<_>>().join(" · ")]
        }
        _ => Vec::new(),
    }
}
