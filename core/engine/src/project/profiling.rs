//! The profile follows from the script and the samples, so it is true whatever changed either.

use std::sync::Arc;

use wrapsmith_learn::Profile;
use wrapsmith_script::{Diagnostic, FollowId, View};

use super::{Project, Sample};

impl Project {
    /// What today's rules give on the samples that are marked or approved. Without such a sample it is the profile
    /// that the project was opened with, less the rules that have changed since.
    pub fn profile(&self) -> Option<Profile> {
        // A script that does not fit its DTD is saved all the same.
        self.taken_profile().unwrap_or_else(|_| self.stored_profile.as_deref().cloned())
    }

    fn taken_profile(&self) -> Result<Option<Profile>, Diagnostic> {
        let taken = |follow: Option<&FollowId>, script, schema| {
            let vouched =
                self.samples.iter().filter(|it| it.is_vouched_for() && it.followed() == follow);
            let pages: Vec<_> = vouched.map(|sample| &*sample.page).collect();
            let stored = self.stored_profile.as_deref().filter(|_| pages.is_empty());
            Profile::approving(
                stored.and_then(|it| it.of_page(follow)).cloned(),
                &script,
                &schema,
                &pages,
            )
        };
        let Some(mut profile) = taken(None, self.script.clone(), self.schema.clone())? else {
            return Ok(None);
        };
        for follow in self.script.follows() {
            let View { script, schema } = self.script.view(&self.schema, Some(&follow), &[])?;
            if let Some(followed) = taken(Some(&follow), script, schema)? {
                profile.set_followed(follow, followed);
            }
        }
        Ok(Some(profile))
    }

    /// Says that the output for a sample is right, so that the profile learns from it.
    pub fn approve(&mut self, sample: usize) {
        self.samples[sample].is_approved = true;
    }

    /// Adds approved pages as samples, unless that would displace a profile whose own pages are not at hand.
    pub fn add_approved(&mut self, samples: Vec<Sample>) -> Result<(), Diagnostic> {
        if self.stored_profile.is_some() && !self.samples.iter().any(Sample::is_vouched_for) {
            let pages: Vec<_> = samples.iter().map(|sample| &*sample.page).collect();
            let profile = Profile::approving(self.profile(), &self.script, &self.schema, &pages)?;
            self.stored_profile = profile.map(Arc::new);
            return Ok(());
        }
        for sample in samples {
            // Its address is not to become the script's `start`.
            let index = self.add_sample(Sample { requested: None, ..sample });
            self.approve(index);
        }
        Ok(())
    }
}
