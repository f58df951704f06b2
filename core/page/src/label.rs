//! Labels: the text on a page that names a value. They match in any letter case and spacing.

use std::ops::Range;

use wide::u8x16;

use crate::scan::{any_of, blanks, first_where, may_be_space};
use crate::{Node, NodeKind, Region};

fn is_colon(c: char) -> bool {
    matches!(c, ':' | '：')
}

fn without_colon(label: &str) -> &str {
    label.trim().trim_end_matches(is_colon).trim_end()
}

/// The length of the start of `text` that spells `words`.
fn spelt_at_start(text: &str, words: &str) -> Option<usize> {
    let mut rest = text;
    for wanted in words.chars().filter(|c| !c.is_whitespace()) {
        let mut chars = rest.trim_start().chars();
        let found = chars.next()?;
        let is_same = match found.is_ascii() && wanted.is_ascii() {
            true => found.eq_ignore_ascii_case(&wanted),
            false => found == wanted || found.to_lowercase().eq(wanted.to_lowercase()),
        };
        if !is_same {
            return None;
        }
        rest = chars.as_str();
    }
    Some(text.len() - rest.len())
}

#[inline]
pub(crate) fn is_same_label(text: &str, label: &str) -> bool {
    let initial = |it: &str| it.bytes().next().filter(u8::is_ascii_graphic).map(|it| it | 0x20);
    let may_be = initial(text).zip(initial(label)).is_none_or(|(one, other)| one == other);
    may_be && (text == label || is_spelt_alike(text, label))
}

fn is_spelt_alike(text: &str, label: &str) -> bool {
    let text = without_colon(text);
    spelt_at_start(text, without_colon(label)) == Some(text.len())
}

/// Whether a letter stands on both sides of the cut, in a script that parts its words with spaces.
fn cuts_a_word(text: &str, at: usize) -> bool {
    let in_word = |c: char| c.is_alphabetic() && c < '\u{0e00}';
    text[..at].ends_with(in_word) && text[at..].starts_with(in_word)
}

/// The first place where `text` may spell `words`.
#[inline]
fn likely_start(text: &str, words: &str) -> Option<usize> {
    let &[first @ b'!'..=b'~', second @ b'!'..=b'~', ..] = words.as_bytes() else {
        return text.find(|c: char| !c.is_whitespace());
    };
    let is = |letter: u8, block| any_of(&[letter | 0x20], block | u8x16::splat(0x20));
    let start = first_where(text.as_bytes(), |[one, next]| {
        is(first, one) & !blanks(one) & (is(second, next) | may_be_space(next))
    });
    (start < text.len()).then_some(start)
}

/// Where `text` spells `words` as whole words.
fn spellings<'a>(text: &'a str, words: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut from = 0;
    let starts = std::iter::from_fn(move || {
        let start = from + likely_start(text.get(from..)?, words)?;
        from = text.ceil_char_boundary(start + 1);
        Some(start)
    });
    starts
        .filter(|start| !cuts_a_word(text, *start))
        .filter_map(|start| Some(start..start + spelt_at_start(&text[start..], words)?))
        .filter(|found| !found.is_empty() && !cuts_a_word(text, found.end))
}

/// A label in a text node.
struct Found<'p> {
    node: Node<'p>,
    end: usize,
    /// The label fills its node or ends at a colon, so it is not the start of a longer one.
    complete: bool,
}

fn find_label<'p>(node: Node<'p>, text: &'p str, label: &str) -> Option<Found<'p>> {
    let words = without_colon(label);
    let needs_colon = words.len() < label.trim().len();
    let found = spellings(text, words).find(|found| {
        // "Court:" is not the end of "Lower Court:", but it is a label in "Town: Leeds Court: High".
        let before = text[..found.start].trim_end();
        let stands_first =
            !before.ends_with(char::is_alphabetic) || (needs_colon && before.contains(is_colon));
        let after = match text[found.end..].trim_start() {
            "" => node
                .following()
                .find(|next| next.is_visible_text())
                .map_or("", |next| next.value().trim_start()),
            after => after,
        };
        stands_first && (!needs_colon || after.starts_with(is_colon))
    })?;
    let after = text[found.end..].trim_start();
    let complete = after.is_empty() || after.starts_with(is_colon);
    Some(Found { node, end: node.value().len() - text.len() + found.end, complete })
}

/// How much of a text is only the colon and space that follow a label.
fn lead_in(text: &str) -> usize {
    text.len() - text.trim_start_matches(|c: char| c.is_whitespace() || is_colon(c)).len()
}

