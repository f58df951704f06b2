//! The window during a repair: the fields on the left, the old and the new page side by side, and
//! under them the records, the rules or a step of the repair.

pub mod banner;
mod bars;
mod field_list;
mod pages;
mod records;
mod rules;
mod steps;

use egui::{Align, CentralPanel, Color32, Label, Layout, Panel, Ui};
use wrapsmith_engine::OldRules;

use super::{Commands, frame, widgets};
use crate::repair::{Review, Sheet};
use crate::state::{RepairCommand, Repairing, State};
use crate::theme;

pub fn show(ui: &mut Ui, state: &State, repairing: &Repairing) -> Commands {
    let mut out = bars::pressed(ui.ctx(), state, repairing);
    Panel::top("repair title").frame(frame(theme::paper(), 12, 8)).show(ui, |ui| {
        bars::title(ui, state, repairing, &mut out);
    });
    Panel::bottom("repair status").frame(frame(theme::paper(), 12, 6)).show(ui, |ui| {
        bars::status(ui, state, repairing);
    });
    let Some(review) = repairing.review() else {
        CentralPanel::default().frame(frame(theme::panel(), 0, 120)).show(ui, |ui| {
            widgets::placeholder(ui, "Looking for each field on the new page…");
        });
        return out;
    };
    let (width, height) = (ui.available_width(), ui.available_height());
    let fields = Panel::left("repair fields")
        .default_size(290.0)
        .size_range(240.0..=(width * 0.4).max(240.0));
    fields.frame(frame(theme::panel(), 10, 12)).show(ui, |ui| {
        field_list::show(ui, state, repairing, review, &mut out);
    });
    let sheets =
        Panel::bottom("repair sheets").resizable(true).default_size((height * 0.34).round());
    sheets.size_range(120.0..=(height * 0.7).max(120.0)).frame(frame(theme::paper(), 12, 8)).show(
        ui,
        |ui| {
            tabs(ui, repairing, &mut out);
            ui.separator();
            sheet(ui, state, repairing.sheet, review, &mut out);
            ui.take_available_space();
        },
    );
    CentralPanel::default().frame(frame(theme::panel(), 12, 8)).show(ui, |ui| {
        pages::show(ui, repairing, review, &mut out);
    });
    out
}

fn tabs(ui: &mut Ui, repairing: &Repairing, out: &mut Commands) {
    ui.horizontal(|ui| {
        let mut segments = |ui: &mut Ui, sheets: &[Sheet]| {
            let named = sheets.iter().map(|sheet| (*sheet, sheet.name()));
            let chosen = widgets::segments(ui, repairing.sheet, named);
            out.extend(chosen.map(|sheet| RepairCommand::Show(sheet).into()));
        };
        segments(ui, &[Sheet::Records, Sheet::Rules]);
        ui.add_space(18.0);
        widgets::section_title(ui, "Steps");
        segments(ui, &Sheet::STEPS);
        if repairing.sheet == Sheet::Rules {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let mut keeps = repairing.choices().old_rules == OldRules::Keep;
                let keep = widgets::checkbox(ui, &mut keeps, "Keep the old rules too");
                if keep.on_hover_text("For a site that serves both layouts.").changed() {
                    let old_rules = if keeps { OldRules::Keep } else { OldRules::Replace };
                    out.push(RepairCommand::SetOldRules(old_rules).into());
                }
            });
        }
    });
}

fn sheet(ui: &mut Ui, state: &State, sheet: Sheet, review: &Review, out: &mut Commands) {
    match sheet {
        Sheet::Records => records::show(ui, state, &review.diff),
        Sheet::Rules => rules::show(ui, &review.diff.rules),
        step => steps::show(ui, &state.fields, step, review.repair.steps(), out),
    }
}

/// Two halves, which lie alike in every panel.
fn halves(ui: &mut Ui, mut half: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.columns(2, |columns| {
        for (side, ui) in columns.iter_mut().enumerate() {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.push_id(side, |ui| half(ui, side));
        }
    });
}

/// A field's name, and beside it what there is to say of the field.
fn named_line(ui: &mut Ui, name: &str, colour: Color32, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        ui.vertical(|ui| {
            ui.set_width(110.0);
            ui.add(Label::new(widgets::bold(name).color(theme::legible(colour))).truncate());
        });
        ui.vertical(contents);
    });
    ui.add_space(2.0);
}
