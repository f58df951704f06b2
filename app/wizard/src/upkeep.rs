//! Keeps the window and the settings in step, and has the project's files looked at while the author is there.

use std::time::{Duration, Instant};

use egui::{Context, ThemePreference, ViewportCommand};

use crate::home::{Appearance, Home, Settings};
use crate::state::{Keeping, State};

/// The least time between two looks at the disk. No timer runs, so an idle window does nothing.
const PAUSE: Duration = Duration::from_secs(2);

pub struct Upkeep {
    home: Option<Home>,
    stored: Settings,
    last_look: Instant,
    had_focus: bool,
    starts_maximised: bool,
}

impl Upkeep {
    pub fn new(home: Option<Home>, stored: Settings) -> Self {
        let starts_maximised = stored.is_maximised;
        Self { home, stored, last_look: Instant::now(), had_focus: false, starts_maximised }
    }

    pub fn each_frame(&mut self, context: &Context, state: &mut State) {
        apply(context, &state.keeper.settings);
        fit_to_screen(context, self.starts_maximised);
        note_window(context, state);
        let has_focus = context.input(|input| input.focused);
        let is_back = !std::mem::replace(&mut self.had_focus, has_focus) && has_focus;
        if is_back || self.last_look.elapsed() > PAUSE {
            self.last_look = Instant::now();
            state.apply(Keeping::LookAtDisk.into());
            self.store(&state.keeper.settings);
        } else if state.keeper.settings.recent != self.stored.recent {
            self.store(&state.keeper.settings);
        }
    }

    pub fn store(&mut self, settings: &Settings) {
        if *settings != self.stored {
            self.stored.clone_from(settings);
            if let Some(Err(error)) = self.home.as_ref().map(|home| home.store(settings)) {
                eprintln!("warning: cannot store the settings: {error}");
            }
        }
    }
}

fn apply(context: &Context, settings: &Settings) {
    let preference = match settings.appearance {
        Appearance::System => ThemePreference::System,
        Appearance::Light => ThemePreference::Light,
        Appearance::Dark => ThemePreference::Dark,
    };
    context.set_theme(preference);
    crate::theme::select(context.theme());
    context.set_zoom_factor(settings.zoom);
}

fn note_window(context: &Context, state: &mut State) {
    let viewport = context.input(|input| input.viewport().clone());
    let (Some(rect), Some(is_maximised)) = (viewport.inner_rect, viewport.maximized) else {
        return;
    };
    let settings = &state.keeper.settings;
    let size = (rect.size() * context.zoom_factor()).round().into();
    let window = if is_maximised { settings.window } else { size };
    if (window, is_maximised) != (settings.window, settings.is_maximised) {
        state.apply(Keeping::set(move |it| (it.window, it.is_maximised) = (window, is_maximised)));
    }
}

/// On a small screen the title bar would push the last line, which says what to do, out of sight.
fn fit_to_screen(context: &Context, was_maximised: bool) {
    const DECORATIONS: f32 = 64.0;
    let lacks_room = |input: &egui::InputState| {
        input
            .viewport()
            .monitor_size
            .is_some_and(|screen| screen.y < input.content_rect().height() + DECORATIONS)
    };
    // The first frames come before the window is shown, when it cannot be maximised yet.
    if context.cumulative_frame_nr() == 2 && (was_maximised || context.input(lacks_room)) {
        context.send_viewport_cmd(ViewportCommand::Maximized(true));
    }
}
