//! Colours, type and spacing.

mod palette;

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow};
use egui::{Stroke, Style, TextStyle, Theme, vec2};

pub use palette::*;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// What is drawn on the page, which looks the same in both themes.
pub mod page {
    use super::{Color32, rgb};

    pub const ACCENT: Color32 = rgb(0x4338ca);
    pub const GOOD: Color32 = rgb(0x15803d);
    pub const WARNING: Color32 = rgb(0xb45309);
    pub const ERROR: Color32 = rgb(0xb91c1c);
    pub const RECORD: Color32 = rgb(0x475569);
    pub const FAINT: Color32 = rgb(0x94a3b8);
}

pub fn field_colour(index: usize) -> Color32 {
    rgb(wrapsmith_engine::field_colour(index))
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn code() -> FontId {
    FontId::monospace(12.0)
}

pub fn icon() -> egui::IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../../../assets/icon.png"))
        .expect("a PNG file")
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    for theme in [Theme::Dark, Theme::Light] {
        select(theme);
        context.style_mut_of(theme, style);
    }
    context.on_begin_pass("palette", Arc::new(|ui| select(ui.theme())));
}

fn fonts() -> FontDefinitions {
    let faces: [(&str, &[u8], FontFamily); 2] = [
        (
            "Inter",
            include_bytes!("../../../../assets/fonts/Inter-Regular.otf"),
            FontFamily::Proportional,
        ),
        (
            "Inter SemiBold",
            include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf"),
            bold(0.0).family,
        ),
    ];
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [name.into()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn style(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Heading, bold(16.0)),
        (TextStyle::Monospace, code()),
    ]);
    // The view is cut out around a popup, so one that fades in would flash as a hole.
    style.animation_time = 0.0;
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(9.0, 4.0);
    spacing.interact_size.y = 26.0;
    spacing.icon_spacing = 6.0;
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 380.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = panel();
    visuals.window_fill = paper();
    visuals.extreme_bg_color = paper();
    visuals.faint_bg_color = panel();
    visuals.weak_text_color = Some(muted());
    visuals.window_stroke = Stroke::new(1.0, faint());
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    visuals.window_corner_radius = CornerRadius::same(2);
    visuals.menu_corner_radius = CornerRadius::same(2);
    visuals.selection.bg_fill = paper().lerp_to_gamma(accent(), 0.16);
    visuals.selection.stroke = Stroke::new(1.0, accent());
    // A blinking cursor would repaint an idle window.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, accent());

    let widgets = &mut visuals.widgets;
    for (widget, fill, border) in [
        (&mut widgets.noninteractive, panel(), line()),
        (&mut widgets.inactive, paper(), line()),
        (&mut widgets.hovered, hover(), faint()),
        (&mut widgets.active, line(), faint()),
        (&mut widgets.open, hover(), line()),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke = Stroke::new(1.0, ink());
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
    style.spacing.scroll.foreground_color = true;
}
