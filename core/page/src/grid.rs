//! Tables as grids: which column a cell stands in, and under which headings.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use html5ever::local_name;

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
    /// For each node, an index of `headings`; 0 unless it is a cell.
    column_of: Vec<u32>,
    /// For a row, the cells of earlier rows that reach down into it.
    spanning_into: HashMap<NodeId, Vec<NodeId>>,
    next_below: OnceLock<HashMap<NodeId, NodeId>>,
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
            let (headings, column_of) = (vec![Vec::new()], vec![0; page.node_count()]);
            let mut grids = Self { headings, column_of, ..Self::default() };
            for table in tables(page) {
                grids.add_table(table);
            }
            grids
        })
    }

    fn add_table(&mut self, table: Node<'_>) {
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
            if is_heading_row(row) || Some(row) == plain_headings {
                if !std::mem::replace(&mut in_headings, true) {
                    first_column = self.headings.len();
                }
                return add_headings(&mut self.headings, first_column, placed);
            }
            in_headings = false;

            // A cell that fills its row is a note or a heading, in no one column.
            if !matches!(placed, [only] if only.width > 1 && spanning.is_empty()) {
                for Placed { cell, column, .. } in placed {
                    let column = Some(first_column + column).filter(|it| *it < self.headings.len());
                    self.column_of[cell.id().index()] = column.unwrap_or(0) as u32;
                }
            }
            if !spanning.is_empty() {
                self.spanning_into
                    .insert(row.id(), spanning.iter().map(|above| above.cell.id()).collect());
            }
        });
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
        let width = cell.span("colspan").clamp(1, MAX_COLUMNS);
        let rows_left = match cell.span("rowspan") {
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
    pub(crate) fn span(self, attribute: &str) -> usize {
        let digits = |value: &str| {
            value.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        self.attribute(attribute).and_then(digits).unwrap_or(1)
    }

    fn headings_with_text(self) -> &'p [(NodeId, Arc<str>)] {
        let cell = self.self_and_ancestors().find(|node| node.is_cell());
        cell.map_or(&[], |cell| {
            let grids = Grids::of(self.page());
            &grids.headings[grids.column_of[cell.id().index()] as usize]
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
        let own = self.as_node().filter(|node| node.is_row());
        let mut rows = own.into_iter().chain(self.elements(&local_name!("tr"))).peekable();
        if rows.peek().is_none() {
            return self.if_under(heading);
        }
        let (spanning_into, mut cells) = (&Grids::of(page).spanning_into, Vec::new());
        for row in rows {
            let from_above = spanning_into.get(&row.id()).into_iter().flatten();
            let all = from_above.map(|cell| Node::at(page, cell.0)).chain(row.cells());
            all.filter(|cell| cell.is_under(heading)).for_each(|cell| cells.push(cell.region()));
        }
        cells.sort();
        cells.dedup();
        cells
    }

    fn if_under(self, heading: &str) -> Vec<Self> {
        Vec::from_iter(self.first().is_under(heading).then_some(self))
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
