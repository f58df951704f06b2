//! The DTD as a tree to edit, with how many values each field has and how sure its rule is.

mod card;
pub mod clean_menu;
pub mod drag;
pub mod dtd_text;
mod menu;
pub mod pages;
mod row;

use egui::accesskit::Role;
use egui::{Align, Button, Id, Key, Layout, Margin, Popup, ScrollArea, Sense, TextEdit, Ui};
use egui::{WidgetInfo, vec2};

use super::{Commands, widgets};
use crate::fields::Row;
use crate::state::{Command, FieldAction, FileAction, Keeping, Shaping, State, Typing};
use crate::typed::Slot;

#[derive(Default)]
pub struct FieldTree {
    /// Whether the box for a new name has been given the keyboard.
    is_renaming: bool,
    /// The row that was last brought into sight.
    shown_choice: Option<wrapsmith_schema::FieldPath>,
}

impl FieldTree {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        heading(ui, state, out);
        self.is_renaming &= state.renaming.is_some();
        let cards = widgets::foot("cards");
        cards.show(ui, |ui| card::show(ui, state, out));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for row in state.fields.rows() {
                if state.renaming.as_ref() == Some(&row.field.path) {
                    self.name_box(ui, row, state, out);
                } else {
                    self.row(ui, row, state, out);
                }
            }
            ui.add_space(6.0);
            new_field(ui, state, out);
            if state.page().is_some() {
                ui.add_space(14.0);
                pages::show(ui, state, out);
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
        let (path, size) = (&row.field.path, vec2(ui.available_width(), row::HEIGHT));
        let is_chosen = state.chosen.as_ref() == Some(path);
        let (_, rect) = ui.allocate_space(size);
        let response = ui.interact(rect, Id::unique(("field", path)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo {
            current_text_value: state.analysis.count(path).map(|count| count.to_string()),
            ..WidgetInfo::labeled(Role::TreeItem, true, path)
        });
        if response.double_clicked() || response.triple_clicked() {
            out.push(Shaping::Act(Some(path.clone()), FieldAction::Rename).into());
        } else if response.clicked() {
            out.push(Command::Choose(path.clone()));
        }
        if is_chosen && self.shown_choice.replace(path.clone()).as_ref() != Some(path) {
            response.scroll_to_me(None);
        }
        Popup::context_menu(&response).show(|ui| menu::show(ui, row, state, out));
        if ui.is_rect_visible(rect) {
            row::paint(ui, &response, row, state);
        }
        drag::on_row(ui, &response, row, state, out);
    }

    fn name_box(&mut self, ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
        let id = Id::unique("new name");
        if !std::mem::replace(&mut self.is_renaming, true) {
            widgets::select_all(ui, id, state.text_in(Slot::NewName));
        }
        ui.horizontal(|ui| {
            ui.add_space(row::indent(row) - 4.0);
            let edit = widgets::slot_box(Slot::NewName, state, out, |name| {
                let edit = TextEdit::singleline(name).id(id).margin(Margin::symmetric(6, 5));
                ui.add(edit.desired_width(f32::INFINITY)).accessible_name("New name")
            });
            if !edit.has_focus() {
                out.push(match ui.input(|input| input.key_pressed(Key::Escape)) {
                    true => Shaping::Name(None).into(),
                    false => Typing::Apply(Slot::NewName).into(),
                });
            }
        });
    }
}

fn new_field(ui: &mut Ui, state: &State, out: &mut Commands) {
    let hint = format!("+ Add a field to {}", state.parent_of_new_field().name());
    let edit = widgets::slot_box(Slot::NewField, state, out, |name| {
        let edit = TextEdit::singleline(name).hint_text(hint).margin(Margin::symmetric(8, 5));
        ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Add a field")
    });
    if widgets::entered(&edit) {
        out.push(Typing::Apply(Slot::NewField).into());
    }
}

fn heading(ui: &mut Ui, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        widgets::section_title(ui, "Fields");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let is_shown = state.keeper.settings.shows_dtd;
            let text = ui.add(Button::selectable(is_shown, widgets::muted("Source")));
            if text
                .accessible_name("The DTD's text")
                .on_hover_text("The DTD's text, beside the tree")
                .clicked()
            {
                out.push(Keeping::set(move |it| it.shows_dtd = !is_shown));
            }
            if ui.add(widgets::quiet(widgets::muted("Load a DTD…"))).clicked() {
                out.push(Command::Ask(FileAction::LoadSchema));
            }
        });
    });
}
