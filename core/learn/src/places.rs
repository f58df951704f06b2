//! Finds where a text stands on a page, whatever its white space.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use memchr::memmem;
use wrapsmith_page::{Node, NodeKind, Page, Region, Url, composed};

use crate::Spot;

/// A node's text, or a part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place<'p> {
    /// The innermost node that holds all of the text.
    pub node: Node<'p>,
    /// Where the text is in the page's visible text; empty for an attribute or a script.
    pub shown: Range<usize>,
    /// The bytes of the node's text, if it is not all of it.
    pub span: Option<Range<usize>>,
}

impl<'p> Place<'p> {
    pub fn of(page: &'p Page, spot: &Spot) -> Option<Self> {
        let node = page.node(spot.node)?;
        let node = if node.is_element() && !node.region().has_text() {
            node.picture().unwrap_or(node)
        } else {
            node
        };
        let whole = page.text_map().range(node.region());
        let Some(span) = spot.span.clone() else {
            return Some(if whole.is_empty() {
                Self::unseen(node, None)
            } else {
                Self::visible(page, whole)
            });
        };
        let text = node.text();
        let part = text.get(span.clone())?;
        let span = span.end - part.trim_start().len()..span.start + part.trim_end().len();
        (!span.is_empty()).then(|| match whole.is_empty() {
            true => Self::unseen(node, Some(span)),
            false => Self::visible(page, whole.start + span.start..whole.start + span.end),
        })
    }

    fn visible(page: &'p Page, shown: Range<usize>) -> Self {
        let map = page.text_map();
        let node = map.node_at(page, shown.start).common_ancestor(map.node_at(page, shown.end - 1));
        let whole = map.range(node.region());
        let span = (whole != shown).then(|| shown.start - whole.start..shown.end - whole.start);
        Self { node, shown, span }
    }

    fn unseen(node: Node<'p>, span: Option<Range<usize>>) -> Self {
        let at = node.page().text_map().range(node.region()).start;
        Self { node, shown: at..at, span }
    }

    /// A whole text is stored as its element, which is what a person would have clicked.
    pub fn spot(&self) -> Spot {
        let map = self.node.page().text_map();
        let fills = |parent: &Node| {
            self.is_visible() && map.range(parent.region()) == map.range(self.node.region())
        };
        let parent =
            self.node.parent().filter(|_| self.node.kind() == NodeKind::Text).filter(fills);
        Spot { node: parent.unwrap_or(self.node).id(), span: self.span.clone() }
    }

    pub fn is_visible(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn text(&self) -> String {
        match &self.span {
            Some(span) => self.node.text()[span.clone()].to_owned(),
            None => self.node.region().value(),
        }
    }

    /// The first node that gives some of the text.
    pub fn first_node(&self) -> Node<'p> {
        let page = self.node.page();
        if self.is_visible() { page.text_map().node_at(page, self.shown.start) } else { self.node }
    }

    /// Whether all of the text is in the region.
    pub fn is_in(&self, region: Region<'p>) -> bool {
        let range = region.page().text_map().range(region);
        region.contains(self.first_node())
            && (!self.is_visible()
                || (range.start <= self.shown.start && self.shown.end <= range.end))
    }
}

/// Characters that nobody types when copying a value by eye.
fn is_ignored(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}')
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !is_ignored(*c)).collect()
}

/// Letter case and typographic quotes aside.
fn folded(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '‑' => '-',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// A text without its white space, and the way back to the original.
struct Haystack {
    text: String,
    origins: Vec<u32>,
    fold: fn(char) -> char,
}

impl Haystack {
    fn new(original: &str, fold: fn(char) -> char) -> Self {
        let (mut text, mut origins) =
            (String::with_capacity(original.len()), Vec::with_capacity(original.len()));
        for (at, c) in original.char_indices().filter(|(_, c)| !is_ignored(*c)) {
            text.push(fold(c));
            origins.resize(text.len(), at as u32);
        }
        Self { text, origins, fold }
    }

    fn find(&self, original: &str, needle: &str) -> Vec<Range<usize>> {
        let needle: String = needle.chars().map(self.fold).collect();
        let in_original = |at: usize| {
            let last = self.origins[at + needle.len() - 1] as usize;
            let end = last + original[last..].chars().next().map_or(0, char::len_utf8);
            // Invisible characters at the edges belong to the value, or no node would give just it.
            let is_invisible = |c: char| is_ignored(c) && !c.is_whitespace();
            let start = original[..self.origins[at] as usize].trim_end_matches(is_invisible).len();
            start..original.len() - original[end..].trim_start_matches(is_invisible).len()
        };
        let finder = memmem::Finder::new(&needle);
        let next = |from: usize| finder.find(&self.text.as_bytes()[from..]).map(|at| from + at);
        std::iter::successors(next(0), |at| next(at + 1)).map(in_original).collect()
    }
}

pub(crate) struct Finder<'p> {
    page: &'p Page,
    exact: OnceCell<Haystack>,
    loose: OnceCell<Haystack>,
    attributes: OnceCell<HashMap<String, Vec<Node<'p>>>>,
}

