//! What only the page itself can tell of a break, asked while the page is still at hand.

use wrapsmith_learn::{Symptom, SymptomKind};
use wrapsmith_page::Page;
use wrapsmith_script::{Outcome, Visit};

use crate::Wrapper;

impl Wrapper {
    pub(crate) fn symptoms(&self, page: &Page, outcome: &Outcome, visit: &Visit) -> Vec<Symptom> {
        let profile = self.profile().filter(|_| visit.errand.is_none());
        let mut symptoms =
            profile.map(|it| it.check(&self.schema, page, outcome)).unwrap_or_default();
        // A `key` is there to drop copies.
        symptoms.retain(|symptom| symptom.kind != SymptomKind::Repeated || !self.program.has_key());
        symptoms
    }
}
