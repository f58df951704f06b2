//! The panels. They read the state and answer with commands; they keep nothing that the author
//! would miss.

mod banners;
mod browsing;
mod colouring;
mod dialogs;
mod file_drop;
mod history;
mod path_bar;
mod repair;
#[cfg(test)]
mod rig;
mod selection_menu;
mod shortcuts;
#[cfg(test)]
mod snapshots;
mod status_bar;
mod tabs;
mod toolbar;
mod tree;
mod welcome;
mod widgets;

use egui::{
    CentralPanel, Color32, EmbeddedView, Frame, Id, Margin, Panel, Ui, UiBuilder, UiStackInfo,
};

pub use colouring::prepare as prepare_colours;

use crate::state::{Command, Keeping, State};
use crate::theme;

const NARROWEST_PAGE: f32 = 400.0;

type Commands = Vec<Command>;

/// The window is cleared to paper. To paint that again would be most of a frame's work without a graphics card.
fn frame(fill: Color32, x: i8, y: i8) -> Frame {
    let fill = if fill == theme::paper() { Color32::TRANSPARENT } else { fill };
    Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y))
}

#[derive(Default)]
pub struct Panels {
    toolbar: toolbar::Toolbar,
    tree: tree::FieldTree,
    dialogs: dialogs::Dialogs,
    browsing: browsing::BrowsePanels,
    tabs: tabs::Tabs,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, state: &State) -> Commands {
        // The edge of a list fades into the colour that it is told lies behind.
        let ground = UiStackInfo::default().with_frame(Frame::new().fill(theme::paper()));
        ui.scope_builder(UiBuilder::new().ui_stack_info(ground), |ui| self.screen(ui, state)).inner
    }

    fn screen(&mut self, ui: &mut Ui, state: &State) -> Commands {
        let without_menus = match (&state.repairing, &state.watching) {
            (Some(repairing), _) => Some(repair::show(ui, state, repairing)),
            (_, Some(watching)) => Some(history::show(ui, state, watching)),
            _ => state.browsing.is_on.then(|| self.browsing.show(ui, state)),
        };
        if let Some(mut out) = without_menus {
            out.extend(shortcuts::without_menus(ui.ctx(), state));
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
            bar.show(ui, |ui| tree::pages::way_back(ui, follow, state, &mut out));
        }
        let page = CentralPanel::default().frame(Frame::new()).show(ui, |ui| {
            if state.page().is_some() {
                // The view keeps clear of the handles that resize the panels.
                EmbeddedView::new(Id::unique(crate::view::PAGE))
                    .above()
                    .show_in(ui, ui.max_rect().shrink2(egui::vec2(3.0, 0.0)));
            } else {
                welcome::show(ui, state, &mut out);
            }
        });
        tree::drag::follow_pointer(
            ui.ctx(),
            page.response.rect.shrink2(egui::vec2(3.0, 0.0)),
            state,
            &mut out,
        );
        selection_menu::show(ui.ctx(), page.response.rect, state, &mut out);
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
                .show(ui, |ui| tree::dtd_text::show(ui, state, out));
        }
        // The DTD's text may squeeze it, and it should not stay so.
        let output = Panel::right(if settings.shows_dtd { "squeezed output" } else { "output" })
            .default_size(settings.output_width.unwrap_or(width * 0.29))
            .size_range(300.0..=(ui.available_width() - NARROWEST_PAGE).max(300.0));
        let output = output.frame(frame(theme::paper(), 10, 8)).show(ui, |ui| {
            if state.question().is_some() {
                let card = widgets::foot("question");
                card.show(ui, |ui| tabs::question_card::show(ui, state, out));
            }
            self.tabs.show(ui, state, out);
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
}
