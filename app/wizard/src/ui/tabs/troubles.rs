//! The checks that the current step fails, and why it is empty.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Label, RichText, Ui};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Diagnosis;

use crate::state::{Inspect, State};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let Some((debugger, step)) = state.analysis.debugger.as_ref().zip(state.linked_step()) else {
        return;
    };
    for failure in debugger.failures(step) {
        let text = format!("Failed check: {}", words::shortened(failure, 240));
        widgets::wrapped(ui, RichText::new(text).color(theme::error()));
    }
    if let Some(diagnosis) = &state.inspection.diagnosis {
        why_empty(ui, diagnosis, &debugger.steps()[step].field, out);
    }
}

fn why_empty(ui: &mut Ui, diagnosis: &Diagnosis, field: &FieldPath, out: &mut Commands) {
    ui.label(widgets::bold("Why is this empty?").color(theme::warning()));
    for cause in &diagnosis.causes {
        sentence(ui, &cause.text);
        let Some(nearest) = &cause.nearest else { continue };
        sentence(ui, &format!("Nearest match: {}", nearest.text));
        if let Some(fix) = &nearest.fix {
            widgets::card(ui, theme::paper(), |ui| {
                widgets::rule(ui, &fix.rule);
                if ui.add(widgets::tinted("Use this rule", theme::accent())).clicked() {
                    out.push(Inspect::UseRule(field.clone(), fix.rule.clone()).into());
                }
            });
        }
    }
    diagnosis.elsewhere.iter().for_each(|text| _ = widgets::wrapped(ui, widgets::muted(text)));
}

/// A sentence whose `code` stands between backticks.
fn sentence(ui: &mut Ui, text: &str) {
    let mut job = LayoutJob::default();
    for (index, piece) in text.split('`').enumerate() {
        let (font, background) = match index % 2 {
            0 => (FontId::proportional(13.0), Color32::TRANSPARENT),
            _ => (theme::code(), theme::line()),
        };
        job.append(
            piece,
            0.0,
            TextFormat {
                background,
                valign: Align::Center,
                ..TextFormat::simple(font, theme::ink())
            },
        );
    }
    ui.add(Label::new(job).wrap());
}
