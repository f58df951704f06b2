//! Collects, from any thread, the hints that count only over a whole run.

use std::{collections::BTreeMap, sync::Mutex};

use wrapsmith_learn::{Hint, Symptom, Trend};

/// A wrapper, and the errand of it that leads to such pages.
type PageKind = (usize, Option<usize>);

#[derive(Default)]
pub(super) struct Trends(Mutex<BTreeMap<PageKind, Trend>>);

impl Trends {
    pub fn add(&self, kind: PageKind, hints: Option<Vec<Hint>>) {
        if let Some(hints) = hints
            && let Ok(mut trends) = self.0.lock()
        {
            trends.entry(kind).or_default().add(hints);
        }
    }

    pub fn take_symptoms(&self) -> impl Iterator<Item = Symptom> + use<> {
        let trends = self.0.lock().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default();
        trends.into_values().flat_map(Trend::symptoms)
    }
}
