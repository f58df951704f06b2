//! The rules as XQuery, to read and to copy.

use egui::{CollapsingHeader, Label, ScrollArea, Ui};
use wrapsmith_script::{Diagnostic, Program, Script};

use crate::state::State;
use crate::theme;
use crate::ui::colouring::{Language, coloured};
use crate::ui::widgets;

/// What ends the function that holds the rules.
const END_OF_RULES: &str = "\n};\n";

#[derive(Default)]
pub struct XqueryTab {
    /// The script and the DTD, and what they gave.
    written: Option<([String; 2], Result<String, Diagnostic>)>,
}

impl XqueryTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State) {
        let (script, schema) = (state.script_text(), state.schema());
        let sources = [script, schema.source()];
        self.written.take_if(|(known, _)| *known != sources);
        let (_, query) = self.written.get_or_insert_with(|| {
            let query =
                Script::parse(script).and_then(|it| Program::compile(&it, schema)?.xquery());
            (sources.map(String::from), query)
        });
        match query {
            Ok(query) => show_query(ui, query),
            Err(fault) => widgets::card(ui, theme::tint(theme::warning()), |ui| {
                let line = fault.line(script);
                widgets::wrapped(ui, format!("Line {line} of the rules: {fault}."));
                fault.hint.iter().for_each(|hint| _ = widgets::wrapped(ui, widgets::muted(hint)));
            }),
        }
    }
}

fn show_query(ui: &mut Ui, query: &str) {
    ui.horizontal(|ui| {
        if ui.button("Copy the query").clicked() {
            ui.ctx().copy_text(query.into());
        }
        widgets::wrapped(ui, widgets::muted("It runs on the output of wrapsmith tree.").small());
    });
    let start = query.find("declare function").unwrap_or_default();
    let end = query.find(END_OF_RULES).map_or(query.len(), |end| end + END_OF_RULES.len());
    ScrollArea::vertical().id_salt("xquery").auto_shrink(false).show(ui, |ui| {
        CollapsingHeader::new("Declarations").show_unindented(ui, |ui| code(ui, &query[..start]));
        code(ui, &query[start..end]);
        CollapsingHeader::new("Helper functions").show_unindented(ui, |ui| code(ui, &query[end..]));
    });
}

fn code(ui: &mut Ui, text: &str) {
    let mut job = coloured(ui.ctx(), Language::Xquery, text.trim());
    for section in &mut job.sections {
        (section.format.line_height, section.wrap_indent) = (Some(18.0), 60.0);
    }
    ui.add(Label::new(job).wrap().selectable(true));
}
