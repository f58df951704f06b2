//! The line that says how things stand and what to do next.

use wrapsmith_engine::Finding;
use wrapsmith_schema::FieldPath;

use super::{Command, Intent, Keeping, Notice, Running, State, Tab, Tone};
use crate::fields;
use crate::words::counted;

/// A sentence, and perhaps a button that acts on it.
pub type Advice = (String, Option<(&'static str, Command)>);

impl State {
    pub fn summary(&self) -> Option<Notice> {
        if self.analysis.is_empty() || self.analysis.is_sketch {
            return None;
        }
        let here = if self.navigates() { " on this page" } else { "" };
        let records = counted(self.analysis.records, "record") + here;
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
        } else if self.typed_dtd().is_some() {
            let show = || ("Show it", Keeping::set(|it| it.shows_dtd = true));
            let show = (!self.keeper.settings.shows_dtd).then(show);
            ("Apply or revert what you typed in the DTD's text.".into(), show)
        } else if self.selected_link().is_some() {
            ("Say what this link is: a way to other pages, or a field.".into(), None)
        } else if self.selection.is_some() {
            ("Say what this is: choose a field, or name a new one.".into(), None)
        } else if self.intent == Intent::Next {
            let text = "Click the link to the next page, or that page's number.";
            (text.into(), Some(("Cancel", Command::Cancel)))
        } else if self.intent == Intent::Follow {
            ("Click one of the links to follow.".into(), Some(("Cancel", Command::Cancel)))
        } else if let Some(misfit) = self.misfit() {
            (misfit.advice().into(), None)
        } else if let Some(proposal) = self.proposal() {
            (
                format!("Review the change to your rule for {}.", fields::name(&proposal.field)),
                rules(),
            )
        } else if let Some(field) = self.awaited() {
            self.about_click(field)
        } else if !self.has_rules() || (self.analysis.is_empty() && !self.is_analysis_stale()) {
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
        let is_own_page = self.followed().is_some_and(|id| !self.gives_list(&id.block));
        let is_listed = field.starts_with(record) && record.parent().is_some() && !is_own_page;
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
        } else if let Some(sample) = self.failing_sample() {
            let name = self.project().samples()[sample].name();
            (
                format!("The wrapper does not fit {name} yet."),
                Some(("Show that page", Command::ShowSample(sample))),
            )
        } else if self.question().is_some() {
            ("One record is worth a look.".into(), Some(("Show it", Command::ShowQuestion)))
        } else if let Some(file) = &self.exported {
            let rest = match self.script().params() {
                [_, ..] => "--params FILE.csv --output all.xlsx",
                [] if self.navigates() && self.script().start_template().is_some() => {
                    "--output all.xlsx"
                }
                [] => "PAGE",
            };
            let name = file.file_name().unwrap_or_default().display();
            (format!("Run it: wrapsmith run {name} {rest}"), None)
        } else if self.last_output().is_some() && self.is_unsaved() {
            (
                "Save the project, to run it again another day.".into(),
                Some(("Save it", Command::Save)),
            )
        } else if self.navigates() && self.tab != Tab::Site {
            let preview = Some(("Preview the site", Command::ShowTab(Tab::Site)));
            ("Click another value, or see the records of several pages.".into(), preview)
        } else {
            let run = Some(("Run it", Running::Ask.into()));
            ("Click another value to add a field, or run the wrapper.".into(), run)
        }
    }
}
