//! Tables as grids: which column a cell stands in, and under which headings.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use html5ever::{LocalName, local_name};

use crate::label::is_same_label;
use crate::{Node, NodeId, Page, Region};

/// The standard's cap on `colspan`; it also bounds the work for one row.
const MAX_COLUMNS: usize = 1000;

/// The heading cells over one column, topmost first.
type Headings = Vec<(NodeId, Arc<str>)>;

#[derive(Default)]
pub(crate) struct Grids {
    /// Of all columns. The first is empty.
    headings: Vec<Headings>,
    /// The first is empty.
    rows: Vec<Row>,
    /// Row by row, each cell under a heading, with its index of `headings`.
    cells: Vec<(NodeId, u32)>,
    /// For a cell its index of `headings`, for a row that of `rows`, and else 0.
    index_of: Vec<u32>,
    next_below: OnceLock<HashMap<NodeId, NodeId>>,
}

#[derive(Clone, Default)]
struct Row {
    /// Those that reach down into it, and its own.
    cells: Range<usize>,
    holds_table: bool,
}

struct Placed<'p> {
    cell: Node<'p>,
    column: usize,
    width: usize,
    rows_left: usize,
}

impl Grids {
    #[inline]
    fn of(page: &Page) -> &Self {
        page.grids.get_or_init(|| {
            let mut grids = Self {
                headings: vec![Vec::new()],
                rows: vec![Row::default()],
                index_of: vec![0; page.node_count()],
                ..Self::default()
            };
            for table in tables(page) {
                grids.add_table(table);
            }
            grids
        })
    }

    fn add_table(&mut self, table: Node<'_>) {
        if let Some(outer) = table.ancestors().find(|node| node.is_row()) {
            self.rows[self.index_of[outer.id().index()] as usize].holds_table = true;
        }
        let rows = rows_of(table);
        // Many tables have their headings in plain cells, below any title row.
        let plain_headings = match rows.iter().any(|row| is_heading_row(*row)) {
            true => None,
            false => rows
                .iter()
                .copied()
                .find(|row| row.cells().filter(|cell| cell.region().has_text()).count() > 1),
        };
        let mut first_column = self.headings.len();
        let mut in_headings = false;
        walk(&rows, |row, placed, spanning| {
            let first_cell = self.cells.len();
            let are_headings = is_heading_row(row) || Some(row) == plain_headings;
            if are_headings {
                first_column = if in_headings { first_column } else { self.headings.len() };
                add_headings(&mut self.headings, first_column, placed);
            } else {
                self.add_cells(first_column, placed, spanning);
            }
            in_headings = are_headings;
            self.index_of[row.id().index()] = self.rows.len() as u32;
            self.rows.push(Row { cells: first_cell..self.cells.len(), holds_table: false });
        });
    }

    fn add_cells(&mut self, first_column: usize, own: &[Placed<'_>], from_above: &[Placed<'_>]) {
        // A cell that fills its row is a note or a heading, in no one column.
        if matches!(own, [only] if only.width > 1 && from_above.is_empty()) {
            return;
        }
        for Placed { cell, column, .. } in own {
            let column = Some(first_column + column).filter(|it| *it < self.headings.len());
            self.index_of[cell.id().index()] = column.unwrap_or(0) as u32;
        }
        let cells = from_above.iter().chain(own).map(|it| it.cell.id());
        let cells = cells.map(|cell| (cell, self.index_of[cell.index()]));
        self.cells.extend(cells.filter(|(_, column)| *column > 0));
    }

    #[inline]
    fn row(&self, row: Node<'_>) -> &Row {
        &self.rows[self.index_of[row.id().index()] as usize]
    }

    #[inline]
    fn is_headed(&self, column: u32, heading: &str) -> bool {
        self.headings[column as usize].iter().any(|(_, text)| is_same_label(text, heading))
    }

    fn next_below(page: &Page) -> &HashMap<NodeId, NodeId> {
        Self::of(page).next_below.get_or_init(|| {
            let mut below = HashMap::default();
            for table in tables(page) {
                let mut lowest = HashMap::default();
                walk(&rows_of(table), |_, placed, _| {
                    for Placed { cell, column, .. } in placed {
                        below.extend(
                            lowest.insert(*column, cell.id()).map(|above| (above, cell.id())),
                        );
                    }
                });
            }
            below
        })
    }
}

fn tables(page: &Page) -> impl Iterator<Item = Node<'_>> {
    page.root().region().elements(&local_name!("table"))
}

fn rows_of(table: Node<'_>) -> Vec<Node<'_>> {
    table.children().flat_map(Node::children).filter(|node| node.is_row()).collect()
}

/// Visits each row with its own cells and those that reach down into it.
fn walk<'p>(rows: &[Node<'p>], mut visit: impl FnMut(Node<'p>, &[Placed<'p>], &[Placed<'p>])) {
    let (mut placed, mut spanning) = (Vec::new(), Vec::<Placed>::new());
    for &row in rows {
        spanning
            .retain(|above| above.rows_left > 0 && above.cell.ancestors().nth(1) == row.parent());
        placed.extend(place(row, &spanning));
        visit(row, &placed, &spanning);
        spanning.extend(placed.drain(..).filter(|it| it.rows_left > 1));
        spanning.iter_mut().for_each(|above| above.rows_left -= 1);
        spanning.sort_by_key(|above| above.column);
    }
}

