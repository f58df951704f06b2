//! A page's tree as well-formed XML, whatever its names and characters.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use wrapsmith_page::{Node, NodeKind, Page};
use wrapsmith_schema::allowed_in_xml;

use crate::rule::markup::{Piece, walk};

/// Java's parser refuses a name of over 1,000 characters.
const LONGEST_NAME: usize = 900;

/// Node for node and without namespaces. A processing instruction at the end holds what a query
/// cannot work out as a browser does: where each link leads.
pub fn page_as_xml(page: &Page) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let mut links = Map::new();
    walk(page.root().region(), false, |piece| match piece {
        Piece::Start(element) => start_tag(element, &mut xml, &mut links),
        Piece::End(element) => xml.extend(["</", &xml_name(element.name()), ">"]),
        Piece::Leaf(leaf) if leaf.first().kind() == NodeKind::Comment => {
            let text =
                allowed_in_xml(leaf.first().value()).replace("--", "- -").replace("--", "- -");
            xml.extend(["<!--", &text, if text.ends_with('-') { " -->" } else { "-->" }]);
        }
        Piece::Leaf(leaf) => escape(leaf.first().value(), "&<>\r", &mut xml),
    });
    let notes = json!({
        "address": page.address(), "base": page.base(), "encoding": page.encoding(), "links": links
    });
    xml + "\n<?wrapsmith " + &notes.to_string().replace('>', "\\u003e") + "?>\n"
}

fn start_tag(element: Node, xml: &mut String, links: &mut Map<String, Value>) {
    xml.extend(["<", &xml_name(element.name())]);
    if element.ancestors().nth(1).is_none() {
        // Without this, BaseX drops the spaces between elements.
        *xml += " xml:space=\"preserve\"";
    }
    let mut names = HashSet::new();
    for (index, attribute) in element.attributes().enumerate() {
        let mut name = xml_name(attribute.name());
        if !names.insert(name.clone()) {
            name += &format!("_x0020_{index}");
        }
        xml.extend([" ", &name, "=\""]);
        escape(attribute.value(), "&<\"\t\n\r", xml);
        xml.push('"');
        if attribute.is_link() {
            let written = format!("{name}={}", allowed_in_xml(attribute.value()));
            links.insert(written, allowed_in_xml(&attribute.region().value()).into());
        }
    }
    xml.push('>');
}

fn escape(text: &str, signs: &str, xml: &mut String) {
    for c in allowed_in_xml(text).chars() {
        match c {
            _ if !signs.contains(c) => xml.push(c),
            '&' => *xml += "&amp;",
            '<' => *xml += "&lt;",
            '>' => *xml += "&gt;",
            _ => *xml += &format!("&#{};", c as u32),
        }
    }
}

/// As in SQL/XML, `_x003A_` stands for a character that a name cannot hold there, and so does the
/// start of what would pass for such a code or for a name of XML's own.
pub(super) fn xml_name(name: &str) -> String {
    let is_reserved = name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("xml"));
    let is_code = |rest: &str| {
        let digits = rest.strip_prefix("_x").and_then(|digits| digits.get(..4));
        digits.is_some_and(|digits| digits.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    let mut written = String::new();
    for (at, c) in name.char_indices() {
        let is_kept = match c {
            'a'..='z' | 'A'..='Z' => at > 0 || !is_reserved,
            '0'..='9' | '-' | '.' => at > 0,
            _ => c == '_' && !is_code(&name[at..]),
        };
        match is_kept {
            _ if written.len() > LONGEST_NAME => break,
            true => written.push(c),
            false => written += &format!("_x{:04X}_", allowed_code(c)),
        }
    }
    written
}

/// A query that spells the name out again can hold no other character than XML can.
fn allowed_code(c: char) -> u32 {
    allowed_in_xml(c.encode_utf8(&mut [0; 4])).chars().next().map_or(0, u32::from)
}
