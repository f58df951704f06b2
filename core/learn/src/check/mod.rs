//! Tells a broken wrapper from news.
//!
//! [`Health`] is a picture of approved output: a `portrait` of each field, and the `frame` of the page around it.
//! Each other part asks one question of a new page's `reading`. It looks first for a cheap sign, in a few values, and
//! searches the page only if it finds one.

mod clue;
mod frame;
mod gone;
mod habits;
mod lost;
mod misread;
mod namesake;
mod portrait;
mod reading;
mod slip;
mod slot;
mod stated;
mod stranger;
mod symptom;
#[cfg(test)]
mod tests;
mod trend;
mod values;
mod wording;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, Page};
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Outcome, Script};

use frame::Frame;
use portrait::Portrait;
use reading::Reading;
use slip::Slip;
pub use symptom::{Symptom, SymptomKind};
pub use trend::{Hint, Trend};

/// What checking makes of one page.
#[derive(Clone, Debug, Default)]
pub struct Examination {
    pub symptoms: Vec<Symptom>,
    /// For a [`Trend`]; `None` unless the page is of a kind with one record, and has that.
    pub hints: Option<Vec<Hint>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Health {
    /// The blocks and fields that gave something.
    fields: BTreeMap<FieldPath, Portrait>,
    frame: Frame,
}

#[derive(Default)]
pub(crate) struct Lapses<'p> {
    pub slips: Vec<(&'p FieldPath, Slip<'p>)>,
    /// The look-alikes of a block's records that its path does not take.
    pub lost: Vec<(&'p FieldPath, Node<'p>)>,
}

/// One field of a page under examination.
#[derive(Clone, Copy)]
struct Case<'a, 'p> {
    health: &'a Health,
    reading: &'a Reading<'p>,
    portrait: &'a Portrait,
    column: &'a reading::Column<'p>,
}

impl<'a, 'p> Case<'a, 'p> {
    fn symptom(&self, kind: SymptomKind, text: String) -> Symptom {
        Symptom { field: self.column.field.clone(), kind, text }
    }

    /// The other fields of the same block.
    fn siblings(self) -> impl Iterator<Item = Case<'a, 'p>> {
        self.health.cases(self.reading).filter(move |other| {
            other.column.parent == self.column.parent
                && other.column.field != self.column.field
                && !other.portrait.is_block
        })
    }
}

