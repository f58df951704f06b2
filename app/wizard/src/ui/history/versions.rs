//! The timeline: a row for each version, the newest on top.

use egui::text::LayoutJob;
use egui::{Align2, FontId, ScrollArea, Sense, Stroke, TextFormat, Ui, pos2, vec2};
use wrapsmith_watch::{Counts, Kind, Version};

use super::colour;
use crate::state::WatchCommand;
use crate::theme;
use crate::timeline::Timeline;
use crate::ui::{Commands, widgets};

const ROW_HEIGHT: f32 = 46.0;

pub fn show(ui: &mut Ui, timeline: &Timeline, out: &mut Commands) {
    widgets::section_title(ui, "Versions");
    ui.spacing_mut().item_spacing.y = 0.0;
    let count = timeline.versions.len();
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
        for version in rows.map(|row| &timeline.versions[count - 1 - row]) {
            if !row(ui, timeline, version) {
                continue;
            }
            let (number, [_, shown]) = (version.number, timeline.span);
            let is_second = ui.input(|input| input.modifiers.shift) && number != shown;
            let span = if is_second {
                [number.min(shown), number.max(shown)]
            } else {
                [number - 1, number]
            };
            out.push(WatchCommand::Compare(span).into());
        }
    });
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, timeline: &Timeline, version: &Version) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let ([from, to], number, painter) = (timeline.span, version.number, ui.painter());
    let is_shown = from < number && number <= to;
    if is_shown || response.hovered() || response.has_focus() {
        let fill = if is_shown { theme::tint(theme::accent()) } else { theme::hover() };
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 6.0, fill);
    }

    let dot = pos2(rect.left() + 14.0, rect.top() + 15.0);
    let top = if number == timeline.versions.len() as u64 { dot.y } else { rect.top() };
    let bottom = if number == 1 { dot.y } else { rect.bottom() };
    painter.vline(dot.x, top..=bottom, Stroke::new(1.5, theme::faint()));
    let ring = if is_shown || number == from { theme::accent() } else { theme::faint() };
    painter.circle(dot, 4.5, if is_shown { ring } else { theme::panel() }, Stroke::new(1.5, ring));

    let name = format!("Version {number}");
    painter.text(
        dot + vec2(14.0, 0.0),
        Align2::LEFT_CENTER,
        &name,
        theme::bold(13.0),
        theme::ink(),
    );
    let (time, small) = (timeline.watch.local(version.time), FontId::proportional(11.5));
    painter.text(
        pos2(rect.right() - 8.0, dot.y),
        Align2::RIGHT_CENTER,
        time,
        small,
        theme::muted(),
    );
    let counts = painter.layout_job(tally(version.counts));
    painter.with_clip_rect(rect).galley(dot + vec2(14.0, 10.0), counts, theme::muted());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_shown, &name));
    response.clicked()
}

fn tally(Counts { inserted, deleted, updated, moved }: Counts) -> LayoutJob {
    let parts = [
        (inserted, "new", colour(Kind::New)),
        (deleted, "gone", colour(Kind::Gone)),
        (updated, "changed", colour(Kind::Changed)),
        (moved, "moved", theme::muted()),
    ];
    let mut job = LayoutJob::default();
    for (count, word, colour) in parts.into_iter().filter(|(count, ..)| *count > 0) {
        let gap = if job.is_empty() { 0.0 } else { 8.0 };
        job.append(
            &format!("{count} {word}"),
            gap,
            TextFormat::simple(FontId::proportional(11.5), colour),
        );
    }
    job
}
