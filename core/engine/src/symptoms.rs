//! What only the page itself can tell of a break, asked while the page is still at hand.

use wrapsmith_learn::Symptom;
use wrapsmith_page::Page;
use wrapsmith_script::{Outcome, Visit};

use crate::Wrapper;

impl Wrapper {
    pub(crate) fn symptoms(&self, _page: &Page, outcome: &Outcome, visit: &Visit) -> Vec<Symptom> {
        let profile = self.profile().filter(|_| visit.errand.is_none());
        profile.map(|profile| profile.check(outcome)).unwrap_or_default()
    }
}
