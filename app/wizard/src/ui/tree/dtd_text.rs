//! The DTD's text, beside its tree. What is typed counts once it is applied, as a name that is half typed would take
//! its field's rule away.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Color32, Frame, Galley, Key, Layout, Modifiers, ScrollArea, TextBuffer, TextEdit, Ui,
};
use wrapsmith_schema::Schema;

use crate::state::{Keeping, State, Typing};
use crate::theme;
use crate::typed::Slot;
use crate::ui::{Commands, widgets};

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        widgets::section_title(ui, "DTD");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::cross(ui, "Hide the DTD's text").clicked() {
                out.push(Keeping::set(|it| it.shows_dtd = false));
            }
        });
    });
    // The last keystroke goes before an Apply in the same frame.
    let mut answer = None;
    if let Some(parsed) = state.typed_dtd() {
        let bar = widgets::foot("dtd edit");
        answer = bar.show(ui, |ui| verdict(ui, parsed, state)).inner;
    }
    let mut layouter =
        |ui: &Ui, text: &dyn TextBuffer, width: f32| coloured(ui, text.as_str(), width, state);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::slot_box(Slot::Dtd, state, out, |text| {
            let edit = TextEdit::multiline(text).id(egui::Id::unique("dtd text"));
            let edit = edit.font(theme::code()).frame(Frame::new()).layouter(&mut layouter);
            ui.add(edit.desired_width(f32::INFINITY).min_size(ui.available_size()))
                .accessible_name("DTD text")
        })
    });
    out.extend(answer.map(Into::into));
}

fn verdict(ui: &mut Ui, parsed: &Result<Schema, String>, state: &State) -> Option<Typing> {
    let (fill, note) = match parsed {
        Err(fault) => (theme::error(), fault.as_str()),
        Ok(_) if state.is_typed_dtd_behind() => {
            (theme::warning(), "The tree has changed since. Applying replaces that.")
        }
        Ok(_) => (theme::accent(), "A field that you rename keeps its rule."),
    };
    let mut answer = None;
    widgets::card(ui, theme::tint(fill), |ui| {
        widgets::wrapped(ui, egui::RichText::new(note).small().color(fill));
        ui.horizontal(|ui| {
            let apply = ui.add_enabled(parsed.is_ok(), widgets::primary("Apply"));
            let by_key = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
            if apply.on_hover_text("Ctrl+Enter").clicked() || by_key && parsed.is_ok() {
                answer = Some(Typing::Apply(Slot::Dtd));
            }
            if ui.button("Revert").clicked() {
                answer = Some(Typing::Revert(Slot::Dtd));
            }
        });
    });
    answer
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
