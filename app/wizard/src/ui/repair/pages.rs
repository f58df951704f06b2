//! The room for the two pages, and the key to their changes.

use egui::{Align, EmbeddedView, Id, Layout, RichText, Stroke, StrokeKind, Ui};
use wrapsmith_engine::{ChangeKind, Version};

use crate::repair::{Review, change_colour};
use crate::state::{RepairCommand, Repairing};
use crate::ui::{Commands, widgets};
use crate::view::{OLD_PAGE, PAGE};
use crate::{theme, words};

pub fn show(ui: &mut Ui, repairing: &Repairing, review: &Review, out: &mut Commands) {
    let diff = &review.diff;
    let Some(old) = &diff.old else {
        return page(ui, "New page", &diff.new, PAGE, |ui| {
            ui.label(widgets::muted("The wrapper has no sample of the old page to show."));
        });
    };
    let sides = [
        ("Old page", old, OLD_PAGE, [ChangeKind::Moved, ChangeKind::Deleted]),
        ("New page", &diff.new, PAGE, [ChangeKind::Changed, ChangeKind::Inserted]),
    ];
    super::halves(ui, |ui, side| {
        let (title, version, view, kinds) = sides[side];
        page(ui, title, version, view, |ui| {
            for kind in kinds.into_iter().filter(|_| !repairing.sheet.is_step()) {
                key(ui, kind, diff.comparison.count(kind), repairing.changes.contains(&kind), out);
            }
        });
    });
}

fn page(ui: &mut Ui, title: &str, version: &Version, view: &str, aside: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(widgets::bold(title));
        ui.label(widgets::muted(words::counted(version.records.rows.len(), "record")));
        ui.with_layout(Layout::right_to_left(Align::Center), aside);
    });
    let room = ui.available_rect_before_wrap();
    ui.painter().rect(
        room,
        0.0,
        theme::paper(),
        Stroke::new(1.0, theme::line()),
        StrokeKind::Inside,
    );
    EmbeddedView::new(Id::unique(view)).above().show_in(ui, room.shrink(1.0));
}

/// Counts the changes of one kind. A click takes them off the pages, or puts them back.
fn key(ui: &mut Ui, kind: ChangeKind, count: usize, is_shown: bool, out: &mut Commands) {
    let text = RichText::new(format!("{count} {}", kind.name())).size(12.0);
    let button = match is_shown {
        true => egui::Button::new(text)
            .fill(theme::paper().lerp_to_gamma(change_colour(kind), 0.2))
            .stroke(Stroke::NONE),
        false => widgets::quiet(text.color(theme::faint()).strikethrough()),
    };
    if ui.add(button).accessible_name(kind.name()).clicked() {
        out.push(RepairCommand::ToggleChanges(kind).into());
    }
}
