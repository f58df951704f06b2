//! Syntax colours for scripts, XML and XQuery.

use std::ops::Range;
use std::sync::LazyLock;

use egui::cache::{ComputerMut, FrameCache};
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Context};
use syntect::easy::HighlightLines;
use syntect::highlighting::{Color, StyleModifier, Theme, ThemeItem};
use syntect::parsing::{SyntaxDefinition, SyntaxSet, SyntaxSetBuilder};
use syntect::util::LinesWithEndings;

use crate::theme;

#[derive(Clone, Copy, Hash)]
pub enum Language {
    Script,
    Xml,
    Xquery,
}

const DEFINITIONS: [&str; 3] = [
    include_str!("../../../../assets/syntax/wrap.sublime-syntax"),
    include_str!("../../../../assets/syntax/xml.sublime-syntax"),
    include_str!("../../../../assets/syntax/xquery.sublime-syntax"),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(|| {
    let mut builder = SyntaxSetBuilder::new();
    for source in DEFINITIONS {
        builder.add(SyntaxDefinition::load_from_str(source, true, None).expect("a valid syntax"));
    }
    builder.build()
});

fn scope_colours() -> Theme {
    let scopes = [
        ("comment, punctuation", theme::faint()),
        ("string", theme::good()),
        ("entity.name", theme::accent()),
        ("entity.other, variable, constant", theme::warning()),
        ("keyword", theme::keyword()),
        ("keyword.operator", theme::muted()),
        ("support", theme::function()),
    ];
    let convert =
        |colour: Color32| Some(Color { r: colour.r(), g: colour.g(), b: colour.b(), a: 255 });
    let mut colours = Theme::default();
    colours.settings.foreground = convert(theme::ink());
    colours.scopes.extend(scopes.map(|(scopes, colour)| ThemeItem {
        scope: scopes.parse().expect("valid scopes"),
        style: StyleModifier { foreground: convert(colour), ..StyleModifier::default() },
    }));
    colours
}

/// Compiles the syntaxes' patterns, which would otherwise hold up the first preview.
pub fn prepare() {
    Colourer.compute((Language::Xml, "<a b=\"c\">d</a>", false));
    Colourer.compute((Language::Script, "a in b { c = d('e') => f }", false));
}

/// The text in its colours, worked out once for as long as it stays on screen.
pub fn coloured(context: &Context, language: Language, text: &str) -> LayoutJob {
    context.memory_mut(|memory| {
        memory
            .caches
            .cache::<FrameCache<LayoutJob, Colourer>>()
            .get((language, text, theme::is_dark()))
            .clone()
    })
}

/// Gives some bytes of the text a ground.
pub fn shade(job: &mut LayoutJob, bytes: Range<usize>, ground: Color32) {
    let pieces = job.sections.iter().flat_map(|section| {
        let (start, end) = (section.byte_range.start.0, section.byte_range.end.0);
        let [from, to] = [bytes.start, bytes.end].map(|cut| cut.clamp(start, end));
        let own = section.format.background;
        let parts = [(start, from, own), (from, to, ground), (to, end, own)];
        parts.into_iter().filter(|(from, to, _)| from < to).map(|(from, to, background)| {
            let mut piece = section.clone();
            (piece.byte_range.start.0, piece.byte_range.end.0) = (from, to);
            piece.format.background = background;
            piece
        })
    });
    job.sections = pieces.collect();
}

#[derive(Default)]
struct Colourer;

impl ComputerMut<(Language, &str, bool), LayoutJob> for Colourer {
    fn compute(&mut self, (language, text, _is_dark): (Language, &str, bool)) -> LayoutJob {
        let colours = scope_colours();
        let mut highlighter =
            HighlightLines::new(&SYNTAXES.syntaxes()[language as usize], &colours);
        let mut job = LayoutJob::default();
        let mut append = |text: &str, colour: Color32| {
            job.append(text, 0.0, TextFormat::simple(theme::code(), colour));
        };
        for line in LinesWithEndings::from(text) {
            match highlighter.highlight_line(line, &SYNTAXES) {
                Ok(pieces) => pieces.into_iter().for_each(|(style, piece)| {
                    let Color { r, g, b, .. } = style.foreground;
                    append(piece, Color32::from_rgb(r, g, b));
                }),
                Err(_) => append(line, theme::ink()),
            }
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces_in(colour: Color32, language: Language, text: &str) -> Vec<String> {
        let job = Colourer.compute((language, text, false));
        assert_eq!(job.text, text);
        let sections = job.sections.iter().filter(|section| section.format.color == colour);
        sections
            .map(|section| text[section.byte_range.start.0..section.byte_range.end.0].to_owned())
            .collect()
    }

    #[test]
    fn a_script_colours_fields_strings_and_comments_apart() {
        let script = "hôtel in //div {\n  start = a[@id='#1'] => number # cheap\n}";
        assert_eq!(pieces_in(theme::accent(), Language::Script, script), ["hôtel", "start"]);
        assert_eq!(pieces_in(theme::good(), Language::Script, script), ["'#1'"]);
        assert_eq!(pieces_in(theme::faint(), Language::Script, script), ["# cheap"]);
    }

    #[test]
    fn xml_colours_names_and_attribute_values() {
        let line = r#"<price unit="€">12</price>"#;
        assert_eq!(pieces_in(theme::accent(), Language::Xml, line), ["price", "price"]);
        assert_eq!(pieces_in(theme::good(), Language::Xml, line), ["\"€\""]);
    }
}
