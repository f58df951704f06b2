//! Takes the marks that refer to footnotes out of a value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use wrapsmith_page::Region;

use super::Found;

/// `[1]`, `[a]` or `[note 2]` anywhere, and `*` or `†` at the end of a word.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r" ?\[(?:\d{1,3}|\p{Ll}|(?i:note|nb|fn|n) ?\d{1,3}|citation needed)\]|(?:([^\s*†‡])[*†‡]+| [†‡]+)([\s.,;:)]|$)";
    Regex::new(pattern).expect("a valid pattern")
});

/// What a `<sup>` holds if it is a mark, and not the `th` of `4th`.
static RAISED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\[.*\]|\(\w{1,3}\)|[*†‡§]+|[a-d]|\d{1,3}\)?(?:[,–-] ?\d{1,3})*)$")
        .expect("a valid pattern")
});

/// A unit, whose raised figure is a power.
static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^\p{L}])(?:[kcdm]?m|mi|ft|yd|[кс]?м)$").expect("a valid pattern")
});

pub(super) fn without(value: &Found<'_>) -> String {
    let unraised = value.region.and_then(|region| without_raised(value, region));
    WRITTEN.replace_all(unraised.as_deref().unwrap_or(&value.text), "$1$2").trim().to_owned()
}

/// `None` if no mark is raised, or if a filter has changed more than the value's blanks.
fn without_raised(value: &Found<'_>, region: Region<'_>) -> Option<String> {
    let mut raised = region.descendants().filter(|it| it.first().name() == "sup").peekable();
    raised.peek()?;
    let map = region.page().text_map();
    let is_mark = |range: &Range<usize>| {
        let (before, text) = (&map.text()[..range.start], &map.text()[range.clone()]);
        let word = before.rsplit(' ').next().unwrap_or_default();
        RAISED.is_match(text) && !(matches!(text, "2" | "3") && UNIT.is_match(word))
    };
    let marks: Vec<_> = raised.map(|it| map.range(it)).filter(is_mark).collect();
    let start = map.range(region).start + value.span.as_ref().map_or(0, |span| span.start);
    let mut on_page = map.text().get(start..)?.char_indices().filter(|(_, it)| !it.is_whitespace());
    let mut kept = String::new();
    for letter in value.text.chars() {
        if letter.is_whitespace() {
            kept.extend((letter != ' ' || !kept.ends_with(' ')).then_some(letter));
            continue;
        }
        let (offset, _) = on_page.next().filter(|(_, own)| *own == letter)?;
        let next = marks.get(marks.partition_point(|mark| mark.end <= start + offset));
        kept.extend(next.is_none_or(|mark| start + offset < mark.start).then_some(letter));
    }
    Some(kept)
}

#[cfg(test)]
mod tests {
    use wrapsmith_page::Page;

    use crate::RuleBody;

    #[test]
    fn marks_go_and_what_only_looks_like_one_stays() {
        for (html, filters, expected) in [
            (
                "Leeds<sup><a href=#n>[12]</a></sup>, York[a] and Hull [note 2]",
                "",
                "Leeds, York and Hull",
            ),
            ("1,299<sup>2</sup>", "", "1,299"),
            ("4.50* or 5† <sup>1, 3</sup> each", "", "4.50 or 5 each"),
            ("Area: 12 km<sup>2</sup><sup>4</sup>", "=> match('Area: (.+)')", "12 km2"),
            ("One<sup>1</sup><br>Two<sup>b</sup>", "=> paragraphs", "One\nTwo"),
            ("4<sup>th</sup> of 2*3 * [sic] [2024]", "", "4th of 2*3 * [sic] [2024]"),
        ] {
            let page = Page::from_html(&format!("<p>Before<sup>9</sup><div>{html}</div>")).unwrap();
            let rule = RuleBody::parse(&format!("//div {filters} => no-footnotes")).unwrap();
            assert_eq!(rule.values(page.root().region(), false)[0].text, expected);
        }
    }
}
