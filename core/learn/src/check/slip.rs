//! A rule that is right on most records and slips on a few, as on an item whose sale price has other markup.

use foldhash::HashSet;
use wrapsmith_page::{Node, Region};

use super::{
    Case, Symptom, SymptomKind,
    clue::Clue,
    habits::{Habits, Likes, as_shown},
    reading::{Item, element_of, overlap},
    stranger::is_labelled_otherwise,
    wording,
};
use crate::outcome::quoted;

pub(crate) struct Slip<'p> {
    record: usize,
    /// What the rule reads there.
    read: Option<String>,
    /// What looks more like the value, and where it stands.
    pub shown: Option<(Region<'p>, String)>,
}

impl Slip<'_> {
    pub(super) fn kind(&self) -> SymptomKind {
        if self.read.is_some() { SymptomKind::Misread } else { SymptomKind::Gone }
    }

    pub fn described(&self) -> String {
        let (record, read) =
            (self.record + 1, self.read.as_deref().map_or("nothing".into(), quoted));
        match &self.shown {
            Some((_, text)) => {
                format!("record {record} gives {read}, while it shows {}", quoted(text))
            }
            None => {
                format!("record {record} gives {read}, from other markup than the approved records")
            }
        }
    }
}

pub(super) fn check(case: Case) -> Option<Symptom> {
    let slip = all(case).into_iter().next()?;
    Some(case.symptom(slip.kind(), slip.described()))
}

pub(super) fn all<'p>(case: Case<'_, 'p>) -> Vec<Slip<'p>> {
    let Case { reading, column, portrait, .. } = case;
    if portrait.is_block {
        return Vec::new();
    }
    let search = portrait.habits.as_ref().map(|habits| Search {
        case,
        habits,
        likes: Likes::new(habits, column),
    });
    let holders = reading.holders(column).len();
    let lacking =
        if holders > column.filled().max(1) { reading.lacking(column) } else { Vec::new() };
    let missed = lacking.into_iter().filter_map(|record| {
        let shown = at_a_clue(case, search.as_ref(), record)
            .or_else(|| search.as_ref()?.elsewhere(record))?;
        Some(Slip { record, read: None, shown: Some(shown) })
    });
    let singles = search.iter().filter(|_| !portrait.repeats);
    let mut slips: Vec<_> = missed.chain(singles.flat_map(Search::misread)).collect();
    slips.retain(|slip| !portrait.tolerated.contains(&slip.kind()));
    slips
}

fn at_a_clue<'p>(
    case: Case<'_, 'p>,
    search: Option<&Search>,
    record: usize,
) -> Option<(Region<'p>, String)> {
    let Case { reading, column, portrait, .. } = case;
    let look = portrait.look.as_ref().filter(|it| !it.are_links)?;
    let value_in = |text: String| match search.filter(|it| it.habits.are_figures()) {
        Some(search) => search.likes.in_text(&text).map(str::to_owned),
        None => Some(text).filter(|text| look.is_familiar(text) && !wording::says_nothing(text)),
    };
    // To find a column, the whole table would have to be laid out.
    let clues = portrait.clues.iter().filter(|clue| !matches!(clue, Clue::Column(_)));
    let mut spots = clues.flat_map(|clue| clue.spots(reading.scope(column, record)));
    spots.find_map(|spot| Some((spot, value_in(spot.text())?)))
}

struct Search<'a, 'p> {
    case: Case<'a, 'p>,
    habits: &'a Habits,
    likes: Likes<'a, 'p>,
}

