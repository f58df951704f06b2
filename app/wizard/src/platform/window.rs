//! The X window that holds the view.

use std::error::Error;

use egui::Rect;
use gtk::gdk::EventMask;
use gtk::prelude::*;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};
use wry::{WebView, WebViewExtUnix};
use x11rb::protocol::shape::{ConnectionExt, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, Rectangle};
use x11rb::rust_connection::RustConnection;

pub struct ViewWindow {
    connection: RustConnection,
    id: u32,
    widget: gtk::Widget,
}

impl ViewWindow {
    pub fn of(view: &WebView) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let widget = view.webview();
        let window =
            widget.toplevel().and_then(|top| top.window()).ok_or("the view has no window")?;

        // A still page gains nothing from a GPU, and WebKit's use of one fails on many drivers.
        if let Some(settings) = WebViewExt::settings(&widget) {
            settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
        }

        // X gives keys to the window under the pointer if that listens for them. The view needs
        // none, so typing and shortcuts work wherever the pointer rests.
        let keys = EventMask::KEY_PRESS_MASK | EventMask::KEY_RELEASE_MASK;
        for window in widget.window().iter().chain([&window]) {
            window.set_events((window.events() - keys) | EventMask::EXPOSURE_MASK);
        }
        window.display().sync();

        let id =
            window.downcast::<gdkx11::X11Window>().map_err(|_| "the view is not on X11")?.xid();
        Ok(Self {
            connection: x11rb::connect(None)?.0,
            id: id.try_into()?,
            widget: widget.upcast(),
        })
    }

    /// Cuts the view down to `shown`, so that menus and dialogs show through, and lets it take
    /// the pointer only in `touchable`. Both are in pixels from the view's corner.
    pub fn mask(
        &self,
        shown: &[Rect],
        touchable: &[Rect],
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        for (kind, rects) in [(SK::BOUNDING, shown), (SK::INPUT, touchable)] {
            let rectangles: Vec<_> = rects.iter().map(rectangle).collect();
            self.connection
                .shape_rectangles(
                    SO::SET,
                    kind,
                    ClipOrdering::UNSORTED,
                    self.id,
                    0,
                    0,
                    &rectangles,
                )?
                .check()?;
        }
        // What a closed menu uncovers is blank until drawn again.
        self.widget.queue_draw();
        Ok(())
    }
}

fn rectangle(rect: &Rect) -> Rectangle {
    let (min, max) = (rect.min.round(), rect.max.round());
    let size = max - min;
    Rectangle { x: min.x as i16, y: min.y as i16, width: size.x as u16, height: size.y as u16 }
}
