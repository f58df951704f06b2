//! Records as rows, under columns that come from the DTD alone.

mod plan;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use super::{
    IN_MEMORY,
    json::{Value, value},
};
use crate::{Element, Field, FieldPath, Schema, record::elements_at};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ValueType {
    #[default]
    Text,
    /// With a point and no grouping.
    Number,
    /// As ISO 8601 writes it, with or without a time.
    Date,
}

#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Fields that are not named hold text.
    pub types: BTreeMap<FieldPath, ValueType>,
    /// One of [`Schema::row_fields`], to get a row for each of its items.
    pub rows: Option<FieldPath>,
    /// Of CSV, if not a comma.
    pub delimiter: Option<u8>,
    /// Whether CSV is meant for Excel too. It then starts with a byte order mark, without which Excel misreads UTF-8.
    pub marked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    /// Text for a cell that holds a list, whatever its items are.
    pub value_type: ValueType,
}

#[derive(Debug)]
pub struct Table {
    schema: Schema,
    columns: Vec<Column>,
    column_of: BTreeMap<FieldPath, usize>,
    shared: Vec<Route>,
    /// For each element that can be a record.
    kinds: Vec<(Arc<str>, Level)>,
}

/// The way from an element down to a column's values.
#[derive(Debug)]
struct Route {
    column: usize,
    steps: Vec<Field>,
}

/// The cells that an element fills, and the field within it whose items each get a row.
#[derive(Debug, Default)]
struct Level {
    routes: Vec<Route>,
    spread: Option<(Field, Box<Level>)>,
}

impl Schema {
    /// The repeating fields within a record that can each get a row of their own, by their names as columns.
    pub fn row_fields(&self) -> Vec<(String, FieldPath)> {
        let table = Table::new(self, &TableOptions::default());
        let mut found: Vec<(String, FieldPath)> = Vec::new();
        for route in table.kinds.iter().flat_map(|(_, level)| &level.routes) {
            for (depth, step) in route.steps.iter().enumerate() {
                if step.repeats()
                    && !step.is_text()
                    && found.iter().all(|(_, known)| *known != step.path)
                {
                    let keys: Vec<_> = route.steps[..=depth].iter().map(Field::key).collect();
                    found.push((keys.join("/"), step.path.clone()));
                }
            }
        }
        found
    }
}

impl Table {
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn column_of(&self, field: &FieldPath) -> Option<usize> {
        self.column_of.get(field).copied()
    }

    pub(super) fn name(&self) -> String {
        self.schema.root().name().into()
    }

    /// The rows of one page's output. The cell of an absent field is empty.
    pub fn rows(&self, root: &Element) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        self.each_row(root, &mut |row| {
            rows.push(row.iter().map(|cell| cell.to_string()).collect())
        });
        rows
    }

    pub(super) fn each_row<'a>(&'a self, root: &'a Element, take: &mut dyn FnMut(&[Cow<'a, str>])) {
        let mut row = vec![Cow::default(); self.columns.len()];
        for route in &self.shared {
            let holders = route.steps[0].path.parent().map(|parent| elements_at(root, &parent));
            if let Some(holder) = holders.unwrap_or_default().first() {
                row[route.column] = self.cell(self.whole(holder), &route.steps);
            }
        }
        for record in self.schema.records(root) {
            if let Some((kind, level)) = self.kinds.iter().find(|(kind, _)| *kind == record.name) {
                if self.kinds.len() > 1 {
                    row[0] = Cow::Borrowed(kind);
                }
                self.fill(level, record, &mut row, take);
            }
        }
    }

    fn fill<'a>(
        &'a self,
        level: &Level,
        element: &'a Element,
        row: &mut [Cow<'a, str>],
        take: &mut dyn FnMut(&[Cow<'a, str>]),
    ) {
        for route in &level.routes {
            row[route.column] = self.cell(self.whole(element), &route.steps);
        }
        let mut has_rows = false;
        if let Some((field, inner)) = &level.spread {
            for item in element.children().filter(|child| &*child.name == field.name()) {
                has_rows = true;
                self.fill(inner, item, row, take);
            }
        }
        if !has_rows {
            take(row);
        }
        level.routes.iter().for_each(|route| row[route.column] = Cow::default());
    }

    fn whole<'a>(&'a self, element: &'a Element) -> Option<Value<'a>> {
        Some(Value::Element {
            schema: &self.schema,
            number: self.schema.number_of(&element.name)?,
            element,
        })
    }

    fn cell<'a>(&'a self, found: Option<Value<'a>>, steps: &[Field]) -> Cow<'a, str> {
        match (found, steps) {
            (None, _) => Cow::default(),
            (Some(Value::Text(text)), _) => text.into(),
            (Some(Value::List(items)), _) => {
                list(items.into_iter().map(|item| self.cell(Some(item), steps)).collect())
            }
            (Some(Value::Element { element, .. }), [step, rest @ ..]) => {
                self.cell(value(&self.schema, step.owner, &step.member, element), rest)
            }
            (Some(Value::Element { number, element, .. }), [])
                if self.schema.shape(number).members.is_empty() =>
            {
                match self.schema.element_type(number).holds_text() {
                    true => element.text().into(),
                    // An `EMPTY` element says all that it has to say by being there.
                    false => "true".into(),
                }
            }
            (Some(block), []) => serde_json::to_string(&block).expect(IN_MEMORY).into(),
        }
    }
}

/// Items keep their places, so that the lists of one repeating element's fields line up.
fn list<'a>(items: Vec<Cow<'a, str>>) -> Cow<'a, str> {
    if items.iter().all(|item| item.is_empty()) {
        return Cow::default();
    }
    let quoted = |item: Cow<'a, str>| match item.contains(';') || item.starts_with('"') {
        true => format!("\"{}\"", item.replace('"', "\"\"")).into(),
        false => item,
    };
    items.into_iter().map(quoted).collect::<Vec<_>>().join("; ").into()
}
