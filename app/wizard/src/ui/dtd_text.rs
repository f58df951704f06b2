//! The DTD's text, beside its tree. What is typed counts once it is applied, as a name that is half typed would take
//! its field's rule away.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Color32, Frame, Galley, Key, Layout, Modifiers, Panel, ScrollArea, TextBuffer, TextEdit,
    Ui,
};
use wrapsmith_schema::Schema;

use super::{Commands, widgets};
use crate::state::{Keeping, Shaping, State};
use crate::theme;

#[derive(Default)]
pub struct DtdText {
    typed: Option<Typed>,
}

struct Typed {
    text: String,
    parsed: Result<Schema, String>,
    /// The DTD that the typing began with.
    base: Schema,
}

impl DtdText {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let schema = state.schema();
        self.typed.take_if(|typed| typed.text == schema.source());
        ui.horizontal(|ui| {
            widgets::section_title(ui, "DTD");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::cross(ui, "Hide the DTD's text").clicked() {
                    out.push(Keeping::set(|it| it.shows_dtd = false));
                }
            });
        });
        if self.typed.is_some() {
            let bar = Panel::bottom("dtd edit").frame(Frame::new()).show_separator_line(false);
            bar.resizable(false).show(ui, |ui| self.verdict(ui, schema, out));
        }
        let mut text = self.typed.as_ref().map_or(schema.source(), |it| &it.text).to_owned();
        let mut layouter =
            |ui: &Ui, text: &dyn TextBuffer, width: f32| coloured(ui, text.as_str(), width, state);
        let edit = TextEdit::multiline(&mut text)
            .id(egui::Id::unique("dtd text"))
            .font(theme::code())
            .frame(Frame::new())
            .layouter(&mut layouter);
        let scrolled = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add(edit.desired_width(f32::INFINITY).min_size(ui.available_size()))
                .accessible_name("DTD text")
        });
        if scrolled.inner.changed() {
            let base = self.typed.take().map_or_else(|| schema.clone(), |it| it.base);
            let parsed = Schema::parse(&text).map_err(|fault| fault.to_string());
            self.typed = Some(Typed { text, parsed, base });
            ui.request_repaint();
        }
    }

    fn verdict(&mut self, ui: &mut Ui, schema: &Schema, out: &mut Commands) {
        let Some(Typed { parsed, base, .. }) = &self.typed else { return };
        let mut is_reverted = false;
        let (fill, note) = match parsed {
            Err(fault) => (theme::error(), fault.as_str()),
            Ok(_) if base != schema => {
                (theme::warning(), "The tree has changed since. Applying replaces that.")
            }
            Ok(_) => (theme::accent(), "A field that you rename keeps its rule."),
        };
        widgets::card(ui, theme::tint(fill), |ui| {
            widgets::wrapped(ui, egui::RichText::new(note).small().color(fill));
            ui.horizontal(|ui| {
                let apply = ui
                    .add_enabled(parsed.is_ok(), widgets::primary("Apply"))
                    .on_hover_text("Ctrl+Enter");
                let by_key =
                    ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
                if let Some(edited) = parsed.as_ref().ok().filter(|_| apply.clicked() || by_key) {
                    out.push(Shaping::Replace(edited.clone()).into());
                }
                is_reverted = ui.button("Revert").clicked();
            });
        });
        self.typed.take_if(|_| is_reverted);
    }
}

/// Each field's name in its colour, and the chosen one marked.
fn coloured(ui: &Ui, text: &str, width: f32, state: &State) -> Arc<Galley> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_-.:#".contains(letter);
    let (mut job, mut rest) = (LayoutJob::default(), text);
    while let Some(first) = rest.chars().next() {
        let end = match first {
            _ if rest.starts_with("<!--") => rest.find("-->").map(|end| end + 3),
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)),
            _ => Some(first.len_utf8()),
        };
        let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
        let row = state.fields.rows().iter().find(|row| row.field.path.key() == piece);
        let colour = match row {
            Some(row) if row.takes_value() => theme::legible(row.colour),
            Some(_) => theme::ink(),
            None => theme::muted(),
        };
        let is_chosen = state.chosen.as_ref().is_some_and(|path| path.key() == piece);
        let background = if is_chosen { theme::hover() } else { Color32::TRANSPARENT };
        let line_height = Some(19.0);
        job.append(
            piece,
            0.0,
            TextFormat { background, line_height, ..TextFormat::simple(theme::code(), colour) },
        );
        rest = after;
    }
    job.wrap.max_width = width;
    ui.fonts_mut(|fonts| fonts.layout_job(job))
}
