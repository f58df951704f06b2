//! The children of an element as a reader takes them: mere formatting does not count.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use wrapsmith_page::Node;

use crate::auto::outline::{Outline, texts_of};
use crate::kinship::{Build, steady_classes};
use crate::names::{Naming, naming};

/// The tag of a stretch of text.
pub(in crate::auto) const TEXT: &str = "";
/// A line that is longer than this is prose.
const PROSE: usize = 150;

/// What parts a token from the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::auto) enum Gap {
    #[default]
    None,
    Line,
    Blank,
}

#[derive(Clone, Debug)]
pub(in crate::auto) struct Token<'p> {
    /// Which record of the nearest list, or else which page.
    pub owner: usize,
    pub tag: &'p str,
    pub first: Node<'p>,
    pub last: Node<'p>,
    pub text: &'p str,
    pub gap: Gap,
    /// The classes that say what it is.
    pub names: Vec<&'p str>,
    /// The words that name it, or that it is.
    pub label: Option<&'p str>,
    pub is_label: bool,
    /// Its label is the start of its own text.
    pub holds_label: bool,
    /// It stands in for a list, whose tokens were taken out of the row.
    pub list: Option<usize>,
    build: OnceCell<Build>,
}

/// The tokens of one place.
pub(in crate::auto) type Row<'p> = Vec<Token<'p>>;

pub(super) fn shown(first: Node<'_>, last: Node<'_>) -> Range<usize> {
    let map = first.page().text_map();
    let (start, end) = (map.range(first.region()).start, map.range(last.region()).end);
    let text = &map.text()[start..end.max(start)];
    start + text.len() - text.trim_start().len()..end.max(start)
}

impl<'p> Token<'p> {
    fn new(owner: usize, node: Node<'p>, gap: Gap) -> Self {
        Self {
            owner,
            tag: node.name(),
            first: node,
            last: node,
            text: node.page().text_map().text_of(node.region()),
            gap,
            names: node.classes().filter(|class| naming(class) == Naming::Meaningful).collect(),
            label: None,
            is_label: false,
            holds_label: false,
            list: None,
            build: OnceCell::new(),
        }
    }

    pub fn shown(&self) -> Range<usize> {
        shown(self.first, self.last)
    }

    pub fn is_block(&self) -> bool {
        self.tag != TEXT && self.first.is_block()
    }

    /// Whether it has several texts, as a record does.
    pub fn is_rich(&self) -> bool {
        self.tag != TEXT && self.first.region().visible_texts().nth(2).is_some()
    }

    /// Whether its build says more of it than its class does. All plain lists are built alike.
    pub fn is_like_a_record(&self) -> bool {
        self.is_rich() && !matches!(self.tag, "ul" | "ol")
    }

