//! The path of the node under the pointer, which stays when the pointer leaves, and pinned paths.

use egui::accesskit::Role;
use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Color32, Label, Layout, Response, ScrollArea, Sense, Ui, WidgetInfo,
    scroll_area::ScrollBarVisibility,
};
use wrapsmith_page::Node;

use super::{Commands, widgets};
use crate::paths::{self, Notation};
use crate::state::{Command, Inspect, State};
use crate::{theme, words};

const MOST_STEPS: usize = 60;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
    let pins: Vec<_> = state.pins.iter().filter_map(|id| state.node(*id)).collect();
    for &node in &pins {
        row(ui, node, "Unpin", out, |ui, out| {
            if ui.add(Label::new(compared(node, &pins)).truncate().sense(Sense::click())).clicked()
            {
                out.push(Command::Select(node.id()));
            }
        });
    }
    if let Some((path, count)) = state.common_path() {
        in_common(ui, path, *count, out);
    }
    match state.path_node() {
        Some(node) => {
            let pin = if state.pins.contains(&node.id()) { "Unpin" } else { "Pin" };
            row(ui, node, pin, out, |ui, out| steps(ui, node, out));
        }
        None => {
            _ = ui.horizontal(|ui| {
                ui.label(widgets::muted("The path of what you point at shows here."))
            })
        }
    }
}

/// A pinned node's XPath, with the steps picked out in which the others differ.
fn compared(node: Node<'_>, pins: &[Node<'_>]) -> LayoutJob {
    let (path, others): (_, Vec<_>) =
        (node.location(), pins.iter().map(|pin| pin.location()).collect());
    let mut job = LayoutJob::default();
    for (at, step) in path.split('/').enumerate().skip(1) {
        let is_shared = others.iter().all(|other| other.split('/').nth(at) == Some(step));
        let plain = TextFormat::simple(theme::code(), theme::ink());
        job.append("/", 0.0, plain.clone());
        let background = if is_shared { Color32::TRANSPARENT } else { theme::highlight() };
        job.append(step, 0.0, TextFormat { background, ..plain });
    }
    job
}

fn in_common(ui: &mut Ui, path: &str, count: usize, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let show = widgets::tinted(format!("Show all {count}"), theme::accent());
            if ui.add(show).on_hover_text("What the pinned paths have in common").clicked() {
                out.push(Inspect::Try(path.into()).into());
            }
            ui.label(widgets::muted("   In common  "));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(widgets::code(path).color(theme::accent())).truncate())
            });
        });
    });
}

fn row(
    ui: &mut Ui,
    node: Node<'_>,
    pin: &str,
    out: &mut Commands,
    path: impl FnOnce(&mut Ui, &mut Commands),
) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add(widgets::quiet(pin).min_size(egui::vec2(56.0, 0.0))).clicked() {
                out.push(Command::TogglePin(node.id()));
            }
            for notation in Notation::ALL.into_iter().rev() {
                let button = ui.add(widgets::quiet(notation.name()));
                if button
                    .on_hover_ui(|ui| _ = ui.label(widgets::code(notation.path(node))))
                    .clicked()
                {
                    out.push(Command::CopyPath(node.id(), notation));
                }
            }
            ui.label(widgets::muted("Copy as "));
            ui.add_space(18.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| path(ui, out));
        });
    });
}

fn steps(ui: &mut Ui, node: Node<'_>, out: &mut Commands) {
    let area = ScrollArea::horizontal().stick_to_right(true);
    let shown = area.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
        let steps = paths::steps(node);
        let first = steps.len().saturating_sub(MOST_STEPS);
        for (index, step) in steps.into_iter().enumerate().skip(first) {
            if index > 0 {
                ui.label(widgets::muted("›"));
            }
            let colour = if step == node { theme::accent() } else { theme::ink() };
            let caption = paths::caption(step);
            if step_button(ui, &words::shortened(&caption, 28), colour).clicked() {
                out.push(Command::Select(step.id()));
            }
        }
        ui.min_rect().left()
    });
    // The area learns only now how far to scroll, and a frame with the path out of place should not show.
    if (shown.inner_rect.left() - shown.state.clamped_offset().x - shown.inner).abs() > 1.0 {
        ui.request_discard("the path has another length");
    }
}

/// One of egui's own buttons asks for another frame when it first shows, which would hold up the outline on the page.
fn step_button(ui: &mut Ui, caption: &str, colour: Color32) -> Response {
    const PADDING: f32 = 4.0;
    let text = ui.painter().layout_no_wrap(caption.into(), theme::code(), colour);
    let size = egui::vec2(text.size().x + 2.0 * PADDING, ui.spacing().interact_size.y);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, caption));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 6.0, theme::hover());
    }
    ui.painter().galley(rect.center() - text.size() / 2.0, text, colour);
    response
}
