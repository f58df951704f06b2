//! The page on screen. It shows the engine's tree, runs none of the page's scripts, and loads
//! nothing but the files of its sample.

mod document;
mod messages;
mod stage;
mod web;

pub use document::Document;
pub use messages::{Aim, Caret, Edges, Instruction, Look, Outline, Pick, Place, Report, Survey};
pub use stage::{Scene, Stage};
pub use web::WebView;

/// All that the wizard asks of a web view.
pub trait View {
    /// Starts to load the document. [`Report::Shown`] follows.
    fn show(&mut self, document: std::sync::Arc<Document>);

    fn send(&mut self, instruction: &Instruction<'_>);

    /// What has happened in the present document since the last call.
    fn reports(&mut self) -> Vec<Report>;

    /// Moves the view to where egui left room for it, or hides it. Unless it is `touchable`, the
    /// pointer goes to egui.
    fn place(&mut self, room: Option<&egui::EmbeddedViewOutput>, touchable: bool, scale: f32);
}
