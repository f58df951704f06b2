//! The output as XML. A click on a value shows its node.

use egui::{CursorIcon, Label, ScrollArea, Sense, Ui};

use super::Commands;
use super::colouring::{Language, coloured};
use crate::state::{Command, State};
use crate::{theme, words};

const LONGEST_LINE: usize = 400;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let xml = &state.analysis.xml;
    let (height, glyph_width) = ui.fonts_mut(|fonts| {
        (fonts.row_height(&theme::code()), fonts.glyph_width(&theme::code(), ' '))
    });
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::both().id_salt("xml").auto_shrink(false).show_rows(
        ui,
        height,
        xml.line_count(),
        |ui, rows| {
            for index in rows {
                let ground = ui.painter().add(egui::Shape::Noop);
                let job = coloured(
                    ui.ctx(),
                    Language::Xml,
                    &words::shortened(xml.line(index), LONGEST_LINE),
                );
                let line = ui.add(Label::new(job).extend().sense(Sense::click()));
                let column =
                    line.hover_pos().map_or(0.0, |at| (at.x - line.rect.left()) / glyph_width);
                let Some(step) = xml.step_at(index, column as usize) else { continue };
                if line.hovered() || state.step == Some(step) {
                    let fill = if state.step == Some(step) {
                        theme::tint(theme::accent())
                    } else {
                        theme::panel()
                    };
                    let across =
                        egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), line.rect.y_range());
                    ui.painter()
                        .set(ground, egui::Shape::rect_filled(across.expand(1.5), 0.0, fill));
                }
                if line.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                    out.push(Command::GoToStep(step));
                }
            }
        },
    );
}
