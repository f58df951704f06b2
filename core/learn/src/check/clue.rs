//! What points at a field's values on the page, apart from its rule.

use std::fmt;

use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, Region};

use super::reading::{Column, Item, Reading, element_of, overlap};
use crate::{
    Spot,
    labels::label_before,
    lesson::spread,
    names::{Naming, naming},
    outcome::quoted,
    places::Place,
};

/// How far above a value a name may stand.
const REACH: usize = 5;
pub(super) const NAMING_ATTRIBUTES: [&str; 4] = ["class", "id", "itemprop", "data-testid"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Clue {
    Column(String),
    Label(String),
    /// `class=price`, on the value's element or one around it.
    Markup(String),
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Column(heading) => write!(f, "the column {}", quoted(heading)),
            Self::Label(label) => write!(f, "the label {}", quoted(label)),
            Self::Markup(name) => write!(f, "the markup {name}"),
        }
    }
}

impl Clue {
    /// Those that nearly all of the field's values have, and that point at nothing else.
    pub fn all_of<'p>(reading: &Reading<'p>, column: &Column<'p>) -> Vec<Self> {
        const MOST: usize = 4;
        // Of a list, only the first item follows the label.
        let firsts: Vec<_> =
            column.items.chunk_by(|a, b| a.holder == b.holder).map(|it| it[0]).collect();
        let tried: Vec<_> = spread(&firsts, 20).filter_map(|item| item.region).collect();
        let mut clues: Vec<Self> = Vec::new();
        for clue in spread(&firsts, 2).flat_map(|item| Self::around(reading, column, item)) {
            if clues.len() < MOST
                && !clues.contains(&clue)
                && 5 * tried.iter().filter(|region| clue.marks(**region)).count() >= 4 * tried.len()
                && clue.is_telling(reading, column)
            {
                clues.push(clue);
            }
        }
        clues
    }

    fn around<'p>(reading: &Reading<'p>, column: &Column<'p>, item: &Item<'p>) -> Vec<Self> {
        let Some(region) = item.region else { return Vec::new() };
        let (element, scope) = (element_of(region), reading.scope(column, item.holder));
        let is_heading = |text: &String| text.len() < 60 && !text.contains(char::is_numeric);
        // In a table without headings, the first record passes for them.
        let is_value =
            |cell: &Node<'p>| column.regions().take(1).any(|it| overlap(it, cell.region()));
        let heading = element
            .column_headings()
            .next_back()
            .filter(|cell| !is_value(cell))
            .map(Node::text)
            .filter(is_heading);
        let label = place_of(region, item.text)
            .and_then(|place| label_before(&place, scope))
            .filter(|label| label.is_evident || column.filled() > 2);
        let others = reading
            .columns
            .iter()
            .filter(|it| it.parent == column.parent && it.field != column.field);
        let others: Vec<_> =
            others.flat_map(|it| it.in_holder(item.holder)).filter_map(|it| it.region).collect();
        let is_own = |part: &Node<'p>| {
            scope.contains(*part)
                && part.region() != scope
                && !others.iter().any(|it| part.contains(it.first()))
        };
        let names = element.self_and_ancestors().take(REACH).take_while(is_own).flat_map(names_of);
        (heading.map(Self::Column).into_iter())
            .chain(label.map(|label| Self::Label(label.text)))
            .chain(names.map(Self::Markup))
            .collect()
    }

    /// Whether it points at values of the field, and at nothing else.
    pub fn is_telling<'p>(&self, reading: &Reading<'p>, column: &Column<'p>) -> bool {
        let holders: Vec<_> = (0..reading.holders(column).len()).collect();
        spread(&holders, 200).all(|&holder| {
            let own = || column.in_holder(holder).iter().filter_map(|item| item.region);
            let size = |region: Region| region.page().text_map().range(region).len();
            // A name around much else would stay when the field is honestly absent.
            let is_own = |spot| {
                let taken =
                    own().filter(|region| overlap(*region, spot)).map(size).reduce(|a, b| a + b);
                taken.is_some_and(|taken| {
                    !matches!(self, Self::Markup(_)) || size(spot) <= 2 * taken + 20
                })
            };
            self.spots(reading.scope(column, holder)).into_iter().all(is_own)
        })
    }

    /// Whether a value stands where this points.
    pub fn marks(&self, value: Region<'_>) -> bool {
        let element = element_of(value);
        match self {
            Self::Column(heading) => {
                heads_plain_column(element, heading) || !element.region().column(heading).is_empty()
            }
            Self::Label(label) => value.is_labelled(label),
            Self::Markup(name) => {
                element.self_and_ancestors().take(REACH).any(|it| has_name(it, name))
            }
        }
    }

    /// What it points at within a record.
    pub fn spots<'p>(&self, scope: Region<'p>) -> Vec<Region<'p>> {
        let mut spots = match self {
            Self::Column(heading) => scope.column(heading),
            Self::Label(label) => {
                // This is far quicker than the search itself.
                let words = label.trim_end_matches([':', '：', ' ']);
                let is_there = scope.visible_texts().any(|text| text.value().contains(words));
                if is_there { scope.after(label) } else { Vec::new() }
            }
            Self::Markup(name) => {
                let inside = with_name(scope, name).map(Node::region);
                inside.filter(|part| *part != scope).collect()
            }
        };
        spots.retain(|spot| {
            spot.visible_texts().any(|text| text.value().contains(char::is_alphanumeric))
        });
        spots
    }
}

