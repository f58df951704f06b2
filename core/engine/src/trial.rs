//! One path tried on one page.

use wrapsmith_page::{NodeId, Page};
use wrapsmith_script::{Diagnostic, Notation, RuleBody};

#[derive(Clone, Debug)]
pub struct Trial {
    pub notation: Notation,
    /// The path as the body of a rule.
    pub rule: String,
    body: RuleBody,
}

#[derive(Clone, Debug, Default)]
pub struct TrialResult {
    /// Each with the node that it came from, if any.
    pub values: Vec<(String, Option<NodeId>)>,
    /// What a filter could not read.
    pub faults: Vec<String>,
}

impl Trial {
    /// Without a `notation`, the path's looks decide.
    pub fn new(path: &str, notation: Option<Notation>) -> Result<Self, Diagnostic> {
        let notation = notation.unwrap_or_else(|| Notation::of(path));
        let rule = notation.translate(path)?;
        Ok(Self { notation, body: RuleBody::parse(&rule)?, rule })
    }

    pub fn run(&self, page: &Page) -> TrialResult {
        let (found, faults) = self.body.values_and_faults(page.root().region());
        let values =
            found.into_iter().map(|found| (found.text, found.region.map(|it| it.first().id())));
        TrialResult { values: values.collect(), faults }
    }
}
