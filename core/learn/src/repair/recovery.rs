//! Step two: the items of a new page that could be each field's values.

use foldhash::{HashMap, HashSet};
use wrapsmith_page::Page;

use super::evidence::{Clue, Clues, Role, Traits, Wanted};
use super::parts::Part;
use super::series::{self, Series};
use super::setting::Surveyor;
use crate::item::{Item, Items};
use crate::lesson::spread;
use crate::{Mark, MarkKind};

/// How many of the parts of texts get a close look, and how many candidates are kept.
const CLOSE_LOOKS: usize = 300;
const KEPT: usize = 30;
const LONGEST_TO_CUT: usize = 600;
const SAMPLE: usize = 6;
/// The ways to cut a longer list are first tried on this many of its items, and only the best few on all.
const LONG: usize = 400;
const LONG_CUTS: usize = 10;
/// How many short series of one build are tried as a column.
const MOST_ALIKE: usize = 200;

/// Items, in page order, that may be all the values of a field.
#[derive(Clone, Debug)]
pub(super) struct Candidate<'p> {
    pub items: Items<'p>,
    pub clues: Clues,
    pub score: f32,
    /// The score of the values alone, wherever they stand.
    pub likeness: f32,
    /// Their label or class, if that says nothing of the field.
    pub other_name: Option<String>,
}

pub(super) struct Recovery<'p> {
    page: &'p Page,
    series: Vec<Series<'p>>,
}

impl<'p> Recovery<'p> {
    pub fn new(page: &'p Page, attributes: &[&str]) -> Self {
        Self { page, series: series::all(page, attributes) }
    }

    /// The best first. `old` is what the old rule reads here, and `marks` are the author's for this field.
    pub fn candidates(
        &self,
        wanted: &Wanted<'_>,
        old: &[Item<'p>],
        marks: &[&Mark],
    ) -> Vec<Candidate<'p>> {
        let marked = |kind| -> Vec<Item<'p>> {
            let marks = marks.iter().filter(|mark| mark.kind == kind);
            marks.filter_map(|mark| Item::at(self.page, &mark.spot)).collect()
        };
        let (right, wrong) = (marked(MarkKind::Value), marked(MarkKind::NotValue));
        let obeys = |candidate: &Candidate<'p>| {
            right.iter().all(|item| candidate.items.contains(item))
                && !wrong.iter().any(|item| candidate.items.contains(item))
        };
        let is_worth_a_look = |traits: Traits| !right.is_empty() || wanted.values.admit(&traits);

        let parts = Part::all(&wanted.old.settings);
        let (mut whole, mut cut, mut long) = (Vec::new(), Vec::new(), Vec::new());
        for items in self.groups(wanted.role) {
            if !right.iter().all(|marked| items.iter().any(|item| item.overlaps(marked)))
                || (right.is_empty() && !wanted.may_be(&items[0]))
            {
                continue;
            }
            if is_worth_a_look(Traits::of(spread(items, SAMPLE).map(|item| &*item.text))) {
                whole.push(Candidate::new(wanted, items.to_vec(), None));
            }
            for part in cuts(items, &parts, wanted, &is_worth_a_look) {
                if items.len() > LONG && right.is_empty() {
                    long.push((
                        Candidate::cut(wanted, spread(items, LONG), part).score,
                        items,
                        part,
                    ));
                } else {
                    cut.push(Candidate::cut(wanted, items.iter(), part));
                }
            }
        }
        long.sort_by(|a, b| b.0.total_cmp(&a.0));
        let long = long.into_iter().take(LONG_CUTS);
        cut.extend(long.map(|(_, items, part)| Candidate::cut(wanted, items.iter(), part)));
        cut.retain(obeys);
        let mut all = best(cut, CLOSE_LOOKS);
        all.append(&mut whole);
        if !old.is_empty() {
            let mut items = old.to_vec();
            items.sort_by_key(|item| (item.shown.start, item.node));
            items.dedup();
            all.push(Candidate::new(wanted, items, Some(Clue::OldRule)));
        }
        all.retain(obeys);
        let surveyor = Surveyor::new(self.page);
        for candidate in &mut all {
            candidate.other_name =
                wanted.close_look(&candidate.items, &surveyor, &mut candidate.clues);
            candidate.score = candidate.clues.score();
        }
        best(all, KEPT)
    }

    /// The cells of each row of a long list form a series too. Where there are more such series than each has items,
    /// they run across the columns, and the first few stand for all.
    fn columns(&self) -> impl Iterator<Item = &[Item<'p>]> {
        let mut alike: HashMap<(usize, &str, &str), usize> = HashMap::default();
        self.series.iter().map(Vec::as_slice).filter(move |items| {
            let element = items[0].element();
            let count =
                alike.entry((items.len(), element.name(), element.class_attribute())).or_default();
            *count += 1;
            *count <= MOST_ALIKE.max(items.len())
        })
    }

    /// The groups of items that could be all of a field's values, each once.
    fn groups(&self, role: Role) -> Vec<&[Item<'p>]> {
        let mut groups: Vec<&[Item<'p>]> = match role {
            Role::Column | Role::LinkColumn => self.columns().collect(),
            Role::Single => self.series.iter().flat_map(|series| series.chunks(1)).collect(),
            Role::Repeated => self.series.iter().flat_map(|it| series::stretches(it)).collect(),
        };
        let mut seen = HashSet::default();
        groups.retain(|items| seen.insert(identity(items)));
        groups
    }
}

