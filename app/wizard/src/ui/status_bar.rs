//! How things stand, and what to do next.

use egui::{Align, Color32, Label, Layout, RichText, Ui};

use super::dialogs::run;
use super::{Commands, widgets};
use crate::state::{Command, Running, State, Tone};
use crate::theme;

/// Why the last command failed, if it did.
pub fn error(ui: &mut Ui, state: &State, out: &mut Commands) {
    if let Some(notice) = state.notice.as_ref().filter(|notice| notice.tone == Tone::Error) {
        widgets::card(ui, theme::tint(theme::error()), |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if ui.button("Dismiss").clicked() {
                    out.push(Command::Dismiss);
                }
                ui.vertical(|ui| {
                    ui.add_space(5.0);
                    ui.add(Label::new(message(&notice.text)).wrap().selectable(true));
                });
            });
        });
    }
}

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    error(ui, state, out);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            run(ui, state, out);
            if let Some(notice) = state.notice.as_ref().filter(|notice| notice.tone != Tone::Error)
            {
                ui.label(
                    RichText::new(crate::words::shortened(&notice.text, 70))
                        .color(colour(notice.tone)),
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| advice(ui, state, out));
        });
    });
}

/// A run whose dialog has been closed.
fn run(ui: &mut Ui, state: &State, out: &mut Commands) {
    let (text, colour) = match state.runner.progress() {
        _ if state.dialog.is_some() => return,
        Some(pages) => {
            out.extend(ui.button("Stop the run").clicked().then_some(Running::Stop.into()));
            (run::progress(ui, pages), theme::accent())
        }
        None if state.runner.has_news => ("See the run's troubles".into(), theme::warning()),
        None => return,
    };
    out.extend(ui.add(widgets::tinted(text, colour)).clicked().then_some(Running::Ask.into()));
}

fn advice(ui: &mut Ui, state: &State, out: &mut Commands) {
    if let Some(summary) = state.summary() {
        ui.label(RichText::new("●").size(9.0).color(colour(summary.tone)));
        ui.label(summary.text);
    }
    let (text, offer) = state.next_step();
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width() - 110.0);
        let line = ui.add(Label::new(widgets::bold(text).color(theme::accent())).truncate());
        // A screen reader says it whenever it changes.
        ui.ctx()
            .accesskit_node_builder(line.id, |node| node.set_live(egui::accesskit::Live::Polite));
    });
    if let Some((name, command)) = offer
        && ui.add(widgets::tinted(name, theme::accent())).clicked()
    {
        out.push(command);
    }
}

/// A message of several lines has a caret that must line up.
pub fn message(text: &str) -> RichText {
    let styled = if text.contains('\n') { widgets::code(text) } else { RichText::new(text) };
    styled.color(theme::error())
}

pub fn colour(tone: Tone) -> Color32 {
    match tone {
        Tone::Plain => theme::muted(),
        Tone::Good => theme::good(),
        Tone::Warning => theme::warning(),
        Tone::Error => theme::error(),
    }
}

#[cfg(test)]
mod tests {
    use crate::state::tests::{DTD, Session, field};
    use crate::ui::rig::Rig;

    #[test]
    fn the_line_asks_for_each_field_in_turn() {
        let mut session = Session::new(Some(DTD));
        session.click(&["Kettle"]);
        let mut rig = Rig::new(session, [900.0, 60.0], super::show);
        rig.snapshot("status_bar").click("Skip");
        assert_eq!(rig.state().awaited(), Some(&field("price")));
    }
}
