//! The panels. They read the state and answer with commands; what they keep themselves is only
//! text that is still being typed.

mod banners;
mod browse;
mod browsing;
mod clean_menu;
mod colouring;
mod dialogs;
mod dtd_text;
mod field_card;
mod field_drag;
mod field_menu;
mod field_row;
mod field_tree;
mod file_drop;
mod follower;
mod found_tables;
mod help;
mod history;
mod inspect_tab;
mod inspector;
mod link_menu;
mod linked_bar;
mod page_tree;
mod parameter_dialog;
mod path_bar;
mod question_card;
mod repair;
#[cfg(test)]
mod rig;
mod rules_tab;
mod run_dialog;
mod selection_menu;
mod shortcuts;
mod site_tab;
#[cfg(test)]
mod snapshots;
mod status_bar;
mod steps_tab;
mod table_tab;
mod toolbar;
mod welcome;
mod widgets;
mod xml_tab;

use egui::{CentralPanel, EmbeddedView, Frame, Id, Margin, Panel, Ui};

pub use colouring::prepare as prepare_colours;

use crate::state::{Command, Keeping, State, Tab};
use crate::theme;

const NARROWEST_PAGE: f32 = 400.0;

type Commands = Vec<Command>;

fn frame(fill: egui::Color32, x: i8, y: i8) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y))
}

#[derive(Default)]
pub struct Panels {
    toolbar: toolbar::Toolbar,
    tree: field_tree::FieldTree,
    dtd_text: dtd_text::DtdText,
    selection_menu: selection_menu::SelectionMenu,
    dialogs: dialogs::Dialogs,
    browsing: browsing::BrowsePanels,
    inspector: inspector::Inspector,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, state: &State) -> Commands {
        let repair = state.repairing.as_ref().map(|it| repair::show(ui, state, it));
        let history = || state.watching.as_ref().map(|it| history::show(ui, state, it));
        if let Some(mut out) = repair.or_else(history) {
            self.dialogs.show(ui.ctx(), state, &mut out);
            return out;
        }
        if state.browsing.is_on {
            let mut out = self.browsing.show(ui, state);
            self.dialogs.show(ui.ctx(), state, &mut out);
            return out;
        }
        let mut out = shortcuts::pressed(ui.ctx(), state);
        file_drop::take(ui.ctx(), state, &mut out);
        Panel::top("toolbar").frame(frame(theme::paper(), 10, 8)).show(ui, |ui| {
            self.toolbar.show(ui, state, &mut out);
        });
        Panel::bottom("status").frame(frame(theme::paper(), 12, 6)).show(ui, |ui| {
            status_bar::show(ui, state, &mut out);
        });
        banners::show(ui, state, &mut out);
        if !state.is_at_start() {
            self.around_page(ui, state, &mut out);
        }
        repair::banner::show(ui, state, &mut out);
        browsing::banner(ui, state, &mut out);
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
                welcome::show(ui, state, &mut out);
            }
        });
        field_drag::follow_pointer(
            ui.ctx(),
            page.response.rect.shrink2(egui::vec2(3.0, 0.0)),
            state,
            &mut out,
        );
        self.selection_menu.show(ui.ctx(), page.response.rect, state, &mut out);
        self.dialogs.show(ui.ctx(), state, &mut out);
        out
    }

    fn around_page(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        Panel::bottom("path").frame(frame(theme::panel(), 12, 3)).show(ui, |ui| {
            path_bar::show(ui, state, out);
        });
        let (width, settings) = (ui.available_width(), &state.keeper.settings);
        let fields = Panel::left("fields")
            .default_size(settings.fields_width)
            .size_range(256.0..=(width * 0.3).max(257.0));
        let fields = fields
            .frame(frame(theme::panel(), 10, 8))
            .show(ui, |ui| self.tree.show(ui, state, out));
        if settings.shows_dtd {
            let text = Panel::left("dtd")
                .default_size(width * 0.22)
                .size_range(180.0..=(width * 0.4).max(181.0));
            text.frame(frame(theme::paper(), 10, 8))
                .show(ui, |ui| self.dtd_text.show(ui, state, out));
        }
        // The DTD's text may squeeze it, and it should not stay so.
        let output = Panel::right(if settings.shows_dtd { "squeezed output" } else { "output" })
            .default_size(settings.output_width.unwrap_or(width * 0.29))
            .size_range(300.0..=(ui.available_width() - NARROWEST_PAGE).max(300.0));
        let output = output.frame(frame(theme::paper(), 10, 8)).show(ui, |ui| {
            if state.question().is_some() {
                let card = Panel::bottom("question").frame(Frame::new()).show_separator_line(false);
                card.resizable(false).show(ui, |ui| question_card::show(ui, state, out));
            }
            self.tabs(ui, state, out);
        });
        // Only a drag tells what the author wants; a small window may have squeezed the panels.
        let [fields, output] = [fields, output].map(|panel| panel.response.rect.width().round());
        let was_dragged =
            ui.input(|input| input.pointer.any_released() && !input.pointer.any_click());
        if was_dragged && (fields, Some(output)) != (settings.fields_width, settings.output_width) {
            out.push(Keeping::set(move |it| {
                (it.fields_width, it.output_width) = (fields, Some(output))
            }));
        }
    }

    fn tabs(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let tabs = [
            (Tab::Xml, "XML"),
            (Tab::Table, "Table"),
            (Tab::Rules, "Rules"),
            (Tab::Steps, "Steps"),
            (Tab::Inspect, "Inspect"),
        ];
        let tabs = tabs.into_iter().chain(state.navigates().then_some((Tab::Site, "Site")));
        out.extend(widgets::segments(ui, state.tab, tabs).map(Command::ShowTab));
        ui.separator();
        match state.tab {
            Tab::Site => site_tab::show(ui, state, out),
            _ => self.inspector.show(ui, state, out),
        }
        ui.take_available_space();
    }
}