fn is_blank(node: Node<'_>) -> bool {
    match node.kind() {
        NodeKind::Text => lead_in(node.value()) == node.value().len(),
        NodeKind::Element => node.is_unseen() || node.name() == "br",
        _ => true,
    }
}

impl<'p> Found<'p> {
    /// Whether `node` begins with another label: text that is marked up as this label is, or,
    /// where labels have no markup of their own, a few words and a colon.
    fn is_next_label(&self, node: Node<'p>) -> bool {
        let Some(text) = node.region().visible_texts().next() else { return false };
        let (Some(own), Some(other)) = (self.node.parent(), text.parent()) else { return false };
        let content = text.value().trim();
        let has_colon = self.node.value()[self.end..].trim_start().starts_with(is_colon);
        let alike = own.name() == other.name() && own.classes().eq(other.classes());
        let set_off = own.classes().next().is_some()
            || matches!(own.name(), "b" | "strong" | "dt" | "th" | "label");
        let fills_element =
            own != other && is_same_label(&own.text(), &self.node.value()[..self.end]);
        let names_a_value = content.split_once(is_colon).is_some_and(|(name, value)| {
            name.len() < 30
                && name.ends_with(char::is_alphabetic)
                && !value.starts_with(|c: char| !c.is_whitespace())
        });
        match (fills_element, has_colon) {
            (true, true) => alike && content.ends_with(is_colon),
            (true, false) => alike && set_off && !own.is_cell() || own.name() == "th" && alike,
            (false, _) => {
                alike && has_colon && names_a_value && node.breaks_line() | text.starts_line()
            }
        }
    }

    /// The rest of the label's line, or else the line or block that comes next.
    fn value(&self, within: Region<'p>) -> Option<Region<'p>> {
        let (first, skip) = self.value_start(within)?;
        if first.is_block() {
            return Some(first.region());
        }
        let in_line = |node: &Node<'p>| {
            within.contains(*node) && !node.is_block() && !self.is_next_label(*node)
        };
        let last = first.following_siblings().take_while(in_line).last().unwrap_or(first);
        Some(Region::run(first, last).skipping(skip))
    }

    fn value_start(&self, within: Region<'p>) -> Option<(Node<'p>, usize)> {
        let skip = self.end + lead_in(&self.node.value()[self.end..]);
        if skip < self.node.value().len() {
            return Some((self.node, skip));
        }
        // A label that ends its row or item has no value: what follows is the next one's.
        let around = self
            .node
            .self_and_ancestors()
            .take_while(|node| !matches!(node.name(), "tr" | "li" | "dd"));
        let next = around.flat_map(Node::following_siblings).find(|node| !is_blank(*node))?;
        (within.contains(next) && !self.is_next_label(next)).then(|| (next, lead_in(next.value())))
    }
}

impl<'p> Region<'p> {
    /// The value beside each place where the label stands in this region: a block, or a run up to
    /// the end of the line or the next label. A label without a value gives nothing.
    pub fn after(self, label: &str) -> Vec<Self> {
        let words = without_colon(label);
        let may_hold = |node: &Node| {
            node.kind() == NodeKind::Text
                && !node.is_unseen()
                && likely_start(node.value(), words).is_some()
        };
        let texts = Node::within(self.page(), self.slots()).filter(may_hold);
        let mut found: Vec<Found> =
            texts.filter_map(|node| find_label(node, self.content_of(node), label)).collect();
        if found.iter().any(|label| label.complete) {
            found.retain(|label| label.complete);
        }
        let mut values: Vec<Self> = found.iter().filter_map(|label| label.value(self)).collect();
        values.sort();
        values.dedup();
        values
    }

    /// Whether the label stands just before this region or inside it, or heads its column or section.
    pub fn is_labelled(self, label: &str) -> bool {
        let words = without_colon(label);
        let shown = match self.first().kind() {
            NodeKind::Attribute => self.parent().unwrap_or(self),
            _ => self,
        };
        let before = shown.text_before(words.len() + 16);
        spellings(&before, words).any(|found| !before[found.end..].contains(char::is_alphanumeric))
            || spellings(&shown.text(), words).next().is_some()
            || shown.first().is_under(words)
            || shown.heading().is_some_and(|heading| is_same_label(&heading.text(), words))
    }

    /// At least `bytes` of the visible text that leads up to this region, if there is that much.
    fn text_before(self, bytes: usize) -> String {
        let first = self.first();
        let mut text =
            first.value()[..first.value().len() - self.content_of(first).len()].to_owned();
        for node in first.preceding().filter(|node| node.is_visible_text()) {
            if text.len() >= bytes {
                break;
            }
            text = format!("{} {text}", node.value().trim());
        }
        text
    }
}
