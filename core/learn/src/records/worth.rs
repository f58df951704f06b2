//! Judges whether something is a record, by what the learned fields read in it.

use std::collections::BTreeMap;

use wrapsmith_page::Region;
use wrapsmith_schema::FieldPath;

use super::shapes::{Form, Shape};
use super::{Block, Record};
use crate::blocks::Member;
use crate::fields::FieldRule;
use crate::kinship::{Build, least_strangeness};
use crate::lesson::{Scope, Shown};
use crate::names::{Naming, naming};
use crate::outcome::{Doubt, Verdict, quoted};
use crate::paths::Proposal;

/// Something in which no rule reads anything gives no output; leaving it out is only tidier.
const EMPTY: f32 = -0.06;
/// Below this worth, either way, the learner would like to be told.
const BORDERLINE: f32 = 0.45;

pub(super) struct Judge<'j, 'a, 'l, 'p> {
    pub block: &'j Block<'a, 'l, 'p>,
    pub shape: &'j Shape<'p>,
    members: &'j [Member<'p>],
    /// What once gave a rejected entry stays out, though the rules may change.
    rejected: &'j mut Vec<Record<'p>>,
    known: BTreeMap<Record<'p>, f32>,
}

/// What the fields read in one record.
#[derive(Default)]
struct Reading<'j> {
    values: Vec<(&'j FieldPath, String)>,
    fit: f32,
    weight: f32,
}

impl<'j, 'a, 'l, 'p> Judge<'j, 'a, 'l, 'p> {
    pub fn new(
        block: &'j Block<'a, 'l, 'p>,
        shape: &'j Shape<'p>,
        members: &'j [Member<'p>],
        rejected: &'j mut Vec<Record<'p>>,
    ) -> Self {
        Self { block, shape, members, rejected, known: BTreeMap::new() }
    }

    /// Conditions that a record has one of its fields.
    pub fn conditions(&self) -> Vec<Proposal> {
        let rules = self.members.iter().filter_map(|member| match member {
            Member::Field(rule) if !rule.is_shared && self.shape.form != Form::Run => {
                Some((rule, rule.path.as_ref()?))
            }
            _ => None,
        });
        let both = |(rule, path): (&FieldRule, &String)| {
            let cost = match () {
                () if rule.field.is_optional() => 1.0,
                // It also keeps other tables out.
                () if path.starts_with("column(") => 0.25,
                () => 0.45,
            };
            [
                Proposal::new(path, cost),
                Proposal::new(format!("visible-text({path})"), cost + 0.3),
                Proposal::new(format!(r"matches({path}, '\d')"), cost + 0.4),
            ]
        };
        rules.flat_map(both).collect()
    }

    /// The worth of each thing that a path selects: from -1 to 1, or infinite if the author has said.
    pub fn worths(&mut self, selected: &[Record<'p>]) -> Vec<f32> {
        let new: Vec<Record> =
            selected.iter().filter(|it| !self.known.contains_key(it)).copied().collect();
        let (alike, unlike): (Vec<_>, Vec<_>) = new
            .into_iter()
            .map(|it| (it, self.build_likeness(it.region)))
            .partition(|(_, likeness)| *likeness > 0.2);
        let scopes: Vec<Scope> =
            alike.iter().map(|(it, _)| self.block.scope_of(self.record_at(*it))).collect();
        let mut readings: Vec<Reading> = scopes.iter().map(|_| Reading::default()).collect();
        read(self.members, &scopes, &mut readings);
        for ((record, likeness), reading) in alike.into_iter().zip(readings) {
            let worth = self.worth(record, likeness, reading);
            self.known.insert(record, worth);
        }
        for (record, _) in unlike {
            let worth =
                self.told(record).unwrap_or(if record.region.has_text() { -1.0 } else { EMPTY });
            self.known.insert(record, worth);
        }
        selected.iter().map(|it| self.known[it]).collect()
    }

    fn build_likeness(&self, region: Region<'p>) -> f32 {
        let build = if self.shape.form == Form::Run {
            Build::of_start(region.first())
        } else {
            Build::of(region)
        };
        build.likeness(&self.shape.builds)
    }

    /// For a start, its run as far as the next likely start.
    fn record_at(&self, selected: Record<'p>) -> Record<'p> {
        if self.shape.form != Form::Run {
            return selected;
        }
        let likely = &self.shape.likely;
        let next = likely
            .get(likely.partition_point(|it| it <= &selected))
            .filter(|it| it.parent == selected.parent);
        let stops = Vec::from_iter(next.map(|next| next.region.first().region()));
        Record {
            region: self.block.scopes[selected.parent].region.runs(&[selected.region], &stops)[0],
            ..selected
        }
    }

    fn told(&self, selected: Record<'p>) -> Option<f32> {
        if self.shape.seeds.binary_search(&selected).is_ok() {
            return Some(f32::INFINITY);
        }
        let clicks = &self.block.teaching.rejected_clicks;
        let is_clicked = clicks.iter().any(|it| {
            it.scope == selected.parent
                && self.record_at(selected).region.contains(it.mark.place.first_node())
        });
        (is_clicked || self.rejected.contains(&selected)).then_some(f32::NEG_INFINITY)
    }

    fn worth(&mut self, selected: Record<'p>, likeness: f32, mut reading: Reading<'j>) -> f32 {
        reading.values.sort();
        let page = self.block.scopes[selected.parent].page;
        let forbids = |entry: &Vec<&Shown>| {
            let mut values: Vec<_> =
                entry.iter().map(|mark| (mark.field, mark.text.clone())).collect();
            values.sort();
            entry[0].page == page && values == reading.values
        };
        if self.block.teaching.rejected_entries.iter().any(forbids) {
            self.rejected.push(selected);
        }
        if let Some(told) = self.told(selected) {
            return told;
        }
        if self.shape.excluded.contains(&selected) {
            return -1.0;
        }
        if reading.values.is_empty() {
            return EMPTY;
        }
        let fit = if reading.weight > 0.0 { reading.fit / reading.weight } else { 0.0 };
        let strangeness = least_strangeness(selected.region.first(), self.shape.models());
        // A row of headings comes first. Further down, an odd value is more likely just that.
        let leads = |it: &Record<'p>| {
            !it.region
                .first()
                .preceding_siblings()
                .any(|node| node.name() == it.region.first().name())
        };
        let is_on_top = selected < self.shape.seeds[0]
            || leads(&selected) && !self.shape.seeds.iter().any(leads);
        let needed = if is_on_top { 0.68 } else { 0.54 };
        let worth =
            (2.6 * (fit - needed) + 0.6 * (likeness - 0.85) - 1.4 * strangeness).clamp(-1.0, 1.0);
        // What the page itself calls a record is one. If it lacks a value, the run must say so.
        let is_named_so = strangeness == 0.0
            && likeness > 0.4
            && self.shape.form == Form::Element
            && is_meaningfully_named(selected.region);
        if is_named_so && fit > 0.1 { worth.max(0.2) } else { worth }
    }

    /// The sound records less the unsound ones, and how sure the selection is.
    pub fn verdict(&mut self, records: &[Record<'p>]) -> (f32, Verdict<'p>) {
        let start = |it: &Record<'p>| {
            if self.shape.form == Form::Run {
                Record { region: it.region.first().region(), ..*it }
            } else {
                *it
            }
        };
        let (selected, likely): (Vec<Record>, Vec<Record>) =
            (records.iter().map(start).collect(), self.shape.likely.iter().map(start).collect());
        let left_out: Vec<Record> =
            likely.into_iter().filter(|it| selected.binary_search(it).is_err()).collect();
        let (worths, others) = (self.worths(&selected), self.worths(&left_out));
        let name = self.block.field.key();
        let text = |it: &Record<'p>| quoted(&self.record_at(*it).region.text());
        let mut unmet = Vec::new();
        let mut doubt: Option<Doubt> = None;
        let all = selected
            .iter()
            .zip(&worths)
            .map(|it| (it, true))
            .chain(left_out.iter().zip(&others).map(|it| (it, false)));
        for ((record, &worth), is_taken) in all.filter(|((_, worth), _)| **worth != EMPTY) {
            let against = if is_taken { -worth } else { worth };
            let weight = (0.6 + 0.4 * against / BORDERLINE).min(0.95);
            if against == f32::INFINITY || is_taken && self.rejected.contains(record) {
                unmet.push(format!(
                    "no rule {} the {name} {}",
                    if is_taken { "leaves out" } else { "selects" },
                    text(record)
                ));
            } else if against > -BORDERLINE
                && doubt.as_ref().is_none_or(|most| weight > most.weight)
            {
                let text = format!(
                    "Is {} one {name}? It is {}.",
                    text(record),
                    if is_taken { "taken" } else { "left out" }
                );
                doubt = Some(Doubt {
                    weight,
                    scope: self.block.scope_of(self.record_at(*record)),
                    field: self.block.field.path.clone(),
                    text,
                });
            }
        }
        let support = worths
            .iter()
            .filter(|worth| **worth != EMPTY)
            .map(|worth| (2.0 * worth - 0.4).clamp(-1.0, 1.0))
            .sum();
        (support, Verdict::new(doubt, 0.0, unmet))
    }
}

