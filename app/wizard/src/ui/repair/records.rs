//! The old page's records beside the new page's.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use egui_extras::{Column, TableBuilder};
use wrapsmith_engine::{Diff, Records};
use wrapsmith_schema::FieldPath;

use crate::state::State;
use crate::ui::widgets;
use crate::{theme, words};

const ROW_HEIGHT: f32 = 22.0;
const MOST_VALUES: usize = 3;
const NARROWEST_COLUMN: f32 = 72.0;

pub fn show(ui: &mut Ui, state: &State, diff: &Diff) {
    let is_single = diff.old.iter().chain([&diff.new]).all(|it| it.records.rows.len() <= 1);
    let show = if is_single { list } else { table };
    match &diff.old {
        Some(old) => super::halves(ui, |ui, side| show(ui, state, &[old, &diff.new][side].records)),
        None => show(ui, state, &diff.new.records),
    }
}

/// The columns, each with its index, but for those that a linked page fills.
fn read_here<'r>(state: &State, records: &'r Records) -> Vec<(usize, &'r (String, FieldPath))> {
    let columns = records.columns.iter().enumerate();
    columns.filter(|(_, (_, field))| state.read_elsewhere(field).is_none()).collect()
}

/// A page's one record, with a line for each of a field's first values.
fn list(ui: &mut Ui, state: &State, records: &Records) {
    let (columns, rows) = (read_here(state, records), &records.rows);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (column, (name, field)) in columns {
            let values = rows.first().map_or(&[][..], |row| &row[column]);
            super::named_line(ui, name, state.fields.colour(field), |ui| {
                if values.is_empty() {
                    ui.label(cell(&[]));
                }
                for value in values.chunks(1).take(MOST_VALUES) {
                    ui.add(Label::new(cell(value)).truncate());
                }
                if values.len() > MOST_VALUES {
                    let more = format!("and {} more", values.len() - MOST_VALUES);
                    ui.label(widgets::muted(more).small());
                }
            });
        }
    });
}

fn table(ui: &mut Ui, state: &State, records: &Records) {
    let (columns, rows) = (read_here(state, records), &records.rows);
    let share = ui.available_width() / columns.len().max(1) as f32;
    let width = (share - ui.spacing().item_spacing.x).max(NARROWEST_COLUMN);
    ui.spacing_mut().item_spacing.y = 2.0;
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        TableBuilder::new(ui)
            .striped(true)
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .cell_layout(Layout::left_to_right(Align::Center))
            .columns(Column::exact(width).clip(true), columns.len())
            .header(ROW_HEIGHT, |mut header| {
                for (_, (name, field)) in &columns {
                    let name =
                        widgets::bold(name).color(theme::legible(state.fields.colour(field)));
                    header.col(|ui| _ = ui.add(Label::new(name).truncate()));
                }
            })
            .body(|body| {
                body.rows(ROW_HEIGHT, rows.len(), |mut row| {
                    for (column, _) in &columns {
                        let values = &rows[row.index()][*column];
                        row.col(|ui| _ = ui.add(Label::new(cell(values)).truncate()));
                    }
                })
            });
    });
}

fn cell(values: &[String]) -> RichText {
    match values {
        [] => RichText::new("–").color(theme::faint()),
        _ => RichText::new(words::shortened(&values.join("; "), 400)).size(12.5),
    }
}
