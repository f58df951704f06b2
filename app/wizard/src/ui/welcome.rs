//! What stands in the page's place until one is open.

use egui::{Align2, Image, Layout, RichText, Sense, TextureHandle, Ui, UiBuilder, vec2};

use super::{Commands, widgets};
use crate::state::{Command, FileAction};
use crate::theme;

const STEPS: [(&str, &str); 3] = [
    ("Open a page", "Type its address above, or choose a saved file."),
    ("Click one example of each field", "Every record like it lights up at once."),
    ("Export the wrapper", "The command line runs it on any page of the site."),
];

pub fn show(ui: &mut Ui, out: &mut Commands) {
    let room = Align2::CENTER_CENTER.align_size_within_rect(vec2(360.0, 380.0), ui.max_rect());
    ui.scope_builder(UiBuilder::new().max_rect(room).layout(Layout::default()), |ui| {
        ui.add(Image::new(&icon(ui)).fit_to_exact_size(vec2(56.0, 56.0)));
        ui.add_space(6.0);
        ui.label(RichText::new("Turn a page into data").font(theme::bold(24.0)));
        ui.add_space(14.0);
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
            ui.add_space(6.0);
        }
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            if ui.add(widgets::primary("Open a saved page…")).clicked() {
                out.push(Command::Ask(FileAction::OpenPage));
            }
            if ui.button("Open a project…").clicked() {
                out.push(Command::Ask(FileAction::OpenProject));
            }
        });
    });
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
