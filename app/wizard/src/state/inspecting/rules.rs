//! The next-best rules for a field, and the place of a fault in the script.

use std::convert::Infallible;

use wrapsmith_engine::Alternative;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Completions, Diagnostic, Program, Script, complete};

use super::{Inspect, Query};
use crate::fields::Row;
use crate::state::command::guarded;
use crate::state::{Due, Refusal, State, Tab};

impl State {
    /// `None` while they are being looked for.
    pub fn other_rules(&self) -> Option<&[Alternative]> {
        self.inspection.rules.get(&self.rules_query()?).map(Vec::as_slice)
    }

    /// The linked field, if it is one that can have other rules.
    pub fn rule_field(&self) -> Option<&FieldPath> {
        self.linked_field().filter(|field| self.fields.row(field).is_some_and(Row::takes_value))
    }

    fn rules_query(&self) -> Option<Query> {
        Some((self.rule_field()?.to_string(), self.analysis.subject))
    }

    pub(super) fn list_rules(&mut self, on: bool) {
        (self.inspection.lists_rules, self.tab) = (on, Tab::Rules);
    }

    pub(super) fn list_rules_if_stale(&mut self) {
        let Some((query, field)) = self.rules_query().zip(self.rule_field().cloned()) else {
            return;
        };
        if !(self.inspection.lists_rules
            && self.tab == Tab::Rules
            && self.inspection.rules.starts(&query))
        {
            return;
        }
        let (project, analysis, sample) =
            (self.project().clone(), self.analysis.clone(), self.sample);
        self.start_job(move || {
            let rules = guarded(|| {
                Ok::<_, Infallible>(project.alternatives(sample, &field, &analysis.trace))
            });
            Inspect::Listed(query, rules.unwrap_or_default()).into()
        });
    }

    pub(super) fn use_rule(&mut self, field: &FieldPath, rule: &str) -> Result<(), Refusal> {
        let mut project = self.project().clone();
        project.write_rule(field, rule).map_err(|error| error.to_string())?;
        self.revise(Due::Assess, |work| (work.project, work.is_authored) = (project, true))
    }

    /// The script's fault with its place in [`Self::script_text`].
    pub fn script_diagnostic(&self) -> Option<Diagnostic> {
        self.script_fault()?;
        let script = Script::parse(self.script_text());
        script.and_then(|script| Program::compile(&script, self.project().schema())).err()
    }

    pub fn completions(&self, text: &str, cursor: usize) -> Completions {
        complete(text, cursor, self.project().schema(), self.page())
    }
}
