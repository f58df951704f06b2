//! How sure the learner is of a field's rule, and which record would settle it.

use wrapsmith_page::Node;
use wrapsmith_script::Found;

use super::ranking::Ranked;
use super::search::RIVALRY;
use super::test::{ODD, Test};
use crate::MarkKind;
use crate::outcome::{Doubt, Verdict, quoted};

/// `whole` holds every record; the rivals were ranked on `sample`.
pub(super) fn verdict<'p>(
    whole: &Test<'_, '_, 'p>,
    winner: &Ranked<'p>,
    sample: &Test<'_, '_, 'p>,
    rivals: &[Ranked<'p>],
) -> Verdict<'p> {
    let models = whole.models(&winner.values);
    let doubts = (0..whole.scopes.len()).filter_map(|at| own_doubt(whole, winner, &models, at));
    let least = rivals.iter().map(Ranked::total).fold(f32::INFINITY, f32::min);
    let own = Ranked::on(sample, winner.candidate.clone()).map_or(least, |ranked| ranked.total());
    let contested = rivals
        .iter()
        .filter_map(|rival| contest(whole, winner, sample, rival, rival.total() - own));
    let doubt = doubts
        .chain(contested)
        .reduce(|most, doubt| if doubt.weight > most.weight { doubt } else { most });
    // On a page with one record, only the rule's meaning speaks for the next page.
    let brittleness = if whole.scopes.len() == 1 {
        (winner.candidate.cost + winner.evidence - 0.7) / 2.5
    } else {
        0.0
    };
    Verdict::new(doubt, brittleness, unmet(whole, winner))
}

fn unmet<'p>(test: &Test<'_, '_, 'p>, winner: &Ranked<'p>) -> Vec<String> {
    let mut unmet = Vec::new();
    for (at, found) in winner.values.iter().enumerate() {
        unmet.extend(test.missed(at, found).map(|mark| {
            format!("no rule gives {} along with the other values", quoted(&mark.text))
        }));
        let rejected =
            (0..test.taken(found).len()).filter(|index| test.is_rejected(at, found, *index));
        unmet.extend(
            rejected.map(|index| format!("no rule leaves out {}", quoted(&found[index].text))),
        );
    }
    let label = test
        .task
        .marks
        .iter()
        .rfind(|placed| placed.mark.kind == MarkKind::Label)
        .filter(|_| test.summary.picked_label.is_none());
    unmet.extend(label.map(|label| {
        format!("{} does not stand before the value or head its column", quoted(&label.mark.text))
    }));
    unmet
}

/// A required value that is missing, or one that looks unlike the marked ones.
fn own_doubt<'p>(
    test: &Test<'_, '_, 'p>,
    winner: &Ranked<'p>,
    models: &[Node<'p>],
    at: usize,
) -> Option<Doubt<'p>> {
    let (field, scope) = (test.task.field, test.scopes[at]);
    let doubt = |weight, text| Doubt { weight, scope, field: field.path.clone(), text };
    let taken = test.taken(&winner.values[at]);
    if taken.is_empty() {
        return (!field.is_optional()).then(|| {
            doubt(0.9, format!("No {} was found here. Does this record have one?", field.key()))
        });
    }
    let unmarked = taken.iter().filter(|value| !test.wanted[at].iter().any(|mark| mark.is(value)));
    let oddness = |value: &&Found<'p>| match value.region.filter(|_| test.repeats()) {
        Some(region) => (0.7 * test.summary.looks.oddness(&value.text))
            .max(0.5 - test.item_worth(models, scope, region)),
        None => test.summary.looks.oddness(&value.text),
    };
    let (oddness, value) =
        unmarked.map(|value| (oddness(&value), value)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (oddness >= ODD).then(|| {
        doubt(
            0.75 * oddness.min(1.0),
            format!(
                "Is {} the right {}? It looks unlike your examples.",
                quoted(&value.text),
                field.key()
            ),
        )
    })
}

/// The first record on which a rule that ranks nearly as well gives something else.
fn contest<'p>(
    whole: &Test<'_, '_, 'p>,
    winner: &Ranked<'p>,
    sample: &Test<'_, '_, 'p>,
    rival: &Ranked<'p>,
    margin: f32,
) -> Option<Doubt<'p>> {
    if margin >= RIVALRY {
        return None;
    }
    let name = whole.task.field.key();
    sample.chosen.iter().zip(&rival.values).find_map(|(&at, theirs)| {
        let (ours, theirs) = (whole.taken(&winner.values[at]), whole.taken(theirs));
        let only_in = |a: &[Found], b: &[Found]| {
            a.iter()
                .find(|value| b.iter().all(|other| other.text != value.text))
                .map(|value| quoted(&value.text))
        };
        let text = match (only_in(ours, theirs), only_in(theirs, ours)) {
            (Some(ours), Some(theirs)) => format!("Is the {name} {ours}, as taken, or {theirs}?"),
            (Some(ours), None) => format!("Is {ours} rightly taken as {name}?"),
            (None, Some(theirs)) => format!("Should {theirs} be taken as {name}? It is left out."),
            (None, None) => return None,
        };
        let weight = 0.85 - 0.6 * margin.max(0.0) / RIVALRY;
        Some(Doubt { weight, scope: whole.scopes[at], field: whole.task.field.path.clone(), text })
    })
}
