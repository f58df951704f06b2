//! What the values of a rule, on marked and unmarked records alike, hold against it. A kind of
//! evidence is one function and one line in [`EVIDENCE`]. It gives zero or more, in the units of a
//! path's cost, and depends on the values alone.

mod fill;
mod likeness;
mod lists;

use super::test::{Test, Values};

type Evidence = for<'p> fn(&Test<'_, '_, 'p>, &Values<'p>) -> f32;

const EVIDENCE: &[Evidence] = &[
    fill::missing,
    fill::ambiguous,
    fill::distant,
    fill::overreaching,
    likeness::odd_values,
    likeness::odd_remainders,
    likeness::unlabelled,
    likeness::borrowed,
    lists::strays,
    lists::repeated,
    lists::left_out,
    lists::beyond_the_marks,
];

pub(super) fn against<'p>(test: &Test<'_, '_, 'p>, values: &Values<'p>) -> f32 {
    EVIDENCE.iter().map(|evidence| evidence(test, values)).sum()
}

/// The weight of `faults` among `all`. The first counts most: one fault in a thousand records
/// already tells two rules apart.
fn weigh(faults: f32, all: usize) -> f32 {
    faults.ln_1p() + 1.5 * faults / all.max(1) as f32
}
