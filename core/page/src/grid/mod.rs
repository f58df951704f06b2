//! Tables as grids: which column a cell stands in, and under which headings.

mod head;
mod layout;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use html5ever::{LocalName, local_name};

use crate::label::is_same_label;
use crate::{Node, NodeId, Page, Region};
use head::{Head, Headings};
pub use layout::MAX_COLUMNS;
use layout::{Placed, is_heading_row, rows_of, walk};

/// Its size follows the number of cells, however far they span.
#[derive(Default)]
pub(crate) struct Grids {
    /// Of the columns that have cells under headings. The first is empty.
    headings: Vec<Headings>,
    /// The first is empty.
    rows: Vec<Row>,
    /// Row by row, each cell under a heading.
    cells: Vec<NodeId>,
    /// For each table, the cells that span rows, by their column and from the top. The first has none.
    tall_cells: Vec<BTreeMap<usize, Vec<Tall>>>,
    /// For a cell its index of `headings`, for a row that of `rows`, and else 0.
    index_of: Vec<u32>,
    /// The rows that have cells past [`MAX_COLUMNS`].
    too_wide: HashSet<NodeId>,
    next_below: OnceLock<HashMap<NodeId, NodeId>>,
}

#[derive(Clone, Default)]
struct Row {
    cells: Range<usize>,
    /// Its index of `tall_cells`.
    table: usize,
    holds_table: bool,
}

/// A cell, and the indexes of the rows that it reaches down into.
type Tall = (NodeId, Range<usize>);

impl Grids {
    #[inline]
    fn of(page: &Page) -> &Self {
        page.grids.get_or_init(|| {
            let mut grids = Self {
                headings: vec![Vec::new()],
                rows: vec![Row::default()],
                tall_cells: vec![BTreeMap::new()],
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
        let (mut head, mut in_headings) = (Head::default(), false);
        self.tall_cells.push(BTreeMap::new());
        walk(&rows, |row, placed, is_reached| {
            self.too_wide.extend(row.cells().nth(placed.len()).map(|_| row.id()));
            let first_cell = self.cells.len();
            let are_headings = is_heading_row(row) || Some(row) == plain_headings;
            // A cell that fills its row is a note or a heading, in no one column.
            let is_note = matches!(placed, [only] if only.width > 1 && !is_reached);
            if are_headings {
                if !in_headings {
                    head = Head::default();
                }
                head.add(placed);
            } else if !is_note {
                placed.iter().for_each(|cell| self.add_cell(cell, &mut head));
            }
            in_headings = are_headings;
            self.index_of[row.id().index()] = self.rows.len() as u32;
            let table = if are_headings { 0 } else { self.tall_cells.len() - 1 };
            self.rows.push(Row { cells: first_cell..self.cells.len(), table, holds_table: false });
        });
    }

    fn add_cell(&mut self, &Placed { cell, column, rows_left, .. }: &Placed<'_>, head: &mut Head) {
        let (id, index) = (cell.id(), head.index(column, &mut self.headings));
        if index == 0 {
            return;
        }
        self.index_of[id.index()] = index;
        self.cells.push(id);
        if let Some(table) = self.tall_cells.last_mut().filter(|_| rows_left > 1) {
            let row = self.rows.len();
            table.entry(column).or_default().push((id, row + 1..row + rows_left));
        }
    }

    /// Visits a row's own cells under that heading, and those that reach down into it.
    #[inline]
    fn cells_under(&self, row: Node<'_>, heading: &str, mut visit: impl FnMut(NodeId)) -> &Row {
        let index = self.index_of[row.id().index()] as usize;
        let row = &self.rows[index];
        let from_above = self.tall_cells[row.table].values().filter_map(|column| {
            let (cell, rows) = column.get(column.partition_point(|it| it.1.end <= index))?;
            rows.contains(&index).then_some(cell)
        });
        for &cell in self.cells[row.cells.clone()].iter().chain(from_above) {
            let headings = &self.headings[self.index_of[cell.index()] as usize];
            if headings.iter().any(|(_, text)| is_same_label(text, heading)) {
                visit(cell);
            }
        }
        row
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
            Grids::of(page)
                .cells_under(row, heading, |cell| cells.push(Node::at(page, cell.0).region()))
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

    /// Whether it is in a row, or holds one, with cells that the grid has no room for.
    pub fn is_past_the_grid(self) -> bool {
        let too_wide = &Grids::of(self.page()).too_wide;
        let rows = || {
            let around = self.first().self_and_ancestors().find(|node| node.is_row());
            around.into_iter().chain(self.elements(&local_name!("tr")))
        };
        !too_wide.is_empty() && rows().any(|row| too_wide.contains(&row.id()))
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
