//! Finds the tokens that are labels or begin with one, and gives each label to what it names.

use std::collections::HashMap;

use super::tokens::{Gap, Row, TEXT, Token};
use crate::lesson::spread;
use crate::looks::Looks;

/// A value that is longer than this is not told from its neighbours by a label that is seen once.
const SHORT: usize = 70;
/// More different labels than this in one place are values.
const MOST_LABELS: usize = 40;
const COLONS: [char; 2] = [':', '：'];

/// Whether the text is a few words that could name a value.
pub(in crate::auto) fn is_wording(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().nth(40).is_none()
        && text.split(' ').count() <= 5
        && !text.contains(|c: char| c.is_numeric() || c == ',')
}

/// What says that some words are a label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    None,
    Markup,
    Colon,
}

/// The words with which a token begins, if they may be a label.
#[derive(Clone, Copy)]
struct Lead<'p> {
    words: &'p str,
    sign: Sign,
    /// The token has no other text.
    is_all: bool,
    /// The rest of the token's text, or else that of the next.
    value: &'p str,
}

impl<'p> Lead<'p> {
    fn of(token: &Token<'p>, next: Option<&Token<'p>>) -> Option<Self> {
        let first = token.first.region().visible_texts().next()?;
        let map = first.page().text_map();
        let own = if token.tag == TEXT { token.text } else { map.text_of(first.region()) };
        let words = own.split(COLONS).next()?.trim_end();
        let rest = token.text.get(words.len()..).filter(|_| is_wording(words))?.trim_start();
        let after =
            if rest.is_empty() { map.text()[token.shown().end..].trim_start() } else { rest };
        let mut around = first.ancestors().take_while(|up| token.first.contains(*up));
        let is_marked_up = around.clone().any(|up| {
            matches!(up.name(), "dt" | "th" | "label") && !up.is_heading()
                || up.classes().any(|class| class.to_ascii_lowercase().ends_with("label"))
        });
        let sign = match after.strip_prefix(COLONS) {
            Some(value) if !value.starts_with('/') => Sign::Colon,
            _ if around.any(|up| up.name() == "a") || words.len() > 4 && words.ends_with('.') => {
                return None;
            }
            _ if is_marked_up => Sign::Markup,
            _ => Sign::None,
        };
        let rest = rest.trim_start_matches(COLONS);
        let value = if rest.is_empty() { next.map_or("", |next| next.text) } else { rest };
        Some(Self { words, sign, is_all: rest.is_empty(), value })
    }
}

/// How the tokens of one tag that begin with the same words are spread.
#[derive(Default)]
struct Use<'p> {
    count: usize,
    rows: usize,
    last_row: Option<usize>,
    text: &'p str,
    is_text_varied: bool,
}

/// The tokens of one tag.
#[derive(Default)]
struct Family<'p> {
    size: usize,
    /// Those whose lead stands once in most rows, and how many such leads there are.
    steadily_led: usize,
    steady_leads: usize,
    is_varied: bool,
    /// What follows the leads that are marked up as labels.
    values: Vec<&'p str>,
}

struct Census<'p> {
    places: usize,
    uses: HashMap<(&'p str, &'p str), Use<'p>>,
    families: HashMap<&'p str, Family<'p>>,
    /// The tags whose leads, though marked up as labels, all stand before one kind of value. They
    /// are the names of records, as in a glossary.
    terms: Vec<&'p str>,
}

impl<'p> Census<'p> {
    fn of(rows: &[Row<'p>], leads: &[Vec<Option<Lead<'p>>>]) -> Self {
        let mut census = Self {
            places: rows.len(),
            uses: HashMap::new(),
            families: HashMap::new(),
            terms: Vec::new(),
        };
        for (number, (row, leads)) in rows.iter().zip(leads).enumerate() {
            for (token, lead) in row.iter().zip(leads) {
                let family = census.families.entry(token.tag).or_default();
                family.size += 1;
                let Some(lead) = lead else { continue };
                family.values.extend((lead.sign == Sign::Markup).then_some(lead.value));
                let used = census.uses.entry((token.tag, lead.words)).or_default();
                used.is_text_varied |= used.count > 0 && used.text != token.text;
                used.rows += usize::from(used.last_row.replace(number) != Some(number));
                (used.count, used.text) = (used.count + 1, token.text);
            }
        }
        for ((tag, _), used) in census.uses.iter().filter(|(_, it)| it.is_steady(rows.len())) {
            let family = census.families.entry(tag).or_default();
            family.steadily_led += used.count;
            family.steady_leads += 1;
            family.is_varied |= used.is_text_varied;
        }
        census.terms =
            census.families.iter().filter(|(_, it)| it.names_records()).map(|it| *it.0).collect();
        census
    }