impl<'p> Finder<'p> {
    pub fn new(page: &'p Page) -> Self {
        Self { page, exact: OnceCell::new(), loose: OnceCell::new(), attributes: OnceCell::new() }
    }

    /// The places of the text in page order. Looser readings are tried only if stricter ones find none.
    pub fn places(&self, text: &str) -> Vec<Place<'p>> {
        let wanted = squeezed(&composed(text));
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut words = self.in_text(&self.exact, |c| c, &wanted);
        words.retain(Self::is_whole_words);
        let mut places = [words, self.as_attribute(&wanted)].concat();
        let in_form = |form: &str| self.in_text(&self.exact, |c| c, form);
        let looser: [&dyn Fn() -> Vec<Place<'p>>; 5] = [
            &|| self.as_link(text),
            // Also inside a word. An accent may be typed as part of its letter or after it.
            &|| in_form(&ComposingNormalizer::new_nfc().normalize(&wanted)),
            &|| in_form(&DecomposingNormalizer::new_nfd().normalize(&wanted)),
            &|| self.in_text(&self.loose, folded, &wanted),
            &|| self.in_unseen(&wanted),
        ];
        if places.is_empty() {
            places = looser
                .iter()
                .map(|find| find())
                .find(|found| !found.is_empty())
                .unwrap_or_default();
        }
        places.sort_by_key(|place| (place.shown.start, place.node));
        places
    }

    fn in_text(
        &self,
        haystack: &OnceCell<Haystack>,
        fold: fn(char) -> char,
        wanted: &str,
    ) -> Vec<Place<'p>> {
        let text = self.page.text_map().text();
        let ranges = haystack.get_or_init(|| Haystack::new(text, fold)).find(text, wanted);
        ranges.into_iter().map(|range| Place::visible(self.page, range)).collect()
    }

    fn is_whole_words(place: &Place<'_>) -> bool {
        let page = place.node.page();
        let (map, text) = (page.text_map(), page.text_map().text());
        let cuts_a_word = |at: usize| {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at..].starts_with(char::is_alphanumeric)
                && map.node_at(page, at - 1) == map.node_at(page, at)
        };
        !cuts_a_word(place.shown.start) && !cuts_a_word(place.shown.end)
    }

    fn all_attributes(&self) -> impl Iterator<Item = Node<'p>> {
        let is_data =
            |node: &Node| !matches!(node.name(), "class" | "style" | "d" | "width" | "height");
        self.page.root().descendants().flat_map(Node::attributes).filter(is_data)
    }

    fn as_attribute(&self, wanted: &str) -> Vec<Place<'p>> {
        let index = self.attributes.get_or_init(|| {
            let mut index: HashMap<String, Vec<Node>> = HashMap::new();
            for attribute in self.all_attributes() {
                index.entry(squeezed(attribute.value())).or_default().push(attribute);
                if let Some(link) =
                    attribute.is_link().then(|| squeezed(&attribute.region().value()))
                {
                    let holders = index.entry(link).or_default();
                    holders.extend((holders.last() != Some(&attribute)).then_some(attribute));
                }
            }
            index
        });
        index.get(wanted).into_iter().flatten().map(|node| Place::unseen(*node, None)).collect()
    }

    /// An absolute address, which a page without an address of its own has written relative.
    fn as_link(&self, text: &str) -> Vec<Place<'p>> {
        let Ok(address) = Url::parse(text.trim()) else { return Vec::new() };
        let leads_there = |link: &Node| {
            let written = link.region().value();
            !written.is_empty() && !written.starts_with('#') && {
                let from_there =
                    |link: &str| address.join(link).is_ok_and(|joined| joined == address);
                let tail = written.trim_start_matches(['.', '/']);
                from_there(&written)
                    || (!tail.is_empty() && address.as_str().ends_with(&format!("/{tail}")))
            }
        };
        let links = self.all_attributes().filter(|node| node.is_link());
        links.filter(leads_there).map(|node| Place::unseen(node, None)).collect()
    }

    /// Part of an attribute or of a script.
    fn in_unseen(&self, wanted: &str) -> Vec<Place<'p>> {
        let scripts =
            self.page.root().descendants().filter(|node| node.is_element() && node.is_unseen());
        let within = |node: Node<'p>| {
            let text = node.text();
            let span = Haystack::new(&text, |c| c).find(&text, wanted).into_iter().next()?;
            Some(Place::unseen(node, Some(span)))
        };
        self.all_attributes().chain(scripts).filter_map(within).collect()
    }

    /// The text on the page that is most like this one.
    pub fn nearest(&self, text: &str) -> Option<String> {
        const COMPARED: usize = 200;
        let start = |text: &str| text.chars().take(COMPARED).map(folded).collect::<String>();
        let (map, wanted) = (self.page.text_map(), start(text));
        let shown = self.page.root().descendants().map(|node| map.text_of(node.region()));
        let links = self.all_attributes().filter(|node| node.is_link()).map(Node::value);
        let near_in_size = shown
            .chain(links)
            .filter(|other| !other.is_empty() && other.len() < 4 * text.len() + 80);
        let scored =
            near_in_size.map(|other| (strsim::sorensen_dice(&start(other), &wanted), other));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other.to_owned())
    }
}
