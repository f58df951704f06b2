//! Browse mode: a second view, in which the site runs as in a browser.
//!
//! The site has no way to the wizard. The view knows none of our protocols, and only the recorder, in a script world
//! of its own, can send it reports. Those are data about the page, and never commands.

mod encoding;
mod live;
mod trail;

use egui::Context;
use live::{LiveView, Report};
pub use trail::Trail;
use wry::raw_window_handle::HasWindowHandle;

use crate::state::{Browse, State};
use crate::view::{self, Survey};

/// The name of the room that the panels leave for the view.
pub const ROOM: &str = "site";

/// What the state asks of the view.
pub enum Order {
    Go(wrapsmith_page::Url),
    Back,
    Forward,
    Reload,
    /// Has it report the page as it stands.
    Take,
}

/// The view is made when it is first wanted, and keeps its cookies until another project is opened.
pub struct Browser {
    view: Option<LiveView>,
    /// Whether the view reports what it shows.
    is_surveyed: bool,
    survey: Survey,
}

impl Browser {
    pub fn new(is_surveyed: bool) -> Self {
        Self { view: None, is_surveyed, survey: Survey::default() }
    }

    /// Carries orders to the view, and its reports to the state.
    pub fn attend(&mut self, state: &mut State, parent: &impl HasWindowHandle, context: &Context) {
        // Another project must not start logged in without knowing how.
        if !state.browsing.is_on && state.browsing.trail.address.is_none() {
            self.view = None;
        }
        if self.view.take_if(|view| view.is_closed()).is_some() {
            state.apply(Browse::Closed.into());
        }
        for order in std::mem::take(&mut state.browsing.orders) {
            if self.view.is_none() {
                match LiveView::new(parent, context, self.is_surveyed) {
                    Ok(view) => self.view = Some(view),
                    Err(error) => {
                        state.apply(Browse::Loading(false).into());
                        state.apply(Browse::Failed(error.to_string()).into());
                    }
                }
            }
            self.view.iter().for_each(|view| view.obey(&order));
        }
        let Some(view) = &mut self.view else { return };
        let mut is_activated =
            context.input(|it| it.events.contains(&egui::Event::WindowFocused(true)));
        for report in view.reports() {
            context.request_repaint();
            match report {
                Report::Surveyed(survey) => self.survey = survey,
                Report::Touched => {
                    context.memory_mut(|memory| memory.stop_text_input());
                    state.apply(Browse::Touched.into());
                    is_activated = true;
                }
                Report::Happened(command) => state.apply(command.into()),
            }
        }
        let is_free = state.dialog.is_none() && !context.text_edit_focused();
        view.share_keyboard(state.browsing.is_on && is_free, is_activated);
    }

    pub fn place(&mut self, output: &egui::FullOutput, touchable: bool) {
        if let Some(view) = &mut self.view {
            view.place(view::room(output, ROOM), touchable, output.pixels_per_point);
        }
    }

    /// What the view shows and where in the window, while it is there.
    pub fn survey(&self, output: &egui::FullOutput) -> Option<Survey> {
        Some(self.survey.clone().moved_by(view::room(output, ROOM)?.visible.min.to_vec2()))
    }
}
