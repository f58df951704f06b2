//! Finds the path that selects a shape's records and nothing else.

use std::collections::HashSet;

use wrapsmith_script::XPath;

use super::shapes::{Form, Shape};
use super::worth::Judge;
use super::{Block, Record};
use crate::lesson::spread;
use crate::narrowing::{COST_IN_ITEMS, Item, narrow};
use crate::paths::{Hints, Proposal, cheapest, descents, relative};
use crate::vocabulary::Vocabulary;

const MOST_PATHS: usize = 90;
const MOST_NARROWED: usize = 4;

/// A path, and what it selects.
pub(super) struct Selection<'p> {
    path: Proposal,
    selected: Vec<Record<'p>>,
}

/// Paths to the seeds; of those that select the same, only the cheapest.
pub(super) fn proposals<'p>(block: &Block<'_, '_, 'p>, shape: &Shape<'p>) -> Vec<Selection<'p>> {
    let hints = Hints {
        vocabulary: Vocabulary::of(block.field),
        cues: opening_words(shape),
        repeats: true,
        is_alone: false,
        data: Vec::new(),
    };
    let paths_to = |seed: &Record<'p>| {
        let scope = block.scopes[seed.parent].region;
        let node = seed.region.first();
        let target =
            if let Form::Pieces(_) = shape.form { node.parent().unwrap_or(node) } else { node };
        let paths =
            descents(scope, target, &hints).into_iter().map(move |way| relative(scope, way));
        paths.map(|path| match shape.form {
            Form::Pieces(function) => {
                Proposal::new(format!("{function}({})", path.text), path.cost)
            }
            _ => path,
        })
    };
    let paths = cheapest(spread(&shape.seeds, 4).flat_map(paths_to).collect(), MOST_PATHS);
    let mut seen = HashSet::new();
    let too_many = 12 * shape.likely.len() + 300;
    let tried = |path: Proposal| {
        let selected = block.select(&XPath::parse(&path.text).ok()?);
        let ids: Vec<_> = selected.iter().map(|it| (it.parent, it.region.id())).collect();
        (selected.len() <= too_many && seen.insert(ids)).then_some(Selection { path, selected })
    };
    paths.into_iter().filter_map(tried).collect()
}

/// The word that every seed's text begins with, if there is one.
fn opening_words(shape: &Shape<'_>) -> Vec<String> {
    let mut words =
        shape.models().map(|node| node.text().split(' ').next().unwrap_or("").to_owned());
    let first = words.next().filter(|word| word.len() > 2 && !word.contains(char::is_numeric));
    first
        .filter(|first| shape.form == Form::Run && words.all(|word| word == *first))
        .into_iter()
        .collect()
}

struct Weighed<'p> {
    path: Proposal,
    items: Vec<Item<'p>>,
}

impl Weighed<'_> {
    fn sum(&self, counts: impl Fn(f32) -> bool) -> f64 {
        let weights = self.items.iter().map(|item| item.weight()).filter(|weight| counts(*weight));
        weights.map(f64::from).sum::<f64>() - f64::from(COST_IN_ITEMS * self.path.cost)
    }

    fn score(&self) -> f64 {
        self.sum(|_| true)
    }

    /// Its score if every unwanted item could be left out.
    fn potential(&self) -> f64 {
        self.sum(|weight| weight > 0.0)
    }
}

/// The block's `in` expression.
pub(super) fn choose<'p>(
    proposals: &[Selection<'p>],
    judge: &mut Judge<'_, '_, '_, 'p>,
) -> Option<Proposal> {
    let mut best = best_for(proposals, judge, &[])?;
    // Records of two builds may need a path each.
    for _ in 0..2 {
        let selected = judge.block.select(&XPath::parse(&best.path.text).ok()?);
        if judge.shape.seeds.iter().all(|seed| selected.binary_search(seed).is_ok()) {
            break;
        }
        let Some(other) = best_for(proposals, judge, &selected).filter(|other| other.score() > 0.0)
        else {
            break;
        };
        best.path = Proposal::new(
            format!("{} | {}", best.path.text, other.path.text),
            best.path.cost + other.path.cost,
        );
    }
    let Proposal { text, cost, .. } = best.path;
    Some(Proposal::new(
        if judge.shape.form == Form::Run { format!("runs({text})") } else { text },
        cost,
    ))
}

/// The best path, narrowed where that pays, for the records that are not `had` already.
fn best_for<'p>(
    proposals: &[Selection<'p>],
    judge: &mut Judge<'_, '_, '_, 'p>,
    had: &[Record<'p>],
) -> Option<Weighed<'p>> {
    let weigh = |selection: &Selection<'p>| {
        let new: Vec<Record> = selection
            .selected
            .iter()
            .filter(|it| had.binary_search(it).is_err())
            .copied()
            .collect();
        let mut items: Vec<Item> = new
            .iter()
            .zip(judge.worths(&new))
            .map(|(it, worth)| Item { region: it.region, worth })
            .collect();
        mark_nested(&new, &mut items);
        Weighed { path: selection.path.clone(), items }
    };
    let mut weighed: Vec<Weighed> = proposals.iter().map(weigh).collect();
    weighed.sort_by(|a, b| b.potential().total_cmp(&a.potential()));
    let conditions = judge.conditions();
    let mut best_score = weighed.iter().map(Weighed::score).fold(f64::NEG_INFINITY, f64::max);
    for wide in weighed.iter_mut().take(MOST_NARROWED) {
        if wide.potential() > best_score {
            wide.path = narrow(&wide.path, &mut wide.items, Some(&conditions));
            best_score = best_score.max(wide.score());
        }
    }
    weighed.into_iter().reduce(|best, next| if next.score() > best.score() { next } else { best })
}

/// Of two selected things of which one holds the other, only one is a record.
fn mark_nested<'p>(records: &[Record<'p>], items: &mut [Item<'p>]) {
    let mut open: Vec<usize> = Vec::new();
    for (at, record) in records.iter().enumerate() {
        open.retain(|outer| {
            records[*outer].parent == record.parent && records[*outer].region.covers(record.region)
        });
        for &outer in &open {
            let loser = if items[at].worth >= items[outer].worth { outer } else { at };
            if items[loser].worth > 0.0 && items[loser].worth.is_finite() {
                items[loser].worth = -1.0;
            }
        }
        open.push(at);
    }
}
