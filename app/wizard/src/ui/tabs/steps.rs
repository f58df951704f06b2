//! The debugger. The nodes of the current step are outlined on the page.

use egui::PopupCloseBehavior;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Button, FontId, Key, Label, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2,
};
use wrapsmith_script::{Debugger, Event, Move};

use super::follower::Follower;
use super::troubles;
use crate::state::{Command, Inspect, State};
use crate::theme;
use crate::ui::colouring::{Language, coloured, shade};
use crate::ui::{Commands, widgets};
use crate::words::shortened;

const ROW_HEIGHT: f32 = 22.0;
const NODES_SHOWN: usize = 3;

#[derive(Default)]
pub struct StepsTab {
    follower: Follower,
    /// A record's number, while it is being typed.
    record: String,
}

impl StepsTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let Some(debugger) = &state.analysis.debugger else { return };
        let mut go = |to: Move| out.push(Inspect::Step(to).into());
        buttons(ui, &mut go);
        let is_taken = ui.text_edit_focused() || egui::Popup::is_any_open(ui);
        if !is_taken && state.selection.is_none() && state.dialog.is_none() {
            arrows(ui, state, &mut go);
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.records(ui, state, debugger, out);
            ui.add_space(6.0);
            rule_menu(ui, debugger, out);
            break_menu(ui, state, debugger, out);
        });
        ui.separator();
        widgets::footer(ui, "step", ui.available_height() * 0.62, |ui| {
            widgets::card(ui, theme::panel(), |ui| {
                ui.set_min_height(84.0);
                match state.step {
                    Some(step) => detail(ui, state, debugger, step, out),
                    None => {
                        let hint = "Step in to see how the script reads the page, or continue to the first empty result or failed check.";
                        widgets::wrapped(ui, widgets::muted(hint));
                    }
                }
            });
        });
        let (area, size) =
            (ScrollArea::vertical().id_salt("steps"), (ROW_HEIGHT, debugger.steps().len()));
        let current = state.linked_step();
        self.follower.rows(ui, area, size, current, |ui, index| {
            let row = Button::selectable(
                current == Some(index),
                row_text(state, debugger, index, ui.available_width()),
            );
            if ui.add(row.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                out.push(Command::GoToStep(index));
            }
        });
    }

    fn records(&mut self, ui: &mut Ui, state: &State, debugger: &Debugger, out: &mut Commands) {
        let (current, count) = (state.linked_record(), debugger.record_count());
        let mut go = |number| out.push(Inspect::Step(Move::Record(number)).into());
        let arrow = |ui: &mut Ui, sign, name, number: usize| {
            let button = ui.add_enabled((1..=count).contains(&number), Button::new(sign));
            button.accessible_name(name).on_hover_text(name).clicked().then_some(number)
        };
        ui.label(widgets::muted("Record "));
        arrow(ui, "‹", "Previous record", current.unwrap_or(1) - 1).map(&mut go);
        let edit = TextEdit::singleline(&mut self.record)
            .hint_text("No.")
            .desired_width(40.0)
            .align(egui::Align2::CENTER_CENTER);
        let edit = ui.add(edit.margin(vec2(2.0, 5.0))).accessible_name("Run to record");
        if widgets::entered(&edit) {
            self.record.trim().parse().ok().map(&mut go);
        }
        if edit.gained_focus() {
            self.record.clear();
        } else if !edit.has_focus() {
            self.record = current.map(|number| number.to_string()).unwrap_or_default();
        }
        arrow(ui, "›", "Next record", current.unwrap_or(0) + 1).map(&mut go);
    }
}

fn buttons(ui: &mut Ui, go: &mut impl FnMut(Move)) {
    let moves = [
        ("Back", "Step back (↑)", Move::Back),
        ("In", "Step in: the very next step (↓ or F11)", Move::In),
        ("Over", "Step over: the next rule or record (F10)", Move::Over),
        ("Out", "Step out of this rule or record (Shift+F11)", Move::Out),
        ("Continue", "Run to the next break (F8)", Move::Continue),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (name, help, to) in moves {
            let button = if to == Move::Continue {
                widgets::tinted(name, theme::accent())
            } else {
                Button::new(name)
            };
            if ui.add(button).on_hover_text(help).clicked() {
                go(to);
            }
        }
    });
}

fn arrows(ui: &mut Ui, state: &State, go: &mut impl FnMut(Move)) {
    let record = state.linked_record().unwrap_or(0);
    let moves = [
        (Key::ArrowDown, Move::In),
        (Key::ArrowUp, Move::Back),
        (Key::ArrowRight, Move::Record(record + 1)),
        (Key::ArrowLeft, Move::Record(record.max(2) - 1)),
    ];
    for (key, to) in moves {
        let presses = ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        (0..presses).for_each(|_| go(to.clone()));
    }
}

