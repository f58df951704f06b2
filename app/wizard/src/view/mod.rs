//! The page on screen. It shows the engine's tree, runs none of the page's scripts, and loads
//! nothing but the files of its sample.

mod berth;
mod document;
mod messages;
mod stage;
mod twin;
mod web;

pub use berth::Berth;
pub use document::Document;
pub use messages::{
    Aim, Caret, Edges, Instruction, Look, Outline, Pick, Place, Position, Report, Series, Survey,
};
pub use stage::{Scene, Stage};
pub use twin::Twin;
pub use web::WebView;

/// The names of the rooms that the panels leave for the views.
pub const PAGE: &str = "page";
pub const OLD_PAGE: &str = "old page";

pub fn room<'o>(output: &'o egui::FullOutput, name: &str) -> Option<&'o egui::EmbeddedViewOutput> {
    output.platform_output.embedded_views.iter().find(|room| room.id == egui::Id::unique(name))
}
