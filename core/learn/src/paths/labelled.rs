//! Paths that start at the value's label: `after('Phone:')`, `after('Featuring')/a`.

use wrapsmith_script::literal;

use super::{Proposal, Target, cheapest, descents, relative};
use crate::labels::label_before;

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    let Some(label) = label_before(target.place, target.record).filter(|_| target.is_inside())
    else {
        return Vec::new();
    };
    let Some(beside) =
        target.record.after(&label.text).into_iter().find(|it| target.place.is_in(*it))
    else {
        return Vec::new();
    };
    let affinity = target.hints.vocabulary.affinity(&label.text);
    let cost = if label.is_evident { 0.55 - 0.25 * affinity } else { 1.2 - 0.8 * affinity };
    let quoted = literal(&label.text);
    let mut starts = vec![Proposal::new(format!("after({quoted})"), cost)];
    // The same words may stand elsewhere on the page.
    for around in
        beside.first().ancestors().take_while(|around| target.record.contains(*around)).take(3)
    {
        let ways = cheapest(descents(target.record, around, target.hints), 2);
        let within = |way| {
            Proposal::new(
                format!("after({quoted}, {})", relative(target.record, way).text),
                cost + 0.7,
            )
        };
        starts.extend(ways.into_iter().filter(|way| !way.text.is_empty()).map(within));
    }
    starts.iter().flat_map(|start| target.via(start, beside, 8)).collect()
}
