//! The lines of the tree and of the source.

use egui::Color32;
use egui::text::{LayoutJob, TextFormat};
use wrapsmith_page::{Node, NodeId, NodeKind, Page, collapse_whitespace};
use wrapsmith_script::{is_void, start_tag};

use crate::state::is_worth_a_row;
use crate::theme;
use crate::words::shortened;

const LONGEST_TEXT: usize = 300;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    Tree,
    Source,
}

pub struct Row {
    pub node: NodeId,
    pub depth: usize,
    /// `None` unless it is a line of the tree with others below it.
    pub is_open: Option<bool>,
    tags: Tags,
}

/// Which of an element's tags a line of the source holds.
#[derive(Clone, Copy, PartialEq)]
enum Tags {
    Both,
    Start,
    End,
}

/// In the source every element is open.
pub fn of(page: &Page, form: Form, is_open: impl Fn(NodeId) -> bool) -> Vec<Row> {
    let is_listed = |node: &Node<'_>| {
        is_worth_a_row(*node) || (form == Form::Source && node.kind() == NodeKind::Comment)
    };
    let (mut rows, mut open) = (Vec::new(), vec![(page.root(), page.root().children())]);
    while let Some((_, children)) = open.last_mut() {
        let Some(node) = children.find(is_listed) else {
            let closed = open.pop().filter(|(node, _)| form == Form::Source && node.is_element());
            let depth = open.len().saturating_sub(1);
            rows.extend(closed.map(|(node, _)| Row {
                node: node.id(),
                depth,
                is_open: None,
                tags: Tags::End,
            }));
            continue;
        };
        let has_rows = node.children().any(|child| is_listed(&child));
        let opens = has_rows && (form == Form::Source || is_open(node.id()));
        rows.push(Row {
            node: node.id(),
            depth: open.len() - 1,
            is_open: (has_rows && form == Form::Tree).then_some(opens),
            tags: if opens { Tags::Start } else { Tags::Both },
        });
        if opens {
            open.push((node, node.children()));
        }
    }
    rows
}

impl Row {
    pub fn text(&self, node: Node<'_>, form: Form) -> LayoutJob {
        let mut job = LayoutJob::default();
        let mut add = |text: &str, colour: Color32| {
            job.append(text, 0.0, TextFormat::simple(theme::code(), colour))
        };
        let plain = |text: &str| collapse_whitespace(&shortened(text.trim(), LONGEST_TEXT));
        match (node.kind(), form) {
            (NodeKind::Comment, _) => {
                add(&format!("<!-- {} -->", plain(node.value())), theme::faint())
            }
            (NodeKind::Element, Form::Tree) => {
                add(node.name(), theme::accent());
                let id = node.attribute("id").map(|id| format!("#{id}"));
                let marks: String =
                    id.into_iter().chain(node.classes().map(|it| format!(".{it}"))).collect();
                add(&shortened(&marks, 40), theme::warning());
                let seen =
                    Some(node.page().text_map().text_of(node.region())).filter(|it| !it.is_empty());
                let stated = || {
                    ["content", "value", "alt", "src", "href"]
                        .into_iter()
                        .find_map(|it| node.attribute(it))
                };
                if let Some(text) = seen.or_else(stated).filter(|_| self.tags == Tags::Both) {
                    add(&format!(" {}", shortened(&plain(text), 60)), theme::muted());
                }
            }
            (NodeKind::Element, Form::Source) => {
                if self.tags != Tags::End {
                    let tag = start_tag(node, LONGEST_TEXT);
                    let (name, attributes) = tag[..tag.len() - 1].split_at(node.name().len() + 1);
                    add(name, theme::accent());
                    for (index, piece) in
                        shortened(attributes, 4 * LONGEST_TEXT).split_inclusive('"').enumerate()
                    {
                        add(piece, if index % 2 == 0 { theme::warning() } else { theme::good() });
                    }
                    add(">", theme::accent());
                }
                let text = node.first_child().filter(|_| self.tags == Tags::Both);
                text.into_iter().for_each(|text| add(&plain(text.value()), theme::ink()));
                if self.tags == Tags::End || (self.tags == Tags::Both && !is_void(node)) {
                    add(&format!("</{}>", node.name()), theme::accent());
                }
            }
            _ => add(&plain(node.value()), theme::ink()),
        }
        job
    }
}
