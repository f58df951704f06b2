//! Patterns in XQuery's syntax. They are written anew from their meaning, since the same signs,
//! such as `\s` and `\w`, stand for other characters there.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

use super::code::literal;
use super::{Written, refusal};
use crate::diagnostic::Span;

/// Large classes, and how XQuery spells them inside brackets.
static CLASSES: LazyLock<Vec<(ClassUnicode, &str)>> = LazyLock::new(|| {
    let same = [r"\p{L}", r"\p{Lu}", r"\p{Ll}", r"\p{N}", r"\d", r"\p{P}", r"\p{S}", r"\p{Sc}"];
    let other = [
        (r"\w", "\\p{L}\\p{M}\\p{Nd}\\p{Nl}\\p{Pc}\u{200C}\u{200D}Ⓐ-ⓩ🄰-🅉🅐-🅩🅰-🆉"),
        (r"\s", "\\s\\p{Z}\u{85}"),
    ];
    let known = |(ours, theirs)| Some((class_of(&regex_syntax::parse(ours).ok()?)?, theirs));
    other.into_iter().chain(same.map(|it| (it, it))).filter_map(known).collect()
});

/// What is put before a text, for a pattern that would else match an empty one.
pub(super) const LEAD: &str = "#";

/// For `matches`.
pub(super) fn to_test(pattern: &Regex, span: &Span) -> Written<String> {
    Ok(literal(&write(&parse(pattern, span)?, span)?))
}

/// For `split` and `replace`.
pub(super) fn to_search(pattern: &Regex, span: &Span) -> Written<String> {
    if pattern.is_match("") {
        return Err(refusal(span, "a search with a pattern that matches an empty text"));
    }
    to_test(pattern, span)
}

/// For `match`: a pattern with a group, and whether its text needs the [`LEAD`].
pub(super) fn to_match(pattern: &Regex, span: &Span) -> Written<(String, bool)> {
    let hir = parse(pattern, span)?;
    let grouped = |it| if pattern.captures_len() > 1 { it } else { format!("({it})") };
    if hir.properties().minimum_len() != Some(0) {
        return Ok((literal(&grouped(write(&hir, span)?)), false));
    }
    let (skipped, rest) = match hir.kind() {
        HirKind::Concat(parts) if *parts[0].kind() == HirKind::Look(Look::Start) => {
            ("", Hir::concat(parts[1..].into()))
        }
        _ => (r"[\s\S]*?", hir),
    };
    if rest.properties().look_set().contains(Look::Start) {
        return Err(refusal(span, "`^` inside a pattern that matches an empty text"));
    }
    Ok((literal(&format!("^{LEAD}{skipped}(?:{})", grouped(write(&rest, span)?))), true))
}

/// What `replace` puts in the place of a match.
pub(super) fn to_replacement(pattern: &Regex, text: &str, span: &Span) -> Written<String> {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$(?:\{([^}]*)\}|([0-9A-Za-z_]+))([0-9]?)|\$\$?|\\").expect("it is valid")
    });
    let mut runs_on = false;
    let written = SIGNS.replace_all(text, |found: &Captures| {
        let Some(name) = found.get(1).or(found.get(2)).map(|name| name.as_str()) else {
            return format!("\\{}", &found[0][..1]);
        };
        let named = || pattern.capture_names().position(|known| known == Some(name));
        let number = name.parse().ok().or_else(named).unwrap_or_default();
        runs_on |= !found[3].is_empty() && (number == 0 || pattern.captures_len() > 10);
        format!("${number}{}", &found[3])
    });
    if runs_on {
        Err(refusal(span, "a digit right after this group"))
    } else {
        Ok(literal(&written))
    }
}

fn parse(pattern: &Regex, span: &Span) -> Written<Hir> {
    regex_syntax::parse(pattern.as_str()).map_err(|_| refusal(span, "this pattern"))
}

