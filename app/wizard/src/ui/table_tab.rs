//! The output as a table. A click on a cell shows its node.

use egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui};
use egui_extras::{Column, TableBuilder, TableRow};
use wrapsmith_schema::FieldPath;

use super::{Commands, widgets};
use crate::analysis::Analysis;
use crate::state::{Command, State};
use crate::{theme, words};

const ROW_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let table = &state.analysis.table;
    grid(ui, state, &table.columns, table.rows.len(), |row| {
        cells(row, &state.analysis, state.step, out)
    });
}

/// A table with a column for the rows' numbers, and one for each field.
pub fn grid(
    ui: &mut Ui,
    state: &State,
    columns: &[FieldPath],
    rows: usize,
    mut cells: impl FnMut(&mut TableRow<'_, '_>),
) {
    ScrollArea::horizontal().id_salt("table").auto_shrink(false).show(ui, |ui| {
        TableBuilder::new(ui)
            .id_salt(columns)
            .striped(true)
            .resizable(true)
            .auto_shrink(false)
            .sense(Sense::click())
            .cell_layout(Layout::left_to_right(Align::Center))
            .column(Column::exact(20.0 + 7.0 * rows.max(1).ilog10() as f32).resizable(false))
            .columns(Column::initial(124.0).at_least(40.0).clip(true), columns.len())
            .header(ROW_HEIGHT, |mut header| {
                header.col(|_| {});
                for column in columns {
                    header.col(|ui| {
                        _ = ui.label(
                            widgets::bold(column.name())
                                .color(theme::legible(state.fields.colour(column))),
                        )
                    });
                }
            })
            .body(|body| body.rows(ROW_HEIGHT, rows, |mut row| cells(&mut row)));
    });
}

pub fn number(row: usize) -> RichText {
    widgets::muted((row + 1).to_string()).small()
}

pub fn cell_text(text: &str) -> RichText {
    match text {
        "" => RichText::new("–").color(theme::faint()),
        _ => RichText::new(words::shortened(text, 300)),
    }
}

fn cells(
    row: &mut TableRow<'_, '_>,
    analysis: &Analysis,
    current: Option<usize>,
    out: &mut Commands,
) {
    let (table, index) = (&analysis.table, row.index());
    if row.col(|ui| _ = ui.label(number(index))).1.clicked() {
        out.push(Command::GoToStep(table.rows[index]));
    }
    for column in 0..table.columns.len() {
        let steps = table.cell(index, column, &analysis.trace);
        let values: Vec<_> =
            steps.iter().take(20).filter_map(|step| analysis.value_of(*step)).collect();
        let text = cell_text(&values.join("; "));
        row.set_selected(current.is_some_and(|current| steps.contains(&current)));
        if row.col(|ui| _ = ui.add(Label::new(text).truncate())).1.clicked() {
            // An empty cell shows its record, where the value would be.
            out.push(Command::GoToStep(steps.first().copied().unwrap_or(table.rows[index])));
        }
    }
}
