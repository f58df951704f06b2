//! The text that a person sees: no scripts, styles or comments, white space collapsed, and a space
//! where a block or a `<br>` parts words.

use std::ops::Range;

use html5ever::{LocalName, local_name};

use crate::scan::{any_of, first_where, may_be_space};
use crate::{Namespace, Node, NodeKind, Page, Region};

#[rustfmt::skip]
pub(crate) fn is_block(name: &LocalName) -> bool {
    matches!(*name,
        local_name!("address") | local_name!("article") | local_name!("aside") | local_name!("blockquote")
        | local_name!("body") | local_name!("br") | local_name!("caption") | local_name!("center")
        | local_name!("dd") | local_name!("details") | local_name!("dialog") | local_name!("dir")
        | local_name!("div") | local_name!("dl") | local_name!("dt") | local_name!("fieldset")
        | local_name!("figcaption") | local_name!("figure") | local_name!("footer") | local_name!("form")
        | local_name!("h1") | local_name!("h2") | local_name!("h3") | local_name!("h4")
        | local_name!("h5") | local_name!("h6") | local_name!("header") | local_name!("hgroup")
        | local_name!("hr") | local_name!("legend") | local_name!("li") | local_name!("main")
        | local_name!("menu") | local_name!("nav") | local_name!("ol") | local_name!("optgroup")
        | local_name!("option") | local_name!("p") | local_name!("pre") | local_name!("section")
        | local_name!("summary") | local_name!("table") | local_name!("tbody") | local_name!("td")
        | local_name!("textarea") | local_name!("tfoot") | local_name!("th") | local_name!("thead")
        | local_name!("title") | local_name!("tr") | local_name!("ul")
    )
}

pub(crate) fn is_unseen(name: &LocalName) -> bool {
    matches!(
        *name,
        local_name!("script")
            | local_name!("style")
            | local_name!("noscript")
            | local_name!("iframe")
            | local_name!("noembed")
            | local_name!("noframes")
    )
}

/// Trims the text and makes each stretch of white space, no-break spaces too, one plain space.
pub fn collapse_whitespace(text: &str) -> String {
    let mut words = Words::default();
    words.push(text);
    words.text
}

/// As `trim_start`, but quick over the long indents of markup.
#[inline]
fn without_indent(text: &str) -> &str {
    let blank = |block: &&[u8; 8]| matches!(*block, b"        " | b"\t\t\t\t\t\t\t\t");
    let text = text.strip_prefix('\n').unwrap_or(text);
    let deep = 8 * text.as_bytes().as_chunks().0.iter().take_while(blank).count();
    let rest = text[deep..].trim_ascii_start();
    if rest.as_bytes().first().is_none_or(u8::is_ascii_graphic) { rest } else { rest.trim_start() }
}

/// How much of the text surely has no white space but single spaces between words.
#[inline]
fn tidy_length(text: &str) -> usize {
    first_where(text.as_bytes(), |[first, second]| {
        may_be_space(first) & (may_be_space(second) | !any_of(b" ", first))
    })
}

#[derive(Default)]
struct Words {
    text: String,
    space_due: bool,
}

impl Words {
    fn push(&mut self, piece: &str) {
        let mut rest = piece;
        loop {
            let words = without_indent(rest);
            self.space_due |= words.len() < rest.len();
            let Some(first) = words.chars().next().map(char::len_utf8) else { return };
            let tidy;
            (tidy, rest) = words.split_at(first + tidy_length(&words[first..]));
            let is_spaced = std::mem::take(&mut self.space_due);
            if self.text.is_empty() {
                self.text = tidy.into();
                continue;
            }
            if is_spaced {
                self.text.push(' ');
            }
            self.text.push_str(tidy);
        }
    }

    fn push_node(&mut self, node: Node<'_>, content: &str) {
        self.space_due |= node.starts_line();
        self.push(content);
    }
}

impl Node<'_> {
    /// Whether this element starts and ends a line. A `<br>` does.
    pub fn is_block(self) -> bool {
        self.is_element()
            && (self.page().arena.names[self.slot().name].is_block
                || self.namespace() == Namespace::Json)
    }

    /// Whether this is text that a block's edge or a `<br>` parts from the text before it.
    pub(crate) fn starts_line(self) -> bool {
        self.slot().parts_lines && self.kind() == NodeKind::Text
    }

    /// Whether this is a block or a `<br>`, or an element around one.
    pub(crate) fn breaks_line(self) -> bool {
        self.slot().parts_lines && self.kind() != NodeKind::Text
    }

    /// Whether this is, or lies in, a script, a style or the like.
    #[inline]
    pub fn is_unseen(self) -> bool {
        self.slot().unseen
    }

    /// Whether this is a text node in which a person sees something.
    #[inline]
    pub fn is_visible_text(self) -> bool {
        self.kind() == NodeKind::Text
            && !self.is_unseen()
            && !without_indent(self.value()).is_empty()
    }
}

impl<'p> Region<'p> {
    /// What a person sees. A script, comment or attribute that is asked for itself gives its content.
    pub fn text(self) -> String {
        if self.as_node().is_some_and(|node| node.is_unseen() || node.first_child().is_none()) {
            return collapse_whitespace(&self.string_value());
        }
        let mut words = Words::default();
        for node in Node::within(self.page(), self.slots()) {
            if node.kind() == NodeKind::Text && !node.is_unseen() {
                words.push_node(node, self.content_of(node));
            }
        }
        words.text
    }

    /// The text nodes in which a person sees something.
    pub fn visible_texts(self) -> impl DoubleEndedIterator<Item = Node<'p>> + Clone {
        Node::within(self.page(), self.slots()).filter(|node| node.is_visible_text())
    }

    pub fn has_text(self) -> bool {
        self.visible_texts().any(|node| !without_indent(self.content_of(node)).is_empty())
    }
}

/// A whole page's visible text, with the part of it that each node gives.
pub struct TextMap {
    text: String,
    /// How much text there is before each slot.
    offsets: Vec<u32>,
}

impl Page {
    /// Built on first use.
    pub fn text_map(&self) -> &TextMap {
        self.text_map.get_or_init(|| {
            let mut words = Words::default();
            let mut offsets = Vec::with_capacity(self.node_count() + 1);
            for node in (0..self.node_count() as u32).map(|index| Node::at(self, index)) {
                offsets.push(words.text.len() as u32);
                if node.kind() == NodeKind::Text && !node.is_unseen() {
                    words.push_node(node, node.value());
                }
            }
            offsets.push(words.text.len() as u32);
            TextMap { text: words.text, offsets }
        })
    }
}

impl TextMap {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the region's text stands in [`text`](Self::text). Empty for what nobody sees.
    pub fn range(&self, region: Region<'_>) -> Range<usize> {
        let slots = region.slots();
        let mut start = self.offsets[slots.start as usize] as usize;
        let end = self.offsets[slots.end as usize] as usize;
        let first = region.first();
        let kept = region.content_of(first);
        if kept.len() < first.value().len() {
            start = (self.offsets[slots.start as usize + 1] as usize)
                .saturating_sub(collapse_whitespace(kept).len());
        }
        start + usize::from(self.text[start..end].starts_with(' '))..end
    }

    /// The region's visible text, without building it.
    pub fn text_of(&self, region: Region<'_>) -> &str {
        &self.text[self.range(region)]
    }

    /// The text node that gives the character at `offset`.
    pub fn node_at<'p>(&self, page: &'p Page, offset: usize) -> Node<'p> {
        let after = self.offsets.partition_point(|&before| before as usize <= offset);
        Node::at(page, (after - 1).min(page.node_count() - 1) as u32)
    }
}
