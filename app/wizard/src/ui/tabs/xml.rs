//! The output as XML. A click on a value shows its node, its rule and its field.

use std::sync::{Arc, Weak};

use egui::{CursorIcon, Label, Rect, ScrollArea, Sense, Shape, Ui};

use super::follower::Follower;
use crate::analysis::Analysis;
use crate::state::{Command, State};
use crate::ui::Commands;
use crate::ui::colouring::{Language, coloured};
use crate::{theme, words};

const LONGEST_LINE: usize = 400;
const ROW_HEIGHT: f32 = 17.0;

#[derive(Default)]
pub struct XmlTab {
    follower: Follower,
    /// The line of a `step` of an `analysis`, which takes a search to find.
    line: Option<usize>,
    step: Option<usize>,
    analysis: Weak<Analysis>,
}

impl XmlTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let (xml, current) = (&state.analysis.xml, state.linked_step());
        let analysis = Arc::downgrade(&state.analysis);
        if self.step != current || !self.analysis.ptr_eq(&analysis) {
            self.line = current.and_then(|step| xml.line_near(step));
            (self.step, self.analysis) = (current, analysis);
        }
        let (area, size) = (ScrollArea::both().id_salt("xml"), (ROW_HEIGHT, xml.line_count()));
        self.follower
            .rows(ui, area, size, self.line, |ui, index| line(ui, index, current, state, out));
    }
}

fn line(ui: &mut Ui, index: usize, current: Option<usize>, state: &State, out: &mut Commands) {
    let Analysis { xml, trace, .. } = &*state.analysis;
    let ground = ui.painter().add(Shape::Noop);
    let job = coloured(ui.ctx(), Language::Xml, &words::shortened(xml.line(index), LONGEST_LINE));
    let line = ui.horizontal(|ui| ui.add(Label::new(job).extend().sense(Sense::click()))).inner;
    let glyph_width = ui.fonts_mut(|fonts| fonts.glyph_width(&theme::code(), ' '));
    let column = line.hover_pos().map_or(0.0, |at| (at.x - line.rect.left()) / glyph_width);
    let Some(step) = xml.step_at(index, column as usize) else { return };
    let is_akin = |step: usize| Some(&trace.steps[step].field) == state.linked_field();
    let fill = if xml.steps_on(index).any(|step| Some(step) == current) {
        Some(ui.visuals().selection.bg_fill)
    } else {
        (line.hovered() || xml.steps_on(index).any(is_akin)).then(theme::hover)
    };
    let across = Rect::from_x_y_ranges(ui.clip_rect().x_range(), line.rect.y_range());
    fill.into_iter().for_each(|fill| {
        ui.painter().set(ground, Shape::rect_filled(across.expand(1.5), 0.0, fill))
    });
    if line.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        out.push(Command::GoToStep(step));
    }
}
