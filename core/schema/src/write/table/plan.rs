//! Which columns a DTD gives.

use std::collections::BTreeMap;

use super::{Column, Level, Route, Table, TableOptions, ValueType};
use crate::{Field, FieldPath, Schema, write::json::KIND_KEY};

/// Elements nested deeper, or so deep that there would be more columns, stand in one cell as JSON.
const MAX_DEPTH: usize = 6;
const MAX_COLUMNS: usize = 2000;

impl Table {
    pub(crate) fn new(schema: &Schema, options: &TableOptions) -> Self {
        let plan = |depth| {
            Planner { options, depth, columns: Vec::new(), column_of: BTreeMap::new() }.plan(schema)
        };
        let narrow_enough =
            (2..=MAX_DEPTH).rev().map(plan).find(|table| table.columns.len() <= MAX_COLUMNS);
        narrow_enough.unwrap_or_else(|| plan(1))
    }
}

struct Planner<'a> {
    options: &'a TableOptions,
    depth: usize,
    columns: Vec<Column>,
    column_of: BTreeMap<FieldPath, usize>,
}

impl Planner<'_> {
    fn plan(mut self, schema: &Schema) -> Table {
        let plan = schema.record_plan();
        if plan.kinds.len() > 1 {
            self.columns.push(Column { name: KIND_KEY.into(), value_type: ValueType::Text });
        }
        let mut shared = Level::default();
        for (key, field) in schema.record_fields().into_iter().take(plan.shared.len()) {
            self.add(&mut shared, key, vec![field], 1);
        }
        let path_of =
            |kind: &str| plan.path.parent().map_or(plan.path.clone(), |parent| parent.child(kind));
        let kinds = plan.kinds.iter().filter_map(|kind| {
            let record = schema.field(&path_of(kind))?;
            let name = if record.is_block() { "" } else { record.key() };
            Some((kind.clone(), self.level(&record, name, 0)))
        });
        let kinds = kinds.collect();
        Table {
            schema: schema.clone(),
            columns: self.columns,
            column_of: self.column_of,
            shared: shared.routes,
            kinds,
        }
    }

    fn level(&mut self, field: &Field, name: &str, depth: usize) -> Level {
        let mut level = Level::default();
        if !field.is_block() {
            level.routes.push(self.route(name.into(), field, Vec::new()));
        }
        for child in field.children() {
            let name = column_name(name, field, &child);
            if self.options.rows.as_ref().is_some_and(|rows| rows.starts_with(&child.path)) {
                let inner = self.level(&child, &name, depth + 1);
                level.spread = Some((child, inner.into()));
            } else {
                self.add(&mut level, name, vec![child], depth + 1);
            }
        }
        level
    }

    fn add(&mut self, level: &mut Level, name: String, steps: Vec<Field>, depth: usize) {
        let Some(field) = steps.last().cloned() else { return };
        if !field.is_block()
            || field.is_recursive()
            || depth >= self.depth
            || self.columns.len() > MAX_COLUMNS
        {
            return level.routes.push(self.route(name, &field, steps));
        }
        for child in field.children() {
            let name = column_name(&name, &field, &child);
            self.add(level, name, [&steps[..], &[child]].concat(), depth + 1);
        }
    }

    /// Records that alternate share the columns of their fields of one name.
    fn route(&mut self, name: String, field: &Field, steps: Vec<Field>) -> Route {
        let declared =
            self.options.types.get(&field.path).filter(|_| !steps.iter().any(Field::repeats));
        let value_type = declared.copied().unwrap_or_default();
        let known = self.columns.iter().position(|column| column.name == name);
        let column = known.unwrap_or_else(|| {
            self.columns.push(Column { name, value_type });
            self.columns.len() - 1
        });
        if self.columns[column].value_type != value_type {
            self.columns[column].value_type = ValueType::Text;
        }
        self.column_of.insert(field.path.clone(), column);
        Route { column, steps }
    }
}

/// An element's own text stands under the element's name, unless a field within it has that too.
fn column_name(parent_name: &str, parent: &Field, child: &Field) -> String {
    let is_own_text =
        child.is_text() && parent.children().iter().all(|other| other.key() != parent.key());
    match (parent_name, is_own_text) {
        ("", true) => parent.key().into(),
        ("", false) => child.key().into(),
        (_, true) => parent_name.into(),
        (_, false) => format!("{parent_name}/{}", child.key()),
    }
}
