//! What is drawn around and under the script: line numbers, breaks, counts and the place of a fault.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::text_edit::TextEditOutput;
use egui::{
    Align2, Color32, CursorIcon, FontId, Galley, Key, Modifiers, Pos2, Rect, Sense, Shape, Stroke,
};
use egui::{Ui, WidgetInfo, pos2, vec2};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnostic, Script, Span};

use super::editor::{cursor_at, id, lines_of};
use crate::state::{Inspect, State};
use crate::theme;
use crate::ui::Commands;

pub const LEFT: i8 = 34;
pub const RIGHT: i8 = 30;

/// The text as it was laid out.
pub struct Sheet {
    galley: Arc<Galley>,
    origin: Pos2,
    frame: Rect,
    text: String,
}

impl Sheet {
    pub fn new(output: &TextEditOutput, text: &str) -> Self {
        let (galley, origin) = (Arc::clone(&output.galley), output.galley_pos);
        Self { galley, origin, frame: output.response.rect, text: text.into() }
    }

    /// The cursor's place at a byte.
    pub fn rect_at(&self, byte: usize) -> Rect {
        self.galley.pos_from_cursor(cursor_at(&self.text, byte)).translate(self.origin.to_vec2())
    }

    fn band(&self, lines: &Span, fill: Color32) -> Shape {
        let heights = self.rect_at(lines.start).top()..=self.rect_at(lines.end).bottom();
        Shape::rect_filled(Rect::from_x_y_ranges(self.frame.x_range(), heights), 3.0, fill)
    }

    /// `script` is `None` while the text is not the script in force.
    pub fn grounds(
        &self,
        state: &State,
        script: Option<&Script>,
        fault: Option<&Diagnostic>,
    ) -> Shape {
        let rule = script.zip(state.linked_field()).and_then(|(script, field)| script.span(field));
        let rule = rule.map(|span| self.band(&lines_of(&self.text, &span), theme::hover()));
        let fault =
            fault.map(|it| self.band(&(it.span.start..it.span.start), theme::tint(theme::error())));
        Shape::Vec(rule.into_iter().chain(fault).collect())
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        state: &State,
        script: Option<&Script>,
        fault: Option<&Diagnostic>,
        out: &mut Commands,
    ) {
        let starts = [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1));
        let tops = self
            .galley
            .rows
            .split_inclusive(|row| row.ends_with_newline)
            .map(|rows| rows[0].rect());
        let rules: Vec<_> = script
            .into_iter()
            .flat_map(|script| {
                let line_of = |field: FieldPath| {
                    Some((lines_of(&self.text, &script.span(&field)?).start, field))
                };
                script.fields().into_iter().skip(1).filter_map(line_of)
            })
            .collect();
        for (index, (start, row)) in starts.zip(tops).enumerate() {
            let row = Rect::from_x_y_ranges(
                self.frame.x_range(),
                row.translate(self.origin.to_vec2()).y_range(),
            );
            if ui.is_rect_visible(row) {
                let field = rules.iter().find(|(line, _)| *line == start).map(|(_, field)| field);
                line(ui, index + 1, row, field, state, out);
            }
        }
        if let Some(field) = state.linked_field()
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F9))
        {
            out.push(Inspect::ToggleBreak(field.clone()).into());
        }
        fault.into_iter().for_each(|fault| self.squiggle(ui, fault));
    }

    /// Under the fault, as far as its first row goes.
    fn squiggle(&self, ui: &mut Ui, fault: &Diagnostic) {
        let (start, end) = (self.rect_at(fault.span.start), self.rect_at(fault.span.end));
        let right = if end.top() > start.top() {
            self.frame.right() - f32::from(RIGHT)
        } else {
            end.left()
        };
        let under =
            Rect::from_min_max(start.min, pos2(right.max(start.left() + 8.0), start.bottom()));
        let point = |at: usize| {
            under.left_bottom()
                + vec2(2.0 * at as f32, if at.is_multiple_of(2) { -1.0 } else { -3.0 })
        };
        let points = (0..=(under.width() / 2.0) as usize).map(point).collect();
        ui.painter().line(points, Stroke::new(1.2, theme::error()));
        let place = ui.interact(under, id().with("fault"), Sense::hover());
        place.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Error: {fault}")));
        place.on_hover_text(&fault.message);
    }
}

/// A line's number, and for a rule its break and how many values it gives.
fn line(
    ui: &mut Ui,
    number: usize,
    row: Rect,
    field: Option<&FieldPath>,
    state: &State,
    out: &mut Commands,
) {
    let (font, painter) = (FontId::proportional(11.0), ui.painter());
    let gutter = row.with_max_x(row.left() + f32::from(LEFT) - 6.0);
    painter.text(gutter.right_center(), Align2::RIGHT_CENTER, number, font.clone(), theme::faint());
    let Some(field) = field else { return };
    if let Some(count) = state.analysis.count(field) {
        let colour = if count == 0 { theme::error() } else { theme::muted() };
        let text = if count < 10_000 { count.to_string() } else { format!("{}k", count / 1000) };
        painter.text(row.right_center() - vec2(3.0, 0.0), Align2::RIGHT_CENTER, text, font, colour);
    }
    let is_set = state.inspection.breaks.rules.contains(field);
    let (name, button) =
        (format!("Break on {}", field.name()), ui.interact(gutter, id().with(field), Sense::CLICK));
    button.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_set, &name));
    if is_set || button.hovered() {
        let colour = theme::error().gamma_multiply(if is_set { 1.0 } else { 0.35 });
        painter.circle_filled(gutter.left_center() + vec2(6.0, 0.0), 4.5, colour);
    }
    if button
        .on_hover_cursor(CursorIcon::PointingHand)
        .on_hover_text(format!("{name} (F9)"))
        .clicked()
    {
        out.push(Inspect::ToggleBreak(field.clone()).into());
    }
}
