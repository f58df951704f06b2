//! The X window that holds the view.

use std::error::Error;

use egui::Rect;
use gtk::gdk::{Event, EventFocus, EventMask, EventType};
use gtk::prelude::*;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};
use wry::{WebView, WebViewExtUnix};
use x11rb::protocol::shape::{ConnectionExt, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, InputFocus, Rectangle};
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

        let id =
            window.downcast::<gdkx11::X11Window>().map_err(|_| "the view is not on X11")?.xid();
        let connection = x11rb::connect(None)?.0;
        let window = Self { connection, id: id.try_into()?, widget: widget.upcast() };
        window.listen_for_keys(false);
        Ok(window)
    }

    /// Gives the keyboard to the view, or back to the window around it.
    pub fn pass_keyboard(&self, to_view: bool) -> Result<(), Box<dyn Error + Send + Sync>> {
        self.listen_for_keys(to_view);
        let around = self.connection.query_tree(self.id)?.reply()?.parent;
        // The author may have turned to another program by now.
        if [self.id, around].contains(&self.connection.get_input_focus()?.reply()?.focus) {
            let window = if to_view { self.id } else { around };
            self.connection
                .set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?
                .check()?;
        }

        // GDK reports no focus for a window that it has not made, and without that WebKit shows no caret.
        self.widget.grab_focus();
        let mut event = Event::new(EventType::FocusChange);
        if let Some((focus, top)) = event.downcast_mut::<EventFocus>().zip(self.widget.toplevel()) {
            focus.as_mut().in_ = to_view.into();
            top.send_focus_change(&event);
        }
        Ok(())
    }

    /// X gives keys to the window under the pointer if that listens for them. While the view does not, typing and
    /// shortcuts work wherever the pointer rests.
    fn listen_for_keys(&self, listens: bool) {
        let keys = EventMask::KEY_PRESS_MASK | EventMask::KEY_RELEASE_MASK;
        let top = self.widget.toplevel().and_then(|top| top.window());
        for window in self.widget.window().iter().chain(&top) {
            let others = (window.events() - keys) | EventMask::EXPOSURE_MASK;
            window.set_events(if listens { others | keys } else { others });
        }
        self.widget.display().sync();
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
