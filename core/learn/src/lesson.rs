//! The marks, tied to their pages, and the parts of pages that rules are tried on.

use wrapsmith_page::Region;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Found, RuleBody};

use crate::places::{Finder, Place};
use crate::{LearnError, MarkKind, MarkedPage};

/// A mark, with its place and text looked up.
#[derive(Debug)]
pub(crate) struct Shown<'p> {
    pub page: usize,
    pub field: &'p FieldPath,
    pub kind: MarkKind,
    pub example: &'p [u32],
    pub place: Place<'p>,
    pub text: String,
}

impl<'p> Shown<'p> {
    pub fn is_click(&self) -> bool {
        self.example.is_empty()
    }

    /// Whether a value, found on this mark's page, is the one that was marked.
    pub fn is(&self, found: &Found<'p>) -> bool {
        found.text == self.text
            && (!self.is_click() || found.region.is_some_and(|region| self.place.is_in(region)))
    }

    /// How much this mark says about where its record is: a name more than a date or a link.
    pub fn weight(&self) -> f32 {
        if self.place.is_visible() { self.text.len().clamp(8, 30) as f32 } else { 6.0 }
    }
}

/// What a rule is relative to: a record, or a whole page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Scope<'p> {
    pub page: usize,
    pub region: Region<'p>,
}

impl Scope<'_> {
    pub fn is_page(self) -> bool {
        self.region.parent().is_none()
    }
}

/// A mark, and which of a list of scopes it speaks of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'l, 'p> {
    pub scope: usize,
    pub mark: &'l Shown<'p>,
}

/// Everything that the author has taught.
pub(crate) struct Lesson<'p> {
    pub marks: Vec<Shown<'p>>,
    pub finders: Vec<Finder<'p>>,
}

impl<'p> Lesson<'p> {
    pub fn new(schema: &Schema, pages: &[MarkedPage<'p>]) -> Result<Self, LearnError> {
        let mut marks = Vec::new();
        for (page, marked) in pages.iter().enumerate() {
            for mark in marked.marks {
                schema
                    .field(&mark.field)
                    .ok_or_else(|| LearnError::UnknownField(mark.field.clone()))?;
                let place = Place::of(marked.page, &mark.spot)
                    .ok_or_else(|| LearnError::StaleMark(mark.field.clone()))?;
                let text = place.text();
                marks.push(Shown {
                    page,
                    field: &mark.field,
                    kind: mark.kind,
                    example: &mark.example,
                    place,
                    text,
                });
            }
        }
        Ok(Self { marks, finders: pages.iter().map(|marked| Finder::new(marked.page)).collect() })
    }
}

/// Every value of the rule in each scope, as if the field repeated.
pub(crate) fn values_in<'p>(rule: &RuleBody, scopes: &[Scope<'p>]) -> Vec<Vec<Found<'p>>> {
    let on_one_page =
        |scopes: &[Scope<'p>]| rule.values_in_each(scopes.iter().map(|scope| scope.region));
    scopes.chunk_by(|a, b| a.page == b.page).flat_map(on_one_page).collect()
}

/// At most `most` of the items, evenly spread, the first and the last among them.
pub fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let taken = items.len().min(most);
    (0..taken).map(move |at| &items[at * (items.len() - 1) / (taken - 1).max(1)])
}
