//! Telling a stored wrapper that its output for some pages is right.

use wrapsmith_learn::Profile;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Params;

use crate::{
    Draft, Error, Finding, Project, Sample, Wrapper, draft::folder_of, extraction::Checker,
    profile::with_profile, wrapper::SCRIPT_FILE,
};

impl Wrapper {
    /// What is wrong with a page's output whatever the profile learns, such as a breach of the DTD.
    pub fn faults(&self, sample: &Sample, params: &Params) -> Vec<Finding> {
        let checker = Checker::new(&self.schema, &self.program, params);
        let mut findings = checker.check(self.program.run(sample.page(), params)).findings;
        findings.retain(|finding| !matches!(finding, Finding::NoRecord(_)));
        findings
    }

    /// Adds pages to the profile on the disk. A project keeps them as samples; a `.wrap` file keeps only the profile.
    pub fn approve(self, samples: Vec<Sample>) -> Result<(), Error> {
        let file = &self.script_file;
        if file.ends_with(SCRIPT_FILE) {
            let mut project = Project::open(file)?;
            project.add_approved(samples).map_err(Error::in_script(self.script.source(), file))?;
            return project.save(folder_of(file));
        }
        let pages: Vec<_> = samples.iter().map(|sample| &**sample.page()).collect();
        let profile =
            Profile::approving(self.profile().cloned(), &self.script, &self.schema, &pages)
                .map_err(Error::in_script(self.script.source(), file))?;
        Draft::of(file, with_profile(self.script.source(), profile.as_ref()).as_bytes())?
            .commit(file)
    }

    /// The rules that were edited after the profile was taken, with no sample to take it from again.
    pub fn unchecked(&self) -> Vec<FieldPath> {
        let mut fields = self.profile().map(|it| it.outdated(&self.script)).unwrap_or_default();
        fields.retain(|field| self.script.reads_page(field));
        fields
    }
}
