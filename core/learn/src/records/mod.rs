//! Learns a block: what one record of it is, which records there are, and the rules inside.

mod fitting;
mod likely;
mod lone;
mod placing;
mod seeds;
mod selection;
mod shapes;
mod worth;

use std::collections::HashSet;

use wrapsmith_page::{Node, Region};
use wrapsmith_schema::Field;
use wrapsmith_script::XPath;

use crate::blocks::{BlockRule, Learner, Member};

use crate::lesson::{Placed, Scope};
use crate::outcome::Verdict;
use crate::paths::MOST_ROWS;
use placing::Teaching;
use shapes::Shape;
use worth::Judge;

/// How many shapes are worked out in full.
const MOST_SHAPES: usize = 3;

/// A record, or something that may be one, and which of the block's scopes it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Record<'p> {
    parent: usize,
    region: Region<'p>,
}

impl<'p> Record<'p> {
    /// Whether this is a cell, and the node is further down its column.
    fn has_below(self, node: Node<'p>) -> bool {
        self.region.cells_below().take(MOST_ROWS).any(|cell| cell.contains(node))
    }
}

struct Block<'a, 'l, 'p> {
    learner: &'a Learner<'l, 'p>,
    field: &'a Field,
    scopes: &'a [Scope<'p>],
    teaching: Teaching<'l, 'p>,
    depth: usize,
}

/// A block's rules under one shape, and how much of the page they explain.
struct Reading<'p> {
    rule: BlockRule<'p>,
    /// Sound records, less unsound ones.
    support: f32,
    score: f32,
}

impl Reading<'_> {
    fn beats(&self, other: &Self) -> bool {
        self.score > other.score && !self.only_splits(other)
    }

    /// Whether it cuts the records of a sound reading into more, and reads next to nothing new in them.
    fn only_splits(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.rule, &other.rule);
        let more_records = ours.records.len().saturating_sub(theirs.records.len());
        let more_texts =
            || texts_in(&ours.members).len().saturating_sub(texts_in(&theirs.members).len());
        more_records > 0 && unmet_in(&theirs.members) == 0.0 && 2 * more_texts() < more_records
    }
}

pub(crate) fn learn_block<'l, 'p>(
    learner: &Learner<'l, 'p>,
    field: &Field,
    scopes: &[Scope<'p>],
    marks: &[Placed<'l, 'p>],
    depth: usize,
) -> BlockRule<'p> {
    let block =
        Block { learner, field, scopes, teaching: Teaching::new(field, marks, depth), depth };
    let rule = |path, records, members| BlockRule {
        field: field.clone(),
        path,
        records,
        members,
        verdict: Verdict::new(None, 0.0, Vec::new()),
    };
    if let Some((text, path)) = learner.kept.get(&field.path) {
        let records = block.select(path);
        return rule(
            Some((text.to_string(), path.clone())),
            block.scopes_of(&records),
            block.members(&records),
        );
    }
    let whole = || {
        let members =
            learner.members(&field.children(), scopes, marks, depth + usize::from(field.repeats()));
        rule(None, scopes.to_vec(), members)
    };
    field
        .repeats()
        .then(|| block.best_reading())
        .flatten()
        .map_or_else(whole, |reading| reading.rule)
}

impl<'p> Block<'_, '_, 'p> {
    fn may_be_single(&self) -> bool {
        self.depth == 0 && !self.teaching.shows_several()
    }

