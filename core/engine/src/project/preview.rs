//! What the script gives on one sample.

use wrapsmith_schema::{Content, Element, FieldPath};
use wrapsmith_script::{Diagnostic, Params, Program, Trace, Visit};

use super::Project;
use crate::{Extraction, extraction::Checker, symptoms::lost_next};

/// The output for one sample, and how the script came to it.
#[derive(Clone, Debug)]
pub struct Preview {
    pub extraction: Extraction,
    pub trace: Trace,
    /// The records, counted from 1, that are in the trace but that a `key` dropped from the output.
    pub repeats: Vec<usize>,
}

impl Project {
    /// Runs the script on a sample, with its parameters at their defaults. It fetches nothing, so the output has only
    /// the fields that are read on that page.
    pub fn preview(&self, sample: usize) -> Result<Preview, Diagnostic> {
        let (program, params) = (Program::compile(&self.script, &self.schema)?, Params::new());
        let sample = &self.samples[sample];
        let errand = sample.followed.as_ref().and_then(|id| program.errand_of(id));
        let visit = Visit { errand, ..Visit::default() };
        let (mut outcome, mut trace) = program.read_traced(&sample.page, &params, &visit);
        outcome.problems.extend(lost_next(
            &self.script,
            &program,
            &sample.page,
            sample.source.as_ref(),
            &outcome,
            &visit,
        ));
        let follow = errand.map(|errand| &program.errands()[errand]);
        if let Some(follow) = follow {
            outcome.root = within_root(&follow.block, outcome.root);
            let firsts = vec![0; follow.block.steps().count() - 1];
            trace.steps.iter_mut().for_each(|step| drop(step.within.splice(..0, firsts.clone())));
            // The element is the first record, though on its page it is not counted as one.
            let record = follow.block.starts_with(&self.schema.record()).then_some(1);
            outcome.requests.iter_mut().for_each(|it| it.record = record.or(it.record));
        }
        program.finish(&mut outcome);
        let mut extraction = Checker::new(&self.schema, &program, &params).check(outcome);
        let repeats = extraction.drop_repeats(&program, &mut Default::default());
        if let Some(follow) = follow {
            let is_read_here =
                |field: &FieldPath| follow.fields.iter().any(|it| field.starts_with(it));
            extraction
                .findings
                .retain(|it| is_read_here(it.field()) || matches!(it, crate::Finding::Problem(_)));
        }
        extraction.findings.extend(self.doubts().into_iter().map(crate::Finding::Symptom));
        Ok(Preview { extraction, trace, repeats })
    }
}

fn within_root(path: &FieldPath, element: Element) -> Element {
    let around = |inner, name: &str| Element {
        content: vec![Content::Element(inner)],
        ..Element::new(name)
    };
    path.steps().rev().skip(1).fold(element, around)
}
