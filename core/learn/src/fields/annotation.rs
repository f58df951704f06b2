//! Proposes a rule's annotation: the label that its values stand by.

use wrapsmith_script::literal;

use super::Task;
use super::ranking::{Candidate, Ranked};
use super::test::Test;
use crate::MarkKind;
use crate::labels::{Label, label_before};
use crate::lesson::{Placed, Scope, spread};

/// ` annotation "Label"`, unless no string can hold the label.
pub(super) fn clause(label: &str) -> Option<String> {
    let quote = ['"', '\''].into_iter().find(|quote| !label.contains(*quote))?;
    Some(format!(" annotation {quote}{label}{quote}"))
}

/// The first marked value of each record; a list has its label only before that.
fn leading<'l, 'p>(values: &[Placed<'l, 'p>]) -> Vec<Placed<'l, 'p>> {
    let mut leading = values.to_vec();
    leading.sort_by_key(|placed| (placed.scope, placed.mark.place.shown.start));
    leading.dedup_by_key(|placed| placed.scope);
    leading
}

/// The label before every marked value. Unless it ends in a colon, other records must have it too.
pub(super) fn common_label<'p>(task: &Task<'_, 'p>, values: &[Placed<'_, 'p>]) -> Option<Label> {
    let leading = leading(values);
    let mut labels =
        spread(&leading, 8).map(|it| label_before(&it.mark.place, task.scopes[it.scope].region));
    let label = labels.next()?.filter(|label| !task.data().any(|text| label.says(text)))?;
    let is_in =
        |scope: &&Scope| scope.region.page().text_map().text_of(scope.region).contains(&label.text);
    // A lone small word, as in "from $80", may well be missing before a value.
    let is_a_name = label.text.contains(' ') || !label.text.starts_with(char::is_lowercase);
    let recurs =
        || spread(task.scopes, 24).filter(is_in).count() >= (task.scopes.len().min(24) / 4).max(2);
    let is_label =
        label.text.ends_with(':') || (label.is_evident || label.leads_in && is_a_name) && recurs();
    (labels.all(|other| other.is_some_and(|other| other.text == label.text)) && is_label)
        .then_some(label)
}

pub(super) fn picked_label<'l, 'p>(
    task: &Task<'l, 'p>,
    values: &[Placed<'l, 'p>],
) -> Option<&'l str> {
    let picked =
        task.marks.iter().rfind(|placed| placed.mark.kind == MarkKind::Label)?.mark.text.as_str();
    let names = |placed: &Placed| placed.mark.place.node.region().is_labelled(picked);
    (clause(picked).is_some() && leading(values).iter().any(names)).then_some(picked)
}

/// The rule with the label of its values, if that changes none of them.
pub(super) fn proposed<'p>(test: &Test<'_, '_, 'p>, plain: Ranked<'p>) -> Ranked<'p> {
    let in_path = plain.candidate.path_label.as_deref();
    // With no other record to confirm it, only an unmistakable label may become a condition.
    let common = test
        .summary
        .label
        .as_ref()
        .filter(|label| !test.is_alone() || label.text.ends_with(':') && !test.repeats());
    let Some(label) = in_path
        .or(common.map(|label| label.text.as_str()))
        .filter(|_| test.summary.picked_label.is_none())
    else {
        return plain;
    };
    let annotated = Candidate { label: Some(label.to_owned()), ..plain.candidate.clone() };
    let is_same = |other: &Ranked<'p>| {
        other.values.iter().zip(&plain.values).all(|(a, b)| {
            test.taken(a).iter().map(|it| &it.text).eq(test.taken(b).iter().map(|it| &it.text))
        })
    };
    let mut rules = starting_at(label, &annotated).into_iter().chain([annotated]);
    rules.find_map(|rule| Ranked::on(test, rule).filter(is_same)).unwrap_or(plain)
}

/// A rule that asks for both a position and a label loses the value wherever one before it is absent.
fn starting_at(label: &str, rule: &Candidate) -> Option<Candidate> {
    let [(path, filter)] = &rule.sources[..] else { return None };
    let is_position = |predicate: &str| {
        predicate.starts_with(|c: char| c.is_ascii_digit()) || predicate.starts_with("last()")
    };
    (rule.path_label.is_none() && path.split('[').skip(1).any(is_position)).then(|| Candidate {
        sources: vec![(format!("after({})", literal(label)), filter.clone())],
        path_label: Some(label.into()),
        ..rule.clone()
    })
}