pub(super) fn place_of<'p>(region: Region<'p>, text: &str) -> Option<Place<'p>> {
    let (page, map) = (region.page(), region.page().text_map());
    let mut place = Place::of(page, &Spot { node: element_of(region).id(), span: None })?;
    place.shown.start = map.range(region).start + map.text_of(region).find(text).unwrap_or(0);
    Some(place)
}

/// The meaningful names of an element, as `attribute=name`.
pub(super) fn names_of(element: Node<'_>) -> impl Iterator<Item = String> {
    let attributes = element.attributes().filter(|it| NAMING_ATTRIBUTES.contains(&it.name()));
    attributes.flat_map(|attribute| {
        let names = attribute.value().split_ascii_whitespace();
        names
            .filter(|name| naming(name) == Naming::Meaningful)
            .map(move |name| format!("{}={name}", attribute.name()))
    })
}

/// The elements in a region that have a name such as `class=price`.
pub(super) fn with_name<'p>(within: Region<'p>, name: &str) -> impl Iterator<Item = Node<'p>> {
    let (attribute, name) = name.split_once('=').unwrap_or_default();
    let attributes = within.attributes_named([attribute]);
    attributes.filter(move |it| lists(it.value(), name)).filter_map(Node::parent)
}

fn has_name(element: Node<'_>, name: &str) -> bool {
    let (attribute, name) = name.split_once('=').unwrap_or_default();
    element.attribute(attribute).is_some_and(|names| lists(names, name))
}

fn lists(names: &str, name: &str) -> bool {
    names.len() >= name.len() && names.split_ascii_whitespace().any(|it| it == name)
}

/// Whether the table's first row has the heading straight above, which spares laying out the page's tables.
fn heads_plain_column(element: Node<'_>, heading: &str) -> bool {
    fn cells(row: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
        row.children().filter(|cell| cell.is_cell())
    }
    let above = || {
        let cell = element.self_and_ancestors().find(|node| node.is_cell())?;
        let (row, table) = (cell.parent()?, cell.ancestors().nth(2)?);
        let top = table.descendants().find(|node| node.is_cell())?.parent()?;
        let is_plain = cells(top).count() == cells(row).count();
        cells(top).zip(cells(row)).find(|(_, own)| is_plain && *own == cell)
    };
    above().is_some_and(|(top, _)| top.text() == heading)
}
