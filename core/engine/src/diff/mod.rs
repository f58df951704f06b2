//! An old and a new page side by side: what broke, what moved where, and what the records are now.

mod records;
mod report;

use std::path::Path;

pub use records::Records;
use wrapsmith_learn::{Comparison, FieldRepair, compare};
use wrapsmith_page::Page;
use wrapsmith_schema::{Element, Schema};
use wrapsmith_script::{Params, Program, Script, Trace, Visit};

use crate::{Error, Extraction, Finding, Project, Repair, Sample, wrapper::SCRIPT_FILE};

/// All that the visual diff shows, as plain data.
#[derive(Clone, Debug)]
pub struct Diff {
    /// Why the old rules do not fit the new page; empty if they do.
    pub findings: Vec<Finding>,
    pub fields: Vec<FieldRepair>,
    /// The change to the script as a unified diff; empty if there is none.
    pub rules: String,
    /// The old rules on the old page, if there is one.
    pub old: Option<Version>,
    /// The old rules on the new page.
    pub unmended: Version,
    /// The mended rules on the new page.
    pub new: Version,
    /// Empty without an old page.
    pub comparison: Comparison,
}

/// What one script reads on one page.
#[derive(Clone, Debug)]
pub struct Version {
    pub sample: Sample,
    pub root: Element,
    pub records: Records,
    /// Where each value stands.
    pub trace: Trace,
}

impl Version {
    fn of(script: &Script, schema: &Schema, sample: &Sample) -> Result<Self, Error> {
        let program = Program::compile(script, schema)
            .map_err(Error::in_script(script.source(), Path::new(SCRIPT_FILE)))?;
        let (outcome, trace) = program.trace(sample.page(), &Params::new());
        let records = Records::of(schema, &outcome.root);
        Ok(Self { sample: sample.clone(), root: outcome.root, records, trace })
    }
}

impl Project {
    /// Runs the script on any page and checks the output against the profile, as a run does.
    pub fn check(&self, page: &Page) -> Result<Extraction, Error> {
        let wrapper = self.unlinked(self.profile())?;
        let (params, visit) = (Params::new(), Visit::default());
        let mut outcome = wrapper.program.read(page, &params, &visit);
        let symptoms = wrapper.examine(page, &outcome, &params, &visit).symptoms;
        wrapper.program.finish(&mut outcome);
        Ok(wrapper.checker(&params).judge(outcome, symptoms))
    }
}

impl Repair {
    /// Compares one of the new [`pages`](Self::pages) with `old`, or else with the first sample that has records.
    pub fn compare(&self, page: usize, old: Option<&Sample>) -> Result<Diff, Error> {
        let (before, after, sample) = (self.before(), self.project(), &self.pages()[page]);
        let as_before = |sample| Version::of(before.script(), before.schema(), sample);
        let mut vouched =
            before.samples().iter().filter(|it| it.is_vouched_for()).flat_map(as_before);
        let old = old
            .map(as_before)
            .transpose()?
            .or_else(|| vouched.find(|it| !it.records.rows.is_empty()));
        Ok(Diff {
            findings: before.check(sample.page())?.findings,
            fields: self.fields().to_vec(),
            rules: self.diff(),
            comparison: old
                .as_ref()
                .map(|old| compare(old.sample.page(), sample.page()))
                .unwrap_or_default(),
            old,
            unmended: as_before(sample)?,
            new: Version::of(after.script(), after.schema(), sample)?,
        })
    }
}
