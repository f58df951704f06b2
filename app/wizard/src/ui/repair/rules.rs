//! The script before and after, from the repair's unified diff.

use egui::{Color32, Frame, Label, Margin, ScrollArea, Ui};

use crate::theme;
use crate::ui::colouring::{Language, coloured};
use crate::ui::widgets;

pub fn show(ui: &mut Ui, diff: &str) {
    if diff.is_empty() {
        return widgets::placeholder(ui, "The script stays as it is.");
    }
    ScrollArea::vertical().id_salt("repaired rules").auto_shrink(false).show(ui, |ui| {
        super::halves(ui, |ui, side| {
            let (own, colour) = [("-", theme::error()), ("+", theme::good())][side];
            ui.spacing_mut().item_spacing.y = 0.0;
            // Two lines name the files, and one the first hunk.
            for (sign, text) in diff.lines().skip(3).filter_map(|it| it.split_at_checked(1)) {
                match sign {
                    " " => line(ui, text, Color32::TRANSPARENT),
                    "@" => _ = ui.label(widgets::muted("…")),
                    _ if sign == own => line(ui, text, theme::tint(colour)),
                    _ => {}
                }
            }
        });
    });
}

fn line(ui: &mut Ui, text: &str, fill: Color32) {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(6, 1)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let job = coloured(ui.ctx(), Language::Script, if text.is_empty() { " " } else { text });
        ui.vertical(|ui| ui.add(Label::new(job).wrap()));
    });
}
