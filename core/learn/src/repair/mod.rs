//! Mends a wrapper whose site has changed, in the four steps of SG-WRAM (Meng, Hu and Li, 2003).
//!
//! 1. `features` notes what each field is like while the wrapper works; the profile keeps that.
//! 2. `recovery` sorts a new page into `series` of like items, and scores them by the `evidence`.
//! 3. `configuration` groups the best into records, by a joint `assignment` of fields to them.
//! 4. `induction` hands a few of those records to the learner as marks.
//!
//! `rewrite` then changes only the rules that broke, and `verdict` says how sure each is.

mod align;
mod alternatives;
mod configuration;
mod edges;
mod evidence;
mod features;
mod induction;
mod outcome;
mod parts;
mod reading;
mod recovery;
mod rewrite;
mod series;
mod setting;
mod slips;
mod survey;
mod teaching;
mod verdict;

use wrapsmith_schema::Schema;
use wrapsmith_script::Script;

pub use alternatives::with_old_rules;
pub(crate) use features::Features;
pub use outcome::{
    FieldFeature, FieldRepair, FieldState, Mending, RecoveredBlock, RecoveredItems, RepairError,
    Steps,
};

use crate::facts::Facts;
use crate::{MarkedPage, Profile};
use reading::Plain;
use rewrite::Rewritten;
use slips::Slips;
use survey::Survey;
use verdict::Judge;

/// Mends `script` for new pages. Their marks are the author's corrections, which outweigh all evidence.
pub fn repair(
    script: &Script,
    schema: &Schema,
    profile: &Profile,
    pages: &[MarkedPage<'_>],
) -> Result<Mending, RepairError> {
    let (plain, features) = (Plain::of(script, schema)?, &profile.features);
    let facts: Vec<Facts> = pages.iter().map(|marked| Facts::of(marked.page)).collect();
    let surveyed = pages.iter().zip(&facts).zip(plain.read_all(pages)?);
    let surveys: Vec<Survey> = surveyed
        .map(|((page, facts), old)| Survey::new(&plain, features, facts, *page, old))
        .collect();

    let attempt = |slips: &Slips| -> Result<_, RepairError> {
        let induction = induction::induce(&plain, &surveys, pages, slips)?;
        let rewritten = rewrite::rewrite((script, schema), &induction, &surveys, pages, slips)?;
        Ok((induction, rewritten))
    };
    let first = attempt(&Slips::default())?;
    let slips = Slips::of((script, &first.1.script), schema, profile, pages)?;
    let (induction, Rewritten { script: mended, learned }) =
        if slips.fields.is_empty() { first } else { attempt(&slips)? };
    let output = Plain::of(&mended, schema)?.read_all(pages)?;
    let judge = Judge {
        slips: &slips,
        profile,
        old: script,
        new: &mended,
        surveys: &surveys,
        rules: &induction.rules,
        output: &output,
    };
    let is_new = |path: &_| script.span(path).is_none();
    let mut paths = script.fields();
    paths.extend(mended.fields().into_iter().filter(is_new));
    paths.retain(|path| script.reads_page(path) || mended.reads_page(path));
    let fields =
        paths.iter().filter_map(|path| schema.field(path)).map(|it| judge.field(&it)).collect();

    let numbered = || surveys.iter().enumerate();
    let steps = Steps {
        features: script.fields().iter().filter_map(|field| features.described(field)).collect(),
        items: numbered().flat_map(|(page, survey)| survey.recovered_items(page)).collect(),
        blocks: numbered().flat_map(|(page, survey)| survey.recovered_blocks(page)).collect(),
        rules: induction.rules,
    };
    Ok(Mending { script: mended, fields, marks: induction.marks, learned, steps })
}
