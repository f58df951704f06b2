//! What stands around a value: its markup, its names and the words that label it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, NodeId, NodeKind, Page};

use crate::item::Item;
use crate::kinship::furniture_around;
use crate::labels::label_before;
use crate::names::{Naming, naming, words};

/// How many ever larger parts of the page give their names.
const LEVELS: usize = 5;
const LONGEST_CAPTION: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Setting {
    /// The elements that hold just this value, or else the one that it is a part of.
    pub tags: String,
    /// The attribute that holds it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub attribute: String,
    /// The words of classes, ids and the like, for ever larger parts of the page.
    pub names: Vec<String>,
    /// Its column's heading, or a label that is marked as one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub caption: String,
    /// The words before it; of a link, its text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub lead: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub heading: String,
    /// Of a part of a text, the word or sign on either side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub between: Option<(String, String)>,
    /// It is an address.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_link: bool,
    /// It is the text of a link.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_linked: bool,
    /// It is in a menu, a footer or the like.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_aside: bool,
    /// How far it is from the page's main heading, in doublings; negative before it.
    pub distance: i8,
}

impl Setting {
    /// The words that name the value itself.
    pub fn own_names(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }
}

/// What the elements around a node say, which is the same for all of its parts.
struct Surroundings {
    tags: String,
    names: Vec<String>,
    is_aside: bool,
}

/// Describes the places of one page.
pub(super) struct Surveyor<'p> {
    page: &'p Page,
    /// Where the main heading is in the visible text.
    title: usize,
    names: RefCell<HashMap<NodeId, Rc<str>>>,
    surroundings: RefCell<HashMap<NodeId, Rc<Surroundings>>>,
}

impl<'p> Surveyor<'p> {
    pub fn new(page: &'p Page) -> Self {
        let titles = page.root().descendants().filter(|node| node.name() == "h1");
        let title =
            titles.map(|node| page.text_map().range(node.region())).rev().max_by_key(Range::len);
        let title = title.map_or(0, |range| range.start);
        Self { page, title, names: RefCell::default(), surroundings: RefCell::default() }
    }

    pub fn setting(&self, item: &Item<'p>) -> Setting {
        let (map, element) = (self.page.text_map(), item.element());
        let short = |node: Node<'p>| {
            Some(map.text_of(node.region())).filter(|text| text.len() <= LONGEST_CAPTION)
        };
        let place = item.place();
        let label = place.as_ref().and_then(|place| label_before(place, self.page.root().region()));
        let column = element.column_headings().next_back().and_then(short);
        let own_label = label.as_ref().filter(|label| label.is_evident).map(|label| &*label.text);
        let is_attribute = item.node.kind() == NodeKind::Attribute;
        let lead = if is_attribute { short(element) } else { label.as_ref().map(|it| &*it.text) };
        let around = self.surroundings(element);
        let gap = item.shown.start.abs_diff(self.title) / 100;
        let distance = (gap + 1).ilog2() as i8;
        Setting {
            tags: around.tags.clone(),
            attribute: if is_attribute { item.node.name().into() } else { String::new() },
            names: around.names.clone(),
            caption: own_label
                .filter(|it| it.ends_with(':'))
                .or(column)
                .or(own_label)
                .unwrap_or("")
                .into(),
            lead: lead.unwrap_or("").into(),
            heading: element.region().heading().and_then(short).unwrap_or("").into(),
            between: between(item),
            is_link: item.is_link(),
            is_linked: element.self_and_ancestors().take(4).any(|node| node.name() == "a"),
            is_aside: around.is_aside,
            distance: if item.shown.start < self.title { -distance } else { distance },
        }
    }

    fn surroundings(&self, element: Node<'p>) -> Rc<Surroundings> {
        let survey = || {
            let range = |node: &Node| self.page.text_map().range(node.region());
            let is_inner =
                |node: &Node| node.is_element() && !matches!(node.name(), "body" | "html");
            let chain: Vec<Node> =
                element.self_and_ancestors().take_while(is_inner).take(16).collect();
            let levels: Vec<_> = chain.chunk_by(|a, b| range(a) == range(b)).take(LEVELS).collect();
            let inside = element.descendants().filter(|node| node.is_element()).take(4);
            let mut names: Vec<String> =
                levels.iter().map(|it| self.words_of(it.iter().copied())).collect();
            names.insert(names.len().min(1), self.words_of(inside));
            let tags =
                levels.first().into_iter().flat_map(|level| level.iter().map(|it| it.name()));
            Rc::new(Surroundings {
                tags: tags.collect::<Vec<_>>().join(" "),
                names,
                is_aside: furniture_around(element) > 0.0
                    || chain.iter().any(|it| it.name() == "aside"),
            })
        };
        self.surroundings.borrow_mut().entry(element.id()).or_insert_with(survey).clone()
    }

    fn words_of(&self, nodes: impl Iterator<Item = Node<'p>>) -> String {
        let mut known = self.names.borrow_mut();
        let names: Vec<Rc<str>> = nodes
            .map(|node| known.entry(node.id()).or_insert_with(|| name_words(node).into()).clone())
            .collect();
        let mut all: Vec<&str> = names.iter().flat_map(|name| name.split_whitespace()).collect();
        all.sort_unstable();
        all.dedup();
        all.truncate(24);
        all.join(" ")
    }
}

/// The words by which an element's markup names it.
fn name_words(node: Node<'_>) -> String {
    let is_name = |attribute: &Node| {
        let name = attribute.name();
        matches!(name, "class" | "id" | "itemprop" | "property" | "headers" | "slot")
            || (name.starts_with("data-") && attribute.value().len() <= 40)
    };
    let names = node.attributes().filter(is_name).flat_map(|it| it.value().split_whitespace());
    let own =
        Some(node.name()).filter(|name| name.contains('-') || matches!(*name, "time" | "article"));
    let is_word = |word: &&str| {
        word.len() > 2 && word.contains(['a', 'e', 'i', 'o', 'u', 'y', 'A', 'E', 'I', 'O', 'U'])
    };
    let worded = names.chain(own).filter(|name| !name.contains([':', '[', '/']));
    let worded =
        worded.filter(|name| naming(name) != Naming::Presentational && !name.starts_with("css-"));
    worded.flat_map(words).filter(is_word).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn between(item: &Item<'_>) -> Option<(String, String)> {
    let span = item.place()?.span?;
    let whole = match item.is_visible() {
        true => item.node.page().text_map().text_of(item.node.region()).into(),
        false => std::borrow::Cow::Owned(item.node.text()),
    };
    let sign = |word: &str| word.chars().count() <= 12;
    let (before, after) = (whole[..span.start].trim_end(), whole[span.end..].trim_start());
    let before = before
        .rsplit(' ')
        .next()
        .filter(|word| sign(word))
        .or(before.matches(|_| true).next_back());
    let after =
        after.split(' ').next().filter(|word| sign(word)).or(after.matches(|_| true).next());
    Some((before.unwrap_or("").into(), after.unwrap_or("").into()))
}
