//! Finds the template that some pages were made from.
//!
//! It works from the top down, on all the places where one part of the template stands at once.
//! Their children are `tokens`, of which some are or have `labels`. Tokens of one of the `kinds`
//! that repeat are cut into `records`, and the others are lined up in `slots`. Each list and slot
//! is then aligned in the same way.

mod kinds;
mod labels;
mod openers;
mod records;
mod slots;
mod tokens;

use wrapsmith_page::{Node, Page};

pub(super) use labels::is_wording;
use tokens::Row;
pub(super) use tokens::{TEXT, Token};

/// What lies deeper is taken as text.
const DEEPEST: usize = 150;

pub(super) enum Part<'p> {
    Slot(Slot<'p>),
    List(List<'p>),
}

/// An element or a text that stands at most once in a record.
pub(super) struct Slot<'p> {
    /// In the order of their records; never empty.
    pub tokens: Vec<Token<'p>>,
    pub inner: Vec<Part<'p>>,
}

pub(super) struct List<'p> {
    pub records: Vec<Record<'p>>,
    pub label: Option<&'p str>,
    pub body: Vec<Part<'p>>,
}

/// One element, or a stretch of neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record<'p> {
    /// Which record of the list around, or else which page.
    pub owner: usize,
    pub first: Node<'p>,
    pub last: Node<'p>,
    /// Where a last part begins that may as well be the first of the next record.
    pub loose_end: Option<Node<'p>>,
}

impl<'p> Record<'p> {
    pub fn of_page((owner, page): (usize, &&'p Page)) -> Self {
        Self { owner, first: page.root(), last: page.root(), loose_end: None }
    }

    pub fn contains(&self, node: Node<'p>) -> bool {
        let is_between = self.first <= node && node <= self.last;
        std::ptr::eq(self.first.page(), node.page()) && (is_between || self.last.contains(node))
    }

    pub fn shown(&self) -> std::ops::Range<usize> {
        tokens::shown(self.first, self.last)
    }
}

impl<'p> Part<'p> {
    /// The records or pages in which this part stands, each once.
    pub fn owners(&self) -> Vec<usize> {
        let mut owners: Vec<usize> = match self {
            Self::Slot(slot) => slot.tokens.iter().map(|token| token.owner).collect(),
            Self::List(list) => list.records.iter().map(|record| record.owner).collect(),
        };
        owners.dedup();
        owners
    }
}

impl<'p> Slot<'p> {
    pub fn model(&self) -> &Token<'p> {
        &self.tokens[0]
    }
}

/// The template of the pages' bodies.
pub(super) fn template<'p>(pages: &[&'p Page]) -> Vec<Part<'p>> {
    let body = |(owner, page): (usize, &&'p Page)| {
        let html = page.root().children().find(|node| node.is_element())?;
        Some((owner, html.children().find(|node| node.is_element() && node.name() == "body")?))
    };
    inside(pages.iter().enumerate().filter_map(body), 0)
}

fn inside<'p>(elements: impl Iterator<Item = (usize, Node<'p>)>, depth: usize) -> Vec<Part<'p>> {
    let mut rows = tokens::rows(elements);
    labels::attach(&mut rows);
    align(rows, depth)
}

fn align(mut rows: Vec<Row<'_>>, depth: usize) -> Vec<Part<'_>> {
    if depth > DEEPEST {
        return Vec::new();
    }
    let mut lists: Vec<_> = records::take_lists(&mut rows).into_iter().map(Some).collect();
    let part = |tokens: Vec<_>| {
        let model: &Token = tokens.first()?;
        if let Some(list) = model.list {
            return Some(Part::List(list_of(lists[list].take()?, depth)));
        }
        let elements = tokens.iter().filter(|token| token.tag != TEXT);
        let inner = inside(elements.map(|token| (token.owner, token.first)), depth + 1);
        Some(Part::Slot(Slot { tokens, inner }))
    };
    slots::line_up(rows).into_iter().filter_map(part).collect()
}

fn list_of(mut rows: Vec<Row<'_>>, depth: usize) -> List<'_> {
    let (mut records, is_open) = (Vec::new(), openers::open_ends(&rows));
    for (number, row) in rows.iter_mut().enumerate() {
        let (first, last) = (&row[0], &row[row.len() - 1]);
        records.push(Record {
            owner: first.owner,
            first: first.first,
            last: last.last,
            loose_end: None,
        });
        row.iter_mut().for_each(|token| token.owner = number);
    }
    // A label that stands once before them all names the list, and not its values.
    let label = rows[0][0].label.filter(|_| !rows[0][0].is_label && !rows[0][0].holds_label);
    let named_so = rows.iter_mut().flatten().filter(|token| token.label == label);
    named_so.for_each(|token| token.label = None);
    let body = align(rows, depth + 1);
    openers::note_loose_ends(&mut records, &is_open, &body);
    List { records, label, body }
}
