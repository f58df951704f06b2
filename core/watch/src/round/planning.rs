//! Which sources are due. The store keeps the plan, for `status` to read without the watch file.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{Pace, Pulse, Work};
use crate::{
    Error,
    file::Source,
    store::{Owner, Plan},
};

type Due<'w> = Vec<(&'w Source, Pulse)>;

impl<'w> Work<'w> {
    /// Gives those that are due with their pulses, and the time at which the first of the others is.
    pub(super) fn plan(&self) -> Result<(Due<'w>, Timestamp), Error> {
        let file = &self.watch.file;
        let own = file.canonicalize().unwrap_or_else(|_| file.clone()).display().to_string();
        let mut stored: HashMap<_, _> =
            self.store.plans()?.into_iter().map(|it| (it.source.clone(), it)).collect();
        let (mut due, mut next, mut changed) = (Vec::new(), Timestamp::MAX, Vec::new());
        for source in &self.watch.sources {
            let pulse = self.store.pulse(&source.name)?;
            let start = if source.start.as_file().is_some() {
                String::new()
            } else {
                source.start.to_string()
            };
            let plan = Plan {
                source: source.name.clone(),
                watch: own.clone(),
                start,
                due: self.next_visit(source, &pulse),
            };
            let is_asked_for =
                self.pace == Pace::Forced || self.pace == Pace::Once && source.schedule.is_none();
            match plan.due {
                time if is_asked_for || time <= self.now => due.push((source, pulse)),
                time => next = next.min(time),
            }
            match stored.remove(&source.name) {
                Some(old) if old == plan => {}
                // A file may move and a source may get a new address, but two sites must not share one history.
                Some(old) if old.watch != plan.watch && old.start != plan.start => {
                    return Err(Error::NameTaken {
                        name: old.source,
                        watch: old.watch,
                        start: old.start,
                    });
                }
                _ => changed.push(plan),
            }
        }
        let dropped: Vec<_> = stored.into_values().filter(|plan| plan.watch == own).collect();
        self.store.transaction(|| {
            self.store.replan(&changed, &dropped)?;
            self.claim_subscriptions(&own).map(|()| (due, next))
        })
    }

    /// Under one name, the notices of one file would go to the destinations of another.
    fn claim_subscriptions(&self, own: &str) -> Result<(), Error> {
        let (mut stored, mut changed) = (self.store.owners()?, Vec::new());
        for subscription in &self.watch.subscriptions {
            let first = &self.watch.scopes[subscription.scope].members[0];
            let owner =
                Owner { watch: own.into(), source: self.watch.sources[first.source].name.clone() };
            match stored.remove_entry(&subscription.name) {
                Some((_, old)) if old == owner => {}
                // As for a source, a file may move.
                Some((name, old)) if old.watch != owner.watch && old.source != owner.source => {
                    return Err(Error::SubscriptionTaken { name, watch: old.watch });
                }
                _ => changed.push((subscription.name.as_str(), owner)),
            }
        }
        stored.retain(|_, owner| owner.watch == own);
        self.store.set_owners(&changed, &stored.into_keys().collect::<Vec<_>>())
    }

    pub(super) fn next_visit(&self, source: &Source, pulse: &Pulse) -> Timestamp {
        pulse.next_visit(source.schedule.as_ref(), self.now, &self.watch.zone)
    }

    /// Stores a visit's pulse and whatever else `work` writes, exactly once. `work` may be called again, if the
    /// database restarts, and always begins from the pulse as it was.
    pub(super) fn conclude<T>(
        &self,
        source: &Source,
        pulse: &mut Pulse,
        work: impl Fn(&mut Pulse) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (store, name, mut written) = (&self.store, &source.name, None);
        store.retrying(|| {
            // Only the answer to the commit was lost.
            if written.is_some() && store.pulse(name)? != *pulse {
                return Ok(());
            }
            store.transaction(|| {
                let mut new = pulse.clone();
                let value = work(&mut new)?;
                store.set_pulse(name, &new)?;
                store.set_due(name, self.next_visit(source, &new))?;
                written = Some((new, value));
                Ok(())
            })
        })?;
        let (new, value) = written.expect("the transaction has ended well");
        *pulse = new;
        Ok(value)
    }
}
