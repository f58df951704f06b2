//! Whether values start and end where the old ones did. Sites add words, and nothing says if they belong.

use super::survey::Find;
use crate::item::Item;
use crate::lesson::spread;
use crate::outcome::quoted;

const SAMPLE: usize = 24;
/// Fewer values than this may share a word by chance.
const ENOUGH: usize = 4;

/// `is_taken` says whether another field reads a text.
pub(super) fn doubt<'p>(
    find: &Find<'_, 'p>,
    output: &[Item<'p>],
    is_taken: impl Fn(&Item<'p>) -> bool,
) -> Option<String> {
    let wanted = &find.sought.wanted;
    if wanted.values.are_dates() || !output.iter().all(Item::is_visible) {
        return None;
    }
    let sample: Vec<&Item> = spread(output, SAMPLE).collect();
    let was_whole = wanted.old.settings.iter().all(|it| it.between.is_none());
    let left_out = was_whole.then(|| left_out(&sample, is_taken)).flatten();
    left_out.or_else(|| taken_along(&sample, &wanted.old.values))
}

/// Most values are cut from a word in capitals that only a space parts from them: the `CV` of `CV 24-118`.
fn left_out<'p>(values: &[&Item<'p>], is_taken: impl Fn(&Item<'p>) -> bool) -> Option<String> {
    let affix = |item: &Item<'p>| {
        let page = item.node.page();
        let (text, whole) = (page.text_map().text(), page.text_map().range(item.node.region()));
        let before = text[whole.start..item.shown.start]
            .strip_suffix(' ')
            .and_then(|it| it.rsplit(' ').next());
        let before = before.map(|word| item.shown.start - 1 - word.len()..item.shown.start - 1);
        let after =
            text[item.shown.end..whole.end].strip_prefix(' ').and_then(|it| it.split(' ').next());
        let after = after.map(|word| item.shown.end + 1..item.shown.end + 1 + word.len());
        let words = before.into_iter().chain(after).filter(|word| !word.is_empty());
        words
            .map(|word| Item::shown(page, word))
            .find(|word| word.text.chars().all(char::is_uppercase) && !is_taken(word))
    };
    let cut: Vec<_> = values.iter().filter_map(|value| Some((value, affix(value)?))).collect();
    let (value, word) = cut.first().filter(|_| cut.len() * 2 > values.len())?;
    Some(format!("{} may belong to {}", quoted(&word.text), quoted(&value.text)))
}

/// All values start or end with a word that no old value had.
fn taken_along(values: &[&Item<'_>], old: &[String]) -> Option<String> {
    let first = &values.first().filter(|_| values.len().min(old.len()) >= ENOUGH)?.text;
    let edges: [fn(&str) -> Option<&str>; 2] =
        [|text| Some(text.split_once(' ')?.0), |text| Some(text.rsplit_once(' ')?.1)];
    let added = edges.into_iter().find_map(|edge| {
        edge(first).filter(|word| {
            word.contains(char::is_alphabetic)
                && values.iter().all(|it| edge(&it.text) == Some(word))
                && !old.iter().any(|it| it.to_lowercase().contains(&word.to_lowercase()))
        })
    })?;
    let differ = values.iter().any(|it| it.text != *first);
    differ.then(|| format!("every value now has {}, which may not belong to it", quoted(added)))
}
