//! The colours of the panels, in a light and a dark set.

use std::cell::Cell;

use egui::{Color32, Theme};

use super::rgb;

thread_local! {
    static CURRENT: Cell<Theme> = const { Cell::new(Theme::Light) };
}

/// Makes the colours those of `theme`, on the thread that draws.
pub fn select(theme: Theme) {
    CURRENT.set(theme);
}

pub fn is_dark() -> bool {
    CURRENT.get() == Theme::Dark
}

macro_rules! colours {
    ($($(#[$doc:meta])* $name:ident: $light:literal, $dark:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name() -> Color32 {
            rgb(if is_dark() { $dark } else { $light })
        }
    )*};
}

colours! {
    ink: 0x1e293b, 0xe4e8f0;
    muted: 0x5b6b82, 0xa0abbd;
    faint: 0x8593a8, 0x717d92;
    line: 0xdde2ea, 0x343b4a;
    hover: 0xe9edf3, 0x2c3341;
    /// The ground of the side panels.
    panel: 0xf6f8fb, 0x20252f;
    /// The ground of what is read or edited.
    paper: 0xffffff, 0x171b23;
    accent: 0x4338ca, 0xa5b0ff;
    /// Text on a ground of the accent.
    on_accent: 0xffffff, 0x14172b;
    good: 0x15803d, 0x62d491;
    warning: 0xb45309, 0xf5b85a;
    error: 0xb91c1c, 0xff9494;
    /// The ground of text that is pointed out.
    highlight: 0xfde68a, 0x5c4a14;
    keyword: 0xbe185d, 0xf890c0;
    function: 0x0e7490, 0x67d3ea;
}

/// What dims the window behind a dialog. The view dims the page with the same.
pub fn shade() -> Color32 {
    Color32::from_rgba_unmultiplied(15, 23, 42, 89)
}

/// A slight ground for text in `colour`.
pub fn tint(colour: Color32) -> Color32 {
    paper().lerp_to_gamma(colour, if is_dark() { 0.16 } else { 0.1 })
}

/// A field's colour, as a panel shows it.
pub fn legible(colour: Color32) -> Color32 {
    if is_dark() { colour.lerp_to_gamma(Color32::WHITE, 0.38) } else { colour }
}

#[cfg(test)]
mod tests {
    use egui::Rgba;

    use super::*;

    fn contrast(one: Color32, other: Color32) -> f32 {
        let [one, other] = [one, other]
            .map(Rgba::from)
            .map(|colour| 0.2126 * colour.r() + 0.7152 * colour.g() + 0.0722 * colour.b() + 0.05);
        (one / other).max(other / one)
    }

    #[test]
    fn colours_have_the_contrast_that_wcag_asks_for() {
        for theme in [Theme::Light, Theme::Dark] {
            select(theme);
            for ground in [paper(), panel()] {
                for text in [ink, muted, accent, good, warning, error, keyword, function] {
                    assert!(contrast(text(), ground) >= 4.5, "{:?} on {ground:?}", text());
                }
                for swatch in (0..8).map(crate::theme::field_colour).map(legible) {
                    assert!(contrast(swatch, ground) >= 3.0, "{swatch:?} on {ground:?}");
                }
            }
            assert!(contrast(faint(), paper()) >= 3.0, "the border of a checkbox");
            assert!(contrast(on_accent(), accent()) >= 4.5);
        }
    }
}
