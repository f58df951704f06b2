//! What the check says of a page that the author has not vouched for.

use wrapsmith_engine::{Finding, Project};

pub struct Misfit {
    pub findings: Vec<Finding>,
    /// Output that breaks the DTD stays wrong, whatever the profile learns.
    pub is_approvable: bool,
}

impl Misfit {
    /// `faults` are the preview's findings, which owe nothing to the profile.
    pub fn of(project: &Project, sample: usize, faults: &[Finding]) -> Option<Self> {
        let sample = &project.samples()[sample];
        if sample.is_vouched_for() || sample.followed().is_some() || project.profile().is_none() {
            return None;
        }
        let mut findings = project.check(sample.page()).ok()?.findings;
        // A field that has no rule yet is unfinished, not broken.
        findings.retain(|finding| {
            matches!(finding, Finding::Symptom(_))
                || (faults.contains(finding) && project.script().reads_page(finding.field()))
        });
        let is_approvable = faults.iter().all(|fault| {
            matches!(fault, Finding::NoRecord(_)) || !project.script().reads_page(fault.field())
        });
        (!findings.is_empty()).then_some(Self { findings, is_approvable })
    }

    pub fn advice(&self) -> &'static str {
        match (self.is_wall(), self.is_approvable) {
            (true, _) => "This is not the page that the wrapper reads. Open that one.",
            (false, true) => "Repair the wrapper, or approve the page if its output is right.",
            (false, false) => "The site has changed. Repair the wrapper.",
        }
    }

    /// Whether the site served something in place of the page, so that there is nothing to repair.
    pub fn is_wall(&self) -> bool {
        self.findings.iter().any(|it| matches!(it, Finding::Symptom(it) if it.kind.is_wall()))
    }
}
