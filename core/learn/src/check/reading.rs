//! A page's output, field by field, with the place of each value.

use wrapsmith_page::{Node, Page, Region};
use wrapsmith_schema::{Element, FieldPath, Schema};
use wrapsmith_script::Outcome;

pub(super) struct Reading<'p> {
    pub schema: &'p Schema,
    pub page: &'p Page,
    pub columns: Vec<Column<'p>>,
    /// Such pages hold several records, even if this one does not.
    pub is_list: bool,
    /// A `where` left something out on purpose.
    pub has_refused: bool,
}

pub(super) struct Column<'p> {
    pub field: &'p FieldPath,
    /// The column of the block that holds the field.
    pub parent: Option<usize>,
    pub items: Vec<Item<'p>>,
}

/// A value, or the element that a block gave.
#[derive(Clone, Copy)]
pub(super) struct Item<'p> {
    pub text: &'p str,
    /// `None` for an attribute, and for an element's own text.
    pub element: Option<&'p Element>,
    pub region: Option<Region<'p>>,
    /// Which item of the parent's column holds it.
    pub holder: usize,
}

impl<'p> Reading<'p> {
    /// `fields` are sorted. Each says whether values without a place count: where most have one, the rest are defaults.
    pub fn of(
        schema: &'p Schema,
        page: &'p Page,
        outcome: &'p Outcome,
        fields: impl Iterator<Item = (&'p FieldPath, bool)>,
        is_list: bool,
    ) -> Self {
        let mut columns: Vec<Column> = Vec::new();
        for (field, keeps_placeless) in fields {
            let parent = columns.iter().rposition(|column| field.starts_with(column.field));
            let mut items = match parent {
                Some(parent) => items_in(&columns[parent].items, field),
                None => vec![Item::of(&outcome.root, 0)],
            };
            let places = outcome.taken.iter().filter(|taken| taken.field == *field);
            for (item, taken) in items.iter_mut().zip(places) {
                item.region = taken.region.and_then(|id| page.region_or_json(id));
            }
            items.retain(|item| keeps_placeless || item.region.is_some());
            columns.push(Column { field, parent, items });
        }
        Self { schema, page, columns, is_list, has_refused: outcome.refused > 0 }
    }

    pub fn column(&self, field: &FieldPath) -> Option<&Column<'p>> {
        self.columns.iter().find(|column| column.field == field)
    }

    /// The elements that could each hold the field.
    pub fn holders(&self, column: &Column) -> &[Item<'p>] {
        column.parent.map_or(&[], |parent| &self.columns[parent].items)
    }

    /// Where to search for a holder's fields. Those of a page's only record may have moved anywhere.
    pub fn scope(&self, column: &Column, holder: usize) -> Region<'p> {
        let holders = self.holders(column);
        let own = holders
            .get(holder)
            .and_then(|holder| holder.region)
            .filter(|_| self.is_list || holders.len() > 1);
        own.unwrap_or(self.page.root().region())
    }

    /// The holders that have no value of the field.
    pub fn lacking(&self, column: &Column) -> Vec<usize> {
        (0..self.holders(column).len())
            .filter(|holder| column.in_holder(*holder).is_empty())
            .collect()
    }

    /// Whether a value lies in a region, or around it.
    pub fn takes(&self, region: Region<'p>) -> bool {
        let values = self.columns.iter().flat_map(|it| &it.items).filter(|it| !it.text.is_empty());
        values.filter_map(|it| it.region).any(|it| overlap(it, region))
    }

    /// How many pieces of text in a holder are no part of a value.
    pub fn spare_texts(&self, column: &Column, holder: usize) -> usize {
        let fields = self.columns.iter().filter(|other| other.parent == column.parent);
        let taken: Vec<_> =
            fields.flat_map(|other| other.in_holder(holder)).filter_map(|it| it.region).collect();
        let texts = self.scope(column, holder).visible_texts();
        texts.filter(|text| !taken.iter().any(|region| region.contains(*text))).count()
    }
}

impl<'p> Column<'p> {
    pub fn in_holder(&self, holder: usize) -> &[Item<'p>] {
        let before = |end| self.items.partition_point(|item| item.holder < end);
        &self.items[before(holder)..before(holder + 1)]
    }

    /// How many holders have the field.
    pub fn filled(&self) -> usize {
        self.items.chunk_by(|a, b| a.holder == b.holder).count()
    }

    pub fn regions(&self) -> impl Iterator<Item = Region<'p>> + Clone {
        self.items.iter().filter_map(|item| item.region)
    }
}

impl<'p> Item<'p> {
    fn of(element: &'p Element, holder: usize) -> Self {
        let text = element.texts().next().unwrap_or_default();
        Self { text, element: Some(element), region: None, holder }
    }
}

fn items_in<'p>(holders: &[Item<'p>], field: &FieldPath) -> Vec<Item<'p>> {
    let mut items = Vec::with_capacity(holders.len());
    let name = field.name();
    for (holder, element) in
        holders.iter().enumerate().filter_map(|(at, it)| Some((at, it.element?)))
    {
        let bare = |text| Item { text, element: None, region: None, holder };
        match name.strip_prefix('@') {
            Some(attribute) => items.extend(element.attribute(attribute).map(bare)),
            None if name == FieldPath::TEXT => items.extend(element.texts().map(bare)),
            None => {
                let named = element.children().filter(|child| &*child.name == name);
                items.extend(named.map(|child| Item::of(child, holder)));
            }
        }
    }
    items
}

/// The element that is, starts or holds a region.
pub(super) fn element_of(region: Region<'_>) -> Node<'_> {
    let first = region.first();
    if first.is_element() { first } else { first.parent().unwrap_or(first) }
}

pub(super) fn overlap<'p>(a: Region<'p>, b: Region<'p>) -> bool {
    a.contains(b.first()) || b.contains(a.first())
}
