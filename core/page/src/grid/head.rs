//! The heading rows that stand over some rows of a table.

use std::ops::Range;
use std::sync::Arc;

use super::layout::Placed;
use crate::NodeId;

/// No rule names a longer heading, and a cell in a layout table can hold the whole page.
const LONGEST_HEADING: usize = 1000;
const MOST_TIERS: usize = 8;

/// The heading cells over one column, topmost first.
pub(super) type Headings = Vec<(NodeId, Arc<str>)>;

#[derive(Default)]
pub(super) struct Head {
    cells: Vec<(Range<usize>, NodeId, Arc<str>)>,
    /// The answer of [`Self::index`] for each column that has been asked for.
    known: Vec<Option<u32>>,
}

impl Head {
    pub fn add(&mut self, row: &[Placed<'_>]) {
        for &Placed { cell, column, width, .. } in row {
            let text = cell.text();
            let text = &text[..text.floor_char_boundary(LONGEST_HEADING)];
            if !text.is_empty() {
                self.cells.push((column..column + width, cell.id(), text.into()));
            }
        }
    }

    /// Where a column's headings are among `all`, to which they are added once. It is 0 if there are none.
    pub fn index(&mut self, column: usize, all: &mut Vec<Headings>) -> u32 {
        self.known.resize(self.known.len().max(column + 1), None);
        *self.known[column].get_or_insert_with(|| {
            let mut headings = Headings::new();
            for (_, cell, text) in self.cells.iter().filter(|it| it.0.contains(&column)) {
                headings.truncate(MOST_TIERS - 1);
                headings.push((*cell, text.clone()));
            }
            if headings.is_empty() {
                return 0;
            }
            all.push(headings);
            all.len() as u32 - 1
        })
    }
}