impl<'p> Search<'_, 'p> {
    fn misread(&self) -> Vec<Slip<'p>> {
        let (mut outlines, mut words) = (HashSet::default(), HashSet::default());
        // One look serves for all figures that are written alike, and for all copies of a word.
        let is_new = |item: &&Item<'p>| match self.habits.are_figures() {
            true => item.region.is_some_and(|region| outlines.insert(outline(region, item.text))),
            false => words.insert(item.text),
        };
        self.case.column.items.iter().filter(is_new).filter_map(|item| self.judge(item)).collect()
    }

    fn judge(&self, item: &Item<'p>) -> Option<Slip<'p>> {
        let (read, element, record) = (as_shown(item)?, element_of(item.region?), item.holder);
        let slip = |shown| Some(Slip { record, read: Some(read.clone()), shown });
        let is_like = match self.habits.are_figures() {
            true => read.split(' ').chain([&*read]).any(|text| self.likes.in_text(text).is_some()),
            false => self.case.portrait.look.as_ref().is_none_or(|look| look.has(item.text)),
        };
        if !is_like && let Some(shown) = self.elsewhere(record) {
            return slip(Some(shown));
        }
        if !self.habits.are_figures() || self.habits.is_home(element) {
            return None;
        }
        let is_read = |text: &Node| {
            text.value().contains(char::is_numeric) && read.contains(text.value().trim())
        };
        let (struck, plain): (Vec<_>, Vec<_>) = item
            .region?
            .visible_texts()
            .filter(is_read)
            .partition(|it| self.habits.is_struck_out(*it));
        if !struck.is_empty() {
            let own = plain.first().map(|text| (text.region(), text.text()));
            return slip(own.or_else(|| self.elsewhere(record)));
        }
        // The cents in a `sup`, or an old price beside the new. Values that are set alike are a list.
        let setting = |text: &Node<'p>| {
            text.parent().filter(|it| !it.is_block()).map(|it| (it.name(), it.class_attribute()))
        };
        if plain.iter().any(|text| setting(text) != setting(&plain[0]))
            && self.likes.in_text(&read) != Some(&read)
        {
            return slip(None);
        }
        let at_home =
            self.elsewhere(record).filter(|(text, _)| self.habits.is_home(element_of(*text)));
        slip(Some(at_home?))
    }

    /// Text in a record that is like the field's values, and has no other business there.
    fn elsewhere(&self, record: usize) -> Option<(Region<'p>, String)> {
        let Case { reading, column, portrait, .. } = self.case;
        let is_in_other_column = |text: Node| {
            portrait
                .clues
                .iter()
                .any(|it| matches!(it, Clue::Column(_)) && !it.marks(text.region()))
        };
        let (text, value) =
            self.likes.in_record(reading, column, record).find(|(text, value)| {
                !self.habits.is_haunt(*text)
                    && !self.habits.is_struck_out(*text)
                    && !self.is_anothers(*text, value, record)
                    && !is_labelled_otherwise(*text, value, reading, column)
                    && !is_in_other_column(*text)
            })?;
        Some((text.region(), value.into()))
    }

    /// Whether another field takes the text, and has reason to.
    fn is_anothers(&self, text: Node<'p>, value: &str, record: usize) -> bool {
        self.case.siblings().any(|other| {
            let takes = |item: &&Item<'p>| item.region.is_some_and(|it| overlap(it, text.region()));
            let is_at_ease = |item: &Item| {
                item.text != value
                    || other.portrait.look.as_ref().is_none_or(|it| it.is_familiar(value))
            };
            other.column.in_holder(record).iter().filter(takes).any(is_at_ease)
        })
    }
}

/// A quick hash of a value's markup and form. It is taken of every figure on every page.
fn outline(region: Region<'_>, value: &str) -> u64 {
    let (first, last) =
        (region.first(), region.descendants().next_back().unwrap_or(region).first());
    let markup = (last.id().index() - first.id().index()) << 16 | first.class_attribute().len();
    let with_form = |hash: u64, text: &str| {
        let mix = |(hash, before): (u64, u8), byte: u8| {
            let class = if byte.is_ascii_digit() { b'9' } else { byte.min(b'A') };
            (if class == before { hash } else { hash.rotate_left(7) ^ u64::from(class) }, class)
        };
        text.bytes().take(16).fold((hash, 0), mix).0
    };
    // A filter may have made the same of different texts.
    let shown = last.value().trim_ascii();
    let hash = with_form(markup as u64, value);
    if shown.len() == value.len() { hash } else { with_form(hash, shown) }
}
