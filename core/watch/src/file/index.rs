//! Finds the subscriptions that a change concerns, without asking each.
//!
//! They are filed by their triggers, and then by a *guard* of their condition, such as `sku = 'T7'` or `price < 20`.
//! The left side of a guard is evaluated once for all who share it, and only the conditions that it admits are tried.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wrapsmith_script::{Context, Formula, Guard, Reading, Value};

use super::{Subscription, Trigger};

#[derive(Default)]
pub struct Index(HashMap<Trigger, Listeners>);

#[derive(Default)]
struct Listeners {
    unconditional: Vec<usize>,
    /// Each with the subscriptions that have it, letter for letter.
    conditions: Vec<(Formula, Vec<usize>)>,
    by_text: HashMap<String, usize>,
    unguarded: Vec<usize>,
    /// By the text of their left side.
    probes: HashMap<String, Probe>,
    /// The fields that conditions read as numbers, and whose conditions those are.
    numbers: BTreeMap<(String, Reading), Vec<usize>>,
}

/// Conditions, by what the `part` must give for them to hold.
struct Probe {
    part: Formula,
    texts: HashMap<String, Vec<usize>>,
    words: HashMap<String, Vec<usize>>,
    /// These three are sorted by their number.
    exactly: Vec<(f64, usize)>,
    at_most: Vec<(f64, usize)>,
    at_least: Vec<(f64, usize)>,
}

impl Index {
    pub fn add(&mut self, number: usize, subscription: &Subscription) {
        for trigger in &subscription.triggers {
            let listeners = self.0.entry(trigger.clone()).or_default();
            match &subscription.condition {
                Some(condition) => listeners.add(number, condition),
                None => listeners.unconditional.push(number),
            }
        }
    }

    /// After the last [`add`](Self::add).
    pub fn sort(&mut self) {
        for probe in self.0.values_mut().flat_map(|listeners| listeners.probes.values_mut()) {
            for bounds in [&mut probe.exactly, &mut probe.at_most, &mut probe.at_least] {
                bounds.retain(|(bound, _)| !bound.is_nan());
                bounds.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn concerned(&self, triggers: &[Trigger], context: &Context) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        for listeners in self.listeners(triggers) {
            found.extend(listeners.satisfied(context).chain(&listeners.unconditional));
        }
        found
    }

    pub fn has_conditions(&self) -> bool {
        self.0.values().any(|listeners| !listeners.conditions.is_empty())
    }

    /// Whether any condition holds, whatever its subscription waits for.
    pub fn picks(&self, context: &Context) -> bool {
        self.0.values().any(|listeners| listeners.satisfied(context).next().is_some())
    }

    pub fn numbers(
        &self,
        triggers: &[Trigger],
    ) -> impl Iterator<Item = (&(String, Reading), &Vec<usize>)> {
        self.listeners(triggers).flat_map(|listeners| &listeners.numbers)
    }

    fn listeners(&self, triggers: &[Trigger]) -> impl Iterator<Item = &Listeners> {
        triggers.iter().filter_map(|trigger| self.0.get(trigger))
    }
}

impl Listeners {
    /// The subscriptions whose conditions hold.
    fn satisfied(&self, context: &Context) -> impl Iterator<Item = &usize> {
        let mut admitted = self.unguarded.clone();
        self.probes.values().for_each(|probe| probe.admit(context, &mut admitted));
        let conditions = admitted.into_iter().map(|at| &self.conditions[at]);
        conditions.filter(|it| context.holds(&it.0)).flat_map(|it| &it.1)
    }

    fn add(&mut self, subscription: usize, condition: &Formula) {
        for (name, reading) in condition.numbers() {
            self.numbers.entry((name, reading)).or_default().push(subscription);
        }
        let next = self.conditions.len();
        let at = *self.by_text.entry(condition.text().into()).or_insert(next);
        if at < next {
            return self.conditions[at].1.push(subscription);
        }
        self.conditions.push((condition.clone(), vec![subscription]));
        let Some((part, guard)) = condition.guard() else { return self.unguarded.push(at) };
        let probe = self.probes.entry(part.text().into()).or_insert_with(|| {
            let (texts, words, exactly, at_most, at_least) = Default::default();
            Probe { part, texts, words, exactly, at_most, at_least }
        });
        match guard {
            Guard::Text(text) => probe.texts.entry(text).or_default().push(at),
            Guard::Word(word) => probe.words.entry(word).or_default().push(at),
            Guard::Number(number) => probe.exactly.push((number, at)),
            Guard::AtMost(number) => probe.at_most.push((number, at)),
            Guard::AtLeast(number) => probe.at_least.push((number, at)),
        }
    }
}

impl Probe {
    fn admit(&self, context: &Context, admitted: &mut Vec<usize>) {
        let value = context.value(&self.part);
        if !self.words.is_empty() {
            admitted.extend(value.clone().words().filter_map(|it| self.words.get(&it)).flatten());
        }
        let items = match value {
            Value::Nodes(nodes) => nodes.iter().map(|it| Value::Text(it.string_value())).collect(),
            other => vec![other],
        };
        for item in items {
            let number = item.to_number();
            admitted.extend(self.texts.get(&*item.into_text()).into_iter().flatten());
            let ranges = [
                between(&self.exactly, number, number),
                between(&self.at_most, number, f64::INFINITY),
                between(&self.at_least, f64::NEG_INFINITY, number),
            ];
            admitted
                .extend(ranges.into_iter().filter(|_| !number.is_nan()).flatten().map(|it| it.1));
        }
    }
}

fn between(bounds: &[(f64, usize)], least: f64, most: f64) -> &[(f64, usize)] {
    let rest = &bounds[bounds.partition_point(|(bound, _)| *bound < least)..];
    &rest[..rest.partition_point(|(bound, _)| *bound <= most)]
}
