//! Where each cell of a table stands, and which rows are headings.

use html5ever::local_name;

use crate::Node;

/// The standard's cap on `colspan`; it also bounds the work for one row.
pub const MAX_COLUMNS: usize = 1000;

pub(super) struct Placed<'p> {
    pub cell: Node<'p>,
    pub column: usize,
    pub width: usize,
    pub rows_left: usize,
}

pub(super) fn rows_of(table: Node<'_>) -> Vec<Node<'_>> {
    table.children().flat_map(Node::children).filter(|node| node.is_row()).collect()
}

/// Visits each row with its own cells, and with whether any reach down into it. No cell reaches past its group of rows.
pub(super) fn walk<'p>(rows: &[Node<'p>], mut visit: impl FnMut(Node<'p>, &[Placed<'p>], bool)) {
    let (mut placed, mut spanning) = (Vec::new(), Vec::<Placed>::new());
    for group in rows.chunk_by(|a, b| a.parent() == b.parent()) {
        for (at, &row) in group.iter().enumerate() {
            placed.extend(place(row, &spanning, group.len() - at));
            visit(row, &placed, !spanning.is_empty());
            spanning.extend(placed.drain(..).filter(|it| it.rows_left > 1));
            spanning.retain_mut(|above| {
                above.rows_left -= 1;
                above.rows_left > 0
            });
            spanning.sort_by_key(|above| above.column);
        }
    }
}

/// Gives each cell of a row the next column that no cell from above has taken.
fn place<'p>(
    row: Node<'p>,
    spanning: &[Placed<'p>],
    most_rows: usize,
) -> impl Iterator<Item = Placed<'p>> {
    let mut taken = spanning.iter().peekable();
    let mut column = 0;
    let place_cell = move |cell: Node<'p>| {
        while let Some(above) = taken.next_if(|above| above.column <= column) {
            column = column.max(above.column + above.width);
        }
        let width = cell.span(&local_name!("colspan")).clamp(1, MAX_COLUMNS);
        let rows_left = match cell.span(&local_name!("rowspan")) {
            0 => most_rows,
            rows => rows.min(most_rows),
        };
        column += width;
        Placed { cell, column: column - width, width, rows_left }
    };
    row.cells().map(place_cell).take_while(|placed| placed.column < MAX_COLUMNS)
}

pub(super) fn is_heading_row(row: Node<'_>) -> bool {
    let in_head = row.parent().is_some_and(|group| *group.tag() == local_name!("thead"));
    let heads = |cell: Node| in_head || *cell.tag() == local_name!("th");
    row.cells().all(|cell| heads(cell) || !cell.region().has_text())
        && row.cells().filter(|cell| heads(*cell)).count() > usize::from(!in_head)
}
