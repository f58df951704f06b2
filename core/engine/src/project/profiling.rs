//! The profile follows from the script and the samples, so it is true whatever changed either.

use wrapsmith_learn::Profile;

use super::{Project, Sample};

impl Project {
    /// What today's rules give on the samples that are marked or approved. Without such a sample it is the profile
    /// that the project was opened with, less the rules that have changed since.
    pub fn profile(&self) -> Option<Profile> {
        let taken = |sample: &Sample| Profile::of(&self.script, &self.schema, &sample.page).ok();
        let mut profiles = self.samples.iter().filter(|it| it.is_vouched_for()).filter_map(taken);
        let Some(mut profile) = profiles.next() else {
            let mut stored = Profile::clone(self.stored_profile.as_ref()?);
            stored.narrow_to(&self.script);
            return Some(stored);
        };
        profiles.for_each(|later| profile.merge(later));
        Some(profile)
    }

    /// Says that the output for a sample is right, so that the profile learns from it.
    pub fn approve(&mut self, sample: usize) {
        self.samples[sample].is_approved = true;
    }
}
