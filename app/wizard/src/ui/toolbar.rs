//! The menus, the address bar, and the buttons that end a job.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Button, Id, Key, Layout, Margin, MenuBar, Modifiers, TextEdit, Ui};

use super::shortcuts::{self, Action};
use super::{Commands, widgets};
use crate::state::{Command, State, Target};

#[derive(Default)]
pub struct Toolbar {
    address: String,
    /// The name of the page that the bar was last filled with.
    page_name: Option<String>,
}

impl Toolbar {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let style = ui.style().clone();
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = style.spacing.button_padding;
            ui.spacing_mut().item_spacing.x = 0.0;
            let menus = [
                ("File", shortcuts::FILE_MENU),
                ("Edit", shortcuts::EDIT_MENU),
                ("View", shortcuts::VIEW_MENU),
            ];
            for (name, groups) in menus {
                ui.menu_button(name, |ui| menu(ui, groups, state, out));
            }
            ui.set_style(style);
            ui.add_space(6.0);
            button(ui, widgets::quiet("↩"), &shortcuts::UNDO, state, out);
            button(ui, widgets::quiet("↪"), &shortcuts::REDO, state, out);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                button(ui, widgets::primary("Export…"), &shortcuts::EXPORT, state, out);
                button(ui, Button::new("Save"), &shortcuts::SAVE, state, out);
                ui.add_space(10.0);
                samples(ui, state, out);
                self.address_bar(ui, state, out);
            });
        });
    }

    fn address_bar(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let page_name = state.sample_names().nth(state.sample_index()).unwrap_or_default();
        let is_start = self.page_name.is_none() && !state.is_busy();
        if self.page_name.as_ref() != Some(&page_name) {
            self.address.clone_from(&page_name);
            self.page_name = Some(page_name);
        }
        let open = ui.add_enabled(!self.address.trim().is_empty(), Button::new("Open"));
        let id = Id::unique("address");
        if is_start || ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::L)) {
            select_all(ui, id, &self.address);
        }
        let bar = TextEdit::singleline(&mut self.address)
            .id(id)
            .hint_text("A web address, or the path of a saved page or a project")
            .margin(Margin::symmetric(10, 5))
            .desired_width(f32::INFINITY);
        let bar = ui.add(bar).accessible_name("Address");
        if (open.clicked() || widgets::entered(&bar)) && !self.address.trim().is_empty() {
            out.push(Command::Open(vec![Target::Any(self.address.trim().into())]));
        }
    }
}

/// Gives a text box the keyboard, with all its text selected.
pub fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut editing = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    editing.cursor.set_char_range(Some(all));
    TextEdit::store_state(ui.ctx(), id, editing);
    ui.memory_mut(|memory| memory.request_focus(id));
}

fn menu(ui: &mut Ui, groups: &[&[Action]], state: &State, out: &mut Commands) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding.x = 8.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for action in *group {
            let keys = action.keys.map(|keys| ui.format_shortcut(&keys)).unwrap_or_default();
            let item = Button::new(action.name).shortcut_text(keys);
            if ui
                .add_enabled((action.is_possible)(state), item)
                .accessible_name(action.name)
                .clicked()
            {
                out.push((action.command)());
            }
        }
    }
}

fn button(ui: &mut Ui, button: Button<'_>, action: &Action, state: &State, out: &mut Commands) {
    let keys = action.keys.map(|keys| ui.format_shortcut(&keys)).unwrap_or_default();
    let response = ui.add_enabled((action.is_possible)(state), button).accessible_name(action.name);
    if response.on_hover_text(format!("{} ({keys})", action.name.trim_end_matches('…'))).clicked()
    {
        out.push((action.command)());
    }
}

fn samples(ui: &mut Ui, state: &State, out: &mut Commands) {
    let (count, shown) = (state.sample_names().count(), state.sample_index());
    if count < 2 {
        return;
    }
    ui.menu_button(format!("Page {} of {count}", shown + 1), |ui| {
        for (index, name) in state.sample_names().enumerate() {
            if ui.selectable_label(index == shown, crate::words::shortened(&name, 80)).clicked() {
                out.push(Command::ShowSample(index));
            }
        }
    });
}