fn rule_menu(ui: &mut Ui, debugger: &Debugger, out: &mut Commands) {
    ui.menu_button("Run to…", |ui| {
        widgets::menu_spacing(ui);
        ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for field in debugger.script().fields().into_iter().skip(1) {
                let rule = ui.button(format!("The rule for {}", field.name()));
                if rule.accessible_name(format!("Run to {field}")).clicked() {
                    out.push(Inspect::Step(Move::Rule(field)).into());
                }
            }
        });
    });
}

fn break_menu(ui: &mut Ui, state: &State, debugger: &Debugger, out: &mut Commands) {
    let breaks = &state.inspection.breaks;
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Breaks…").config(stays_open).ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut empty, mut failure) = (breaks.on_empty, breaks.on_failure);
        if widgets::checkbox(ui, &mut empty, "On an empty result").changed()
            | widgets::checkbox(ui, &mut failure, "On a failed check").changed()
        {
            out.push(Inspect::BreakOn { empty, failure }.into());
        }
        ui.separator();
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for field in debugger.script().fields().into_iter().skip(1) {
                if widgets::checkbox(
                    ui,
                    &mut breaks.rules.contains(&field),
                    format!("On the rule for {}", field.name()),
                )
                .changed()
                {
                    out.push(Inspect::ToggleBreak(field).into());
                }
            }
        });
    });
}

/// The line of the script with the part that ran picked out, and what came of it.
fn detail(ui: &mut Ui, state: &State, debugger: &Debugger, index: usize, out: &mut Commands) {
    let (step, source) = (&debugger.steps()[index], debugger.script().source());
    let blamed = state.inspection.diagnosis.as_ref().and_then(|it| it.causes.first());
    let span = blamed.map_or(&step.span, |cause| &cause.span);
    let lead = source[..span.start].rsplit('\n').next().unwrap_or_default().trim_start().len();
    let line = source[span.start - lead..].lines().next().unwrap_or_default();
    let mut job = coloured(ui.ctx(), Language::Script, line);
    if blamed.is_some() || !step.is_result() {
        shade(&mut job, lead..lead + span.len(), theme::highlight());
    }
    widgets::wrapped_code(ui, job);
    if let Event::Filter { before, after } = &step.event {
        for (title, texts) in [("Before", before), ("After", after)] {
            let quoted: Vec<_> =
                texts.iter().take(5).map(|it| format!("“{}”", shortened(it, 200))).collect();
            let more = if texts.len() > quoted.len() { ", …" } else { "" };
            let texts = if quoted.is_empty() { "nothing".into() } else { quoted.join(", ") };
            widgets::wrapped(ui, format!("{title}: {texts}{more}"));
        }
    } else if blamed.is_none() {
        widgets::wrapped(ui, debugger.explanation(index));
    }
    for node in debugger.nodes(index, NODES_SHOWN) {
        ui.add(Label::new(RichText::new(node).small().color(theme::muted())).truncate());
    }
    troubles::show(ui, state, out);
}

/// A rule's name stands at its first step, and its other steps line up behind that.
fn row_text(state: &State, debugger: &Debugger, index: usize, width: f32) -> LayoutJob {
    let step = &debugger.steps()[index];
    let format =
        |font, colour| TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) };
    let indent = 12.0 * (step.field.steps().count() - 1) as f32;
    let mut job = LayoutJob::default();
    if let Event::Enter { .. } = step.event {
        job.append(&debugger.subject(index), indent, format(theme::bold(12.5), theme::ink()));
    } else {
        let colour = theme::legible(state.fields.colour(&step.field));
        let colour = if debugger.starts_rule(index) { colour } else { egui::Color32::TRANSPARENT };
        job.append(&shortened(step.field.name(), 12), indent, format(theme::bold(12.5), colour));
        if !step.is_result() {
            // What came of the step must stay in sight.
            let room = ((width - indent - 110.0) / 7.3) as usize;
            let most = room.saturating_sub(step.field.name().len().min(12)).max(12);
            let subject = format!(" {}", shortened(&debugger.subject(index), most));
            job.append(&subject, 0.0, format(theme::code(), theme::ink()));
        }
    }
    let is_lost =
        step.is_empty() || matches!(&step.event, Event::Nodes { nodes, .. } if nodes.is_empty());
    let (sign, colour) = match () {
        () if !debugger.failures(index).is_empty() => ("✗ ", theme::error()),
        () if is_lost => ("", theme::warning()),
        () if step.is_result() => ("", theme::ink()),
        () => ("", theme::muted()),
    };
    job.append(
        &format!(" {sign}{}", debugger.outcome(index)),
        4.0,
        format(FontId::proportional(12.5), colour),
    );
    job
}
