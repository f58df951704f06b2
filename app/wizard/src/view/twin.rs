//! The second view, which shows the old page during a repair and scrolls along with the first.

use egui::{Context, EmbeddedViewOutput};

use super::{Instruction, Position, Report, Scene, Stage, Survey, WebView};

/// It costs a browser process, so it is made only when it is first needed.
#[derive(Default)]
pub enum Twin {
    #[default]
    Unmade,
    Made(Box<Stage>),
    Failed,
}

impl Twin {
    pub fn present(&mut self, scene: Scene, window: &eframe::Frame, context: &Context) {
        if matches!(self, Self::Unmade) {
            *self = match WebView::new(window, context) {
                Ok(view) => Self::Made(Box::new(Stage::new(view))),
                Err(error) => {
                    eprintln!("warning: cannot show the old page: {error}");
                    Self::Failed
                }
            };
        }
        if let Self::Made(stage) = self {
            stage.present(scene);
        }
    }

    pub fn is_loading(&self) -> bool {
        matches!(self, Self::Made(stage) if stage.is_loading())
    }

    pub fn follow(&mut self, position: &Position) {
        if let Self::Made(stage) = self {
            stage.follow(position);
        }
    }

    /// Passes its scrolling on to the `first` view. Returns its latest survey, if it `is_surveyed`.
    pub fn hear(&mut self, first: &mut Stage, is_surveyed: bool) -> Option<Survey> {
        let Self::Made(stage) = self else { return None };
        let mut latest = None;
        for report in stage.reports() {
            match report {
                Report::Shown if is_surveyed => stage.view.send(&Instruction::Survey),
                Report::Scrolled(position) => first.follow(&position),
                Report::Surveyed(survey) => latest = Some(survey),
                _ => {}
            }
        }
        latest
    }

    pub fn place(&mut self, room: Option<&EmbeddedViewOutput>, touchable: bool, scale: f32) {
        if let Self::Made(stage) = self {
            stage.view.place(room, touchable, scale);
        }
    }
}