    /// `None` if each scope is best taken as one record.
    fn best_reading(&self) -> Option<Reading<'p>> {
        let may_be_single = self.may_be_single();
        let mut best: Option<Reading> = None;
        let shapes = shapes::propose(self)
            .into_iter()
            .filter(|shape| !may_be_single || shape.may_be_a_list(self));
        for shape in shapes.take(MOST_SHAPES) {
            if best.as_ref().is_some_and(|best| shape.promise() * 1.15 < best.score) {
                break;
            }
            let reading = self.read(&shape).filter(|it| !may_be_single || self.is_a_list(it));
            best = [best, reading]
                .into_iter()
                .flatten()
                .reduce(|best, next| if next.beats(&best) { next } else { best });
        }
        best
    }

    /// Whether a reading is strong enough to stand when the marks show only one record: most of the
    /// others must have all of that one's fields.
    fn is_a_list(&self, reading: &Reading<'p>) -> bool {
        let BlockRule { records, members, .. } = &reading.rule;
        let rules = || members.iter().filter_map(Member::as_field);

        let is_full = |at: &usize| {
            let lacking = rules().filter(|rule| rule.values[*at].is_empty());
            lacking
                .map(|rule| if rule.field.is_optional() && !rule.field.repeats() { 1 } else { 3 })
                .sum::<usize>()
                < 3
        };
        let full = (0..records.len()).filter(is_full).count();
        reading.support > self.scopes.len() as f32 + 0.3
            && full > self.scopes.len()
            && full * 3 >= records.len()
            && !rules().any(|rule| rule.is_shared && rule.field.repeats())
    }

    /// Learns the fields on the shape's likely records, lets the fields say which are records, and
    /// does both again if that changed them.
    fn read(&self, shape: &Shape<'p>) -> Option<Reading<'p>> {
        let proposals = selection::proposals(self, shape);
        let mut records = shape.likely.clone();
        let mut members = self.members(&records);
        let mut rejected = Vec::new();
        let mut rounds = 0;
        loop {
            let mut judge = Judge::new(self, shape, &members, &mut rejected);
            let chosen = selection::choose(&proposals, &mut judge)?;
            let path = XPath::parse(&chosen.text).ok()?;
            let selected = self.select(&path);
            let (support, verdict) = judge.verdict(&selected);
            let is_settled = selected == records;
            if !is_settled {
                (members, records) = (self.members(&selected), selected);
            }
            rounds += 1;
            if is_settled || rounds == 3 {
                let score = shape
                    .discounted(support - copies_in(&members, &records).min(support.max(0.0)))
                    - 0.03 * (chosen.cost + cost_of(&members))
                    - 0.5 * unmet_in(&members) * support.abs();
                let rule = BlockRule {
                    field: self.field.clone(),
                    path: Some((chosen.text, path)),
                    records: self.scopes_of(&records),
                    members,
                    verdict,
                };
                return Some(Reading { rule, support, score });
            }
        }
    }

    fn select(&self, path: &XPath) -> Vec<Record<'p>> {
        let in_scope = |(parent, scope): (usize, &Scope<'p>)| {
            let mut regions = path.select(scope.region).unwrap_or_default();
            regions.truncate(if self.field.repeats() { usize::MAX } else { 1 });
            regions.into_iter().map(move |region| Record { parent, region })
        };
        self.scopes.iter().enumerate().flat_map(in_scope).collect()
    }

    fn scope_of(&self, record: Record<'p>) -> Scope<'p> {
        Scope { page: self.scopes[record.parent].page, region: record.region }
    }

    fn scopes_of(&self, records: &[Record<'p>]) -> Vec<Scope<'p>> {
        records.iter().map(|record| self.scope_of(*record)).collect()
    }

    fn members(&self, records: &[Record<'p>]) -> Vec<Member<'p>> {
        let marks = self.teaching.place(records);
        self.learner.members(
            &self.field.children(),
            &self.scopes_of(records),
            &marks,
            self.depth + usize::from(self.field.repeats()),
        )
    }
}

/// How many records are parts of the one before them: they read nothing new, or share a value that stands after both.
fn copies_in<'p>(members: &[Member<'p>], records: &[Record<'p>]) -> f32 {
    let is_copy = |at: &usize| {
        let rules = members.iter().filter_map(Member::as_field);
        let pairs = rules.filter_map(|it| it.values[at - 1].first().zip(it.values[*at].first()));
        let (same, new): (Vec<_>, Vec<_>) =
            pairs.partition(|(a, b)| (a.region, &a.span) == (b.region, &b.span));
        let trails = |value: Region<'p>| value.first() > records[*at].region.first();
        !same.is_empty() && new.is_empty() || same.iter().filter_map(|it| it.0.region).any(trails)
    };
    let has_lists = members.iter().any(|member| matches!(member, Member::Block(_)));
    if has_lists { 0.0 } else { (1..records.len()).filter(is_copy).count() as f32 }
}

fn texts_in<'m>(members: &'m [Member<'_>]) -> HashSet<&'m str> {
    let texts = |member: &'m Member| match member {
        Member::Field(rule) => rule.values.iter().flatten().map(|value| &*value.text).collect(),
        Member::Block(block) => texts_in(&block.members),
        Member::Failed(..) => HashSet::new(),
    };
    members.iter().flat_map(texts).collect()
}

fn cost_of(members: &[Member<'_>]) -> f32 {
    let cost = |member: &Member| match member {
        Member::Field(rule) => rule.cost,
        Member::Block(block) => cost_of(&block.members),
        Member::Failed(..) => 10.0,
    };
    members.iter().map(cost).sum()
}

/// The share of the members that go against a mark.
fn unmet_in(members: &[Member<'_>]) -> f32 {
    let unmet = |member: &Member| match member {
        Member::Field(rule) => f32::from(!rule.verdict.unmet.is_empty()),
        Member::Block(block) => {
            unmet_in(&block.members).max(f32::from(!block.verdict.unmet.is_empty()))
        }
        Member::Failed(..) => 1.0,
    };
    members.iter().map(unmet).sum::<f32>() / members.len().max(1) as f32
}
