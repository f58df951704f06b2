//! What it takes to put a WebKitGTK view inside an eframe window on Linux.

mod appearance;
mod event_loop;
mod window;

pub use appearance::desktop_theme;
pub use event_loop::run;
pub use window::ViewWindow;
