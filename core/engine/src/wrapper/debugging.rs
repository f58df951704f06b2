//! A run on one page, with its failed checks, handed to the debugger.

use std::sync::Arc;

use wrapsmith_page::Page;
use wrapsmith_schema::{FieldPath, Violation};
use wrapsmith_script::{Debugger, Params, Problem, Visit};

use crate::{Error, Finding, Wrapper};

impl Finding {
    /// Ties this to its step.
    pub fn add_to(&self, debugger: &mut Debugger) {
        let (record, message) = match self {
            Self::Violation(Violation { record, field, problem }) => {
                (*record, format!("{} {problem}", field.name()))
            }
            Self::Problem(Problem { record, message, .. }) => (*record, message.clone()),
            _ => (None, self.to_string()),
        };
        debugger.add_failure(record, self.field(), message);
    }
}

impl Wrapper {
    /// Traces one page and follows no link. It is taken for the kind of page on which `field` is
    /// read, or else for one that a run starts on.
    pub fn debug(
        &self,
        page: Arc<Page>,
        params: Params,
        field: Option<&FieldPath>,
    ) -> Result<(Debugger, Vec<Finding>), Error> {
        self.program.check_params(&params)?;
        let follow = field.and_then(|field| self.script.page_of(field));
        let errand = follow.and_then(|id| self.program.errand_of(&id));
        let visit = Visit { errand, ..Visit::default() };
        let (mut outcome, trace) = self.program.read_traced(&page, &params, &visit);
        let symptoms = self.examine(&page, &outcome, &params, &visit).symptoms;
        let findings: Vec<_> = if errand.is_some() {
            // A part of a record cannot be held against the DTD.
            let problems = outcome.problems.into_iter().map(Finding::Problem);
            symptoms.into_iter().map(Finding::Symptom).chain(problems).collect()
        } else {
            self.program.finish(&mut outcome);
            self.checker(&params).judge(outcome, symptoms).findings
        };
        let (script, record) = (self.script.clone(), self.schema.record());
        let mut debugger = Debugger::new(script, page, params, trace.into(), &record);
        findings.iter().for_each(|finding| finding.add_to(&mut debugger));
        Ok((debugger, findings))
    }
}