    /// A heading, or a short block that is all in bold.
    pub fn is_heading(&self) -> bool {
        let is_set_off = |text: Node<'p>| {
            let mut around = text.ancestors().take_while(|up| self.first.contains(*up));
            around.any(|up| up.is_heading() || matches!(up.name(), "b" | "strong"))
        };
        self.tag != TEXT
            && (1..120).contains(&self.text.len())
            && !self.is_rich()
            && self.first.region().visible_texts().all(is_set_off)
    }

    pub fn build_likeness(&self, other: &Self) -> f32 {
        if self.tag == TEXT { 1.0 } else { self.build().likeness([other.build()]) }
    }

    /// From 0 to 1: whether their texts stand in the same kinds of place.
    pub fn outline_likeness(&self, other: &Self) -> f32 {
        let outline = |it: &Self| Outline::of(texts_of(it.first).take(300).map(|text| (text, 1.0)));
        outline(self).likeness(&outline(other))
    }

    fn build(&self) -> &Build {
        self.build.get_or_init(|| Build::of(self.first.region()))
    }

    /// From 0 to 1, for tokens of one tag: by their build, their classes and their text.
    pub fn likeness(&self, other: &Self) -> f32 {
        let form = |text: &str| {
            let start = &text.as_bytes()[..text.len().min(60)];
            let digits = start.iter().filter(|byte| byte.is_ascii_digit()).count();
            (digits as f32 / start.len().max(1) as f32, (text.len() as f32 + 4.0).ln())
        };
        let ((digits, size), (other_digits, other_size)) = (form(self.text), form(other.text));
        let unlike = 1.6 * (digits - other_digits).abs() + 0.4 * (size - other_size).abs();
        let steady = |token: &Self| steady_classes(token.first);
        0.4 * self.build_likeness(other)
            + 0.2 * f32::from(self.tag == TEXT || steady(self).eq(steady(other)))
            + 0.4 * (1.0 - unlike).max(0.0)
    }

    /// Whether both have classes that say what they are, and none in common.
    pub fn is_named_otherwise(&self, other: &Self) -> bool {
        !self.names.is_empty()
            && !other.names.is_empty()
            && !self.names.iter().any(|name| other.names.contains(name))
    }

    fn is_worded_text(&self) -> bool {
        self.tag == TEXT && self.text.contains(char::is_alphanumeric)
    }

    /// Whether it may be no more than emphasis or a link within a text.
    fn may_be_incidental(&self) -> bool {
        self.tag != TEXT
            && !self.text.is_empty()
            && !self.text.ends_with(':')
            && !self.first.is_block()
            && !self.first.descendants().any(|inner| inner.is_block())
    }

    fn touches(&self, next: &Self) -> bool {
        self.text.ends_with(|c: char| c.is_alphanumeric())
            && next.text.starts_with(|c: char| c.is_alphanumeric() || c == '-')
            && self.shown().end == next.shown().start
    }

    fn take_in(&mut self, next: &Self) {
        self.last = next.last;
        self.text = &self.first.page().text_map().text()[self.shown()];
    }
}

/// The children of each element that has any.
pub(super) fn rows<'p>(elements: impl Iterator<Item = (usize, Node<'p>)>) -> Vec<Row<'p>> {
    let mut rows: Vec<Row> = elements.map(|(owner, element)| row(owner, element)).collect();
    rows.retain(|row| !row.is_empty());
    for _ in 0..3 {
        drop_uneven_wrappers(&mut rows);
    }
    let incidental = incidental_tags(&rows);
    rows.into_iter().map(|row| with_texts_joined(row, &incidental)).collect()
}

fn row(owner: usize, element: Node<'_>) -> Row<'_> {
    let (mut row, mut gap, mut is_after_break) = (Row::new(), Gap::None, false);
    let mut pending = vec![element.children()];
    while let Some(siblings) = pending.last_mut() {
        let Some(node) = siblings.next() else {
            pending.pop();
            continue;
        };
        let has_elements = || node.children().any(|child| child.is_element());
        match node.name() {
            "hr" => gap = Gap::Blank,
            "br" if std::mem::replace(&mut is_after_break, true) => gap = Gap::Blank,
            "br" => gap = gap.max(Gap::Line),
            "font" | "center" | "nobr" if has_elements() => pending.push(node.children()),
            _ if has_content(node) => {
                let own = if node.is_block() { Gap::Line } else { Gap::None };
                row.push(Token::new(owner, node, gap.max(own)));
                (gap, is_after_break) = (own, false);
            }
            _ if node.is_block() => gap = gap.max(Gap::Line),
            _ => {}
        }
    }
    row
}

fn has_content(node: Node<'_>) -> bool {
    let is_control = matches!(node.name(), "select" | "datalist" | "textarea" | "svg" | "template");
    let leads_somewhere = |node: Node<'_>| match node.name() {
        "a" => node.attribute("href").is_some(),
        "img" => !node.is_unseen() && node.picture().is_some(),
        _ => false,
    };
    let has_text = || !node.page().text_map().range(node.region()).is_empty();
    node.is_visible_text()
        || node.is_element()
            && !is_control
            && !node.is_unseen()
            && (node.is_cell()
                || has_text()
                || leads_somewhere(node)
                || node.descendants().any(leads_somewhere))
}

