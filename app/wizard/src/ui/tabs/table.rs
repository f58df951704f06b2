//! The output as a table, with its empty and odd cells marked. A click on a cell shows its node.

use std::ops::Range;

use egui::{Align, Color32, Label, Layout, RichText, ScrollArea, Sense, Ui};
use egui_extras::{Column, TableBuilder, TableRow};
use wrapsmith_schema::FieldPath;

use super::follower::Follower;
use crate::analysis::{Flaw, Table};
use crate::state::{Command, State};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

const ROW_HEIGHT: f32 = 24.0;

#[derive(Default)]
pub struct TableTab {
    follower: Follower,
    hides_sound_rows: bool,
}

impl TableTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let table = &state.analysis.table;
        self.summary(ui, state, out);
        let only =
            Some(&table.flawed_rows).filter(|rows| self.hides_sound_rows && !rows.is_empty());
        let current = state.linked_record().map(|number| number - 1);
        let position =
            current.and_then(|row| only.map_or(Some(row), |it| it.binary_search(&row).ok()));
        let (due, linked) = (self.follower.due(position), state.linked_step());
        let mut shown: Option<Range<usize>> = None;
        let count = only.map_or(table.rows.len(), Vec::len);
        grid_at(ui, state, &table.columns, count, due, |row| {
            let at = row.index();
            shown.get_or_insert(at..at).end = at + 1;
            cells(row, only.map_or(at, |rows| rows[at]), state, linked, out)
        });
        self.follower.saw(ui, shown.unwrap_or_default());
    }

    /// A button for each kind of flaw in each column, which goes from one such cell to the next.
    fn summary(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let table = &state.analysis.table;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            if table.flawed_rows.is_empty() {
                let has_rows = !table.rows.is_empty();
                ui.label(widgets::muted(if has_rows {
                    "No cell is empty or odd."
                } else {
                    "No records."
                }));
                return;
            }
            for (column, field) in table.columns.iter().enumerate() {
                for flaw in [Flaw::Failed, Flaw::Odd, Flaw::Empty] {
                    let mut rows =
                        table.flaws(column).iter().filter(|it| it.1 == flaw).map(|it| it.0);
                    let Some(first) = rows.clone().next() else { continue };
                    let (word, colour) = style(flaw);
                    let text = format!(
                        "{}: {} {word}",
                        words::shortened(field.name(), 14),
                        rows.clone().count()
                    );
                    if ui
                        .add(widgets::tinted(text, colour))
                        .on_hover_text("Go to the next")
                        .clicked()
                    {
                        let row = rows.find(|row| Some(row + 1) > state.linked_record());
                        out.push(Command::GoToStep(step_of(
                            table,
                            row.unwrap_or(first),
                            column,
                            state,
                        )));
                    }
                }
            }
            widgets::checkbox(ui, &mut self.hides_sound_rows, "Only these rows");
        });
    }
}

fn style(flaw: Flaw) -> (&'static str, Color32) {
    match flaw {
        Flaw::Failed => ("failed", theme::error()),
        Flaw::Odd => ("odd", theme::warning()),
        Flaw::Empty => ("empty", theme::muted()),
    }
}

/// A table with a column for the rows' numbers, and one for each field.
pub fn grid(
    ui: &mut Ui,
    state: &State,
    columns: &[FieldPath],
    rows: usize,
    cells: impl FnMut(&mut TableRow<'_, '_>),
) {
    grid_at(ui, state, columns, rows, None, cells);
}

fn grid_at(
    ui: &mut Ui,
    state: &State,
    columns: &[FieldPath],
    rows: usize,
    scroll_to: Option<usize>,
    mut cells: impl FnMut(&mut TableRow<'_, '_>),
) {
    let numbers = 20.0 + 7.0 * rows.max(state.analysis.table.rows.len()).max(1).ilog10() as f32;
    let share = (ui.available_width() - numbers - 12.0) / columns.len().max(1) as f32;
    let width = (share - ui.spacing().item_spacing.x).clamp(72.0, 260.0);
    ScrollArea::horizontal().id_salt("table").auto_shrink(false).show(ui, |ui| {
        let table = TableBuilder::new(ui)
            .id_salt(columns)
            .striped(true)
            .resizable(true)
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .animate_scrolling(false)
            .sense(Sense::click())
            .cell_layout(Layout::left_to_right(Align::Center))
            .column(Column::exact(numbers).resizable(false))
            .columns(Column::initial(width).at_least(40.0).clip(true), columns.len());
        let table =
            scroll_to.into_iter().fold(table, |it, row| it.scroll_to_row(row, Some(Align::Center)));
        table
            .header(ROW_HEIGHT, |mut header| {
                header.col(|_| {});
                for column in columns {
                    let colour = theme::legible(state.fields.colour(column));
                    header.set_selected(state.linked_field() == Some(column));
                    header.col(|ui| _ = ui.label(widgets::bold(column.name()).color(colour)));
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

/// The step that gave a cell's value, or should have.
fn step_of(table: &Table, row: usize, column: usize, state: &State) -> usize {
    let result =
        || state.analysis.debugger.as_ref()?.result_of(&table.columns[column], Some(row + 1));
    let (values, debugger) =
        (table.cell(row, column, &state.analysis.trace), state.analysis.debugger.as_ref());
    let failed =
        values.iter().find(|step| debugger.is_some_and(|it| !it.failures(**step).is_empty()));
    failed.or(values.first()).copied().or_else(result).unwrap_or(table.rows[row])
}

fn cells(
    row: &mut TableRow<'_, '_>,
    index: usize,
    state: &State,
    linked: Option<usize>,
    out: &mut Commands,
) {
    let (analysis, table) = (&state.analysis, &state.analysis.table);
    let is_current =
        linked.and_then(|step| analysis.debugger.as_ref()?.record_of(step)) == Some(index + 1);
    row.set_selected(is_current);
    if row.col(|ui| _ = ui.label(number(index))).1.clicked() {
        out.push(Command::GoToStep(table.rows[index]));
    }
    for (column, field) in table.columns.iter().enumerate() {
        let steps = table.cell(index, column, &analysis.trace);
        let values: Vec<_> =
            steps.iter().take(20).filter_map(|step| analysis.value_of(*step)).collect();
        let is_selected = (is_current && state.linked_field() == Some(field))
            || linked.is_some_and(|step| steps.binary_search(&step).is_ok());
        row.set_selected(is_selected);
        let (_, cell) = row.col(|ui| {
            let mut text = cell_text(&values.join("; "));
            if table.is_repeat(index) {
                let label =
                    ui.add(Label::new(text.strikethrough().color(theme::faint())).truncate());
                label.accessible_name(format!(
                    "{} {}, dropped by the key",
                    field.name(),
                    index + 1
                ));
            } else if let Some((word, colour)) = table.flaw(index, column).map(style) {
                let ground =
                    if is_selected { Color32::TRANSPARENT } else { colour.gamma_multiply(0.14) };
                ui.painter().rect_filled(ui.max_rect(), 2.0, ground);
                // Not by colour alone.
                text = if values.is_empty() {
                    RichText::new(" empty").italics()
                } else {
                    text.underline()
                };
                text = text.color(colour);
                let label = ui.add(Label::new(text).truncate());
                label.accessible_name(format!("{} {}, {word}", field.name(), index + 1));
            } else {
                ui.add(Label::new(text).truncate());
            }
        });
        if cell.clicked() {
            out.push(Command::GoToStep(step_of(table, index, column, state)));
        }
    }
}
