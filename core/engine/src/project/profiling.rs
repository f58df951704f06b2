//! The profile follows from the script and the samples, so it is true whatever changed either.

use std::sync::Arc;

use wrapsmith_learn::{Profile, Symptom};
use wrapsmith_page::Page;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnostic, FollowId, View};

use super::{Project, Sample};

impl Project {
    /// What today's rules give on the samples that are marked or approved. Without such a sample it is the profile
    /// that the project was opened with, carried over to the rules that have changed since.
    pub fn profile(&self) -> Option<Profile> {
        // A script that does not fit its DTD is saved all the same.
        self.taken_profile().unwrap_or_else(|_| self.stored_profile.as_deref().cloned())
    }

    fn taken_profile(&self) -> Result<Option<Profile>, Diagnostic> {
        let taken = |follow: Option<&FollowId>| {
            let vouched =
                self.samples.iter().filter(|it| it.is_vouched_for() && it.followed() == follow);
            let pages: Vec<_> = vouched.map(|sample| &*sample.page).collect();
            let stored = self.stored_profile.as_deref().filter(|_| pages.is_empty());
            self.taken_on(follow, stored.and_then(|it| it.of_page(follow)).cloned(), &pages)
        };
        let Some(mut profile) = taken(None)? else {
            return Ok(None);
        };
        for follow in self.script.follows() {
            if let Some(followed) = taken(Some(&follow))? {
                profile.set_followed(follow, followed);
            }
        }
        if let Some(stored) = &self.stored_profile {
            profile.keep_doubts_of(stored, &self.script);
        }
        Ok(Some(profile))
    }

    /// Drops the doubts about these fields.
    pub(crate) fn confirm(&mut self, is_vouched_for: impl Fn(&FieldPath) -> bool) {
        // Most profiles have no doubt, and stay shared between the copies of a project.
        if self.doubts().iter().any(|it| is_vouched_for(&it.field))
            && let Some(stored) = &mut self.stored_profile
        {
            Arc::make_mut(stored).confirm(is_vouched_for);
        }
    }

    /// The fields that were left open, and that the author has neither confirmed nor changed.
    pub(super) fn doubts(&self) -> Vec<Symptom> {
        self.stored_profile.iter().flat_map(|it| it.doubts(&self.script)).collect()
    }

    /// Says that the output for a sample is right, so that the profile learns from it.
    pub fn approve(&mut self, sample: usize) {
        self.samples[sample].is_approved = true;
        let (script, page) = (self.script.clone(), self.samples[sample].followed.clone());
        self.confirm(|field| script.page_of(field) == page);
    }

    /// Adds approved pages as samples, unless that would displace a profile whose own pages are not at hand.
    pub fn add_approved(&mut self, samples: Vec<Sample>) -> Result<(), Diagnostic> {
        for kind in self.script.pages() {
            let is_of_kind = |it: &&Sample| it.followed == kind;
            let added: Vec<_> = samples.iter().filter(is_of_kind).collect();
            let is_at_hand = self.samples.iter().filter(is_of_kind).any(Sample::is_vouched_for);
            let is_stored =
                self.stored_profile.iter().any(|it| it.of_page(kind.as_ref()).is_some());
            if is_stored && !is_at_hand && !added.is_empty() {
                self.extend_stored(kind, &added)?;
                continue;
            }
            for sample in added {
                // Its address is not to become the script's `start`.
                let index = self.add_sample(Sample { requested: None, ..sample.clone() });
                self.approve(index);
            }
        }
        Ok(())
    }

    fn extend_stored(
        &mut self,
        kind: Option<FollowId>,
        added: &[&Sample],
    ) -> Result<(), Diagnostic> {
        let Some(mut whole) = self.stored_profile.as_deref().cloned() else { return Ok(()) };
        let pages: Vec<_> = added.iter().map(|sample| &*sample.page).collect();
        let earlier = whole.of_page(kind.as_ref()).cloned();
        match (self.taken_on(kind.as_ref(), earlier, &pages)?, &kind) {
            (Some(part), Some(follow)) => whole.set_followed(follow.clone(), part),
            (Some(part), None) => whole = part,
            (None, _) => {}
        }
        whole.confirm(|field| self.script.page_of(field) == kind);
        self.stored_profile = Some(whole.into());
        Ok(())
    }

    fn taken_on(
        &self,
        kind: Option<&FollowId>,
        earlier: Option<Profile>,
        pages: &[&Page],
    ) -> Result<Option<Profile>, Diagnostic> {
        if kind.is_none() {
            return Profile::approving(earlier, &self.script, &self.schema, pages);
        }
        let View { script, schema } = self.script.view(&self.schema, kind, &[])?;
        Profile::approving(earlier, &script, &schema, pages)
    }
}
