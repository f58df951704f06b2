//! The profile follows from the script and the samples, so it is true whatever changed either.

use wrapsmith_learn::Profile;

use super::Project;

impl Project {
    /// What today's rules give on the samples that are marked or approved. Without such a sample it is the profile
    /// that the project was opened with, less the rules that have changed since.
    pub fn profile(&self) -> Option<Profile> {
        let vouched = self.samples.iter().filter(|sample| sample.is_vouched_for());
        let pages: Vec<_> = vouched.map(|sample| &*sample.page).collect();
        let stored = self.stored_profile.as_deref().filter(|_| pages.is_empty());
        let taken = Profile::approving(stored.cloned(), &self.script, &self.schema, &pages);
        // A script that does not fit its DTD is saved all the same.
        taken.unwrap_or_else(|_| self.stored_profile.as_deref().cloned())
    }

    /// Says that the output for a sample is right, so that the profile learns from it.
    pub fn approve(&mut self, sample: usize) {
        self.samples[sample].is_approved = true;
    }
}
