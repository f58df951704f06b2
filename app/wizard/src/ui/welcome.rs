//! The start screen, which also stands in the page's place until one is open.

use egui::accesskit::Role;
use egui::{
    Align, Align2, Image, Label, Layout, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind,
};
use egui::{TextureHandle, Ui, UiBuilder, WidgetInfo, vec2};

use super::{Commands, widgets};
use crate::home::{PRACTICE_PAGE, SAMPLES};
use crate::state::{Command, FileAction, Keeping, State, Target};
use crate::theme;

const STEPS: [(&str, &str); 3] = [
    ("Open a page", "Type its address above, or drop a saved file here."),
    ("Click one example of each field", "Every record like it lights up at once."),
    ("Run it", "Save the records as CSV, Excel, JSON or XML."),
];
const COLUMN: f32 = 380.0;
const GAP: f32 = 72.0;
const HEIGHT: f32 = 480.0;
const MOST_RECENT: usize = 4;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let has_projects = state.is_at_start() && ui.available_width() > 2.0 * COLUMN + GAP;
    let width = if has_projects { 2.0 * COLUMN + GAP } else { COLUMN };
    let size = vec2(width, HEIGHT.min(ui.available_height() - 16.0));
    let room = Align2::CENTER_CENTER.align_size_within_rect(size, ui.max_rect());
    let mut column = |left: f32| {
        let rect = Rect::from_x_y_ranges(left..=left + COLUMN, room.y_range());
        ui.new_child(UiBuilder::new().id_salt(left as i32).max_rect(rect).layout(Layout::default()))
    };
    introduction(&mut column(room.left()), out);
    if has_projects {
        ScrollArea::vertical()
            .show(&mut column(room.right() - COLUMN), |ui| projects(ui, state, out));
    }
}

fn introduction(ui: &mut Ui, out: &mut Commands) {
    ui.add(Image::new(&icon(ui)).fit_to_exact_size(vec2(56.0, 56.0)).alt_text("Wrapsmith"));
    ui.add_space(6.0);
    ui.label(RichText::new("Turn a page into data").font(theme::bold(26.0)));
    ui.add_space(16.0);
    for (index, (title, detail)) in STEPS.into_iter().enumerate() {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(30.0, 38.0), Sense::hover());
            ui.painter().circle_filled(rect.center(), 13.0, theme::tint(theme::accent()));
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                index + 1,
                theme::bold(13.0),
                theme::accent(),
            );
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.label(widgets::bold(title));
                ui.label(widgets::muted(detail));
            });
        });
        ui.add_space(8.0);
    }
    ui.add_space(12.0);
    ui.horizontal(|ui| {
        if ui.add(widgets::primary("Open a saved page…")).clicked() {
            out.push(Command::Ask(FileAction::OpenPage));
        }
        if ui.button("Open a project…").clicked() {
            out.push(Command::Ask(FileAction::OpenProject));
        }
    });
    ui.add_space(12.0);
    ui.horizontal(|ui| {
        ui.label(widgets::muted("New here?"));
        if ui.add(widgets::tinted("Try it on a practice page", theme::accent())).clicked() {
            out.push(Keeping::OpenSample(PRACTICE_PAGE).into());
        }
    });
}

fn projects(ui: &mut Ui, state: &State, out: &mut Commands) {
    let recent = &state.keeper.settings.recent;
    widgets::section_title(ui, "Recent projects");
    if recent.is_empty() {
        ui.label(widgets::muted("The projects that you save or open show here."));
    }
    for project in recent.iter().take(MOST_RECENT) {
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        if tile(ui, &name, &project.with_file_name("").display().to_string()) {
            out.push(Command::Open(vec![Target::Any(project.into())]));
        }
    }
    ui.add_space(18.0);
    widgets::section_title(ui, "Sample projects");
    for (folder, title, detail) in SAMPLES {
        out.extend(tile(ui, title, detail).then_some(Keeping::OpenSample(folder).into()));
    }
}

/// Returns whether it was clicked.
fn tile(ui: &mut Ui, title: &str, detail: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 52.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {title}")));
    let is_lit = response.hovered() || response.has_focus();
    let (fill, edge) =
        if is_lit { (theme::hover(), theme::accent()) } else { (theme::panel(), theme::line()) };
    ui.painter().rect(rect, 8.0, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    let inside = UiBuilder::new()
        .max_rect(rect.shrink2(vec2(14.0, 9.0)))
        .layout(Layout::top_down(Align::Min));
    let mut inside = ui.new_child(inside);
    inside.spacing_mut().item_spacing.y = 2.0;
    inside.add(Label::new(widgets::bold(title)).truncate());
    inside.add(Label::new(widgets::muted(detail).size(12.0)).truncate());
    response.clicked()
}

fn icon(ui: &Ui) -> TextureHandle {
    let id = egui::Id::unique("icon");
    ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let texture =
            ui.load_texture("icon", egui::ColorImage::from(theme::icon()), Default::default());
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}
