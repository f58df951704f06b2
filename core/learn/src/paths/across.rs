//! Paths through a table's grid: `column('City')` for a cell that spans rows, and `row('Price')`
//! for records that are laid out as columns.

use wrapsmith_script::literal;

use super::steps::column_name;
use super::{Proposal, Target};

/// A record that is a column has no more cells than this.
pub(crate) const MOST_ROWS: usize = 40;

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    let Some(cell) = target.place.node.self_and_ancestors().find(|node| node.is_cell()) else {
        return Vec::new();
    };
    let mut starts = Vec::new();
    for heading in cell.column_headings().filter_map(column_name) {
        if target.record != cell.region() && target.record.column(&heading).contains(&cell.region())
        {
            starts.push(Proposal::new(format!("column({})", literal(&heading)), 0.3));
        }
    }
    if let Some(at) = target.record.cells_below().take(MOST_ROWS).position(|below| below == cell) {
        starts.push(Proposal::new(format!("below()[{}]", at + 1), 0.9));
        let first = cell.preceding_siblings().filter(|node| node.is_cell()).last();
        let label = first.map(|first| first.text()).filter(|label| !label.is_empty());
        starts.extend(label.map(|label| Proposal::new(format!("row({})", literal(&label)), 0.4)));
    }
    starts.iter().flat_map(|start| target.via(start, cell.region(), 16)).collect()
}
