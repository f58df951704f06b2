//! The output as a row for each record and a column for each field.

use std::collections::HashMap;

use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Event, Trace};

#[derive(Default)]
pub struct Table {
    pub columns: Vec<FieldPath>,
    /// The step that enters each record.
    pub rows: Vec<usize>,
    /// The steps that gave values, by column and by the record or group that they lie in.
    cells: HashMap<(usize, Vec<usize>), Vec<usize>>,
    /// How many blocks each column shares with the record, the root aside.
    depths: Vec<usize>,
}

impl Table {
    pub fn new(record: &FieldPath, columns: Vec<FieldPath>, trace: &Trace) -> Self {
        let shared_depth = |column: &FieldPath| {
            let blocks = column.steps().take(column.steps().count() - 1);
            blocks
                .zip(record.steps())
                .take_while(|(own, other)| own == other)
                .count()
                .saturating_sub(1)
        };
        let depths: Vec<_> = columns.iter().map(shared_depth).collect();
        let mut table = Self { columns, depths, ..Self::default() };
        for (index, step) in trace.steps.iter().enumerate() {
            match step.event {
                Event::Enter { kept: true, .. } if step.field == *record => table.rows.push(index),
                Event::Value { .. } => {
                    if let Some(column) =
                        table.columns.iter().position(|column| *column == step.field)
                    {
                        let key = table.key(column, &step.within);
                        table.cells.entry(key).or_default().push(index);
                    }
                }
                _ => {}
            }
        }
        table
    }

    /// The steps that gave a cell's values.
    pub fn cell(&self, row: usize, column: usize, trace: &Trace) -> &[usize] {
        let key = self.key(column, &trace.steps[self.rows[row]].within);
        self.cells.get(&key).map_or(&[], Vec::as_slice)
    }

    fn key(&self, column: usize, within: &[usize]) -> (usize, Vec<usize>) {
        (column, within.iter().take(self.depths[column]).copied().collect())
    }
}
