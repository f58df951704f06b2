//! The evaluation, step by step. The nodes of the current step are outlined on the page.

use egui::text::{LayoutJob, TextFormat};
use egui::{Button, Key, Label, Modifiers, ScrollArea, Ui, vec2};
use wrapsmith_script::{Event, TraceStep};

use super::{Commands, widgets};
use crate::analysis::Analysis;
use crate::state::{Command, State};
use crate::theme;
use crate::words::{counted, quoted, shortened};

const ROW_HEIGHT: f32 = 22.0;

#[derive(Default)]
pub struct StepsTab {
    /// The step that the list was last scrolled to.
    revealed: Option<usize>,
}

impl StepsTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let analysis = &state.analysis;
        controls(ui, analysis, state.step, out);
        widgets::card(ui, theme::panel(), |ui| {
            ui.set_min_height(92.0);
            match state.step {
                Some(index) => detail(ui, analysis, index),
                None => {
                    _ = widgets::wrapped(
                        ui,
                        widgets::muted(
                            "Step forward to see how the script reads the page. The arrow keys step too.",
                        ),
                    )
                }
            }
        });

        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.spacing_mut().button_padding.y = 0.0;
        let mut list = ScrollArea::vertical().id_salt("steps").auto_shrink(false);
        if let Some(index) = state.step.filter(|_| self.revealed != state.step) {
            list = list.vertical_scroll_offset(
                (index as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        self.revealed = state.step;
        list.show_rows(ui, ROW_HEIGHT, analysis.trace.steps.len(), |ui, rows| {
            for index in rows {
                let row = Button::selectable(state.step == Some(index), row_text(state, index))
                    .truncate();
                if ui.add(row.min_size(vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                    self.revealed = Some(index);
                    out.push(Command::GoToStep(index));
                }
            }
        });
    }
}

fn controls(ui: &mut Ui, analysis: &Analysis, current: Option<usize>, out: &mut Commands) {
    let mut records = analysis.table.rows.iter().copied();
    let forward = current.map_or(0, |step| step + 1);
    let moves = [
        (
            "⇤",
            "Previous record",
            Key::ArrowLeft,
            records.clone().rfind(|start| Some(*start) < current),
        ),
        ("↑ Back", "Step back", Key::ArrowUp, current.and_then(|step| step.checked_sub(1))),
        (
            "↓ Forward",
            "Step forward",
            Key::ArrowDown,
            Some(forward).filter(|step| *step < analysis.trace.steps.len()),
        ),
        ("⇥", "Next record", Key::ArrowRight, records.find(|start| Some(*start) > current)),
    ];
    let takes_keys = !ui.text_edit_focused();
    ui.horizontal(|ui| {
        for (text, name, key, target) in moves {
            let button = ui.add_enabled(target.is_some(), Button::new(text)).accessible_name(name);
            let pressed =
                takes_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            if button.on_hover_text(name).clicked() || pressed {
                out.extend(target.map(Command::GoToStep));
            }
        }
        if let Some(step) = current {
            ui.label(widgets::muted(format!(
                "Step {} of {}",
                step + 1,
                analysis.trace.steps.len()
            )));
        }
    });
}

/// The line of the script with the part that ran picked out, and what came of it.
fn detail(ui: &mut Ui, analysis: &Analysis, index: usize) {
    let step = &analysis.trace.steps[index];
    let (before, ran, after) = analysis.script_line(step);
    let mut job = LayoutJob::default();
    let plain = TextFormat::simple(theme::code(), theme::muted());
    let lit = TextFormat { color: theme::ink(), background: theme::highlight(), ..plain.clone() };
    for (text, format) in [(before.trim_start(), &plain), (ran, &lit), (after, &plain)] {
        job.append(text, 0.0, format.clone());
    }
    ui.add(Label::new(job).wrap());
    widgets::wrapped(ui, explanation(step));
}

fn explanation(step: &TraceStep) -> String {
    let name = step.field.name();
    match &step.event {
        Event::Enter { kept: true, .. } => format!("Enters {}.", element(step)),
        Event::Enter { kept: false, .. } => {
            format!("No rule reads anything here, so it gives no {name}.")
        }
        Event::Nodes { .. } => format!("The path reaches {}.", result(step)),
        Event::Filter { before, after } => {
            format!("The filter turns {} into {}.", listed(before), listed(after))
        }
        Event::Label { label, found: true } => {
            format!("The annotation {} is there.", quoted(label))
        }
        Event::Label { label, found: false } => {
            format!("The annotation {} is missing, so the value is not taken.", quoted(label))
        }
        Event::Value { text, .. } => format!("{name} takes {}.", quoted(text)),
        Event::Nothing => format!("{name} stays empty."),
    }
}

fn row_text(state: &State, index: usize) -> LayoutJob {
    let step = &state.analysis.trace.steps[index];
    let is_on_the_way =
        matches!(step.event, Event::Nodes { .. } | Event::Filter { .. } | Event::Label { .. });
    let indent = 12.0 * (step.field.steps().count() - 1 + usize::from(is_on_the_way)) as f32;
    let colour = theme::legible(state.fields.colour(&step.field));
    let (subject, format) = match step.event {
        Event::Enter { .. } => (element(step), TextFormat::simple(theme::bold(12.5), theme::ink())),
        Event::Value { .. } | Event::Nothing => {
            (step.field.name().into(), TextFormat::simple(theme::bold(12.5), colour))
        }
        _ => (
            shortened(state.analysis.script_line(step).1, 32).into(),
            TextFormat::simple(theme::code(), colour),
        ),
    };
    let mut job = LayoutJob::default();
    job.append(&subject, indent, TextFormat { valign: egui::Align::Center, ..format });
    let plain = TextFormat::simple(egui::FontId::proportional(12.5), theme::muted());
    job.append(&result(step), 8.0, TextFormat { valign: egui::Align::Center, ..plain });
    job
}

fn element(step: &TraceStep) -> String {
    match step.within.last() {
        Some(index) => format!("{} {}", step.field.name(), index + 1),
        None => step.field.name().into(),
    }
}

fn result(step: &TraceStep) -> String {
    match &step.event {
        Event::Enter { kept, .. } => if *kept { "" } else { "dropped" }.into(),
        Event::Nodes { nodes, more: true } => format!("over {} nodes", nodes.len()),
        Event::Nodes { nodes, more: false } => counted(nodes.len(), "node"),
        Event::Filter { after, .. } => listed(after),
        Event::Label { found, .. } => if *found { "found" } else { "missing" }.into(),
        Event::Value { text, .. } => quoted(text),
        Event::Nothing => "empty".into(),
    }
}

fn listed(texts: &[String]) -> String {
    match texts {
        [] => "nothing".into(),
        [only] => quoted(only),
        [first, rest @ ..] => format!("{} and {} more", quoted(first), rest.len()),
    }
}
