//! Other views of a node than its text on one line: its paragraphs, and its HTML.

use wrapsmith_page::{Namespace, Node, NodeKind, Region};

const VOID: [&str; 18] = [
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input",
    "keygen", "link", "meta", "param", "source", "track", "wbr",
];
const RAW_TEXT: [&str; 8] =
    ["script", "style", "xmp", "iframe", "noembed", "noframes", "plaintext", "noscript"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Paragraphs,
    InnerHtml,
    OuterHtml,
}

impl View {
    pub(super) fn of(self, region: Region<'_>) -> String {
        match region.as_node().map(Node::kind) {
            Some(NodeKind::Attribute) => region.value(),
            _ if self == Self::Paragraphs => paragraphs(region),
            Some(NodeKind::Element) => html(region, self == Self::OuterHtml),
            Some(NodeKind::Text | NodeKind::Comment) => html(region, true),
            _ => html(region, false),
        }
    }
}

pub(crate) enum Piece<'p> {
    Start(Node<'p>),
    End(Node<'p>),
    /// A text or a comment.
    Leaf(Region<'p>),
}

/// Without recursion, as pages nest thousands deep.
pub(crate) fn walk<'p>(region: Region<'p>, with_itself: bool, mut visit: impl FnMut(Piece<'p>)) {
    let mut open: Vec<Node<'p>> = Vec::new();
    let itself = region.as_node().filter(|_| with_itself).map(|_| region);
    for part in itself.into_iter().chain(region.descendants()) {
        let node = part.first();
        while let Some(closed) = open.pop_if(|element| !element.contains(node)) {
            visit(Piece::End(closed));
        }
        match node.kind() {
            NodeKind::Element => {
                open.push(node);
                visit(Piece::Start(node));
            }
            NodeKind::Text | NodeKind::Comment => visit(Piece::Leaf(part)),
            NodeKind::Document | NodeKind::Attribute => {}
        }
    }
    open.into_iter().rev().map(Piece::End).for_each(visit);
}

fn html(region: Region<'_>, with_itself: bool) -> String {
    let mut html = String::new();
    walk(region, with_itself, |piece| match piece {
        Piece::Start(element) => {
            html.extend(["<", element.name()]);
            for attribute in element.attributes() {
                html.extend([" ", attribute.name(), "=\""]);
                let is_one_link = attribute.is_link() && !attribute.name().ends_with("srcset");
                let link = is_one_link.then(|| attribute.region().value());
                escape(link.as_deref().unwrap_or(attribute.value()), true, &mut html);
                html.push('"');
            }
            html.push('>');
        }
        Piece::End(element) if is_void(element) => {}
        Piece::End(element) => html.extend(["</", element.name(), ">"]),
        Piece::Leaf(leaf) => match (leaf.first(), leaf.string_value()) {
            (node, text) if node.kind() == NodeKind::Comment => html.extend(["<!--", &text, "-->"]),
            (node, text) if node.parent().is_some_and(|parent| is_among(parent, &RAW_TEXT)) => {
                html += &text
            }
            (_, text) => escape(&text, false, &mut html),
        },
    });
    html.trim().into()
}

fn escape(text: &str, is_attribute: bool, html: &mut String) {
    for c in text.chars() {
        match c {
            '&' => *html += "&amp;",
            '<' => *html += "&lt;",
            '>' => *html += "&gt;",
            '\u{a0}' => *html += "&nbsp;",
            '"' if is_attribute => *html += "&quot;",
            c => html.push(c),
        }
    }
}

/// What parts two words, from the least to the most.
const GAPS: [&str; 4] = ["", " ", "\n", "\n\n"];
const SPACE: usize = 1;
const LINE: usize = 2;
const PARAGRAPH: usize = 3;

fn paragraphs(region: Region<'_>) -> String {
    let is_pre = |node: &Node| matches!(node.name(), "pre" | "textarea");
    let broken = |gap: usize| (gap + 1).clamp(LINE, PARAGRAPH);
    let (mut text, mut gap) = (String::new(), 0);
    let mut open_pres = region.first().ancestors().filter(is_pre).count();
    walk(region, true, |piece| match piece {
        Piece::Start(element) if element.name() == "br" => gap = broken(gap),
        Piece::Start(element) => {
            (open_pres, gap) = (open_pres + usize::from(is_pre(&element)), gap.max(gap_at(element)))
        }
        Piece::End(element) => {
            (open_pres, gap) = (open_pres - usize::from(is_pre(&element)), gap.max(gap_at(element)))
        }
        Piece::Leaf(leaf)
            if leaf.first().kind() == NodeKind::Comment || leaf.first().is_unseen() => {}
        Piece::Leaf(leaf) => {
            for c in leaf.string_value().chars() {
                match c {
                    '\n' if open_pres > 0 => gap = broken(gap),
                    c if c.is_whitespace() => gap = gap.max(SPACE),
                    c => {
                        text += GAPS[if text.is_empty() { 0 } else { gap }];
                        text.push(c);
                        gap = 0;
                    }
                }
            }
        }
    });
    text
}

fn gap_at(element: Node) -> usize {
    match element.name() {
        "td" | "th" => SPACE,
        "br" | "li" | "tr" | "tbody" | "thead" | "tfoot" | "dt" | "dd" | "div" | "option" => LINE,
        _ if element.is_block() => PARAGRAPH,
        _ => 0,
    }
}

/// Whether HTML writes the element without an end tag.
pub fn is_void(element: Node<'_>) -> bool {
    is_among(element, &VOID)
}

fn is_among(node: Node<'_>, names: &[&str]) -> bool {
    node.namespace() == Namespace::Html && names.contains(&node.name())
}
