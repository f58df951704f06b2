//! Ways in which a value may be a part of a longer text.

use std::ops::Range;

use super::evidence::Role;
use super::setting::Setting;
use crate::dates::date_in;

const SEPARATORS: [&str; 10] = [" - ", " – ", " — ", "|", ", ", "; ", ": ", "(", " / ", "·"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// What follows a label and its colon.
    Unlabelled,
    /// What stood between the same words or signs on the old page. An empty one is the text's edge.
    Between(String, String),
    Date,
    /// The first word with a digit.
    Code,
    /// From the first word with a digit to the end.
    FromCode,
    AfterFirstWord,
    Before(&'static str),
    After(&'static str),
    BeforeLast(&'static str),
    AfterLast(&'static str),
}

impl Part {
    /// The likelier ones come first.
    pub fn all(old: &[Setting]) -> Vec<Self> {
        let mut parts = vec![Self::Unlabelled];
        for setting in old {
            let labels = [&setting.caption, &setting.lead].map(|it| (it.clone(), String::new()));
            for (before, after) in setting.between.clone().into_iter().chain(labels) {
                let is_words = before.len() + after.len() > 0
                    && !(before.clone() + &after).contains(char::is_numeric);
                let part = Self::Between(before, after);
                if is_words && !parts.contains(&part) {
                    parts.push(part);
                }
            }
        }
        parts.extend([Self::Date, Self::Code, Self::FromCode, Self::AfterFirstWord]);
        for at in [Self::Before, Self::After, Self::BeforeLast, Self::AfterLast] {
            parts.extend(SEPARATORS.map(at));
        }
        parts
    }

    /// Whether the text itself shows that the value starts or ends there.
    pub fn is_evident(&self, role: Role) -> bool {
        match self {
            // What cuts each record of a list alike is no accident; a single text proves nothing.
            Self::Code if role.is_in_list() => true,
            Self::Unlabelled | Self::Between(..) | Self::Date => true,
            Self::Before(at) | Self::After(at) if role.is_in_list() => {
                at.contains(['-', '–', '—', '|', '·'])
            }
            _ => false,
        }
    }

    pub fn of(&self, text: &str) -> Option<Range<usize>> {
        let end = text.len();
        let code = || {
            let digit = text.find(|c: char| c.is_ascii_digit())?;
            Some(text[..digit].rfind([' ', '(', '[', ':']).map_or(0, |gap| gap + 1))
        };
        let range = match self {
            Self::Unlabelled => {
                let is_label = |at: &usize| *at < 40 && !text[..*at].contains(char::is_numeric);
                text.find(':').filter(is_label).filter(|at| !text[*at..].starts_with(":/"))? + 1
                    ..end
            }
            Self::Between(before, after) => {
                let start = text.find(before.as_str())? + before.len();
                start..if after.is_empty() {
                    end
                } else {
                    start + text[start..].find(after.as_str())?
                }
            }
            Self::Date => date_in(text)?,
            Self::Code => {
                let start = code()?;
                let word = text[start..].split(' ').next()?;
                start..start + word.trim_end_matches([',', ';', ':', ')', ']', '.']).len()
            }
            Self::FromCode => code()?..end,
            Self::AfterFirstWord => text.find(' ')?..end,
            Self::Before(separator) => 0..text.find(separator)?,
            Self::After(separator) => text.find(separator)? + separator.len()..end,
            Self::BeforeLast(separator) => 0..text.rfind(separator)?,
            Self::AfterLast(separator) => text.rfind(separator)? + separator.len()..end,
        };
        let rest = text[range.clone()].trim_start_matches([' ', ':']);
        let mut part = rest.trim_end();
        if text[..range.start].ends_with('(') {
            part = part.split(')').next().unwrap_or(part).trim_end();
        }
        let start = range.end - rest.len();
        (!part.is_empty()).then(|| start..start + part.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_cut_without_their_separators() {
        let text = "Filed: 24-117, Moss v. Reed (May 3, 2024)";
        let cut = |part: Part| part.of(text).map(|range| &text[range]);
        assert_eq!(cut(Part::Code), Some("24-117"));
        assert_eq!(cut(Part::Date), Some("May 3, 2024"));
        assert_eq!(cut(Part::AfterLast("(")), Some("May 3, 2024"));
        assert_eq!(cut(Part::Between(",".into(), "(".into())), Some("Moss v. Reed"));
        assert_eq!(cut(Part::Before("|")), None);
    }
}
