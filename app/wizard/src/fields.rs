//! The DTD as the rows of a tree, with a colour for each field that takes a value.

use egui::Color32;
use wrapsmith_schema::{Field, FieldPath, Schema};

use crate::theme;

/// A DTD whose elements all hold each other has too many paths to list. Its deeper levels go.
const MAX_ROWS: usize = 500;

pub struct Fields {
    /// Each field before its children.
    rows: Vec<Row>,
    pub record: FieldPath,
}

pub struct Row {
    pub field: Field,
    pub depth: usize,
    pub colour: Color32,
}

impl Fields {
    pub fn new(schema: &Schema) -> Self {
        let mut rows = Vec::new();
        add_rows(schema.root(), 0, deepest_level(schema), &mut rows);
        let record = match &rows[..] {
            [_, only] if !only.takes_value() => only.field.path.clone(),
            _ => schema.record(),
        };
        let mut fields = Self { rows, record };
        let leaves: Vec<_> = fields.leaves().map(|row| row.field.path.clone()).collect();
        for row in &mut fields.rows {
            if let Some(index) = leaves.iter().position(|leaf| *leaf == row.field.path) {
                row.colour = theme::field_colour(index);
            }
        }
        fields
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn row(&self, path: &FieldPath) -> Option<&Row> {
        self.rows.iter().find(|row| row.field.path == *path)
    }

    /// The fields that take a value, in the order to ask for them: the record's own come first.
    pub fn leaves(&self) -> impl Iterator<Item = &Row> + Clone {
        let leaves = self.rows.iter().filter(|row| row.takes_value());
        let is_own = |row: &&Row| row.field.path.starts_with(&self.record);
        leaves.clone().filter(is_own).chain(leaves.filter(move |row| !is_own(row)))
    }

    pub fn colour(&self, path: &FieldPath) -> Color32 {
        self.row(path).map_or(theme::page::RECORD, |row| row.colour)
    }
}

impl Row {
    /// The record of a DTD that has no fields yet is empty, but it is no field itself.
    pub fn takes_value(&self) -> bool {
        let is_unfilled = !self.field.holds_text() && self.field.repeats();
        !self.field.is_block() && !is_unfilled
    }
}

/// What to call a field in a sentence. An element's own text goes by the element's name.
pub fn name(path: &FieldPath) -> &str {
    path.steps().rfind(|step| *step != FieldPath::TEXT).unwrap_or_default().trim_start_matches('@')
}

fn children(field: &Field) -> Vec<Field> {
    if field.is_recursive() { Vec::new() } else { field.children() }
}

fn deepest_level(schema: &Schema) -> usize {
    let (mut level, mut depth, mut count) = (children(&schema.root()), 1, 1);
    loop {
        count += level.len();
        level = level.iter().flat_map(children).take(MAX_ROWS).collect();
        if level.is_empty() || count + level.len() > MAX_ROWS {
            return depth;
        }
        depth += 1;
    }
}

fn add_rows(field: Field, depth: usize, deepest: usize, rows: &mut Vec<Row>) {
    let below = if depth < deepest { children(&field) } else { Vec::new() };
    rows.push(Row { field, depth, colour: theme::page::RECORD });
    for child in below {
        add_rows(child, depth + 1, deepest, rows);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dtd_whose_elements_all_hold_each_other_is_cut_short() {
        let names: Vec<_> = (0..15).map(|index| format!("e{index}")).collect();
        let any = names.join("|");
        let elements: String =
            names.iter().map(|name| format!("<!ELEMENT {name} ({any})*>")).collect();
        let schema = Schema::parse(&format!("<!ELEMENT root ({any})*>{elements}")).unwrap();
        assert_eq!(Fields::new(&schema).rows().len(), 1 + 15 + 15 * 15);
    }
}