/// Gives each cell of a row the next column that no cell from above has taken.
fn place<'p>(row: Node<'p>, spanning: &[Placed<'p>]) -> impl Iterator<Item = Placed<'p>> {
    let mut taken = spanning.iter().peekable();
    let mut column = 0;
    let place_cell = move |cell: Node<'p>| {
        while let Some(above) = taken.next_if(|above| above.column <= column) {
            column = column.max(above.column + above.width);
        }
        let width = cell.span(&local_name!("colspan")).clamp(1, MAX_COLUMNS);
        let rows_left = match cell.span(&local_name!("rowspan")) {
            0 => usize::MAX,
            rows => rows,
        };
        column += width;
        Placed { cell, column: column - width, width, rows_left }
    };
    row.cells().map(place_cell).take_while(|placed| placed.column < MAX_COLUMNS)
}

/// The table's columns are those from `first` on.
fn add_headings(columns: &mut Vec<Headings>, first: usize, row: &[Placed<'_>]) {
    const MOST_TIERS: usize = 8;
    for placed in row {
        let text: Arc<str> = placed.cell.text().into();
        let end = first + (placed.column + placed.width).min(MAX_COLUMNS);
        columns.resize(columns.len().max(end), Headings::default());
        for column in columns[first + placed.column..end].iter_mut().filter(|_| !text.is_empty()) {
            column.truncate(MOST_TIERS - 1);
            column.push((placed.cell.id(), text.clone()));
        }
    }
}

fn is_heading_row(row: Node<'_>) -> bool {
    let in_head = row.parent().is_some_and(|group| *group.tag() == local_name!("thead"));
    let heads = |cell: Node| in_head || *cell.tag() == local_name!("th");
    row.cells().all(|cell| heads(cell) || !cell.region().has_text())
        && row.cells().filter(|cell| heads(*cell)).count() > usize::from(!in_head)
}

impl<'p> Node<'p> {
    #[inline]
    fn is_row(self) -> bool {
        *self.tag() == local_name!("tr")
    }

    #[inline]
    pub fn is_cell(self) -> bool {
        matches!(*self.tag(), local_name!("td") | local_name!("th"))
    }

    fn cells(self) -> impl Iterator<Item = Self> {
        self.children().filter(|node| node.is_cell())
    }

    #[inline]
    pub(crate) fn span(self, attribute: &LocalName) -> usize {
        let digits = |value: &str| {
            value.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        self.attribute_by_atom(attribute).and_then(digits).unwrap_or(1)
    }

    fn headings_with_text(self) -> &'p [(NodeId, Arc<str>)] {
        let cell = self.self_and_ancestors().find(|node| node.is_cell());
        cell.map_or(&[], |cell| {
            let grids = Grids::of(self.page());
            &grids.headings[grids.index_of[cell.id().index()] as usize]
        })
    }

    /// The heading cells over the cell that is or holds this node, topmost first.
    pub fn column_headings(self) -> impl DoubleEndedIterator<Item = Self> {
        self.headings_with_text().iter().map(move |(cell, _)| Self::at(self.page(), cell.0))
    }

    pub(crate) fn is_under(self, heading: &str) -> bool {
        self.headings_with_text().iter().any(|(_, text)| is_same_label(text, heading))
    }
}

impl<'p> Region<'p> {
    /// What this region has in the column of that heading. For a row, or a region with rows in it,
    /// those are its cells there, including one that spans down from a row above. For a cell, or
    /// something inside one, it is the region itself or nothing, which suits a predicate.
    pub fn column(self, heading: &str) -> Vec<Self> {
        let page = self.page();
        if self.as_node().is_some_and(Node::is_cell) {
            return self.if_under(heading);
        }
        let mut cells = Vec::with_capacity(1);
        let mut add_row = |row: Node<'p>| {
            let grids = Grids::of(page);
            let row = grids.row(row);
            for &(cell, column) in &grids.cells[row.cells.clone()] {
                if grids.is_headed(column, heading) {
                    cells.push(Node::at(page, cell.0).region());
                }
            }
            row
        };
        match self.as_node().filter(|node| node.is_row()).map(&mut add_row) {
            Some(Row { holds_table: false, .. }) => {}
            own => {
                let inner = self.elements(&local_name!("tr")).map(add_row).count();
                if own.is_none() && inner == 0 {
                    return self.if_under(heading);
                }
            }
        }
        cells.sort();
        cells.dedup();
        cells
    }

    fn if_under(self, heading: &str) -> Vec<Self> {
        if self.first().is_under(heading) { vec![self] } else { Vec::new() }
    }

    /// For a cell, the cells under it in its column of the grid, nearest first.
    pub fn cells_below(self) -> impl Iterator<Item = Node<'p>> {
        let page = self.page();
        let next = move |cell: &Node<'p>| page.node(*Grids::next_below(page).get(&cell.id())?);
        std::iter::successors(self.as_node().filter(|node| node.is_cell()), next).skip(1)
    }

    /// For a cell, the nearest cell under it whose row starts with that heading.
    pub fn row(self, heading: &str) -> Option<Node<'p>> {
        let is_headed = |cell: &Node<'p>| {
            let first =
                cell.parent().and_then(|row| row.cells().next()).filter(|first| first != cell);
            first.is_some_and(|first| is_same_label(&first.text(), heading))
        };
        self.cells_below().find(is_headed)
    }
}
