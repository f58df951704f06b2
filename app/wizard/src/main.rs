//! The Wrapsmith wizard.
//!
//! `state` holds everything and is changed by commands. `ui` draws it in egui panels and `view`
//! shows the page; `app` joins them and runs the jobs that the state asks for.

#[cfg(any(windows, target_vendor = "apple"))]
compile_error!(
    "the wizard needs GTK and X11, as on Linux; here only the command line, `wrapsmith`, builds"
);

mod analysis;
mod app;
mod browsing;
mod fields;
mod home;
mod locations;
mod mirror;
mod paths;
mod places;
mod platform;
mod repair;
mod run;
mod state;
mod theme;
mod timeline;
mod typed;
mod ui;
mod upkeep;
mod view;
mod words;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::home::Home;
use crate::mirror::Mirror;
use crate::state::{Command, State, Target};
use crate::upkeep::Upkeep;
use crate::view::{Stage, WebView};

/// Click a wrapper together on a web page.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A project's folder, an exported wrapper, a saved page or an address
    #[arg(value_name = "PROJECT|PAGE|URL")]
    target: Option<OsString>,

    /// The DTD whose fields are to be filled; without one, naming your clicks makes it
    #[arg(long, value_name = "S.dtd")]
    schema: Option<PathBuf>,

    /// Write the manual page and shell completions below DIR, such as ~/.local/share, and end
    #[arg(long, value_name = "DIR", exclusive = true)]
    reference: Option<PathBuf>,

    /// Keeps FILE up to date with what the window shows and where, for tests that drive it
    #[arg(long, value_name = "FILE", hide = true)]
    mirror: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { target, schema, reference, mirror } = Arguments::parse();
    if let Some(share) = reference {
        let written = wrapsmith_reference::write(Arguments::command(), &share);
        return status_of(
            written.map_err(|cause| wrapsmith_engine::Error::Write { path: share, cause }),
        );
    }
    let home = Home::find();
    let mut state = State::at_home(home.clone());
    let settings = state.keeper.settings.clone();
    let targets = target.map(Target::Any).into_iter().chain(schema.map(Target::Schema));
    state.apply(Command::Open(targets.collect()));
    std::thread::spawn(ui::prepare_colours);

    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(settings.window)
        .with_maximized(settings.is_maximised)
        .with_app_id("wrapsmith")
        .with_min_inner_size([960.0, 560.0])
        .with_icon(theme::icon());
    // The panels have flat colours, which dithering leaves as they are.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        theme::install(&creation.egui_ctx);
        creation.egui_ctx.options_mut(|options| {
            options.fallback_theme = platform::desktop_theme();
            // The View menu zooms, so that the settings know of it.
            options.zoom_with_keyboard = false;
        });
        if mirror.is_some() {
            creation.egui_ctx.enable_accesskit();
        }
        let stage = Stage::new(WebView::new(creation, &creation.egui_ctx)?);
        Ok(Box::new(app::Wizard::new(
            state,
            stage,
            Upkeep::new(home, settings),
            mirror.map(Mirror::new),
        )))
    });
    let ending = platform::run("Wrapsmith", options, create);
    // A run may be under way still.
    status_of(wrapsmith_engine::Draft::discard_all_then(|| ending))
}

fn status_of(ending: Result<(), impl std::fmt::Display>) -> ExitCode {
    match ending {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
