//! Keeps a view where egui leaves room for it.

use std::error::Error;

use egui::{EmbeddedViewOutput, Rect};
use wry::dpi::{PhysicalPosition, PhysicalSize};

use crate::platform::{ViewWindow, match_scale};

/// In pixels: the view's bounds, and from its corner, where it shows and takes the pointer.
#[derive(PartialEq)]
struct Placement {
    bounds: Rect,
    shown: Vec<Rect>,
    touchable: Vec<Rect>,
    /// Pixels to a point.
    scale: f32,
}

pub struct Berth {
    window: ViewWindow,
    placement: Option<Placement>,
}

impl Berth {
    /// The view is hidden at first.
    pub fn new(window: ViewWindow) -> Result<Self, Box<dyn Error + Send + Sync>> {
        window.mask(&[], &[])?;
        Ok(Self { window, placement: None })
    }

    pub fn window(&self) -> &ViewWindow {
        &self.window
    }

    pub fn is_shown(&self) -> bool {
        self.placement.is_some()
    }

    /// Moves the view to where egui left room for it, or hides it. Unless it is `touchable`, the pointer goes to egui.
    pub fn place(
        &mut self,
        view: &wry::WebView,
        room: Option<&EmbeddedViewOutput>,
        touchable: bool,
        scale: f32,
    ) {
        let placement = room.map(|room| {
            let in_view = |rects: Vec<Rect>| {
                rects
                    .into_iter()
                    .map(|rect| rect.translate(-room.visible.min.to_vec2()) * scale)
                    .collect()
            };
            Placement {
                bounds: room.visible * scale,
                shown: in_view(room.view_paint_areas()),
                touchable: in_view(if touchable { room.view_input_areas() } else { Vec::new() }),
                scale,
            }
        });
        if placement != self.placement {
            super::web::log_failure(self.apply(view, placement.as_ref()));
            self.placement = placement;
        }
    }

    fn apply(
        &self,
        view: &wry::WebView,
        placement: Option<&Placement>,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let Some(Placement { bounds, shown, touchable, scale }) = placement else {
            return self.window.mask(&[], &[]);
        };
        if self.placement.as_ref().is_none_or(|old| old.scale != *scale) {
            match_scale(view, *scale)?;
        }
        if self.placement.as_ref().is_none_or(|old| old.bounds != *bounds) {
            view.set_bounds(wry::Rect {
                position: PhysicalPosition::new(bounds.left(), bounds.top()).into(),
                size: PhysicalSize::new(bounds.width().max(1.0), bounds.height().max(1.0)).into(),
            })?;
        }
        self.window.mask(shown, touchable)
    }
}
