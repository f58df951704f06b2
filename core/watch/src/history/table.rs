//! Changes as rows and columns.

use super::Changes;
use crate::{Kind, fields};

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub fields: Vec<String>,
    /// The column that records are called by.
    pub title: usize,
    pub rows: Vec<Row>,
    /// How many records are at another place.
    pub moved: u64,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub id: u64,
    /// New, gone or changed.
    pub kind: Kind,
    /// For each field, its value before and after.
    pub cells: Vec<[Option<String>; 2]>,
}

impl Changes<'_> {
    pub fn table(&self) -> Table {
        let names = self.source.shape.field_names().map(String::from);
        let fields: Vec<_> = names.filter(|name| !self.source.ignored.contains(name)).collect();
        let (mut rows, mut title) = (Vec::new(), None);
        for change in &self.delta.changes {
            let sides = change.elements();
            let kind = match &sides {
                [None, None] => continue,
                [None, _] => Kind::New,
                [_, None] => Kind::Gone,
                _ => Kind::Changed,
            };
            title = title.or_else(|| sides.iter().flatten().find_map(fields::title_field));
            let cell = |field: &String| {
                sides
                    .each_ref()
                    .map(|side| Some(fields::value(side.as_ref()?, field)?.into_owned()))
            };
            rows.push(Row { id: change.id(), kind, cells: fields.iter().map(cell).collect() });
        }
        let title =
            fields.iter().position(|field| Some(field) == title.as_ref()).unwrap_or_default();
        Table { fields, title, rows, moved: self.delta.counts().moved }
    }
}
