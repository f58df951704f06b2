//! From a delta to the events of each subscription.

use std::collections::{BTreeMap, BTreeSet};

use wrapsmith_schema::Element;
use wrapsmith_script::{Context, Formula, Params};

use super::Work;
use crate::{
    Delta, Error, Event, Kind,
    fields::{self, Difference},
    file::{Action, Errand, Member, Scope, Source, Trigger},
    history::unreadable,
    shape::Shape,
    xml,
};

/// What one delta means for the subscriptions of one scope.
#[derive(Default)]
struct Matches<'w> {
    events: BTreeMap<usize, Vec<Event>>,
    /// The fields that were found to hold no numbers. Each is told once.
    doubted: BTreeSet<&'w (String, wrapsmith_script::Reading)>,
}

impl<'w> Work<'w> {
    pub(super) fn announce(
        &self,
        source: &Source,
        version: u64,
        delta: &Delta,
    ) -> Result<(), Error> {
        let is_own = |member: &&Member| self.watch.sources[member.source].name == source.name;
        let mut variables = self.watch.variables(self.now);
        variables.insert("source".into(), source.name.clone());
        let blank =
            Event { version: Some(version), ..Event::new(Kind::Doubt, &source.name, self.now) };
        for scope in self.watch.scopes.iter().filter(|scope| !scope.index.is_empty()) {
            let Some(member) = scope.members.iter().find(is_own) else { continue };
            let mut matches = Matches::default();
            for change in &delta.clone().mapped(|record| member.view(record)).changes {
                let sides = change.elements();
                if sides == [None, None] {
                    continue;
                }
                let blank = Event { id: Some(change.id()), ..blank.clone() };
                self.match_change(scope, &sides, blank, &variables, &mut matches)?;
            }
            for (subscription, events) in matches.events {
                self.store.add_events(&self.watch.subscriptions[subscription].name, &events)?;
            }
        }
        Ok(())
    }

    fn match_change(
        &self,
        scope: &'w Scope,
        sides: &[Option<Element>; 2],
        blank: Event,
        variables: &Params,
        matches: &mut Matches<'w>,
    ) -> Result<(), Error> {
        let tree = xml::tree(sides.iter().flatten())?;
        let (first, last) = (tree.root().first_child(), tree.root().children().last());
        let old = first.filter(|_| sides[0].is_some()).map(|node| node.region());
        let context = Context::new(last.unwrap_or(tree.root()).region(), old, variables.clone());
        let triggers = triggers(sides, &scope.shape);

        for (number @ (name, reading), subscriptions) in scope.index.numbers(&triggers) {
            if let Some(problem) = unreadable(&tree, name, *reading)
                && matches.doubted.insert(number)
            {
                let doubt = Event { problem: Some(problem), ..blank.clone() };
                for subscription in subscriptions.iter().collect::<BTreeSet<_>>() {
                    matches.events.entry(*subscription).or_default().push(doubt.clone());
                }
            }
        }
        let concerned = scope.index.concerned(&triggers, &context);
        let Some(event) = concerned.first().and_then(|_| blank.about(sides, &scope.shape)) else {
            return Ok(());
        };
        let text = |formula: &Formula| context.value(formula).into_text().into_owned();
        for number in concerned {
            let mut event = event.clone();
            if let Some(Errand { action, arguments }) = &self.watch.subscriptions[number].errand {
                event.arguments =
                    arguments.iter().map(|(name, it)| (name.clone(), text(it))).collect();
                if let Action::Call { link, .. } = action {
                    event.link = link.as_ref().map(text);
                }
            }
            matches.events.entry(number).or_default().push(event);
        }
        Ok(())
    }
}

fn triggers(sides: &[Option<Element>; 2], shape: &Shape) -> Vec<Trigger> {
    let of_record = |kind| Trigger { kind, field: None };
    let [Some(old), Some(new)] = sides else {
        return vec![of_record(if sides[0].is_none() { Kind::New } else { Kind::Gone })];
    };
    let mut triggers = Vec::new();
    for Difference { field, counts, has_own } in fields::differences(old, new) {
        let is_list = shape.repeats(&new.name, &field);
        let is_only_in = |side: usize| counts[1 - side] == 0 || is_list && has_own[side];
        let kinds =
            [(Kind::Changed, true), (Kind::Gone, is_only_in(0)), (Kind::New, is_only_in(1))];
        let kinds = kinds.into_iter().filter(|(_, holds)| *holds);
        triggers.extend(kinds.map(|(kind, _)| Trigger { kind, field: Some(field.clone()) }));
    }
    if !triggers.is_empty() {
        triggers.push(of_record(Kind::Changed));
    }
    triggers
}
