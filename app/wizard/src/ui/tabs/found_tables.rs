//! The tables that were found on the page, where the output will be.

use egui::{Align, Button, Grid, Label, Layout, RichText, ScrollArea, Ui};
use wrapsmith_engine::Offer;

use crate::state::{OfferCommand, State};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

/// How many fields are shown of the best table, and of each other.
const FIELDS: [usize; 2] = [10, 4];

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    ScrollArea::vertical().id_salt("found tables").show(ui, |ui| {
        widgets::section_title(ui, "Found on this page");
        widgets::wrapped(
            ui,
            widgets::muted("Take a table as it is, or start by clicking the page."),
        );
        for (number, table) in state.found_tables().iter().enumerate() {
            ui.add_space(4.0);
            widgets::card(ui, theme::panel(), |ui| {
                heading(ui, number, table, state, out);
                fields(ui, number, table);
            });
        }
    });
}

fn heading(ui: &mut Ui, number: usize, table: &Offer, state: &State, out: &mut Commands) {
    let text = if state.table_being_taken() == Some(number) { "Learning…" } else { "Take" };
    let button = if number == 0 { widgets::primary(text) } else { Button::new(text) };
    let size =
        [words::counted(table.records, "record"), words::counted(table.fields.len(), "field")];
    ui.horizontal(|ui| {
        ui.label(widgets::bold(size.join(" with ")));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let take = ui.add_enabled(state.table_being_taken().is_none(), button);
            if take.accessible_name(format!("Take table {}", number + 1)).clicked() {
                out.push(OfferCommand::Take(number).into());
            }
        });
    });
}

fn fields(ui: &mut Ui, number: usize, table: &Offer) {
    let most = FIELDS[number.min(1)];
    let grid = Grid::new(("found table", number)).num_columns(2).spacing([12.0, 2.0]);
    grid.min_row_height(16.0).show(ui, |ui| {
        for (name, example) in table.fields.iter().take(most) {
            ui.label(RichText::new(words::shortened(name, 18)));
            ui.add(Label::new(widgets::muted(words::shortened(example, 80))).truncate());
            ui.end_row();
        }
    });
    if table.fields.len() > most {
        ui.label(widgets::muted(format!("and {} more", table.fields.len() - most)));
    }
}
