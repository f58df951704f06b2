//! Colours, type and spacing.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow};
use egui::{Stroke, Style, TextStyle, Theme, vec2};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const INK: Color32 = rgb(0x1e293b);
pub const MUTED: Color32 = rgb(0x64748b);
pub const FAINT: Color32 = rgb(0x94a3b8);
pub const LINE: Color32 = rgb(0xdde2ea);
pub const HOVER: Color32 = rgb(0xe9edf3);
pub const PANEL: Color32 = rgb(0xf6f8fb);
pub const PAPER: Color32 = Color32::WHITE;
pub const ACCENT: Color32 = rgb(0x4338ca);
pub const GOOD: Color32 = rgb(0x15803d);
pub const WARNING: Color32 = rgb(0xb45309);
pub const ERROR: Color32 = rgb(0xb91c1c);
pub const RECORD: Color32 = rgb(0x475569);

pub fn field_colour(index: usize) -> Color32 {
    rgb(wrapsmith_engine::field_colour(index))
}

/// A pale ground for text in `colour`.
pub fn tint(colour: Color32) -> Color32 {
    PAPER.lerp_to_gamma(colour, 0.1)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn code() -> FontId {
    FontId::monospace(12.0)
}

pub fn icon() -> egui::IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon.png"))
        .expect("a PNG file")
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(Theme::Light);
    context.all_styles_mut(style);
}

fn fonts() -> FontDefinitions {
    let faces: [(&str, &[u8], FontFamily); 2] = [
        (
            "Inter",
            include_bytes!("../../../assets/fonts/Inter-Regular.otf"),
            FontFamily::Proportional,
        ),
        (
            "Inter SemiBold",
            include_bytes!("../../../assets/fonts/Inter-SemiBold.otf"),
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
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 380.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = PAPER;
    visuals.extreme_bg_color = PAPER;
    visuals.faint_bg_color = PANEL;
    visuals.weak_text_color = Some(MUTED);
    visuals.window_stroke = Stroke::new(1.0, FAINT);
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    visuals.window_corner_radius = CornerRadius::same(2);
    visuals.menu_corner_radius = CornerRadius::same(2);
    visuals.selection.bg_fill = PAPER.lerp_to_gamma(ACCENT, 0.16);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    // A blinking cursor would repaint an idle window.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, ACCENT);

    let widgets = &mut visuals.widgets;
    for (widget, fill, border) in [
        (&mut widgets.noninteractive, PANEL, LINE),
        (&mut widgets.inactive, PAPER, LINE),
        (&mut widgets.hovered, HOVER, FAINT),
        (&mut widgets.active, LINE, FAINT),
        (&mut widgets.open, HOVER, LINE),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke = Stroke::new(1.0, INK);
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
    style.spacing.scroll.foreground_color = true;
}
