//! Paths that start at the value's label: `after('Phone:')`, `after('Featuring')/a`.

use wrapsmith_script::literal;

use super::{Proposal, Target, cheapest, descents, relative};
use crate::labels::label_before;

pub(super) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    let Some(label) = label_before(target.place, target.record).filter(|_| target.is_inside())
    else {
        return Vec::new();
    };
    let is_data = target.hints.data.iter().any(|text| label.says(text));
    if is_data || !target.place.is_visible() && !label.is_evident {
        return Vec::new();
    }
    let Some(beside) =
        target.record.after(&label.text).into_iter().find(|it| target.place.is_in(*it))
    else {
        return Vec::new();
    };
    let affinity = target.hints.vocabulary.affinity(&label.text);
    let doubt = match (label.text.ends_with([':', '：']), label.is_evident, label.leads_in) {
        (true, ..) => 0.55,
        (_, true, _) => 0.95,
        (.., true) => 1.2,
        _ => 1.6,
    };
    // Many words are more likely content than a label, and a list's label may be a sub-heading.
    let wordiness = 0.3 * label.text.matches(' ').count().saturating_sub(1) as f32;
    let unconfirmed = match (target.hints.is_alone, target.hints.repeats) {
        (true, true) => 0.5,
        (true, false) => 0.15,
        (false, _) => 0.0,
    };
    let cost = doubt * (1.0 - 0.6 * affinity) + wordiness + unconfirmed;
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
    starts.iter_mut().for_each(|start| start.label = Some(label.text.as_str().into()));
    starts.iter().flat_map(|start| target.via(start, beside, 8)).collect()
}
