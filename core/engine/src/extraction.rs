//! What a page gave, and every reason not to trust it.

use std::fmt;

use wrapsmith_learn::{Profile, Symptom};
use wrapsmith_page::Page;
use wrapsmith_schema::{Element, FieldPath, Schema, Violation};
use wrapsmith_script::{Outcome, Params, Problem, Program};

#[derive(Clone, Debug)]
pub struct Extraction {
    pub root: Element,
    pub records: usize,
    /// Empty if the wrapper fits the page.
    pub findings: Vec<Finding>,
    /// Each ID, with what to report if another page of the same document has it too.
    pub(crate) ids: Vec<(String, Violation)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    NoRecord(FieldPath),
    Violation(Violation),
    Problem(Problem),
    /// The output is not like that which the author approved.
    Symptom(Symptom),
}

impl Finding {
    pub fn field(&self) -> &FieldPath {
        match self {
            Self::NoRecord(field)
            | Self::Violation(Violation { field, .. })
            | Self::Symptom(Symptom { field, .. })
            | Self::Problem(Problem { field, .. }) => field,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRecord(record) => write!(f, "no record ({record}) was found"),
            Self::Violation(violation) => violation.fmt(f),
            Self::Problem(problem) => problem.fmt(f),
            Self::Symptom(symptom) => symptom.fmt(f),
        }
    }
}

/// Judges the outcomes of one program.
pub(crate) struct Checker<'a> {
    schema: &'a Schema,
    /// What constants and defaults give by themselves: a page that gives just this gave nothing.
    blank: Option<Element>,
    profile: Option<&'a Profile>,
}

impl<'a> Checker<'a> {
    pub fn new(schema: &'a Schema, program: &Program, params: &Params) -> Self {
        let blank = Page::from_html("").ok().map(|page| program.run(&page, params).root);
        Self { schema, blank, profile: None }
    }

    pub fn against(self, profile: Option<&'a Profile>) -> Self {
        Self { profile, ..self }
    }

    pub fn check(&self, outcome: Outcome) -> Extraction {
        let symptoms = self.profile.map(|profile| profile.check(&outcome)).unwrap_or_default();
        let Outcome { root, problems, .. } = outcome;
        let records =
            if self.blank.as_ref() == Some(&root) { 0 } else { self.schema.records(&root).len() };
        let (violations, ids) = self.schema.validate_with_ids(&root);
        let findings =
            ((records == 0).then(|| Finding::NoRecord(self.schema.record())).into_iter())
                .chain(symptoms.into_iter().map(Finding::Symptom))
                .chain(problems.into_iter().map(Finding::Problem))
                .chain(violations.into_iter().map(Finding::Violation))
                .collect();
        Extraction { root, records, findings, ids }
    }
}