impl Health {
    pub fn of(script: &Script, schema: &Schema, page: &Page, outcome: &Outcome) -> Self {
        let mut fields = script.fields();
        fields.sort();
        let reading =
            Reading::of(schema, page, outcome, fields.iter().map(|field| (field, true)), false);
        let portraits = reading.columns.iter().filter_map(|column| {
            let field = schema.field(column.field)?;
            (field.is_block() || script.reads_page(column.field))
                .then(|| (field.path.clone(), Portrait::of(&field, &reading, column)))
        });
        Self {
            fields: portraits.collect(),
            frame: Frame::of(&reading, &schema.record(), has_records(schema, outcome)),
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (field, portrait) in other.fields {
            self.fields.entry(field).or_default().merge(portrait);
        }
        self.frame.merge(other.frame);
    }

    /// Gives up whatever would speak against a page that is known to be right.
    pub fn tolerate(&mut self, schema: &Schema, page: &Page, outcome: &Outcome) {
        let fields: Vec<_> = self.fields.keys().cloned().collect();
        let reading = Reading::of(
            schema,
            page,
            outcome,
            fields.iter().map(|field| (field, true)),
            self.frame.is_list(),
        );
        for (portrait, column) in self.fields.values_mut().zip(&reading.columns) {
            portrait.clues.retain(|clue| clue.is_telling(&reading, column));
        }
        // Each symptom may hide another.
        let mut has_changed = has_records(schema, outcome);
        while std::mem::take(&mut has_changed) {
            for Symptom { field, kind, .. } in self.examine(schema, page, outcome).symptoms {
                has_changed |= self.fields.entry(field).or_default().tolerated.insert(kind);
            }
        }
    }

    pub fn retain(&mut self, holds: impl Fn(&FieldPath) -> bool) {
        self.fields.retain(|field, _| holds(field));
    }

    /// An edited rule may compute its values, and with other filters it gives them another form.
    pub fn allow_for_edit(&mut self, field: &FieldPath, has_other_filters: bool) {
        let Some(portrait) = self.fields.get_mut(field).filter(|it| !it.is_block) else { return };
        (portrait.is_located, portrait.habits) = (false, None);
        if has_other_filters {
            (portrait.look, portrait.below) = Default::default();
        }
    }

    pub fn examine(&self, schema: &Schema, page: &Page, outcome: &Outcome) -> Examination {
        let (record, has_records) = (schema.record(), has_records(schema, outcome));
        let (mut symptoms, mut hints) = (Vec::new(), None);
        if has_records {
            let reading = self.reading(schema, page, outcome);
            symptoms.extend(self.cases(&reading).flat_map(symptom_of));
            let is_unremarked =
                |case: &Case| symptoms.iter().all(|it| it.field != *case.column.field);
            let cases = self.cases(&reading).filter(is_unremarked);
            hints = (!reading.is_list).then(|| cases.filter_map(trend::hint).collect());
        } else {
            let text = self.frame.doubt_about_empty(page);
            let kind = SymptomKind::NothingFound;
            symptoms.extend(text.map(|text| Symptom { field: record.clone(), kind, text }));
        }
        let wall = self.frame.wall(page, !symptoms.is_empty() || !has_records);
        let tolerated = self.fields.get(&record).map(|portrait| &portrait.tolerated);
        match wall.filter(|(kind, _)| !has_records || tolerated.is_none_or(|it| !it.contains(kind)))
        {
            Some((kind, text)) => {
                Examination { symptoms: vec![Symptom { field: record, kind, text }], hints: None }
            }
            None => Examination { symptoms, hints },
        }
    }

    /// Where the rules fail on single records, which a repair has to be shown.
    pub fn lapses<'p>(
        &'p self,
        schema: &'p Schema,
        page: &'p Page,
        outcome: &'p Outcome,
    ) -> Lapses<'p> {
        let (reading, mut lapses) = (self.reading(schema, page, outcome), Lapses::default());
        for case in self.cases(&reading) {
            let Case { portrait, column, .. } = case;
            lapses.slips.extend(slip::all(case).into_iter().map(|slip| (column.field, slip)));
            if portrait.is_block && !portrait.tolerated.contains(&SymptomKind::Lost) {
                lapses
                    .lost
                    .extend(lost::all(case).into_iter().map(|record| (column.field, record)));
            }
        }
        lapses
    }

    fn reading<'p>(
        &'p self,
        schema: &'p Schema,
        page: &'p Page,
        outcome: &'p Outcome,
    ) -> Reading<'p> {
        let fields = self.fields.iter().map(|(field, it)| (field, !it.is_located));
        Reading::of(schema, page, outcome, fields, self.frame.is_list())
    }

    fn cases<'a, 'p>(&'a self, reading: &'a Reading<'p>) -> impl Iterator<Item = Case<'a, 'p>> {
        let case = move |(portrait, column)| Case { health: self, reading, portrait, column };
        self.fields.values().zip(&reading.columns).map(case).filter(|case| case.portrait.values > 0)
    }
}

/// Records that a `where` refused count, and so do those that wait behind links.
fn has_records(schema: &Schema, outcome: &Outcome) -> bool {
    let Outcome { root, is_blank, refused, requests, .. } = outcome;
    !is_blank && (*refused > 0 || !requests.is_empty() || !schema.records(root).is_empty())
}

/// At most one symptom for a field, the most telling.
fn symptom_of(case: Case) -> Option<Symptom> {
    let checks = [
        misread::by_clue,
        gone::check,
        misread::by_values,
        lost::check,
        misread::twice,
        slip::check,
    ];
    let mut symptoms = checks.into_iter().filter_map(|check| check(case));
    symptoms.find(|symptom| !case.portrait.tolerated.contains(&symptom.kind))
}
