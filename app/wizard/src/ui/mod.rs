//! The panels. They read the state and answer with commands; what they keep themselves is only
//! text that is still being typed.

mod colouring;
mod dialogs;
mod field_card;
mod field_tree;
mod link_menu;
mod page_tree;
mod parameter_dialog;
mod path_bar;
mod repair;
#[cfg(test)]
mod rig;
mod rules_tab;
mod selection_menu;
mod shortcuts;
mod site_tab;
mod status_bar;
mod steps_tab;
mod table_tab;
mod toolbar;
mod welcome;
mod widgets;
mod xml_tab;

use egui::{CentralPanel, EmbeddedView, Frame, Id, Margin, Panel, Ui};

pub use colouring::prepare as prepare_colours;

use crate::state::{Command, State, Tab};
use crate::theme;

const NARROWEST_PAGE: f32 = 400.0;

type Commands = Vec<Command>;

#[derive(Default)]
pub struct Panels {
    toolbar: toolbar::Toolbar,
    tree: field_tree::FieldTree,
    selection_menu: selection_menu::SelectionMenu,
    dialogs: dialogs::Dialogs,
    steps: steps_tab::StepsTab,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, state: &State) -> Commands {
        if let Some(repairing) = &state.repairing {
            let mut out = repair::show(ui, state, repairing);
            self.dialogs.show(ui.ctx(), state, &mut out);
            return out;
        }
        let mut out = shortcuts::pressed(ui.ctx(), state);
        let frame = |fill, x, y| Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y));

        Panel::top("toolbar").frame(frame(theme::paper(), 10, 8)).show(ui, |ui| {
            self.toolbar.show(ui, state, &mut out);
        });
        Panel::bottom("status").frame(frame(theme::paper(), 12, 6)).show(ui, |ui| {
            status_bar::show(ui, state, &mut out);
        });
        Panel::bottom("path").frame(frame(theme::panel(), 12, 3)).show(ui, |ui| {
            path_bar::show(ui, state, &mut out);
        });
        let width = ui.available_width();
        let fields =
            Panel::left("fields").default_size(248.0).size_range(220.0..=width * 0.3 + 1.0);
        fields
            .frame(frame(theme::panel(), 10, 10))
            .show(ui, |ui| self.tree.show(ui, state, &mut out));
        let output = Panel::right("output")
            .default_size(width * 0.29)
            .size_range(300.0..=(ui.available_width() - NARROWEST_PAGE).max(300.0));
        output.frame(frame(theme::paper(), 10, 8)).show(ui, |ui| self.tabs(ui, state, &mut out));

        repair::banner::show(ui, state, &mut out);
        if let Some(follow) = state.followed() {
            let bar = Panel::top("way back").frame(frame(theme::tint(theme::accent()), 10, 6));
            bar.show(ui, |ui| page_tree::way_back(ui, follow, state, &mut out));
        }
        let page = CentralPanel::default().frame(frame(theme::paper(), 0, 0)).show(ui, |ui| {
            if state.page().is_some() {
                // The view keeps clear of the handles that resize the panels.
                EmbeddedView::new(Id::unique(crate::view::PAGE))
                    .above()
                    .show_in(ui, ui.max_rect().shrink2(egui::vec2(3.0, 0.0)));
            } else {
                welcome::show(ui, &mut out);
            }
        });
        self.selection_menu.show(ui.ctx(), page.response.rect, state, &mut out);
        self.dialogs.show(ui.ctx(), state, &mut out);
        out
    }

    fn tabs(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let tabs = [
            (Tab::Xml, "XML"),
            (Tab::Table, "Table"),
            (Tab::Rules, "Rules"),
            (Tab::Steps, "Steps"),
        ];
        let tabs = tabs.into_iter().chain(state.navigates().then_some((Tab::Site, "Site")));
        out.extend(widgets::segments(ui, state.tab, tabs).map(Command::ShowTab));
        ui.separator();
        match state.tab {
            Tab::Rules => rules_tab::show(ui, state, out),
            Tab::Site => site_tab::show(ui, state, out),
            _ if state.analysis.is_empty() => {
                widgets::placeholder(
                    ui,
                    "What the wrapper extracts shows here\nafter your first click.",
                );
            }
            Tab::Xml => xml_tab::show(ui, state, out),
            Tab::Table => table_tab::show(ui, state, out),
            Tab::Steps => self.steps.show(ui, state, out),
        }
        ui.take_available_space();
    }
}
