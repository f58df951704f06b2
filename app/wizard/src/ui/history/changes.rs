//! The changes between two versions as a table.

use egui::text::LayoutJob;
use egui::{Align, FontId, Label, Layout, ScrollArea, Sense, Stroke, TextFormat, Ui};
use egui_extras::{Column, TableBuilder, TableRow};
use wrapsmith_watch::{Kind, Row};

use super::colour;
use crate::state::{WatchCommand, Watching};
use crate::timeline::Timeline;
use crate::ui::{Commands, widgets};
use crate::{theme, words};

const ROW_HEIGHT: f32 = 26.0;

pub fn show(ui: &mut Ui, watching: &Watching, timeline: &Timeline, out: &mut Commands) {
    let table = &timeline.table;
    ui.horizontal(|ui| {
        ui.label(widgets::bold(match timeline.span {
            [0, to] => format!("The records of version {to}"),
            [from, to] => format!("From version {from} to version {to}"),
        }));
        if table.moved > 0 {
            ui.label(widgets::muted(format!(
                "{} moved",
                words::counted(table.moved as usize, "record")
            )));
        }
    });
    if table.rows.is_empty() {
        return widgets::placeholder(ui, "No record is new, gone or changed.");
    }
    let width = ((ui.available_width() - 90.0) / table.fields.len().max(1) as f32 - 8.0)
        .clamp(130.0, 320.0);
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        TableBuilder::new(ui)
            .id_salt((&table.fields, width as u32))
            .striped(false)
            .resizable(true)
            .auto_shrink(false)
            .sense(Sense::click())
            .cell_layout(Layout::left_to_right(Align::Center))
            .column(Column::exact(72.0).resizable(false))
            .columns(Column::initial(width).at_least(40.0).clip(true), table.fields.len())
            .header(ROW_HEIGHT, |mut header| {
                header.col(|_| {});
                for field in &table.fields {
                    header.col(|ui| {
                        ui.add_space(6.0);
                        ui.label(widgets::bold(field));
                    });
                }
            })
            .body(|body| {
                body.rows(ROW_HEIGHT, table.rows.len(), |mut row| {
                    let record = &table.rows[row.index()];
                    cells(&mut row, record, watching.chosen, out);
                });
            });
    });
}

fn cells(
    row: &mut TableRow<'_, '_>,
    record: &Row,
    chosen: Option<(u64, usize)>,
    out: &mut Commands,
) {
    let word = match record.kind {
        Kind::New => "new",
        Kind::Gone => "gone",
        _ => "changed",
    };
    row.col(|ui| _ = ui.label(widgets::bold(word).color(colour(record.kind))));
    for (column, [old, new]) in record.cells.iter().enumerate() {
        let (_, response) = row.col(|ui| {
            let rect = ui.max_rect().shrink(1.0);
            if record.kind != Kind::Changed || old != new {
                ui.painter().rect_filled(rect, 4.0, theme::tint(colour(record.kind)));
            }
            if chosen == Some((record.id, column)) {
                ui.painter().rect_stroke(
                    rect,
                    4.0,
                    Stroke::new(1.5, theme::accent()),
                    egui::StrokeKind::Inside,
                );
            }
            ui.add_space(6.0);
            ui.add(Label::new(value(record.kind, old.as_deref(), new.as_deref())).truncate());
        });
        if response.clicked() {
            out.push(WatchCommand::Choose { record: record.id, column }.into());
        }
    }
}

fn value(kind: Kind, old: Option<&str>, new: Option<&str>) -> LayoutJob {
    let plain = |colour| TextFormat::simple(FontId::proportional(13.0), colour);
    let struck =
        TextFormat { strikethrough: Stroke::new(1.0, theme::muted()), ..plain(theme::muted()) };
    let mut job = LayoutJob::default();
    // The new value must not be pushed out of the cell by a long old one.
    let mut add = |text: Option<&str>, limit, format| {
        job.append(&words::shortened(&text.unwrap_or("–").replace('\n', " "), limit), 0.0, format);
    };
    match kind {
        Kind::Gone => add(old, 300, plain(theme::ink())),
        Kind::Changed if old != new => {
            add(old, 20, struck);
            add(Some(" → "), 3, plain(theme::muted()));
            add(new, 300, plain(theme::ink()));
        }
        _ => add(new, 300, plain(theme::ink())),
    }
    job
}
