//! Steps and nodes in words, the same for the wizard and the terminal.

use wrapsmith_page::{Node, NodeKind, Region, collapse_whitespace};

use super::Debugger;
use crate::Span;
use crate::trace::Event;
use crate::words::{counted, shortened};

impl Debugger {
    /// What ran: a part of the script, or the element that is entered. A result has none.
    pub fn subject(&self, step: usize) -> String {
        let own = &self.steps()[step];
        match (&own.event, own.within.last()) {
            (Event::Value { .. } | Event::Nothing, _) => String::new(),
            (Event::Enter { kept: true, .. }, Some(index)) => {
                format!("{} {}", own.field.name(), index + 1)
            }
            (Event::Enter { .. }, _) => own.field.name().into(),
            (Event::Filter { .. }, _) => format!("=> {}", code(self.script.source(), &own.span)),
            _ => code(self.script.source(), &own.span),
        }
    }

    /// What came of a step, in a few words.
    pub fn outcome(&self, step: usize) -> String {
        match &self.steps()[step].event {
            Event::Enter { kept, .. } => if *kept { "" } else { "dropped" }.into(),
            Event::Nodes { nodes, more: true } => format!("over {} nodes", nodes.len()),
            Event::Nodes { nodes, more: false } => counted(nodes.len(), "node"),
            Event::Filter { before, after } => format!("{} → {}", listed(before), listed(after)),
            Event::Label { found, .. } => if *found { "found" } else { "missing" }.into(),
            Event::Value { text, .. } => format!("= {}", quoted(text)),
            Event::Nothing => "empty".into(),
        }
    }

    /// A step as a sentence.
    pub fn explanation(&self, step: usize) -> String {
        let own = &self.steps()[step];
        let name = own.field.name();
        match &own.event {
            Event::Enter { kept: true, .. } => format!("Enters {}.", self.subject(step)),
            Event::Enter { kept: false, .. } => format!("This gives no {name}."),
            Event::Nodes { .. } => format!("The path reaches {}.", self.outcome(step)),
            Event::Filter { before, after } => {
                format!("The filter turns {} into {}.", listed(before), listed(after))
            }
            Event::Label { label, found: true } => {
                format!("The annotation {} is there.", quoted(label))
            }
            Event::Label { label, found: false } => {
                format!("The annotation {} is missing, so the value is not taken.", quoted(label))
            }
            Event::Value { text, .. } => format!("{name} takes {}.", quoted(text)),
            Event::Nothing => format!("{name} stays empty."),
        }
    }

    /// The first nodes that a step reached, each with its text.
    pub fn nodes(&self, step: usize, most: usize) -> Vec<String> {
        let Event::Nodes { nodes, .. } = &self.steps()[step].event else { return Vec::new() };
        nodes.iter().take(most).filter_map(|id| self.page.region_or_json(*id)).map(shown).collect()
    }
}

/// A part of the script on one line. Without its dot, `.//a` would read as a search of the whole page.
pub(super) fn code(source: &str, span: &Span) -> String {
    let has_dot = source[..span.start].strip_suffix('.').is_some_and(|it| !it.ends_with('.'));
    collapse_whitespace(&source[span.start - usize::from(has_dot)..span.end])
}

/// A node as it would open in HTML, with at most `most` characters of each value.
pub fn start_tag(node: Node<'_>, most: usize) -> String {
    let written = |attribute: Node<'_>| {
        let value = shortened(&attribute.value().replace(['\n', '\r', '\t'], " "), most);
        format!("{}=\"{}\"", attribute.name(), value.replace('"', "&quot;"))
    };
    match node.kind() {
        NodeKind::Element => {
            let attributes: String =
                node.attributes().map(|it| format!(" {}", written(it))).collect();
            format!("<{}{attributes}>", node.name())
        }
        NodeKind::Attribute => written(node),
        _ => String::new(),
    }
}

/// `<b class="price"> “12”`.
pub(super) fn shown(region: Region<'_>) -> String {
    let tag = region.as_node().map(|node| shortened(&start_tag(node, 30), 70)).unwrap_or_default();
    match region.page().text_map().text_of(region).trim() {
        "" if tag.is_empty() => "a blank".into(),
        "" => tag,
        text => format!("{tag} {}", quoted(text)).trim_start().into(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("“{}”", shortened(text, 80).replace('\n', " "))
}

pub(super) fn listed(texts: &[String]) -> String {
    match texts {
        [] => "nothing".into(),
        [only] => quoted(only),
        [first, rest @ ..] => format!("{} and {} more", quoted(first), rest.len()),
    }
}