fn identity(items: &[Item<'_>]) -> Vec<(usize, usize, usize)> {
    items.iter().map(|item| (item.node.id().index(), item.shown.start, item.text.len())).collect()
}

fn best(mut candidates: Vec<Candidate<'_>>, most: usize) -> Vec<Candidate<'_>> {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::default();
    candidates.into_iter().filter(|it| seen.insert(identity(&it.items))).take(most).collect()
}

/// The ways to cut most of the items that give something new.
fn cuts<'a>(
    items: &[Item<'_>],
    parts: &'a [Part],
    wanted: &Wanted<'_>,
    is_worth_a_look: &dyn Fn(Traits) -> bool,
) -> Vec<&'a Part> {
    let sample: Vec<&str> = spread(items, SAMPLE).map(|item| &*item.text).collect();
    if sample.iter().all(|text| text.len() > LONGEST_TO_CUT) {
        return Vec::new();
    }
    let was_cut = wanted.old.settings.iter().any(|setting| setting.between.is_some());
    let may_guess = was_cut || (wanted.role != Role::Repeated && items[0].is_visible());
    let mut seen = vec![sample.clone()];
    let mut cuts = Vec::new();
    for part in parts
        .iter()
        .filter(|part| may_guess || (part.is_evident(wanted.role) && items[0].is_visible()))
    {
        let texts: Vec<&str> =
            sample.iter().filter_map(|text| Some(&text[part.of(text)?])).collect();
        if texts.len() * 3 < sample.len() * 2 || seen.contains(&texts) {
            continue;
        }
        if is_worth_a_look(Traits::of(texts.iter().copied())) {
            cuts.push(part);
        }
        seen.push(texts);
    }
    cuts
}

impl<'p> Candidate<'p> {
    fn cut<'i>(wanted: &Wanted<'_>, items: impl Iterator<Item = &'i Item<'p>>, part: &Part) -> Self
    where
        'p: 'i,
    {
        let parts = items.filter_map(|item| Some(item.part(part.of(&item.text)?)));
        let clue = if part.is_evident(wanted.role) { Clue::Cut } else { Clue::Guessed };
        Self::new(wanted, parts.collect(), Some(clue))
    }

    fn new(wanted: &Wanted<'_>, items: Vec<Item<'p>>, origin: Option<Clue>) -> Self {
        let mut clues = Clues::new(wanted.role);
        wanted.first_look(&items, &mut clues);
        let likeness = clues.score();
        origin.into_iter().for_each(|clue| clues.set(clue, 1.0));
        Self { items: items.into(), score: clues.score(), likeness, clues, other_name: None }
    }
}
