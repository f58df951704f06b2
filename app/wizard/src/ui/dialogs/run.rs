//! Runs the wrapper: which pages, into which file, how far it has got, and the command that does the same.

use std::time::Duration;

use egui::{
    Align, Button, Grid, Id, Label, Layout, Margin, Response, RichText, ScrollArea, TextEdit, Ui,
    vec2,
};

use super::file_chooser::{FileChooser, Wanted};
use crate::run::{FORMATS, Form, Report};
use crate::state::{Command, Phase, Running, State};
use crate::ui::{Commands, dialogs, status_bar, widgets};
use crate::{theme, words};

pub const WIDTH: f32 = 600.0;
const LABELS: f32 = 84.0;

#[derive(Default)]
pub struct RunDialog {
    chooser: FileChooser,
    is_shown: bool,
}

impl RunDialog {
    pub fn show(&mut self, ui: &mut Ui, fault: Option<&str>, state: &State, out: &mut Commands) {
        let (Some(asked), phase) = (&state.runner.form, &state.runner.phase) else { return };
        let is_running = state.runner.is_running();
        dialogs::heading(
            ui,
            "Run the wrapper",
            "It reads the pages as they are now, and saves their records.",
        );
        let mut form = asked.clone();
        let room = ui.content_rect().height() - 340.0;
        let scrolled =
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                ui.add_enabled_ui(!is_running, |ui| {
                    let grid = Grid::new("run")
                        .num_columns(2)
                        .min_col_width(LABELS)
                        .spacing(vec2(8.0, 8.0));
                    grid.show(ui, |ui| {
                        pages(ui, &mut form, state) | self.output(ui, &mut form, state)
                    })
                    .inner
                })
            });
        if form != *asked {
            out.push(Running::Edit(form).into());
        }
        self.chooser.excuse(ui);
        command(ui, state, out);
        if let Some(fault) = fault {
            widgets::wrapped(ui, status_bar::message(fault));
        }
        standing(ui, phase);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                buttons(ui, phase, scrolled.inner.inner, out)
            });
        });
    }

    /// Returns whether Enter was pressed.
    fn output(&mut self, ui: &mut Ui, form: &mut Form, state: &State) -> bool {
        ui.label("Format");
        if let Some(format) = widgets::segments(ui, form.format, FORMATS.map(|it| (it.0, it.1))) {
            form.set_format(format);
        }
        ui.end_row();
        let lists = state.row_fields();
        if form.is_table() && !lists.is_empty() {
            ui.label("A row for");
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 16.0;
                widgets::radio(
                    ui,
                    &mut form.rows,
                    None,
                    format!("each {}", state.fields.record.name()),
                );
                for name in lists {
                    widgets::radio(ui, &mut form.rows, Some(name.clone()), format!("each {name}"));
                }
            });
            ui.end_row();
        }
        ui.label("Save as");
        let (mut file, id) = (form.file.clone(), Id::unique("output file"));
        if !std::mem::replace(&mut self.is_shown, true) {
            widgets::select_all(ui, id, &file);
        }
        let edit = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            self.chooser.button(ui, Wanted::NewFile, &mut file);
            text_box(ui, TextEdit::singleline(&mut file).id(id), "Output file")
        });
        ui.end_row();
        if file != form.file {
            form.set_file(file);
        }
        widgets::entered(&edit.inner)
    }
}

fn text_box(ui: &mut Ui, edit: TextEdit<'_>, name: &str) -> Response {
    ui.add(edit.margin(Margin::symmetric(8, 5)).desired_width(ui.available_width()))
        .accessible_name(name)
}

