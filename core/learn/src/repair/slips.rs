//! The few records on which a rule slips. No series holds their values, so the check points them out.

use std::collections::BTreeMap;

use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Diagnostic, Params, Program, Script, Visit};

use super::survey::blocks_around;
use crate::item::Item;
use crate::{Mark, MarkKind, MarkedPage, Profile};

/// The learner is shown so many of a field's on each page.
const MOST_MARKS: usize = 4;

#[derive(Default)]
pub(super) struct Slips {
    /// Those of each page.
    pub marks: Vec<Vec<Mark>>,
    /// For each field that has some, words for the first.
    pub fields: BTreeMap<FieldPath, String>,
}

impl Slips {
    /// Those that the `mended` script leaves, in the blocks that are as they were. Elsewhere all markup is new.
    pub fn of(
        (old, mended): (&Script, &Script),
        schema: &Schema,
        profile: &Profile,
        pages: &[MarkedPage<'_>],
    ) -> Result<Self, Diagnostic> {
        let program = Program::compile(mended, schema)?;
        let mut all = Self::default();
        for &MarkedPage { page, .. } in pages {
            let is_left_to_us = |field: &FieldPath| {
                blocks_around(field).all(|block| old.rule(&block) == mended.rule(&block))
                    && pages.iter().flat_map(|it| it.marks).all(|mark| mark.field != *field)
            };
            let outcome = program.read(page, &Params::new(), &Visit::default());
            let mut marks: Vec<Mark> = Vec::new();
            profile.health.find_slips(schema, page, &outcome, |field, slip| {
                let count = marks.iter().filter(|mark| mark.field == *field).count();
                if count < MOST_MARKS && is_left_to_us(field) {
                    all.fields.entry(field.clone()).or_insert_with(|| slip.described());
                    let spot = slip.shown.and_then(|(at, text)| Item::read(at, &text, None).spot());
                    let (field, kind) = (field.clone(), MarkKind::Value);
                    marks.extend(spot.map(|spot| Mark { field, kind, spot, example: Vec::new() }));
                }
            });
            all.marks.push(marks);
        }
        Ok(all)
    }
}