    fn is_label(&self, token: &Token<'p>, lead: &Lead<'p>) -> bool {
        let (used, family) = (&self.uses[&(token.tag, lead.words)], &self.families[token.tag]);
        let is_steady = used.is_steady(self.places);
        let is_common = used.count >= 2 && used.rows * 5 >= self.places;
        match (lead.is_all, lead.sign) {
            (_, Sign::Markup) if !is_common && self.terms.contains(&token.tag) => false,
            (true, _) if token.tag == "li" => false,
            (true, Sign::None) => {
                // An optional value's label is marked up as the steady ones are.
                let is_like_others = is_common
                    && used.count == used.rows
                    && !token.is_block()
                    && token.tag != TEXT
                    && family.steadily_led * 2 > family.size;
                is_like_others
                    || is_steady && !token.first.is_cell() && used.rows * 10 >= self.places * 9
            }
            (true, _) => is_common || !token.is_block() || matches!(token.tag, "dt" | "th" | "td"),
            (false, _) if used.count > used.rows && token.is_rich() => false,
            (false, Sign::None) => {
                is_steady
                    && family.is_varied
                    && family.steadily_led * 2 >= family.size
                    && family.steady_leads <= MOST_LABELS
            }
            (false, _) if is_common && (is_steady || token.text.len() < 3 * SHORT) => true,
            (false, _) if token.tag == "tr" => {
                token.first.children().filter(|it| it.is_cell()).count() == 2
            }
            (false, _) => self.places < 5 && token.text.len() < SHORT && !token.is_heading(),
        }
    }
}

impl Use<'_> {
    /// Once in most places.
    fn is_steady(&self, places: usize) -> bool {
        self.rows == self.count && self.rows >= 2 && self.rows * 5 >= places * 3
    }
}

impl Family<'_> {
    fn names_records(&self) -> bool {
        let Some((first, others)) = self.values.split_first().filter(|it| it.1.len() >= 2) else {
            return false;
        };
        let looks = Looks::of(&[first], false);
        let is_alike = spread(others, 12).all(|value| looks.oddness(value) < 0.35);
        self.steadily_led == 0 && (is_alike || others.len() > MOST_LABELS)
    }
}

pub(super) fn attach<'p>(rows: &mut [Row<'p>]) {
    let leads_of =
        |row: &Row<'p>| (0..row.len()).map(|at| Lead::of(&row[at], row.get(at + 1))).collect();
    let leads: Vec<Vec<_>> = rows.iter().map(leads_of).collect();
    let census = Census::of(rows, &leads);
    for (row, leads) in rows.iter_mut().zip(leads) {
        // A lone text has no neighbours to be told from.
        if matches!(&row[..], [only] if only.tag == TEXT) {
            continue;
        }
        for (token, lead) in row.iter_mut().zip(leads) {
            if let Some(lead) = lead.filter(|lead| census.is_label(token, lead)) {
                token.label = Some(lead.words);
                (token.is_label, token.holds_label) = (lead.is_all, !lead.is_all);
            }
        }
        hand_on(row);
    }
}

/// A heading names its section, a `dt` its `dd`s, and another label its line or else the next.
fn hand_on(row: &mut Row<'_>) {
    for at in 0..row.len() {
        let (label, rest) = row[at..].split_at_mut(1);
        let label = &label[0];
        if !label.is_label && (!label.holds_label || label.is_block()) {
            continue;
        }
        let heads = label.is_label && label.is_block() && label.is_heading();
        let is_named = |(after, token): &(usize, &mut Token)| match () {
            () if token.is_label && (!heads || token.is_heading()) => false,
            () if label.tag == "dt" => token.tag == "dd",
            () if heads && !label.first.is_cell() => token.tag != label.tag || !token.is_heading(),
            () if *after == 0 && label.is_label => {
                label.text.ends_with(COLONS)
                    || token.text.len() < SHORT
                    || matches!(token.tag, "ul" | "ol" | "td")
            }
            () => token.gap == Gap::None && !token.holds_label,
        };
        for (_, token) in rest.iter_mut().enumerate().take_while(is_named) {
            token.label = token.label.or(label.label);
        }
    }
}