fn write(hir: &Hir, span: &Span) -> Written<String> {
    let bracketed = |part: &Hir, needs_brackets: bool| {
        write(part, span).map(|it| if needs_brackets { format!("(?:{it})") } else { it })
    };
    Ok(match hir.kind() {
        HirKind::Empty => String::new(),
        HirKind::Literal(text) => String::from_utf8_lossy(&text.0).chars().map(escaped).collect(),
        HirKind::Class(_) => class_of(hir).map_or_else(|| r"[^\s\S]".into(), write_class),
        HirKind::Look(Look::Start) => "^".into(),
        HirKind::Look(Look::End) => "$".into(),
        HirKind::Look(Look::StartLF | Look::EndLF | Look::StartCRLF | Look::EndCRLF) => {
            return Err(refusal(span, "`(?m)` in a pattern"));
        }
        HirKind::Look(_) => return Err(refusal(span, r"a word boundary (`\b`) in a pattern")),
        HirKind::Capture(group) => format!("({})", write(&group.sub, span)?),
        HirKind::Repetition(repeated) => {
            let is_atom = match repeated.sub.kind() {
                HirKind::Literal(text) => String::from_utf8_lossy(&text.0).chars().count() == 1,
                other => matches!(other, HirKind::Class(_) | HirKind::Capture(_)),
            };
            bracketed(&repeated.sub, !is_atom)? + &quantifier(repeated)
        }
        HirKind::Concat(parts) => (parts.iter())
            .map(|part| bracketed(part, matches!(part.kind(), HirKind::Alternation(_))))
            .collect::<Written<_>>()?,
        HirKind::Alternation(parts) => {
            parts.iter().map(|part| write(part, span)).collect::<Written<Vec<_>>>()?.join("|")
        }
    })
}

fn quantifier(&Repetition { min, max, greedy, .. }: &Repetition) -> String {
    let count = match (min, max) {
        (0, None) => "*".into(),
        (1, None) => "+".into(),
        (0, Some(1)) => "?".into(),
        (_, None) => format!("{{{min},}}"),
        (_, Some(max)) if max == min => format!("{{{min}}}"),
        (_, Some(max)) => format!("{{{min},{max}}}"),
    };
    count + if greedy { "" } else { "?" }
}

fn class_of(hir: &Hir) -> Option<ClassUnicode> {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class.clone()),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
        _ => None,
    }
}

fn write_class(mut class: ClassUnicode) -> String {
    let is_negated = class.ranges().last().is_some_and(|range| range.end() == char::MAX);
    if is_negated {
        class.negate();
    }
    let mut inside = String::new();
    for (known, spelling) in CLASSES.iter() {
        let mut lacking = known.clone();
        lacking.difference(&class);
        if lacking.ranges().is_empty() {
            class.difference(known);
            inside += spelling;
        }
    }
    let in_xml = [('\t', '\n'), ('\r', '\r'), (' ', '\u{FFFD}'), ('\u{10000}', char::MAX)];
    class.intersect(&ClassUnicode::new(in_xml.map(|(from, to)| ClassUnicodeRange::new(from, to))));
    for range in class.ranges() {
        let within = |c| if c == '-' { r"\-".into() } else { escaped(c) };
        inside += &within(range.start());
        if range.end() > range.start() {
            inside += &format!("-{}", within(range.end()));
        }
    }
    match (is_negated, inside.as_str()) {
        (true, "") => r"[\s\S]".into(),
        (false, "") => r"[^\s\S]".into(),
        (true, r"\n") => ".".into(),
        (false, r"\d") => inside,
        (true, _) => format!("[^{inside}]"),
        (false, _) => format!("[{inside}]"),
    }
}

fn escaped(c: char) -> String {
    match c {
        '\n' => r"\n".into(),
        _ if r"\.?*+{}()[]^$|".contains(c) => format!("\\{c}"),
        _ => c.into(),
    }
}
