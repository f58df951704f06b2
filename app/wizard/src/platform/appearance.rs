//! Whether the desktop is light or dark. winit cannot tell on X11, but GTK and GNOME's settings can.

use egui::Theme;
use gtk::gio;
use gtk::prelude::*;

pub fn desktop_theme() -> Theme {
    let is_dark = |name: &str| name.to_lowercase().contains("dark");
    let by_gtk = gtk::Settings::default().is_some_and(|settings| {
        settings.is_gtk_application_prefer_dark_theme()
            || settings.gtk_theme_name().is_some_and(|it| is_dark(&it))
    });
    let by_variable = std::env::var("GTK_THEME").is_ok_and(|name| is_dark(&name));
    let by_gnome = colour_scheme().is_some_and(|scheme| is_dark(&scheme));
    if by_gtk || by_variable || by_gnome { Theme::Dark } else { Theme::Light }
}

/// GLib aborts on a schema or a key that is not installed.
fn colour_scheme() -> Option<String> {
    const SCHEMA: &str = "org.gnome.desktop.interface";
    let schema = gio::SettingsSchemaSource::default()?.lookup(SCHEMA, true)?;
    schema.has_key("color-scheme").then(|| gio::Settings::new(SCHEMA).string("color-scheme").into())
}
