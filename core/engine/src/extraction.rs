//! What a page gave, and every reason not to trust it.

use std::{collections::HashSet, fmt};

use wrapsmith_learn::{Symptom, SymptomKind};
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

/// Whether a symptom says once what the violation would say for each record.
fn explains(Symptom { field, kind, .. }: &Symptom, violation: &Violation) -> bool {
    kind.is_wall()
        || matches!(kind, SymptomKind::Gone | SymptomKind::NothingFound)
            && *field == violation.field
}

impl Extraction {
    /// Drops the records whose `key` has been `seen`, with what was found wrong in them, and gives their numbers.
    pub(crate) fn drop_repeats(
        &mut self,
        program: &Program,
        seen: &mut HashSet<String>,
    ) -> Vec<usize> {
        let dropped = program.drop_repeats(&mut self.root, seen);
        let stays =
            |record: &Option<usize>| record.is_none_or(|it| dropped.binary_search(&it).is_err());
        self.records = self.records.saturating_sub(dropped.len());
        self.ids.retain(|(_, clash)| stays(&clash.record));
        self.findings.retain(|finding| match finding {
            Finding::Violation(Violation { record, .. })
            | Finding::Problem(Problem { record, .. }) => stays(record),
            _ => true,
        });
        dropped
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
    program: &'a Program,
    has_profile: bool,
}

impl<'a> Checker<'a> {
    pub fn new(schema: &'a Schema, program: &'a Program, params: &Params) -> Self {
        let blank = Page::from_html("").ok().map(|page| program.run(&page, params).root);
        Self { schema, blank, program, has_profile: false }
    }

    /// With a profile, the symptoms of a page without records say whether it is an honest "no results".
    pub fn with_profile(self, has_profile: bool) -> Self {
        Self { has_profile, ..self }
    }

    pub fn check(&self, outcome: Outcome) -> Extraction {
        self.judge(outcome, Vec::new())
    }

    /// Takes a finished outcome. What it lacks because a linked page was not read is no fault of the wrapper.
    pub fn judge(&self, outcome: Outcome, symptoms: Vec<Symptom>) -> Extraction {
        let gaps = self.program.gaps(&outcome);
        let Outcome { root, problems, is_blank, refused, .. } = outcome;
        let is_examined = self.has_profile
            && (is_blank
                || self.program.errands().is_empty() && self.schema.records(&root).is_empty());
        let is_blank = is_blank || self.blank.as_ref() == Some(&root);
        let records = if is_blank { 0 } else { self.schema.records(&root).len() };
        let is_empty =
            records + refused == 0 && !is_examined && !gaps.explain(None, &self.schema.record());
        let (mut violations, ids) = self.schema.validate_with_ids(&root);
        violations.retain(|it| {
            it.problem != wrapsmith_schema::Problem::Missing
                || !(gaps.explain(it.record, &it.field)
                    || symptoms.iter().any(|symptom| explains(symptom, it)))
        });
        let findings = (is_empty.then(|| Finding::NoRecord(self.schema.record())).into_iter())
            .chain(symptoms.into_iter().map(Finding::Symptom))
            .chain(problems.into_iter().map(Finding::Problem))
            .chain(violations.into_iter().map(Finding::Violation))
            .collect();
        Extraction { root, records, findings, ids }
    }
}
