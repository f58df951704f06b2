//! The script, to read and to edit, and below it what there is to say about the current rule.

mod completion;
mod editor;
mod find;
mod margins;
mod proposal;

use egui::{Align, Layout, RichText, Ui};
use wrapsmith_engine::Alternative;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Diagnostic;

use super::troubles;
use crate::state::{Command, Inspect, State};
use crate::ui::{Commands, widgets};
use crate::words::{counted, shortened};
use crate::{fields, theme};
use editor::Editor;

#[derive(Default)]
pub struct RulesTab {
    editor: Editor,
    /// The script and the message that it was worked out for.
    fault: Option<((String, String), Option<Diagnostic>)>,
}

impl RulesTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, is_find: bool, out: &mut Commands) {
        let key = state.script_fault().map(|fault| (state.script_text().into(), fault.into()));
        if key.as_ref() != self.fault.as_ref().map(|(key, _)| key) {
            self.fault = key.map(|key| (key, state.script_diagnostic()));
        }
        let diagnostic = self.fault.as_ref().and_then(|(_, diagnostic)| diagnostic.as_ref());
        // Always there, so that the editor keeps its place and the keyboard when a message comes.
        widgets::footer(ui, "about rules", ui.available_height() * 0.55, |ui| {
            match (state.script_fault(), state.proposal(), state.linked_field()) {
                (Some(message), ..) => fault(ui, message, diagnostic, state, out),
                (None, Some(proposal), _) => proposal::show(ui, proposal, out),
                (None, None, Some(field)) => {
                    widgets::card(ui, theme::panel(), |ui| rule(ui, field, state, out))
                }
                (None, None, None) => {
                    let hint = "A rule that you edit stays as you wrote it. Ctrl+Space completes, Ctrl+F finds, and a click on a line's number sets a break.";
                    widgets::wrapped(ui, widgets::muted(hint).small());
                }
            }
        });
        self.editor.show(ui, state, diagnostic, is_find, out);
    }
}

fn fault(
    ui: &mut Ui,
    message: &str,
    place: Option<&Diagnostic>,
    state: &State,
    out: &mut Commands,
) {
    widgets::card(ui, theme::tint(theme::error()), |ui| {
        let text = place
            .map_or(message.into(), |it| format!("Line {}: {it}", it.line(state.script_text())));
        widgets::wrapped(ui, RichText::new(text).color(theme::error()));
        place
            .and_then(|it| it.hint.as_ref())
            .into_iter()
            .for_each(|hint| _ = widgets::wrapped(ui, hint));
        if state.draft.is_some() && ui.button("Discard this edit").clicked() {
            out.push(Command::DiscardEdit);
        }
    });
}

fn rule(ui: &mut Ui, field: &FieldPath, state: &State, out: &mut Commands) {
    let is_listed = state.inspection.lists_rules && state.rule_field().is_some();
    ui.horizontal(|ui| {
        ui.label(
            widgets::bold(shortened(fields::name(field), 14))
                .color(theme::legible(state.fields.colour(field))),
        );
        let noun = if state.rule_field().is_some() { "value" } else { "element" };
        state
            .analysis
            .count(field)
            .into_iter()
            .for_each(|count| _ = ui.label(widgets::muted(counted(count, noun))));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if state.rule_field().is_some()
                && ui.selectable_label(is_listed, "Other rules").clicked()
            {
                out.push(Inspect::ListRules(!is_listed).into());
            }
        });
    });
    match state.other_rules() {
        _ if !is_listed => troubles::show(ui, state, out),
        None => _ = ui.label(widgets::muted("Looking…")),
        Some([]) => {
            _ = widgets::wrapped(ui, widgets::muted("None. Click a value for this field first."))
        }
        Some(rules) => rules.iter().for_each(|rule| other_rule(ui, field, rule, out)),
    }
}

fn other_rule(ui: &mut Ui, field: &FieldPath, other: &Alternative, out: &mut Commands) {
    let Alternative { rule, count, differing } = other;
    ui.separator();
    widgets::rule(ui, rule);
    ui.horizontal(|ui| {
        let (likeness, colour) = match differing {
            0 => ("the same".into(), theme::muted()),
            _ => (format!("differs in {}", counted(*differing, "record")), theme::warning()),
        };
        ui.label(
            RichText::new(format!("{}, {likeness}", counted(*count, "value")))
                .small()
                .color(colour),
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Use").accessible_name(format!("Use {rule}")).clicked() {
                out.push(Inspect::UseRule(field.clone(), rule.clone()).into());
            }
        });
    });
}
