//! Numbers as pages spell them. `1.299` alone could be either of two; its column decides.

use thiserror::Error;

use super::column::{Column, Doubt};
use super::digits::westernised;

const MARKS: [char; 2] = ['.', ','];
const OTHER_GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const SCALE_LETTERS: [&str; 4] = ["k", "K", "M", "B"];
pub(crate) const SCALE_WORDS: [&str; 23] = [
    "thousand", "million", "billion", "trillion", "milliard", "lakh", "crore", "mio", "mrd", "mln",
    "mn", "bn", "tsd", "mil", "millón", "millone", "milioni", "miljoen", "tys", "тыс", "млн",
    "млрд", "만",
];

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum NumberFault {
    #[error("is not a number")]
    NotNumeric,
    #[error("holds more than one number; pick one with `match` first")]
    Several,
    #[error("is scaled by a word or a letter, which `number` does not apply")]
    Scaled,
    #[error(
        "is in brackets, which may or may not mean a minus; take the digits with `match` first"
    )]
    Bracketed,
    #[error("ends in a dash, which may or may not be a minus; take the digits with `match` first")]
    TrailingDash,
    #[error("is ambiguous; name the decimal mark with `number('.')` or `number(',')`")]
    Ambiguous,
    #[error("is not a number with the decimal mark '{0}'")]
    OtherMark(char),
}

/// The number in `text`, without grouping and with a point for its decimal mark.
pub(super) fn read(
    text: &str,
    mark: Option<char>,
    column: &mut Column,
) -> Result<String, NumberFault> {
    let text = westernised(text);
    let (sign, digits) = isolate(&text)?;
    let plain = match mark {
        Some(mark) => spell(digits, mark).ok_or(NumberFault::OtherMark(mark))?,
        None => {
            column.choose(MARKS.map(|mark| spell(digits, mark))).map_err(|doubt| match doubt {
                Doubt::Neither => NumberFault::NotNumeric,
                Doubt::Both => NumberFault::Ambiguous,
            })?
        }
    };
    Ok(format!("{sign}{plain}"))
}

/// The sign, and the digits with their separators, out of currency signs, units and words.
fn isolate(text: &str) -> Result<(&'static str, &str), NumberFault> {
    let mut start = text.find(|c: char| c.is_ascii_digit()).ok_or(NumberFault::NotNumeric)?;
    // `$.99` starts at its point; `Rs.99` and `...99` do not.
    if text[..start]
        .strip_suffix('.')
        .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphabetic() || c == '.'))
    {
        start -= 1;
    }
    let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(start, |last| last + 1);
    let (before, digits, after) = (&text[..start], &text[start..end], &text[end..]);
    let is_separator = |c: char| MARKS.contains(&c) || OTHER_GROUPERS.contains(&c);
    if digits.contains(|c: char| !c.is_ascii_digit() && !is_separator(c))
        || has_numeral(before)
        || has_numeral(after)
    {
        return Err(NumberFault::Several);
    }
    // After a sum of money, `m` is no metre.
    let is_money = before.contains(['$', '€', '£', '¥', '₹']);
    if is_scale(after) || (is_money && matches!(after.split(' ').next(), Some("m" | "b"))) {
        return Err(NumberFault::Scaled);
    }
    if before.starts_with('(') && !before.contains(char::is_lowercase) && after.ends_with(')') {
        return Err(NumberFault::Bracketed);
    }
    if after.strip_prefix(MINUS_SIGNS).is_some_and(|rest| !rest.starts_with(char::is_alphabetic)) {
        return Err(NumberFault::TrailingDash);
    }
    Ok((if ends_in_minus(before) { "-" } else { "" }, digits))
}

/// `½` is a number too, but not the `²` of `m²`.
fn has_numeral(text: &str) -> bool {
    let previous = std::iter::once(' ').chain(text.chars());
    text.chars().zip(previous).any(|(c, previous)| c.is_numeric() && !previous.is_alphabetic())
}

