//! Whether the desktop is light or dark. winit cannot tell on X11, but GTK and the desktop's portal can.

use egui::Theme;
use gtk::gio::{self, Cancellable, DBusCallFlags};
use gtk::glib::Variant;
use gtk::prelude::*;

pub fn desktop_theme() -> Theme {
    let is_dark = |name: &str| name.to_lowercase().contains("dark");
    let by_gtk = gtk::Settings::default().is_some_and(|settings| {
        settings.is_gtk_application_prefer_dark_theme()
            || settings.gtk_theme_name().is_some_and(|it| is_dark(&it))
    });
    let by_variable = std::env::var("GTK_THEME").is_ok_and(|name| is_dark(&name));
    const PREFERS_DARK: u32 = 1;
    if by_gtk || by_variable || colour_scheme() == Some(PREFERS_DARK) {
        Theme::Dark
    } else {
        Theme::Light
    }
}

/// GSettings knows it too, but its thread can hang GTK's start where there is no session bus.
fn colour_scheme() -> Option<u32> {
    const PATIENCE_MS: i32 = 200;
    std::env::var_os("DBUS_SESSION_BUS_ADDRESS")?;
    let bus = gio::bus_get_sync(gio::BusType::Session, Cancellable::NONE).ok()?;
    let reply = bus.call_sync(
        Some("org.freedesktop.portal.Desktop"),
        "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.Settings",
        "Read",
        Some(&("org.freedesktop.appearance", "color-scheme").to_variant()),
        None,
        DBusCallFlags::NO_AUTO_START,
        PATIENCE_MS,
        Cancellable::NONE,
    );
    // The value comes wrapped in further variants.
    std::iter::successors(reply.ok()?.try_child_value(0), Variant::get::<Variant>).last()?.get()
}
