//! Bars across the window, for work that a crash left behind and for files that have changed on the disk.

use egui::{Align, Label, Layout, Panel, RichText, Ui};

use super::{Commands, widgets};
use crate::state::{Keeping, State};
use crate::{theme, words};

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    if let [first, others @ ..] = &state.keeper.changed[..] {
        let others = match others.len() {
            0 => "has".into(),
            count => format!("and {} have", words::counted(count, "other file")),
        };
        let text = format!("{} {others} changed on the disk.", first.display());
        bar(ui, &text, [("Reload", Keeping::Reload), ("Keep my version", Keeping::KeepMine)], out);
    } else if let Some(abandoned) = state.keeper.abandoned.first() {
        let age = words::ago(abandoned.written.elapsed().unwrap_or_default());
        let text =
            format!("Work on {} was left unsaved {age}.", words::quoted(&abandoned.note.name));
        bar(ui, &text, [("Recover", Keeping::Recover), ("Discard it", Keeping::Forget)], out);
    }
}

fn bar(ui: &mut Ui, text: &str, [first, second]: [(&str, Keeping); 2], out: &mut Commands) {
    let frame = super::frame(theme::tint(theme::warning()), 16, 8);
    Panel::top("banner").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                out.extend(ui.add(widgets::primary(first.0)).clicked().then_some(first.1.into()));
                out.extend(ui.button(second.0).clicked().then_some(second.1.into()));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(
                        Label::new(
                            RichText::new(text).font(theme::bold(13.0)).color(theme::warning()),
                        )
                        .truncate(),
                    );
                });
            });
        });
    });
}
