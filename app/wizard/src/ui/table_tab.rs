//! The output as a table. A click on a cell shows its node.

use egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui};
use egui_extras::{Column, TableBuilder, TableRow};

use super::{Commands, widgets};
use crate::analysis::Analysis;
use crate::state::{Command, State};
use crate::{theme, words};

const ROW_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let analysis = &state.analysis;
    let table = &analysis.table;
    ScrollArea::horizontal().id_salt("table").auto_shrink(false).show(ui, |ui| {
        TableBuilder::new(ui)
            .id_salt(&table.columns)
            .striped(true)
            .resizable(true)
            .auto_shrink(false)
            .sense(Sense::click())
            .cell_layout(Layout::left_to_right(Align::Center))
            .column(
                Column::exact(20.0 + 7.0 * table.rows.len().max(1).ilog10() as f32)
                    .resizable(false),
            )
            .columns(Column::initial(124.0).at_least(40.0).clip(true), table.columns.len())
            .header(ROW_HEIGHT, |mut header| {
                header.col(|_| {});
                for column in &table.columns {
                    header.col(|ui| {
                        _ = ui
                            .label(widgets::bold(column.name()).color(state.fields.colour(column)))
                    });
                }
            })
            .body(|body| {
                body.rows(ROW_HEIGHT, table.rows.len(), |mut row| {
                    cells(&mut row, analysis, state.step, out)
                })
            });
    });
}

fn cells(
    row: &mut TableRow<'_, '_>,
    analysis: &Analysis,
    current: Option<usize>,
    out: &mut Commands,
) {
    let (table, index) = (&analysis.table, row.index());
    if row.col(|ui| _ = ui.label(widgets::muted((index + 1).to_string()).small())).1.clicked() {
        out.push(Command::GoToStep(table.rows[index]));
    }
    for column in 0..table.columns.len() {
        let steps = table.cell(index, column, &analysis.trace);
        let values: Vec<_> =
            steps.iter().take(20).filter_map(|step| analysis.value_of(*step)).collect();
        let text = match values.as_slice() {
            [] => RichText::new("–").color(theme::FAINT),
            _ => RichText::new(words::shortened(&values.join("; "), 300)),
        };
        row.set_selected(current.is_some_and(|current| steps.contains(&current)));
        if row.col(|ui| _ = ui.add(Label::new(text).truncate())).1.clicked() {
            // An empty cell shows its record, where the value would be.
            out.push(Command::GoToStep(steps.first().copied().unwrap_or(table.rows[index])));
        }
    }
}
