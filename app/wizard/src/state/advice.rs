//! The line that says how things stand and what to do next.

use wrapsmith_engine::Finding;
use wrapsmith_schema::FieldPath;

use super::{Command, FileAction, Intent, Notice, State, Tab, Tone};
use crate::fields;
use crate::words::counted;

/// A sentence, and perhaps a button that acts on it.
pub type Advice = (String, Option<(&'static str, Command)>);

impl State {
    pub fn summary(&self) -> Option<Notice> {
        if self.analysis.is_empty() {
            return None;
        }
        let records = counted(self.analysis.records, "record");
        let (tone, text) = match (self.problems().count(), self.analysis.findings.len()) {
            _ if self.misfit().is_some() => (Tone::Warning, format!("{records}.")),
            (_, 0) => (Tone::Good, format!("{records}, valid against the DTD.")),
            (0, _) => (Tone::Plain, format!("{records} so far.")),
            (problems, _) => {
                (Tone::Warning, format!("{records}, {}.", counted(problems, "problem")))
            }
        };
        Some(Notice { tone, text })
    }

    /// What is wrong with the output, but for the lack of fields that have not had their turn.
    fn problems(&self) -> impl Iterator<Item = &Finding> {
        self.analysis
            .findings
            .iter()
            .filter(|finding| self.analysis.count(finding.field()).is_some())
    }

    pub fn next_step(&self) -> Advice {
        let rules =
            || (self.tab != Tab::Rules).then_some(("Show the rules", Command::ShowTab(Tab::Rules)));
        if let Some((_, name)) = &self.opening {
            (format!("Opening {name}…"), Some(("Stop", Command::Cancel)))
        } else if self.shown.is_none() {
            ("Type an address, or open a saved page.".into(), None)
        } else if self.script_fault().is_some() {
            ("The script has an error to mend.".into(), rules())
        } else if self.selection.is_some() {
            ("Say what this is: choose a field, or name a new one.".into(), None)
        } else if let Some(misfit) = self.misfit() {
            (misfit.advice().into(), None)
        } else if let Some(proposal) = self.proposal() {
            (
                format!("Review the change to your rule for {}.", fields::name(&proposal.field)),
                rules(),
            )
        } else if let Some(field) = self.awaited() {
            self.about_click(field)
        } else if !self.has_rules() {
            ("Click a value on the page to make it a field.".into(), None)
        } else {
            self.about_output()
        }
    }

    fn about_click(&self, field: &FieldPath) -> Advice {
        let name = fields::name(field);
        if self.intent == Intent::Label {
            return (
                format!("Click the text that names the {name}."),
                Some(("Cancel", Command::Cancel)),
            );
        }
        if self.is_mapped(field) {
            return (
                format!("Click any {name} that was missed, or one that is wrong."),
                Some(("Done", Command::SkipField)),
            );
        }
        let record = &self.fields.record;
        let is_listed = field.starts_with(record) && record.parent().is_some();
        let of_record =
            if is_listed { format!(" of one {}", record.name()) } else { String::new() };
        (format!("Next: click the {name}{of_record}."), Some(("Skip", Command::SkipField)))
    }

    fn about_output(&self) -> Advice {
        if self.is_analysis_stale() {
            ("Learning…".into(), None)
        } else if let Some(finding) = self.analysis.findings.first() {
            (
                format!("To mend: {finding}."),
                Some(("Choose the field", Command::Choose(finding.field().clone()))),
            )
        } else if self.question().is_some() {
            ("One record is worth a look.".into(), Some(("Show it", Command::ShowQuestion)))
        } else if let Some(file) = &self.exported {
            (
                format!(
                    "Run it: wrapsmith run {} PAGE",
                    file.file_name().unwrap_or_default().display()
                ),
                None,
            )
        } else {
            let export = Some(("Export", Command::Ask(FileAction::Export)));
            ("Click another value to add a field, or export the wrapper.".into(), export)
        }
    }
}
