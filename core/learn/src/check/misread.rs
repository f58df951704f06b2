//! Does a rule read something else than it did, such as another field?

use std::collections::HashSet;

use super::{
    Case, Symptom, SymptomKind,
    reading::overlap,
    symptom::name_of,
    values::{ENOUGH, Values, form, ranking},
};
use crate::{lesson::spread, outcome::quoted};

/// A value is not where a clue points, while something else is. A clue that was merely renamed points at nothing.
pub(super) fn by_clue(case: Case) -> Option<Symptom> {
    let Case { reading, column, portrait, .. } = case;
    let is_astray = |holder| {
        let items = column.in_holder(holder);
        let first = items.first()?.region?;
        let clue = portrait.clues.iter().find(|clue| !clue.marks(first))?;
        let spots = clue.spots(reading.scope(column, holder));
        let is_taken =
            |spot: &_| items.iter().filter_map(|it| it.region).any(|it| overlap(it, *spot));
        let text = spots.first().filter(|_| !spots.iter().any(is_taken))?.text();
        if text.contains(items[0].text) {
            return None;
        }
        let marks_it = |other: &Case| {
            other.portrait.clues.iter().any(|it| !portrait.clues.contains(it) && it.marks(first))
        };
        let reads = quoted(items[0].text);
        let (kind, reads) = match case.siblings().find(marks_it) {
            Some(other) => (
                SymptomKind::Swapped,
                format!("{reads}, which is the {}", name_of(other.column.field)),
            ),
            None => (SymptomKind::Misread, reads),
        };
        Some(case.symptom(kind, format!("reads {reads}, while {clue} has {}", quoted(&text))))
    };
    let mut tried: Vec<_> = spread(&column.items, 3).map(|item| item.holder).collect();
    tried.dedup();
    tried.into_iter().find_map(is_astray)
}

pub(super) fn by_values(case: Case) -> Option<Symptom> {
    let look = case.portrait.look.as_ref()?;
    let texts: Vec<_> = spread(&case.column.items, 12).map(|item| item.text).collect();
    let first = texts.first()?;
    let swapped = |other: Case, why: &str| {
        let text = format!("seems to read the {}: {why}", name_of(other.column.field));
        case.symptom(SymptomKind::Swapped, text)
    };
    if let Some(other) = case.siblings().find(|other| has_overtaken(case, *other)) {
        return Some(swapped(other, "it was the smaller of the two, and is now the greater"));
    }
    if let Some(other) = case.siblings().find(|other| has_words_of(look, *other, &texts)) {
        return Some(swapped(other, &format!("it now has values such as {}", quoted(first))));
    }
    let was = || quoted(look.examples.first().map_or("", String::as_str));
    if is_now_constant(case, look, &texts) {
        let text =
            format!("is {} every time, where it had values such as {}", quoted(first), was());
        return Some(case.symptom(SymptomKind::Misread, text));
    }
    let odd = if look.are_links { Vec::new() } else { look.odd_among(&texts) };
    let is_sure = match case.portrait.values.min(texts.len()) {
        _ if odd.is_empty() => false,
        ENOUGH.. => 2 * odd.len() >= texts.len(),
        _ => odd.len() == texts.len() && (case.portrait.values >= 2 * ENOUGH || has_moved(case)),
    };
    let why = format!(
        "it now has values such as {}, unlike {}",
        quoted(odd.first().filter(|_| is_sure)?),
        was()
    );
    let fits = |other: &Case| {
        other.portrait.look.as_ref().is_some_and(|it| odd.iter().all(|text| it.is_familiar(text)))
            && other
                .portrait
                .look
                .as_ref()
                .zip(other.column.items.first())
                .is_some_and(|(it, item)| !it.is_familiar(item.text))
    };
    Some(match case.siblings().find(fits) {
        Some(other) => swapped(other, &why),
        None => case.symptom(SymptomKind::Misread, format!("reads something else: {why}")),
    })
}

/// Two amounts, such as a price and a list price, have changed their order in every record.
fn has_overtaken(case: Case, other: Case) -> bool {
    case.portrait.below.contains(other.column.field)
        && ranking(case.column, other.column, 1).0 == 0
        && matches!(ranking(case.column, other.column, 30), (0, 3..))
}

/// Most texts are values that the other field had, and this one never.
fn has_words_of(own: &Values, other: Case, texts: &[&str]) -> bool {
    let Some(theirs) = other.portrait.look.as_ref().filter(|it| it.has(texts[0])) else {
        return false;
    };
    let is_apart = !own.examples.iter().any(|text| theirs.has(text));
    let borrowed = texts.iter().filter(|text| theirs.has(text) && form(text) == "a").count();
    let gave_up = other.column.items.first().is_none_or(|item| !theirs.has(item.text));
    is_apart && gave_up && 2 * borrowed > texts.len()
}

/// Names or links that all differed are now one, such as "Add to basket". One day's records may well share a date.
fn is_now_constant(Case { portrait, .. }: Case, look: &Values, texts: &[&str]) -> bool {
    texts.len() >= ENOUGH
        && portrait.values >= ENOUGH
        && 10 * look.distinct >= 9 * portrait.values
        && texts.iter().all(|text| *text == texts[0])
        && (look.are_links || form(texts[0]) == "a")
}

/// The value has none of its clues, or the page is built anew.
fn has_moved(Case { health, reading, portrait, column }: Case) -> bool {
    let is_marked = |region| portrait.clues.iter().any(|clue| clue.marks(region));
    !column.regions().take(1).any(is_marked)
        && (!portrait.clues.is_empty() || health.frame.share_kept(reading.page) < 0.6)
}

/// As when a page has gained a second copy of its list for small screens.
pub(super) fn twice(case: Case) -> Option<Symptom> {
    let items = case.column.in_holder(case.column.items.first()?.holder);
    let first = items.first()?.element?;
    if !items[1..].iter().any(|item| item.element == Some(first)) {
        return None;
    }
    let distinct =
        items.iter().map(|item| format!("{:?}", item.element)).collect::<HashSet<_>>().len();
    let text = format!("only {distinct} of the {} found differ; the rest are copies", items.len());
    let is_telling = case.portrait.is_block || items.len() >= ENOUGH;
    (is_telling && 5 * distinct <= 3 * items.len())
        .then(|| case.symptom(SymptomKind::Repeated, text))
}
