//! Tells a broken wrapper from news.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Outcome, Script, Trace};

/// The picture of healthy output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Health {
    fields: BTreeMap<FieldPath, Fill>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Fill {
    records: usize,
    values: usize,
}

/// One sign that a wrapper no longer fits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    pub field: FieldPath,
    /// For a person.
    pub text: String,
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field.key(), self.text)
    }
}

impl Health {
    pub fn of(script: &Script, trace: &Trace) -> Self {
        let with_fill = |field: FieldPath| {
            let records = trace.records(&field.parent()?).count();
            let values = trace.values(&field).count();
            (values > 0).then_some((field, Fill { records, values }))
        };
        Self { fields: script.fields().into_iter().filter_map(with_fill).collect() }
    }

    pub fn merge(&mut self, other: Self) {
        for (field, fill) in other.fields {
            let own = self.fields.entry(field).or_default();
            own.records += fill.records;
            own.values += fill.values;
        }
    }

    pub fn retain(&mut self, holds: impl Fn(&FieldPath) -> bool) {
        self.fields.retain(|field, _| holds(field));
    }

    pub fn check(&self, outcome: &Outcome) -> Vec<Symptom> {
        let gone = |(field, fill): (&FieldPath, &Fill)| {
            let records = outcome.root.count(&field.parent()?);
            let was_usual = fill.records.min(records) >= 5 && fill.values >= fill.records;
            (was_usual && outcome.root.count(field) == 0)
                .then(|| Symptom { field: field.clone(), text: format!("0 of {records} found") })
        };
        self.fields.iter().filter_map(gone).collect()
    }
}
