//! Finds dates in a text, however they are spelt.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub(crate) fn date_in(text: &str) -> Option<Range<usize>> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let (day, year, month) = ("[0-3]?[0-9]", "(?:19|20)[0-9]{2}", r"[A-Za-zÀ-ÿ]{3,10}\.?");
        let forms = [
            format!("{year}[-/.]{day}[-/.]{day}"),
            format!("{day}[-/.]{day}[-/.](?:{year}|[0-9]{{2}})"),
            format!("{month} {day}(?:st|nd|rd|th)?(?:, ?| ){year}"),
            format!(r"{day}(?:st|nd|rd|th|\.)?[ -](?:de )?{month},?[ -](?:de )?{year}"),
        ];
        Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", forms.join("|")))
            .expect("the pattern is valid")
    });
    DATE.find(text).map(|found| found.range())
}

pub(crate) fn is_date(text: &str) -> bool {
    (6..30).contains(&text.len()) && date_in(text).is_some_and(|date| date.len() == text.len())
}
