//! Pages, DTDs and projects that are dropped on the window.

use egui::{Align2, Area, Context, Frame, Id, Margin, Order, RichText, Vec2};

use super::Commands;
use crate::state::{Command, State, Target};
use crate::theme;

pub fn take(context: &Context, state: &State, out: &mut Commands) {
    if state.dialog.is_some() {
        return;
    }
    let dropped = |input: &egui::InputState| {
        input.raw.dropped_files.iter().map(|file| Target::Any(file.path().into())).collect()
    };
    let targets: Vec<_> = context.input(dropped);
    out.extend((!targets.is_empty()).then_some(Command::Open(targets)));
    if context.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let area = Area::new(Id::unique("drop")).order(Order::Foreground).interactable(false);
    area.anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(context, |ui| {
        Frame::popup(ui.style())
            .stroke((2.0, theme::accent()))
            .inner_margin(Margin::same(28))
            .show(ui, |ui| {
                let text = RichText::new("Drop pages, a DTD or a project to open them")
                    .font(theme::bold(16.0));
                ui.add(egui::Label::new(text.color(theme::accent())).extend());
            });
    });
}
