//! Puts the learned rules into the script, but only in place of those that broke.

use std::collections::BTreeMap;

use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Diagnostic, RuleParts, Script};

use super::induction::Induction;
use super::reading::{Plain, Reading, leaves};
use super::slips::Slips;
use super::survey::Survey;
use crate::MarkedPage;

pub(super) struct Rewritten {
    pub script: Script,
    /// The rules that stand as the learner wrote them.
    pub learned: BTreeMap<FieldPath, String>,
}

pub(super) fn rewrite<'p>(
    (script, schema): (&Script, &Schema),
    induction: &Induction<'p>,
    surveys: &[Survey<'_, 'p>],
    pages: &[MarkedPage<'p>],
    slips: &Slips,
) -> Result<Rewritten, Diagnostic> {
    let read = |script: &Script| Plain::of(script, schema)?.read_all(pages);
    let is_block = |field: &FieldPath| schema.field(field).is_some_and(|it| it.is_block());
    let (blocks, fields): (Vec<_>, Vec<_>) =
        induction.rules.iter().partition(|rule| is_block(&rule.field));
    let mut script = script.clone();
    for rule in blocks {
        script = script.with_rule(schema, &rule.field, &rule.body)?;
    }

    let by_old_rules = read(&script)?;
    let is_as_learned = |field: &FieldPath, output: &[Reading<'p>]| {
        output.iter().zip(&induction.output).all(|(ours, learned)| ours.agrees_on(field, learned))
    };
    let is_as_recovered = |field: &FieldPath| {
        let mut all = surveys.iter().zip(&by_old_rules);
        all.all(|(survey, old)| {
            survey.find(field).is_some_and(|it| {
                !it.chosen.items.is_empty() && *it.chosen.items == *old.items(field)
            })
        })
    };
    for rule in &fields {
        let field = &rule.field;
        let is_complete = !slips.fields.contains_key(field);
        if is_as_learned(field, &by_old_rules) || is_complete && is_as_recovered(field) {
            continue;
        }
        let [own_cuts, new_cuts] = with_filters_of(script.rule(field), &rule.body)?;
        script = script.with_rule(schema, field, &own_cuts)?;
        if own_cuts != new_cuts && !is_as_learned(field, &read(&script)?) {
            script = script.with_rule(schema, field, &new_cuts)?;
        }
    }

    // The rule of a field that is gone may stay in case it returns, unless it now reads something else.
    for field in leaves(&script, schema).into_iter().map(|field| field.path) {
        let is_gone = surveys
            .iter()
            .all(|it| it.find(&field).is_some_and(|find| find.chosen.items.is_empty()));
        let reads_something = by_old_rules.iter().any(|old| !old.items(&field).is_empty());
        if is_gone && reads_something && fields.iter().all(|rule| rule.field != field) {
            script = script.without_rule(&field);
        }
    }
    let stands = |rule: &&crate::LearnedRule| script.rule(&rule.field) == Some(&rule.body);
    let learned = induction
        .rules
        .iter()
        .filter(stands)
        .map(|rule| (rule.field.clone(), rule.body.clone()))
        .collect();
    Ok(Rewritten { script, learned })
}

/// The new rule with the old one's conversions: first with the old cuts too, then with its own.
fn with_filters_of(old: Option<&str>, new: &str) -> Result<[String; 2], Diagnostic> {
    let Some(old) = old.and_then(|old| RuleParts::parse(old).ok()) else {
        return Ok([new.into(), new.into()]);
    };
    let (old, new) = (old.sources, RuleParts::parse(new)?);
    let with = |keeps_cuts: bool| {
        let mut parts = new.clone();
        let last = parts.sources.len() - 1;
        for (at, source) in parts.sources.iter_mut().enumerate() {
            // A default belongs to the last alternative, or it would hide the others.
            let own = old
                .iter()
                .max_by_key(|it| it.conversions.len())
                .into_iter()
                .flat_map(|it| &it.conversions);
            source
                .conversions
                .extend(own.filter(|it| at == last || !it.starts_with("default")).cloned());
            if keeps_cuts && !source.cuts.is_empty() && !old[0].cuts.is_empty() {
                source.cuts.clone_from(&old[0].cuts);
            }
        }
        parts.to_string()
    };
    Ok([with(true), with(false)])
}
