//! The menus, the address bar, and the buttons that end a job.

use egui::containers::menu::SubMenuButton;
use egui::{Align, Button, Id, Key, Layout, Margin, MenuBar, Modifiers, Popup, TextEdit, Ui};

use super::shortcuts::Action;
use super::{Commands, shortcuts, widgets};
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
            for (name, key, groups) in shortcuts::MENUS {
                let title = ui.menu_button(name, |ui| menu(ui, groups, state, out)).response;
                if state.dialog.is_none()
                    && ui.input_mut(|input| input.consume_key(Modifiers::ALT, key))
                {
                    Popup::open_id(ui.ctx(), Popup::default_response_id(&title));
                    title.request_focus();
                }
            }
            ui.set_style(style);
            ui.add_space(6.0);
            button(ui, widgets::quiet("↩"), &shortcuts::UNDO, state, out);
            button(ui, widgets::quiet("↪"), &shortcuts::REDO, state, out);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                button(ui, widgets::primary("Run…"), &shortcuts::RUN, state, out);
                button(ui, Button::new("Export…"), &shortcuts::EXPORT, state, out);
                button(ui, Button::new("Save"), &shortcuts::SAVE, state, out);
                ui.add_space(10.0);
                super::browsing::mode_switch(ui, state, out);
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
            widgets::select_all(ui, id, &self.address);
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

fn menu(ui: &mut Ui, groups: &[&[Action]], state: &State, out: &mut Commands) {
    widgets::menu_spacing(ui);
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for action in *group {
            let item = widgets::menu_item(action.name, action.is_on.map(|is_on| is_on(state)));
            let item = ui.add_enabled(
                (action.is_possible)(state),
                item.shortcut_text(action.written_keys(ui)),
            );
            if item.accessible_name(action.name).clicked() {
                out.push((action.command)());
            }
            if action.name == shortcuts::OPEN_PROJECT.name {
                recent(ui, state, out);
            }
        }
    }
}

fn recent(ui: &mut Ui, state: &State, out: &mut Commands) {
    let projects = &state.keeper.settings.recent;
    let title = widgets::menu_item("Open recent", None).right_text(SubMenuButton::arrow_atom(None));
    ui.add_enabled_ui(!projects.is_empty(), |ui| {
        let (title, _) = SubMenuButton::from_button(title).ui(ui, |ui| {
            widgets::menu_spacing(ui);
            for project in projects {
                let item = ui.button(project.file_name().unwrap_or_default().to_string_lossy());
                if item.on_hover_text(project.display().to_string()).clicked() {
                    out.push(Command::Open(vec![Target::Any(project.into())]));
                }
            }
        });
        title.accessible_name("Open recent");
    });
}

fn button(ui: &mut Ui, button: Button<'_>, action: &Action, state: &State, out: &mut Commands) {
    let keys = action.written_keys(ui);
    let response = ui.add_enabled((action.is_possible)(state), button).accessible_name(action.name);
    if response.on_hover_text(format!("{} ({keys})", action.name.trim_end_matches('…'))).clicked()
    {
        out.push((action.command)());
    }
}
