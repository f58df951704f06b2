//! When a subscription's turn has come, its events and the answers to its query become a notice with an id.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use jiff::Timestamp;
use serde_json::Value;
use wrapsmith_engine::{Pages, Wrapper};
use wrapsmith_page::Page;

use super::Work;
use crate::{
    Answer, Error, Event, Kind, Notice,
    file::{Action, Subscription},
    history::Selection,
    notice::Channel,
    reading::{self, Failure},
    shape::Shape,
};

/// The trees that queries have walked in this round, by their scope and whether they hold deltas.
type Trees = HashMap<(usize, bool), Page>;

impl Work<'_> {
    /// Returns the time of the next turn.
    pub(super) fn seal(&self) -> Result<Timestamp, Error> {
        let waiting: HashSet<String> =
            self.store.subscriptions_with_events()?.into_iter().collect();
        let (last_runs, mut trees) = (self.store.last_runs()?, Trees::new());
        let (mut turns, mut next) = (Vec::new(), Timestamp::MAX);
        for subscription in &self.watch.subscriptions {
            let Some(schedule) = &subscription.schedule else {
                if waiting.contains(&subscription.name) {
                    turns.push((
                        subscription,
                        Some(self.gather(subscription, self.now, &mut trees)?),
                    ));
                }
                continue;
            };
            let turn_after = |time| schedule.next_after(time, Default::default(), &self.watch.zone);
            match last_runs.get(&subscription.name).copied().filter(|last| *last <= self.now) {
                Some(last) if turn_after(last) > self.now => {}
                Some(last) => {
                    turns.push((subscription, Some(self.gather(subscription, last, &mut trees)?)))
                }
                // Its schedule starts now.
                None => turns.push((subscription, None)),
            }
            next = next.min(turn_after(self.now));
        }
        self.store.transaction(|| {
            for (subscription, events) in turns {
                if let Some(events) = events {
                    self.post(subscription, events, subscription.channels.iter().collect())?;
                    self.store.drop_events(&subscription.name)?;
                }
                if subscription.schedule.is_some() {
                    self.store.set_last_run(&subscription.name, self.now)?;
                }
            }
            Ok(next)
        })
    }

    pub(super) fn post(
        &self,
        subscription: &Subscription,
        events: Vec<Event>,
        channels: Vec<&Channel>,
    ) -> Result<(), Error> {
        if events.is_empty() || channels.is_empty() {
            return Ok(());
        }
        let id = format!("{}-{}", self.store.name()?, self.store.next_serial()?);
        let notice = Notice::new(id, &subscription.name, self.now, events);
        channels.iter().try_for_each(|channel| self.store.post(&notice, channel.name()))
    }

    fn gather(
        &self,
        subscription: &Subscription,
        last: Timestamp,
        trees: &mut Trees,
    ) -> Result<Vec<Event>, Error> {
        let mut events = self.store.events(&subscription.name)?;
        let Some(errand) = &subscription.errand else { return Ok(events) };
        if subscription.triggers.is_empty() {
            events.push(Event::new(
                Kind::Answer,
                &self.watch.scopes[subscription.scope].name,
                self.now,
            ));
        }
        for event in events.iter_mut().filter(|event| event.kind != Kind::Doubt) {
            match &errand.action {
                Action::Call { wrapper, .. } => match self.call(wrapper, event) {
                    Ok(records) => event.answer = Some(records),
                    Err(failure) => event.problem = Some(failure.reasons.join("; ")),
                },
                Action::Select { path, scope, over_deltas } => {
                    let (key, scope) = ((*scope, *over_deltas), &self.watch.scopes[*scope]);
                    let selection =
                        Selection { scope, over_deltas: *over_deltas, since: None, at: None };
                    let tree = match trees.entry(key) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(place) => {
                            place.insert(selection.tree(self.watch, &self.store)?)
                        }
                    };
                    let mut variables = self.watch.variables(self.now);
                    variables.insert("last".into(), last.to_string());
                    variables.extend(event.arguments.clone());
                    let answer = Answer::of(path, tree, variables, &scope.shape);
                    (event.answer, event.problem) = (Some(answer.json()), answer.doubt);
                }
            }
        }
        let is_blank = |it: &Event| it.problem.is_none() && it.answer.iter().all(Vec::is_empty);
        events.retain(|event| event.kind != Kind::Answer || !is_blank(event));
        Ok(events)
    }

    /// A link comes from a page, so it leads only where a `follow` on the source's page could.
    fn call(&self, wrapper: &Wrapper, event: &Event) -> Result<Vec<Value>, Failure> {
        if event.arguments.values().chain(&event.link).any(String::is_empty) {
            return Ok(Vec::new());
        }
        let pages = match &event.link {
            Some(link) => {
                let source = self.watch.source(&event.source).map_err(Failure::of)?;
                Pages::behind(&source.start, link, &self.fetcher)
            }
            None => wrapper.start(&event.arguments).and_then(|start| Pages::list(vec![start])),
        };
        let (pages, shape) = (pages.map_err(Failure::of)?, Shape::of(wrapper.schema()));
        let document = reading::document(wrapper, &pages, &event.arguments, &self.fetcher)?;
        Ok(reading::records(&document, &shape)?.iter().map(|record| shape.json(record)).collect())
    }
}
