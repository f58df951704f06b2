//! Writes the DTD of a table, or loosens the author's where the pages cannot meet it.

use std::collections::HashSet;
use std::fmt::Write;

use wrapsmith_schema::{EditError, Field, FieldPath, Occurs, Schema, SchemaError};

use super::tables::{Column, Table};
use super::teaching::Taught;

/// Fewer records than this do not show that a field is in every one.
const ENOUGH_RECORDS: usize = 8;

/// The DTD as the template suggests it.
pub(super) fn drafted(table: &Table<'_>) -> Result<Schema, SchemaError> {
    dtd(table, &[])
}

/// The DTD that the rules' output follows.
pub(super) fn settled(table: &Table<'_>, taught: &Taught) -> Result<Schema, SchemaError> {
    dtd(table, &taught.sometimes_absent)
}

fn dtd(table: &Table<'_>, absent: &[FieldPath]) -> Result<Schema, SchemaError> {
    let path = table.field.iter().flat_map(FieldPath::steps);
    let mut text = format!("<!ELEMENT {}*)>\n", Vec::from_iter(path).join(" ("));
    declare(table, absent, &mut text);
    let mut declared = HashSet::new();
    let fields = table.all_columns().into_iter().filter_map(|column| column.field.as_ref());
    for name in fields.map(FieldPath::name).filter(|name| declared.insert(*name)) {
        let _ = writeln!(text, "<!ELEMENT {name} (#PCDATA)>");
    }
    Schema::parse(&text)
}

fn declare(table: &Table<'_>, absent: &[FieldPath], text: &mut String) {
    let singles = table.columns.iter().filter(|it| !it.repeats && table.fill(it) == 1.0);
    let surest = singles.map(|column| column.worth).fold(0.0, f32::max);
    let column = |column: &Column| {
        let field = column.field.as_ref()?;
        let is_sure = table.records.len() >= ENOUGH_RECORDS || column.worth == surest;
        let occurs = match table.fill(column) == 1.0 && is_sure && !absent.contains(field) {
            _ if column.repeats => "*",
            true => "",
            false => "?",
        };
        Some(format!("{}{occurs}", field.name()))
    };
    let lists =
        table.lists.iter().filter_map(|list| Some(format!("{}*", list.field.as_ref()?.name())));
    let members: Vec<String> = table.columns.iter().filter_map(column).chain(lists).collect();
    let name = table.field.as_ref().map_or("", FieldPath::name);
    let _ = writeln!(text, "<!ELEMENT {name} ({})>", members.join(", "));
    table.lists.iter().for_each(|list| declare(list, absent, text));
}

/// The DTD with what it demands and the rules do not always give made optional, and those fields.
pub(super) fn loosened(
    schema: Schema,
    taught: &Taught,
) -> Result<(Schema, Vec<FieldPath>), EditError> {
    let has_rule = |field: &Field| taught.rules.iter().any(|rule| rule.field == field.path);
    let (mut lacking, mut pending) = (Vec::new(), vec![schema.root()]);
    while let Some(block) = pending.pop() {
        for field in block.children() {
            let is_lacking = !has_rule(&field) || taught.sometimes_absent.contains(&field.path);
            if is_lacking && !field.is_optional() && !field.is_text() {
                lacking.push(field.clone());
            }
            pending.extend(has_rule(&field).then_some(field));
        }
    }
    let loosen = |schema: Schema, field: &Field| {
        schema.with_occurs(&field.path, Occurs::new(true, field.repeats()))
    };
    let schema = lacking.iter().try_fold(schema, loosen)?;
    Ok((schema, lacking.into_iter().map(|field| field.path).collect()))
}
