//! What it takes to put a WebKitGTK view inside an eframe window on Linux.

mod appearance;
mod event_loop;
mod sandbox;
mod scale;
mod window;

pub use appearance::desktop_theme;
pub use event_loop::run;
pub use sandbox::sandboxed_view;
pub use scale::match_scale;
pub use window::ViewWindow;