/// Returns whether Enter was pressed.
fn pages(ui: &mut Ui, form: &mut Form, state: &State) -> bool {
    let (script, mut is_entered) = (state.script(), false);
    ui.label("Pages");
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let samples = state.sample_pages();
        if samples.lines().count() > 1
            && samples != form.pages
            && ui.button("All samples").clicked()
        {
            form.pages = samples;
        }
        let hint = script.start_template().unwrap_or("An address, a file or a folder on each line");
        let edit = TextEdit::multiline(&mut form.pages).desired_rows(1).hint_text(hint);
        text_box(ui, edit, "Pages to read")
            .on_hover_text("An address, a file or a folder on each line");
    });
    ui.end_row();
    for ((name, value), param) in form.params.iter_mut().zip(script.params()) {
        ui.add(Label::new(name.as_str()).truncate());
        let edit = TextEdit::singleline(value)
            .hint_text(param.default.as_deref().unwrap_or("must be given"));
        is_entered |= widgets::entered(&text_box(ui, edit, &format!("Parameter {name}")));
        ui.end_row();
    }
    if script.pages().iter().any(|page| script.next_span(page.as_ref()).is_some()) {
        ui.label("At most");
        ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut form.max_pages)
                .hint_text("all")
                .margin(Margin::symmetric(8, 5));
            is_entered |=
                widgets::entered(&ui.add(edit.desired_width(64.0)).accessible_name("Most pages"));
            ui.label("pages of each list");
        });
        ui.end_row();
    }
    is_entered
}

fn command(ui: &mut Ui, state: &State, out: &mut Commands) {
    let command = state.run_command();
    widgets::card(ui, theme::panel(), |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.horizontal(|ui| {
            widgets::section_title(ui, "The same on the command line");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (wrapper, is_unwritten) = state.wrapper_to_run();
                let copy =
                    Button::new(if is_unwritten { "Save the wrapper and copy" } else { "Copy" });
                let copy =
                    ui.add_enabled(command.is_ok(), copy).accessible_name("Copy the command");
                if copy.on_hover_text(format!("The command reads {}", wrapper.display())).clicked()
                {
                    out.push(Running::CopyCommand.into());
                }
            });
        });
        match &command {
            Ok(command) => widgets::wrapped(ui, widgets::code(words::shortened(command, 320))),
            Err(_) => ui.label(widgets::muted("It shows once the boxes above are filled in.")),
        };
    });
}

fn standing(ui: &mut Ui, phase: &Phase) {
    let (colour, text) = match phase {
        Phase::Asking => return,
        Phase::Replacing => {
            (theme::warning(), "That file exists. Replace it, or choose another name.".into())
        }
        Phase::Copied => (theme::good(), "The command is on the clipboard.".into()),
        Phase::Stopped => (theme::muted(), "Stopped. Nothing was saved.".into()),
        Phase::Running(_, fetcher) => (theme::accent(), progress(ui, fetcher.progress().pages())),
        Phase::Ended(report) => return ending(ui, report),
    };
    ui.label(widgets::bold(text).color(colour));
}

/// How far a run has got. It keeps the window up to date.
pub fn progress(ui: &Ui, pages: usize) -> String {
    ui.request_repaint_after(Duration::from_millis(200));
    format!("Running: {} read…", words::counted(pages, "page"))
}

fn ending(ui: &mut Ui, report: &Report) {
    let troubles = &report.troubles;
    let colour = if troubles.is_empty() { theme::good() } else { theme::warning() };
    widgets::card(ui, theme::tint(colour), |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        widgets::wrapped(ui, widgets::bold(report.to_string()).color(colour));
        for note in &report.notes {
            widgets::wrapped(ui, widgets::muted(format!("Note: {note}")).small());
        }
        if troubles.is_empty() {
            return;
        }
        ui.label(RichText::new("They may be wrong or incomplete, so they are kept apart:").small());
        ScrollArea::vertical().id_salt("troubles").max_height(64.0).show(ui, |ui| {
            for trouble in troubles {
                ui.add(Label::new(widgets::muted(trouble).small()).wrap().selectable(true));
            }
        });
    });
}

fn buttons(ui: &mut Ui, phase: &Phase, is_entered: bool, out: &mut Commands) {
    if matches!(phase, Phase::Running(..)) {
        let leave = ui.add(widgets::primary("Keep working")).on_hover_text("The run goes on.");
        out.extend(leave.clicked().then_some(Command::Cancel));
        return out.extend(ui.button("Stop").clicked().then_some(Running::Stop.into()));
    }
    let (start, close) = match phase {
        Phase::Ended(_) => {
            let close = ui.add(widgets::primary("Done"));
            (ui.button("Run again"), close)
        }
        Phase::Replacing => (ui.add(widgets::primary("Replace and run")), ui.button("Close")),
        _ => (ui.add(widgets::primary("Run")), ui.button("Close")),
    };
    out.extend((start.clicked() || is_entered).then_some(Running::Start.into()));
    out.extend(close.clicked().then_some(Command::Cancel));
}