/// Takes off a wrapper that some places have around all of their content, and the others lack.
fn drop_uneven_wrappers(rows: &mut [Row<'_>]) {
    for tag in ["p", "span", "font", "b", "strong", "i", "em", "u"] {
        let has_it = |row: &Row| row.iter().any(|token| token.tag == tag);
        let is_wrapped = |row: &Row| matches!(&row[..], [only] if only.names.is_empty());
        let is_bare = |row: &Row| !has_it(row) && row.iter().any(Token::is_worded_text);
        if rows.iter().filter(|row| has_it(row)).all(is_wrapped) && rows.iter().any(is_bare) {
            for wrapped in rows.iter_mut().filter(|row| has_it(row)) {
                *wrapped = row(wrapped[0].owner, wrapped[0].first);
            }
        }
    }
}

/// The inline tags that come and go within texts, and so are no part of the template.
fn incidental_tags<'p>(rows: &[Row<'p>]) -> Vec<&'p str> {
    #[derive(Default)]
    struct Use {
        counts: HashMap<usize, usize>,
        in_text: usize,
        at_edge: usize,
        in_prose: usize,
    }
    let mut uses: HashMap<&str, Use> = HashMap::new();
    for (number, row) in rows.iter().enumerate() {
        for line in row.chunk_by(|_, next| next.gap == Gap::None) {
            let bare = line.iter().filter(|it| it.is_worded_text()).map(|it| it.text.len());
            // Preformatted text has lines that no markup shows.
            let is_preformatted = || line[0].first.ancestors().take(3).any(|up| up.name() == "pre");
            let is_prose = bare.sum::<usize>() > PROSE && !is_preformatted();
            for (at, token) in line.iter().enumerate().filter(|(_, it)| it.may_be_incidental()) {
                let has_words = |side: &[Token]| side.iter().any(Token::is_worded_text);
                let (before, after) = (has_words(&line[..at]), has_words(&line[at + 1..]));
                let used = uses.entry(token.tag).or_default();
                *used.counts.entry(number).or_default() += 1;
                used.in_text += usize::from(is_prose || before && after && token.names.is_empty());
                let joins_words =
                    token.text.len() < 5 && token.text.starts_with(char::is_lowercase);
                used.in_prose += usize::from((is_prose || joins_words) && before && after);
                used.at_edge += usize::from(token.names.is_empty() && (before || after));
            }
        }
    }
    let is_incidental = |used: &Use| {
        let all: usize = used.counts.values().sum();
        let is_steady = used.counts.len() * 5 >= rows.len() * 4
            && super::kinds::is_steady(&Vec::from_iter(used.counts.values().copied()));
        let is_rare = used.counts.len() * 7 < rows.len() && used.at_edge * 2 > all;
        is_rare || used.in_prose * 5 >= all * 2 || !is_steady && used.in_text * 5 >= all * 2
    };
    uses.into_iter().filter(|(_, used)| is_incidental(used)).map(|(tag, _)| tag).collect()
}

fn with_texts_joined<'p>(row: Row<'p>, incidental: &[&str]) -> Row<'p> {
    let is_emphasis = |token: &Token| {
        matches!(token.tag, TEXT | "b" | "strong" | "i" | "em" | "u" | "mark" | "sub" | "sup")
            && token.names.is_empty()
    };
    let is_text = |token: &Token| {
        token.tag == TEXT || incidental.contains(&token.tag) && token.may_be_incidental()
    };
    let mut joined = Row::new();
    for token in row {
        let goes_on = |last: &&mut Token<'p>| {
            let is_one_word = is_emphasis(last) && is_emphasis(&token) && last.touches(&token);
            token.gap == Gap::None && (is_text(last) && is_text(&token) || is_one_word)
        };
        match joined.last_mut().filter(goes_on) {
            Some(last) => {
                last.take_in(&token);
                (last.tag, last.names) = (TEXT, Vec::new());
            }
            None if is_text(&token) => joined.push(Token { tag: TEXT, names: Vec::new(), ..token }),
            None => joined.push(token),
        }
    }
    // Punctuation is no value, though a line may start with it. Stars and ticks are.
    let (mut gap, is_alone) = (Gap::None, joined.len() == 1);
    joined.retain_mut(|token| {
        token.gap = token.gap.max(std::mem::take(&mut gap));
        let is_sign =
            is_alone && token.text.chars().any(|c| !c.is_ascii() && !"–—·•…»«›‹".contains(c));
        let is_kept = token.tag != TEXT || token.is_worded_text() || is_sign;
        gap = if is_kept { Gap::None } else { token.gap };
        is_kept
    });
    joined
}
