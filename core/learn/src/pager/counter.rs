//! The number in an address that says which page of a list it is.

use std::sync::LazyLock;

use regex::Regex;
use wrapsmith_page::Url;

static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
    let pages = "page|paged|pages|pg|p|pn|pagenum|pagenumber|pageno|page_num|page_no|pageindex|seite|pagina|strona|sida";
    let offsets = "offset|start|from|skip|first|startindex";
    Regex::new(&format!(r"(?i)[?&/_.-](?:({pages})|{offsets})[=/_-]?(\d{{1,9}})\b"))
        .expect("the pattern is valid")
});

/// An address, parted into its counter and the rest.
#[derive(Debug)]
pub(super) struct Counted {
    /// The words of the rest, sorted, so that the order of parameters does not matter.
    rest: Vec<String>,
    number: Option<u64>,
    is_offset: bool,
    path: String,
}

impl Counted {
    pub fn of(address: &Url) -> Self {
        let text = address.as_str().split('#').next().unwrap_or_default();
        let found = COUNTER.captures_iter(text).last();
        let span = found.as_ref().map_or(0..0, |it| it.get_match().range());
        let rest = [&text[..span.start], &text[span.end..]].join("/");
        let is_filler = |word: &&str| matches!(*word, "" | "index" | "html" | "htm" | "php");
        let words = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_filler(word));
        let mut words: Vec<String> = words.map(str::to_owned).collect();
        words.sort();
        Self {
            rest: words,
            number: found.as_ref().and_then(|it| it[2].parse().ok()),
            is_offset: found.is_some_and(|it| it.get(1).is_none()),
            path: format!("{}{}", address.authority(), address.path()),
        }
    }

    /// The counter of `self`, if it is that of the page after `own` in the same list.
    pub fn after(&self, own: &Self) -> Option<u64> {
        let is_next = |number: &u64| match self.is_offset {
            true => *number > own.number.unwrap_or(1),
            false => *number == own.number.unwrap_or(1) + 1,
        };
        self.number.filter(is_next).filter(|_| self.rest == own.rest)
    }

    /// Whether `self` may be a later page of the list that `own` is a page of.
    pub fn may_follow(&self, own: &Self) -> bool {
        let letters = |path: &str| {
            path.split('.')
                .next_back()
                .filter(|it| !it.contains('/'))
                .map_or(path, |end| &path[..path.len() - end.len()])
                .replace(|c: char| !c.is_alphabetic(), "")
        };
        let goes_back = own.number.is_some() && self.number <= own.number;
        let is_same = self.rest == own.rest && self.number == own.number;
        !goes_back
            && !is_same
            && (self.rest == own.rest || letters(&self.path) == letters(&own.path))
    }
}