fn is_scale(after: &str) -> bool {
    let word = after.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let lowered = word.to_lowercase();
    let singular = lowered.trim_end_matches('s').trim_end_matches("en");
    SCALE_LETTERS.contains(&word)
        || SCALE_WORDS.contains(&singular)
        || word.starts_with(['千', '万', '萬', '億', '亿'])
}

/// `-5`, `-$5`, `$-5` and a lone `- 5` are negative; `A-5` and `Sale - 5` are not.
fn ends_in_minus(before: &str) -> bool {
    let Some((rest, between)) = before.rsplit_once(MINUS_SIGNS) else { return false };
    let opens_text = rest.trim().is_empty();
    let is_currency = between.trim().chars().count() <= 3 && !between.contains(char::is_lowercase);
    is_currency
        && (opens_text || !(rest.ends_with(char::is_alphanumeric) || between.starts_with(' ')))
}

/// `digits` as a plain number, if they make one with this decimal mark.
fn spell(digits: &str, mark: char) -> Option<String> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let grouper = whole.chars().find(|c| !c.is_ascii_digit());
    if !is_digits(fraction) || grouper.is_some_and(|grouper| !is_grouped(whole, grouper)) {
        return None;
    }
    let mut plain: String =
        whole.chars().filter(char::is_ascii_digit).skip_while(|&c| c == '0').collect();
    if plain.is_empty() {
        plain.push('0');
    }
    if !fraction.is_empty() {
        plain.push('.');
        plain.push_str(fraction);
    }
    Some(plain)
}

/// Groups of three, or India's groups of two before a last one of three.
fn is_grouped(whole: &str, grouper: char) -> bool {
    let groups: Vec<&str> = whole.split(grouper).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    let grouped_by =
        |size| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    groups.iter().all(|group| is_digits(group))
        && !first.starts_with('0')
        && last.len() == 3
        && (grouped_by(3) || grouped_by(2))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, NumberFault> {
        super::read(text, None, &mut Column::default())
    }

    #[test]
    fn reads_the_usual_spellings() {
        for (text, plain) in [
            ("1.299,00 €", "1299.00"),
            ("1 299,00 €", "1299.00"),
            ("1\u{202f}299,5", "1299.5"),
            ("$1,299.00", "1299.00"),
            ("CHF 1'299.50", "1299.50"),
            ("₹1,29,900", "129900"),
            ("1,299,000", "1299000"),
            ("0.299", "0.299"),
            ("1234,567", "1234.567"),
            ("$.99", "0.99"),
            ("Rs.500", "500"),
            ("007", "7"),
            ("85 m²", "85"),
            ("12 kg", "12"),
            ("-$5", "-5"),
            ("$-5", "-5"),
            ("- 5", "-5"),
            ("Change: −3,5 %", "-3.5"),
            ("Room A-12", "12"),
            ("Sale - 12", "12"),
            ("Wi-Fi 6", "6"),
            ("Costs 12.", "12"),
            ("12,– €", "12"),
            ("5-star", "5"),
            ("١٬٢٩٩٫٥", "1299.5"),
            ("１２８０円", "1280"),
        ] {
            assert_eq!(read(text).as_deref(), Ok(plain), "{text}");
        }
    }

    #[test]
    fn never_guesses() {
        use NumberFault::*;
        for (text, fault) in [
            ("1.299", Ambiguous),
            ("$1,299", Ambiguous),
            ("sold out", NotNumeric),
            ("12.03.2020", NotNumeric),
            ("555 01 99", NotNumeric),
            ("10-20", Several),
            ("4.5 out of 5", Several),
            ("1½", Several),
            ("1.2k", Scaled),
            ("£1.2m", Scaled),
            ("2,5 млн ₽", Scaled),
            ("40,00-", TrailingDash),
            ("3 Millionen", Scaled),
            ("($40.00)", Bracketed),
        ] {
            assert_eq!(read(text), Err(fault), "{text}");
        }
    }

    #[test]
    fn a_named_mark_is_binding() {
        assert_eq!(super::read("1.299", Some(','), &mut Column::default()).as_deref(), Ok("1299"));
        assert_eq!(
            super::read("1,5", Some('.'), &mut Column::default()),
            Err(NumberFault::OtherMark('.'))
        );
    }
}
