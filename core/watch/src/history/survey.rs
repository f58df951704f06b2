//! How all the sources of a store are doing. This needs no watch file.

use std::collections::BTreeMap;

use jiff::Timestamp;
use wrapsmith_page::Url;
use wrapsmith_store::Location;

use super::Status;
use crate::{Error, store::Store};

#[derive(Default)]
pub struct Survey {
    /// By name.
    pub sources: BTreeMap<String, Status>,
    /// For each host, the sources whose pages could not be read.
    pub failing_hosts: BTreeMap<String, Vec<String>>,
    /// For each subscription and channel, the number of notices that have not arrived.
    pub undelivered: BTreeMap<(String, String), usize>,
}

impl Survey {
    /// It is empty if nothing in the store is watched.
    pub fn of(location: &Location) -> Result<Self, Error> {
        let (store, mut survey) = match Store::read(location) {
            Err(Error::NoStore(_)) => return Ok(Self::default()),
            store => (store?, Self::default()),
        };
        for plan in store.plans()? {
            let status = Status::of(&store, &plan.source, |_| plan.due)?;
            if let Ok(start) = Url::parse(&plan.start)
                && status.trouble.as_ref().is_some_and(|trouble| !trouble.is_misfit)
            {
                let sources = survey.failing_hosts.entry(start.authority().into()).or_default();
                sources.push(plan.source.clone());
                sources.sort();
            }
            survey.sources.insert(plan.source, status);
        }
        for letter in store.letters()? {
            *survey.undelivered.entry((letter.subscription, letter.channel)).or_default() += 1;
        }
        Ok(survey)
    }

    pub fn due_at(&self, time: Timestamp) -> usize {
        self.sources.values().filter(|status| status.next_visit <= time).count()
    }

    pub fn visited_since(&self, time: Timestamp) -> usize {
        self.sources.values().filter(|status| status.visited >= Some(time)).count()
    }
}
