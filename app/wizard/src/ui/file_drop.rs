//! Pages, DTDs and projects that are dropped on the window.

use egui::{Area, Context, Frame, Id, Margin, Order, Vec2};

use super::Commands;
use crate::state::{Command, State, Target};
use crate::theme;

const MARGIN: i8 = 28;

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
    let words = "Drop pages, a DTD or a project to open them".into();
    let text = context.fonts_mut(|it| it.layout_no_wrap(words, theme::bold(16.0), theme::accent()));
    // An anchored area moves once its size is known, and would leave a blank patch in the page.
    let corner = context.content_rect().center() - text.size() / 2.0 - Vec2::splat(MARGIN.into());
    let area = Area::new(Id::unique("drop")).order(Order::Foreground).interactable(false);
    area.fixed_pos(corner).constrain(false).show(context, |ui| {
        let frame = Frame::popup(ui.style()).stroke((2.0, theme::accent()));
        frame.inner_margin(Margin::same(MARGIN)).show(ui, |ui| ui.label(text));
    });
}
