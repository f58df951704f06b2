//! The script, to read and to edit, and changes that the learner proposes to rules written by hand.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Frame, Label, Panel, ScrollArea, TextBuffer, TextEdit, Ui};
use similar::{ChangeTag, TextDiff};
use wrapsmith_engine::Proposal;

use super::colouring::{Language, coloured};
use super::{Commands, widgets};
use crate::state::{Command, State};
use crate::theme;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    // Always there, so that the editor keeps its place and the keyboard when a message comes.
    Panel::bottom("about rules").frame(Frame::new()).show_separator_line(false).show(
        ui,
        |ui| match (state.script_fault(), state.proposal()) {
            (Some(message), _) => fault(ui, message, state, out),
            (None, Some(proposal)) => proposed(ui, proposal, out),
            (None, None) => {
                _ = widgets::wrapped(
                    ui,
                    widgets::muted("A rule that you edit here stays as you wrote it.").small(),
                )
            }
        },
    );
    let mut text = state.script_text().to_owned();
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = coloured(ui.ctx(), Language::Script, text.as_str());
        job.wrap.max_width = width;
        for section in &mut job.sections {
            section.format.line_height = Some(18.0);
            section.wrap_indent = 44.0;
        }
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    ScrollArea::vertical().id_salt("rules").auto_shrink(false).show(ui, |ui| {
        let editor = TextEdit::multiline(&mut text)
            .id(egui::Id::unique("script"))
            .code_editor()
            .frame(Frame::new())
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .layouter(&mut layouter);
        if ui.add(editor).accessible_name("Script").changed() {
            out.push(Command::EditScript(text));
        }
    });
}

fn fault(ui: &mut Ui, message: &str, state: &State, out: &mut Commands) {
    widgets::card(ui, theme::tint(theme::error()), |ui| {
        widgets::wrapped(ui, widgets::code(message).color(theme::error()));
        if state.draft.is_some() && ui.button("Discard this edit").clicked() {
            out.push(Command::DiscardEdit);
        }
    });
}

fn proposed(ui: &mut Ui, proposal: &Proposal, out: &mut Commands) {
    let Proposal { field, current, proposed } = proposal;
    widgets::card(ui, theme::panel(), |ui| {
        widgets::wrapped(
            ui,
            widgets::bold(format!("Your clicks suggest another rule for {}", field.name())),
        );
        let diff = TextDiff::from_words(current.as_deref().unwrap_or_default(), proposed.as_str());
        ui.add(Label::new(side(&diff, "− ", ChangeTag::Delete, theme::error())).wrap());
        ui.add(Label::new(side(&diff, "+ ", ChangeTag::Insert, theme::good())).wrap());
        ui.horizontal(|ui| {
            if ui.add(widgets::primary("Accept")).clicked() {
                out.push(Command::Accept(proposal.clone()));
            }
            if ui.button("Keep mine").clicked() {
                out.push(Command::Decline(proposal.clone()));
            }
        });
    });
}

/// One line of the diff, with the words that only it has picked out.
fn side(diff: &TextDiff<'_, '_, str>, sign: &str, own: ChangeTag, colour: Color32) -> LayoutJob {
    let plain = TextFormat::simple(theme::code(), colour);
    let mut job = LayoutJob::single_section(sign.into(), plain.clone());
    for change in
        diff.iter_all_changes().filter(|change| [own, ChangeTag::Equal].contains(&change.tag()))
    {
        let background =
            if change.tag() == own { colour.gamma_multiply(0.15) } else { Color32::TRANSPARENT };
        job.append(change.value(), 0.0, TextFormat { background, ..plain.clone() });
    }
    job
}
