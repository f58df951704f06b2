//! Below the output: the rule behind what is selected, and what is wrong with its result.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Label, Layout, RichText, ScrollArea, Ui};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Diagnosis;

use crate::state::{Command, Inspect, State, Tab};
use crate::ui::colouring::{Language, coloured};
use crate::ui::{Commands, widgets};
use crate::{fields, theme, words};

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let room = ui.available_height();
    // Always there, so that the output keeps its identity and its scrolling.
    footer(ui, "linked", room * 0.55, |ui| {
        let Some(field) = state.linked_field() else { return };
        widgets::card(ui, theme::panel(), |ui| {
            title(ui, field, state, out);
            state.rule(field).into_iter().for_each(|rule| code(ui, &words::shortened(rule, 240)));
            troubles(ui, state, out);
        });
    });
}

/// A panel at the bottom that is as high as its contents, and scrolls if they need over `most`.
pub fn footer(ui: &mut Ui, name: &'static str, most: f32, contents: impl FnOnce(&mut Ui)) {
    let panel = widgets::foot(name);
    panel.show(ui, |ui| {
        ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, contents)
    });
}

fn title(ui: &mut Ui, field: &FieldPath, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let button = |ui: &mut Ui, name| {
                ui.add(widgets::quiet(RichText::new(name).color(theme::accent()))).clicked()
            };
            if state.rule_field().is_some() && button(ui, "Other rules") {
                out.push(Inspect::ListRules(true).into());
            }
            if let Some(step) = state.linked_step()
                && button(ui, "Debug")
            {
                out.extend([Command::GoToStep(step), Command::ShowTab(Tab::Steps)]);
            }
            if button(ui, "Edit") {
                out.push(Command::ShowTab(Tab::Rules));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = widgets::bold(fields::name(field))
                    .color(theme::legible(state.fields.colour(field)));
                ui.add(Label::new(name).truncate()).accessible_name(format!("Rule for {field}"));
            });
        });
    });
}

pub fn code(ui: &mut Ui, rule: &str) {
    show_code(ui, coloured(ui.ctx(), Language::Script, rule));
}

/// A path has few spaces, so it wraps at any character.
pub fn show_code(ui: &mut Ui, mut job: LayoutJob) {
    (job.wrap.max_width, job.wrap.break_anywhere) = (ui.available_width(), true);
    ui.label(ui.fonts_mut(|fonts| fonts.layout_job(job)));
}

/// A sentence whose `code` stands between backticks.
pub fn sentence(ui: &mut Ui, text: &str, colour: Color32) {
    let mut job = LayoutJob::default();
    for (index, piece) in text.split('`').enumerate() {
        let (font, background) = match index % 2 {
            0 => (FontId::proportional(13.0), Color32::TRANSPARENT),
            _ => (theme::code(), theme::line()),
        };
        job.append(
            piece,
            0.0,
            TextFormat { background, valign: Align::Center, ..TextFormat::simple(font, colour) },
        );
    }
    ui.add(Label::new(job).wrap());
}

/// The checks that the current step fails, and why it is empty.
pub fn troubles(ui: &mut Ui, state: &State, out: &mut Commands) {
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
        sentence(ui, &cause.text, theme::ink());
        let Some(nearest) = &cause.nearest else { continue };
        sentence(ui, &format!("Nearest match: {}", nearest.text), theme::ink());
        if let Some(fix) = &nearest.fix {
            widgets::card(ui, theme::paper(), |ui| {
                code(ui, &fix.rule);
                if ui.add(widgets::tinted("Use this rule", theme::accent())).clicked() {
                    out.push(Inspect::UseRule(field.clone(), fix.rule.clone()).into());
                }
            });
        }
    }
    diagnosis.elsewhere.iter().for_each(|text| _ = widgets::wrapped(ui, widgets::muted(text)));
}
