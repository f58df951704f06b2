//! GTK and winit each have a view of their own on how fine the display is.

use gtk::prelude::*;
use wry::{WebView, WebViewExtUnix};

/// Makes a pixel of the page as large as a point of the panels, which is `scale` pixels of the display.
pub fn match_scale(view: &WebView, scale: f32) -> wry::Result<()> {
    const USUAL_DPI: f64 = 96.0;
    let widget = view.webview();
    let dpi = WidgetExt::screen(&widget).map(|screen| screen.resolution()).filter(|dpi| *dpi > 0.0);
    let by_itself = f64::from(widget.scale_factor()) * dpi.map_or(1.0, |dpi| dpi / USUAL_DPI);
    view.zoom(f64::from(scale) / by_itself)
}