fn is_meaningfully_named(region: Region<'_>) -> bool {
    region.first().classes().any(|class| naming(class) == Naming::Meaningful)
}

fn read<'j, 'p>(members: &'j [Member<'p>], scopes: &[Scope<'p>], readings: &mut [Reading<'j>]) {
    for member in members {
        match member {
            Member::Field(rule) => {
                for (found, reading) in rule.values_in(scopes).into_iter().zip(readings.iter_mut())
                {
                    let (fit, weight) = match found.first() {
                        Some(value) if rule.is_shared => {
                            (0.0, rule.looks.oddness(&value.text).powi(2))
                        }
                        Some(value) => (1.0 - rule.looks.oddness(&value.text), 1.0),
                        None if rule.field.is_optional() => (0.5, 0.3),
                        None => (-0.5, 1.0),
                    };
                    reading.fit += fit * weight;
                    reading.weight += weight;
                    reading
                        .values
                        .extend(found.into_iter().map(|value| (&rule.field.path, value.text)));
                }
            }
            Member::Block(block) => match &block.path {
                None => read(&block.members, scopes, readings),
                Some((_, path)) => {
                    for (scope, reading) in scopes.iter().zip(readings.iter_mut()) {
                        let regions = path.select(scope.region).unwrap_or_default();
                        let inner: Vec<Scope> =
                            regions.into_iter().map(|region| Scope { region, ..*scope }).collect();
                        let mut items: Vec<Reading> =
                            inner.iter().map(|_| Reading::default()).collect();
                        read(&block.members, &inner, &mut items);
                        reading.fit += items
                            .iter()
                            .map(|item| item.fit / item.weight.max(0.1))
                            .fold(0.0, f32::max);
                        reading.weight +=
                            if items.is_empty() && block.field.is_optional() { 0.5 } else { 1.0 };
                        reading.values.extend(items.into_iter().flat_map(|item| item.values));
                    }
                }
            },
            Member::Failed(..) => {}
        }
    }
}
