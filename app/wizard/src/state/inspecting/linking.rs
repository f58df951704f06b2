//! One place in the run that the page, the DTD, the script and the output all show.

use wrapsmith_schema::FieldPath;
use wrapsmith_script::Move;

use crate::analysis::Analysis;
use crate::state::{Notice, State, Tab, Tone};
use crate::words::counted;

/// Outlasts an edit, after which the steps have other numbers.
#[derive(Clone)]
pub(super) struct Focus {
    field: FieldPath,
    record: Option<usize>,
    /// Whether it is one step, and not all of the field's values.
    is_step: bool,
}

impl State {
    /// The field of what is selected, in whichever panel.
    pub fn linked_field(&self) -> Option<&FieldPath> {
        let selected = || Some(&self.analysis.trace.steps.get(self.selected_step()?)?.field);
        self.inspection.focus.as_ref().map(|focus| &focus.field).or_else(selected)
    }

    /// The step that stands for what is selected.
    pub fn linked_step(&self) -> Option<usize> {
        let of_focus = || {
            let Focus { field, record, .. } = self.inspection.focus.as_ref()?;
            self.analysis.debugger.as_ref()?.result_of(field, *record)
        };
        self.step.or_else(|| self.selected_step()).or_else(of_focus)
    }

    pub fn linked_record(&self) -> Option<usize> {
        self.analysis.debugger.as_ref()?.record_of(self.linked_step()?)
    }

    fn selected_step(&self) -> Option<usize> {
        self.selection.as_ref()?.steps.first().copied()
    }

    pub(in crate::state) fn go_to_step(&mut self, index: usize) {
        self.deselect();
        let analysis = self.analysis.clone();
        let (Some(page), Some(debugger), Some(step)) =
            (self.page(), &analysis.debugger, analysis.trace.steps.get(index))
        else {
            return;
        };
        let diagnosis = debugger.why_empty(index);
        let loss = diagnosis.as_ref().map(|it| Analysis::loss_spotlight(page, it));
        let own = || analysis.spotlight(page, index, self.fields.colour(&step.field));
        self.spotlight = loss.filter(|it| !it.is_empty()).unwrap_or_else(own).into();
        let (field, record) = (step.field.clone(), debugger.record_of(index));
        self.inspection.focus = Some(Focus { field, record, is_step: true });
        (self.step, self.inspection.diagnosis) = (Some(index), diagnosis);
    }

    /// Shows all of a field's values or, if it has none, why.
    pub(in crate::state) fn show_field(&mut self, field: FieldPath) {
        let record = self.linked_record();
        self.show_focus(Focus { field, record, is_step: false });
    }

    /// Stays with a single step if the panels are at one.
    pub(super) fn show_rule(&mut self, field: FieldPath) {
        if self.linked_field() != Some(&field) {
            let (record, is_step) = (self.linked_record(), self.step.is_some());
            self.show_focus(Focus { field, record, is_step });
        }
    }

    fn show_focus(&mut self, focus: Focus) {
        self.deselect();
        let debugger = self.analysis.debugger.as_ref();
        let step = debugger.and_then(|it| it.result_of(&focus.field, focus.record));
        match (step, self.page()) {
            (Some(step), _) if focus.is_step || self.analysis.count(&focus.field) == Some(0) => {
                self.go_to_step(step)
            }
            // The root is the whole page.
            (Some(_), Some(page)) if focus.field.parent().is_some() => {
                let colour = self.fields.colour(&focus.field);
                self.spotlight = self.analysis.field_spotlight(page, &focus.field, colour).into();
            }
            _ => {}
        }
        if self.rule(&focus.field).is_some() || step.is_some() {
            self.inspection.focus = Some(focus);
        }
    }

    /// Finds the same place in a new trace.
    pub(in crate::state) fn follow_analysis(&mut self) {
        if let Some(focus) = self.inspection.focus.clone() {
            self.show_focus(focus);
        }
    }

    pub(super) fn step_to(&mut self, to: &Move) {
        let Some(debugger) = &self.analysis.debugger else { return };
        let from = self.step.or_else(|| self.selected_step());
        let Some(step) = debugger.go(from, to, &self.inspection.breaks) else {
            let text = match to {
                Move::Continue => "The run meets no break.".into(),
                Move::Reverse => "There is no break before this step.".into(),
                Move::Back => "This is the start of the run.".into(),
                Move::Record(_) => {
                    format!("The page has {}.", counted(debugger.record_count(), "record"))
                }
                Move::Rule(field) => format!("The rule for {} never runs here.", field.name()),
                Move::In | Move::Over | Move::Out => "The run ends before any such step.".into(),
            };
            self.notice = Some(Notice { tone: Tone::Plain, text });
            return;
        };
        self.go_to_step(step);
        // The editor shows the current step too.
        if self.tab != Tab::Rules {
            self.tab = Tab::Steps;
        }
    }
}
