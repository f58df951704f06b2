//! A few records of a list lack a field, as chance allows. Does one of them show a value all the same, as an item on
//! sale shows its price in other markup?

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, Region};

use super::{
    Case,
    clue::Clue,
    reading::{Column, Item, Reading, overlap},
    stranger::{is_labelled_otherwise, kind_of_place},
    values::form,
    wording,
};
use crate::{lesson::spread, outcome::quoted};

/// How many approved records are searched for figures.
const SURVEYED: usize = 300;
const MOST_FORMS: usize = 24;
/// The longest text that is searched for a figure.
const SHORT: usize = 50;

/// How a field's prices, dates or codes stand on the page, before any filter converts them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Figures {
    forms: BTreeSet<String>,
    /// The kinds of place in which records have other figures of those forms.
    haunts: BTreeSet<String>,
}

/// A value that its record shows, and that no rule takes.
pub(crate) struct Straggler<'p> {
    pub region: Region<'p>,
    pub text: String,
    record: usize,
}

impl Straggler<'_> {
    pub fn described(&self) -> String {
        format!("record {} has {} in other markup", self.record + 1, quoted(&self.text))
    }
}

impl Figures {
    /// `None` unless most values are figures, which their signs tell from other text.
    pub fn of<'p>(reading: &Reading<'p>, column: &Column<'p>) -> Option<Self> {
        let form_of = |item: &Item<'p>| {
            let region = item.region.filter(|it| it.has_text())?;
            let shown = region.page().text_map().text_of(region);
            pieces(words_around(item.text, shown).unwrap_or(shown))
                .map(form)
                .find(|form| form.len() > 2)
        };
        let forms: Vec<String> = spread(&column.items, MOST_FORMS).filter_map(form_of).collect();
        if 2 * forms.len() <= column.items.len().min(MOST_FORMS) {
            return None;
        }
        let figures = Self { forms: forms.into_iter().collect(), haunts: BTreeSet::new() };
        let holders: Vec<_> = (0..reading.holders(column).len()).collect();
        let others =
            spread(&holders, SURVEYED).flat_map(|at| figures.spare_in(reading, column, *at));
        let haunts = others.map(|(text, _)| kind_of_place(text)).collect();
        Some(Self { haunts, ..figures })
    }

    pub fn merge(&mut self, other: Self) {
        self.forms.extend(other.forms);
        self.haunts.extend(other.haunts);
    }

    fn find_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        pieces(text).find(|piece| self.forms.contains(&form(piece)))
    }

    /// Those of a record that no rule takes, each with its text node.
    fn spare_in<'p>(
        &self,
        reading: &Reading<'p>,
        column: &Column<'p>,
        holder: usize,
    ) -> impl Iterator<Item = (Node<'p>, &'p str)> {
        let is_taken = move |text: Node<'p>| {
            let fields = reading.columns.iter().filter(|other| other.parent == column.parent);
            let mut values =
                fields.flat_map(|other| other.in_holder(holder)).filter_map(|it| it.region);
            values.any(|region| overlap(region, text.region()))
        };
        let has_digit = |text: &Node| text.value().bytes().any(|byte| byte.is_ascii_digit());
        let texts = reading.scope(column, holder).visible_texts().filter(has_digit);
        let spare = texts.filter(move |text| !is_taken(*text));
        spare.filter_map(|text| Some((text, self.find_in(text.value().trim())?)))
    }
}

/// The whole words that hold a value: "£8.50" for "8.5".
fn words_around<'t>(value: &str, text: &'t str) -> Option<&'t str> {
    let at = text.find(value)?;
    let start = text[..at].rfind(' ').map_or(0, |space| space + 1);
    let after = at + value.len();
    Some(&text[start..text[after..].find(' ').map_or(text.len(), |space| after + space)])
}

/// A short text, and then each of its words.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let short = Some(text).filter(|text| text.len() <= SHORT);
    let all = short.into_iter().flat_map(|text| [text].into_iter().chain(text.split_whitespace()));
    all.map(|piece| piece.trim_end_matches(['.', ',', ';']))
}

pub(super) fn all<'p>(case: Case<'_, 'p>) -> impl Iterator<Item = Straggler<'p>> {
    let is_list = case.reading.holders(case.column).len() > 1 && !case.portrait.is_block;
    let lacking = if is_list { case.reading.lacking(case.column) } else { Vec::new() };
    lacking.into_iter().filter_map(move |record| {
        let (region, text) = at_a_clue(case, record).or_else(|| in_a_new_place(case, record))?;
        Some(Straggler { region, text, record })
    })
}

fn at_a_clue<'p>(
    Case { reading, column, portrait, .. }: Case<'_, 'p>,
    holder: usize,
) -> Option<(Region<'p>, String)> {
    let look = portrait.look.as_ref().filter(|it| !it.are_links)?;
    let value_in = |text: String| match &portrait.figures {
        Some(figures) => figures.find_in(&text).map(str::to_owned),
        None => Some(text).filter(|text| look.is_familiar(text) && !wording::says_nothing(text)),
    };
    // To find a column, the whole table would have to be laid out.
    let clues = portrait.clues.iter().filter(|clue| !matches!(clue, Clue::Column(_)));
    let mut spots = clues.flat_map(|clue| clue.spots(reading.scope(column, holder)));
    spots.find_map(|spot| Some((spot, value_in(spot.text())?)))
}

fn in_a_new_place<'p>(
    Case { reading, column, portrait, .. }: Case<'_, 'p>,
    holder: usize,
) -> Option<(Region<'p>, String)> {
    let figures = portrait.figures.as_ref()?;
    let is_in_other_column = |text: Node| {
        let is_elsewhere =
            |clue: &Clue| matches!(clue, Clue::Column(_)) && !clue.marks(text.region());
        portrait.clues.iter().any(is_elsewhere)
    };
    let (node, figure) = figures.spare_in(reading, column, holder).find(|(node, figure)| {
        !figures.haunts.contains(&kind_of_place(*node))
            && !is_labelled_otherwise(*node, figure, reading, column)
            && !is_in_other_column(*node)
    })?;
    Some((node.region(), figure.into()))
}
