//! Has a field gone missing, or do these records just not have it?

use wrapsmith_page::Node;

use super::{Case, Symptom, SymptomKind, namesake, stated, stranger, values::ENOUGH, wording};
use crate::{lesson::spread, outcome::quoted};

/// How many of the records without the field are searched for it.
const SEARCHED: usize = 4;

pub(super) fn check(case: Case) -> Option<Symptom> {
    let Case { reading, column, portrait, .. } = case;
    let (holders, filled) = (reading.holders(column).len(), column.filled());
    let expected = portrait.fill_rate() * holders as f32;
    if filled == holders
        || portrait.is_block && reading.has_refused
        || filled as f32 > 0.9 * expected
    {
        return None;
    }
    let lacking = reading.lacking(column);
    let reason = clue_remains(case, &lacking).or_else(|| match holders {
        1 => is_stated(case)
            .or_else(|| slot_is_filled(case))
            .or_else(|| namesake::newcomer(case))
            .or_else(|| is_unlike_the_site(case))
            .or_else(|| stranger::newcomer(case)),
        _ => text_remains(case, &lacking, expected).or_else(|| is_unlikely(case)),
    })?;
    let count =
        if holders == 1 { "not found".into() } else { format!("{filled} of {holders} found") };
    Some(case.symptom(SymptomKind::Gone, format!("{count}; {reason}")))
}

fn clue_remains(Case { reading, column, portrait, .. }: Case, lacking: &[usize]) -> Option<String> {
    portrait.clues.iter().find_map(|clue| {
        let spots = spread(lacking, SEARCHED).flat_map(|at| clue.spots(reading.scope(column, *at)));
        // "n/a" under the label is an honest absence.
        let text = spots.map(|spot| spot.text()).find(|text| !wording::says_nothing(text))?;
        Some(format!("{clue} is still on the page, with {}", quoted(&text)))
    })
}

/// The records that lack the field have as much more text as its values would be.
fn text_remains(case: Case, lacking: &[usize], expected: f32) -> Option<String> {
    let Case { reading, column, portrait, .. } = case;
    let missed = expected - column.filled() as f32;
    if missed < 2.0 || missed < 0.25 * expected {
        return None;
    }
    let spare: Vec<_> = spread(lacking, 50).map(|at| reading.spare_texts(column, *at)).collect();
    let more = spare.iter().sum::<usize>() as f32 / spare.len() as f32
        - portrait.spare_texts as f32 / 100.0;
    (more >= 0.6 * missed / lacking.len() as f32)
        .then(|| "the records without it hold text that no rule takes".into())
}

fn is_unlikely(Case { reading, column, portrait, .. }: Case) -> Option<String> {
    let fewer = portrait.holders.min(reading.holders(column).len());
    (column.items.is_empty() && fewer >= ENOUGH && portrait.fill_rate() >= 0.95)
        .then(|| format!("{} of {} approved records had it", portrait.filled, portrait.holders))
}

fn is_stated(case: Case) -> Option<String> {
    let property = case.portrait.property.as_ref()?;
    let mut shown = stated::shown_values(case.reading.page, property);
    let items = || case.reading.columns.iter().flat_map(|column| &column.items);
    shown.retain(|text| !items().any(|item| stated::agree(item.text, text)));
    let text = quoted(shown.first()?);
    Some(format!("the page's own data gives {text} as its {property}, and the page shows it"))
}

fn slot_is_filled<'p>(Case { reading, portrait, .. }: Case<'_, 'p>) -> Option<String> {
    let look = portrait.look.as_ref()?;
    let is_taken = |element: &Node<'p>| reading.takes(element.region());
    let found =
        portrait.slots.iter().filter_map(|slot| slot.find(reading.page)).filter(|it| !is_taken(it));
    let text = found
        .map(Node::text)
        .find(|it| !wording::says_nothing(it) && look.odd_among(&[it]).is_empty())?;
    Some(format!("{} stands where it stood", quoted(&text)))
}

/// With one record there are no odds, so the page around it must tell.
fn is_unlike_the_site(Case { health, reading, portrait, column }: Case) -> Option<String> {
    let kept = health.frame.share_kept(reading.page);
    if kept < 0.6 {
        return Some(format!("the page keeps only {:.0}% of its old template", 100.0 * kept));
    }
    let all: usize = health.fields.values().map(|other| other.bulk).sum();
    let is_substance = !reading.is_list
        && portrait.filled == portrait.holders
        && (4 * portrait.bulk >= all && portrait.bulk >= 100 * portrait.filled
            || portrait.values >= 5 * portrait.filled && 10 * portrait.bulk >= all);
    (is_substance && !health.frame.denies(reading.page, column.field))
        .then(|| "it was a main part of every approved page".into())
}
