//! The few records that a block's path leaves out, or on which a rule slips. No series holds their values, so the check
//! points them out.

use std::collections::BTreeMap;

use wrapsmith_page::Region;
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Diagnostic, Params, Program, RuleBody, Script, Visit};

use super::reading::{Plain, leaves};
use super::survey::blocks_around;
use crate::check::Lapses;
use crate::item::Item;
use crate::outcome::quoted;
use crate::{Mark, MarkKind, MarkedPage, Profile};

/// The learner is shown so many of a field's on each page.
const MOST_MARKS: usize = 4;

#[derive(Default)]
pub(super) struct Slips {
    /// What the records should give, for each page.
    pub marks: Vec<Vec<Mark>>,
    /// For each block or field that has some, words for the first.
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
        let (program, plain) = (Program::compile(mended, schema)?, Plain::of(mended, schema)?);
        let is_kept = |block: &FieldPath| old.rule(block) == mended.rule(block);
        let is_left_to_us = |field: &FieldPath| {
            blocks_around(field).all(|block| is_kept(&block))
                && pages.iter().flat_map(|it| it.marks).all(|mark| mark.field != *field)
        };
        let mut all = Self::default();
        for &MarkedPage { page, .. } in pages {
            let outcome = program.read(page, &Params::new(), &Visit::default());
            let mut marks = Vec::new();
            let Lapses { slips, lost } = profile.health.lapses(schema, page, &outcome);
            for (field, slip) in slips.into_iter().filter(|(field, _)| is_left_to_us(field)) {
                let words = || format!("by the rule of the others, {}", slip.described());
                all.fields.entry(field.clone()).or_insert_with(words);
                add_mark(
                    &mut marks,
                    field,
                    slip.shown.map(|(at, text)| Item::read(at, &text, None)),
                );
            }
            for (block, record) in
                lost.into_iter().filter(|(it, _)| is_kept(it) && is_left_to_us(it))
            {
                if let Some((field, value)) = first_value(&plain, block, record.region()) {
                    add_mark(&mut marks, &field, Some(value));
                }
                let words =
                    || format!("{} is like a record, but has other markup", quoted(&record.text()));
                all.fields.entry(block.clone()).or_insert_with(words);
            }
            all.marks.push(marks);
        }
        Ok(all)
    }
}

fn add_mark(marks: &mut Vec<Mark>, field: &FieldPath, value: Option<Item<'_>>) {
    let has_room = marks.iter().filter(|mark| mark.field == *field).count() < MOST_MARKS;
    let spot = value.filter(|_| has_room).and_then(|value| value.spot());
    marks.extend(spot.map(|spot| Mark {
        field: field.clone(),
        kind: MarkKind::Value,
        spot,
        example: Vec::new(),
    }));
}

/// The first that a block's rules find within a record which its path leaves out.
fn first_value<'p>(
    plain: &Plain,
    block: &FieldPath,
    record: Region<'p>,
) -> Option<(FieldPath, Item<'p>)> {
    let fields = leaves(&plain.script, &plain.schema).into_iter().map(|field| field.path);
    fields.filter(|field| field.parent().as_ref() == Some(block)).find_map(|field| {
        let found =
            RuleBody::parse(plain.script.rule(&field)?).ok()?.values(record, false).pop()?;
        let region = found.region.filter(|region| record.contains(region.first()))?;
        Some((field, Item::read(region, &found.text, found.span.as_ref())))
    })
}
