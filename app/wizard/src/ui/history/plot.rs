//! A numeric field over time, as steps: a value holds until the next version changes it.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, RichText, Sense, Stroke, Ui, pos2, remap, vec2,
};
use jiff::Timestamp;

use crate::state::Watching;
use crate::timeline::{Line, Plot, Timeline};
use crate::ui::widgets;
use crate::{theme, words};

const MOST_LINES: usize = 6;

/// From times and values to the screen.
struct Scale {
    area: Rect,
    times: [Timestamp; 2],
    /// The values of the lowest and the highest grid line, and the step between lines.
    low: f64,
    high: f64,
    step: f64,
}

pub fn show(ui: &mut Ui, watching: &Watching, timeline: &Timeline, plot: &Plot) {
    let in_table = timeline.table.rows.iter().map(|row| row.id).take(MOST_LINES);
    let ids: Vec<u64> = watching.chosen.map_or_else(|| in_table.collect(), |(id, _)| vec![id]);
    let colours = (0..).map(|at| theme::legible(theme::field_colour(at)));
    let lines: Vec<(&Line, Color32)> =
        ids.iter().filter_map(|id| plot.lines.get(id)).zip(colours).collect();
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::bold(format!("{} over time", plot.field)));
        for (line, colour) in &lines {
            ui.add_space(6.0);
            ui.label(
                RichText::new(format!("● {}", words::shortened(&line.title, 28))).color(*colour),
            );
        }
    });
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let Some(scale) = Scale::of(rect, timeline, &lines) else { return };
    let painter = ui.painter_at(rect);
    scale.grid(&painter, timeline);
    let mut dots = Vec::new();
    for (line, colour) in &lines {
        dots.extend(scale.draw(&painter, line, *colour).into_iter().map(|dot| (dot, *line)));
    }

    let told = lines.iter().map(|(line, _)| {
        let values = line.steps.iter().filter_map(|(_, value)| value.map(|it| it.to_string()));
        format!("{}: {}", line.title, values.collect::<Vec<_>>().join(", "))
    });
    let told = told.collect::<Vec<_>>().join("; ");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &told));
    let near = |pointer: Pos2| dots.iter().find(|((at, ..), _)| at.distance(pointer) < 8.0);
    if let Some(((_, time, value), line)) = response.hover_pos().and_then(near) {
        response.on_hover_text_at_pointer(format!(
            "{}: {value}, from {}",
            line.title,
            timeline.watch.local(*time)
        ));
    }
}

impl Scale {
    fn of(rect: Rect, timeline: &Timeline, lines: &[(&Line, Color32)]) -> Option<Self> {
        let values = lines.iter().flat_map(|(line, _)| &line.steps).filter_map(|(_, value)| *value);
        let (least, most) = (values.clone().reduce(f64::min)?, values.reduce(f64::max)?);
        let rough = if most > least { most - least } else { most.abs().max(1.0) / 2.0 } / 4.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0, 10.0].map(|it| it * power).into_iter().find(|it| *it >= rough)?;
        let (first, last) = (timeline.versions.first()?.time, timeline.versions.last()?.time);
        let visited =
            timeline.status.as_ref().and_then(|it| it.visited.filter(|_| it.trouble.is_none()));
        Some(Self {
            area: Rect::from_min_max(rect.min + vec2(56.0, 10.0), rect.max - vec2(24.0, 24.0)),
            times: [first, visited.unwrap_or(last).max(last)],
            low: ((least / step).ceil() - 1.0) * step,
            high: ((most / step).floor() + 1.0) * step,
            step,
        })
    }

    fn x(&self, time: Timestamp) -> f32 {
        let seconds = |time: Timestamp| (time.as_second() - self.times[0].as_second()) as f32;
        remap(seconds(time), 0.0..=seconds(self.times[1]).max(1.0), self.area.x_range())
    }

    fn y(&self, value: f64) -> f32 {
        self.area.bottom()
            - self.area.height() * ((value - self.low) / (self.high - self.low)) as f32
    }

    fn grid(&self, painter: &Painter, timeline: &Timeline) {
        let label = |at, align, text: String| {
            painter.text(at, align, text, FontId::proportional(11.5), theme::muted())
        };
        let [from, to] =
            timeline.span.map(|number| timeline.versions.get(number.max(1) as usize - 1));
        if let Some((from, to)) = from.zip(to) {
            let band =
                Rect::from_x_y_ranges(self.x(from.time)..=self.x(to.time), self.area.y_range());
            painter.rect_filled(band, 0.0, theme::tint(theme::accent()).gamma_multiply(0.6));
        }
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        for at in 0..=((self.high - self.low) / self.step).round() as u8 {
            let value = self.low + f64::from(at) * self.step;
            painter.hline(self.area.x_range(), self.y(value), Stroke::new(1.0, theme::line()));
            label(
                pos2(self.area.left() - 8.0, self.y(value)),
                Align2::RIGHT_CENTER,
                format!("{value:.decimals$}"),
            );
        }
        let below = vec2(0.0, 6.0);
        label(
            self.area.left_bottom() + below,
            Align2::LEFT_TOP,
            timeline.watch.local(self.times[0]),
        );
        label(
            self.area.right_bottom() + below,
            Align2::RIGHT_TOP,
            timeline.watch.local(self.times[1]),
        );
    }

    /// Returns each dot with its time and value.
    fn draw(&self, painter: &Painter, line: &Line, colour: Color32) -> Vec<(Pos2, Timestamp, f64)> {
        let (stroke, mut dots) = (Stroke::new(2.0, colour), Vec::new());
        for (at, (time, value)) in line.steps.iter().enumerate() {
            let Some(value) = *value else { continue };
            let (until, next) = line.steps.get(at + 1).copied().unwrap_or((self.times[1], None));
            let (dot, end) = (pos2(self.x(*time), self.y(value)), self.x(until));
            painter.line(vec![dot, pos2(end, dot.y)], stroke);
            next.map(|next| painter.line(vec![pos2(end, dot.y), pos2(end, self.y(next))], stroke));
            painter.circle_filled(dot, 3.5, colour);
            dots.push((dot, *time, value));
        }
        dots
    }
}
