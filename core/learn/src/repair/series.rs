//! Sorts all that a page shows into series: the items that stand in the same kind of place.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use wrapsmith_page::{Node, Page};

use crate::item::Item;
use crate::kinship::{hash, steady_classes};

/// How many of the steps down to an item may be told apart by their position.
const POSITIONED_STEPS: usize = 4;
const LONGEST_ITEM: usize = 20_000;

/// In page order.
pub(super) type Series<'p> = Vec<Item<'p>>;

/// Ways to say where a node stands, from loose to strict. Nodes that agree in one form a series.
#[derive(Clone, Copy, Default)]
struct Address {
    /// The tags down to it.
    tags: u64,
    /// The tags and classes down to it.
    classes: u64,
    /// Its own tag and classes.
    own: u64,
    /// The tags down to it, with the positions of the last few.
    positions: [u64; POSITIONED_STEPS],
}

impl Address {
    fn step(&self, name: &str, classes: u64, position: usize) -> Self {
        let column = if matches!(name, "td" | "th") { position } else { 0 };
        let mut above = std::iter::once(self.tags).chain(self.positions);
        Self {
            tags: hash((self.tags, name, column)),
            classes: hash((self.classes, name, column, classes)),
            own: if name.starts_with(['#', '@']) {
                hash((self.own, name))
            } else {
                hash((name, classes))
            },
            positions: std::array::from_fn(|_| hash((above.next(), name, position, 0))),
        }
    }

    fn keys(&self, label: Option<&str>) -> impl Iterator<Item = u64> {
        let labelled = label.map(|label| hash((self.tags, label)));
        let general = [self.tags, self.classes, self.own, hash((self.tags, self.own))];
        general.into_iter().chain(self.positions).chain(labelled)
    }
}

struct Sorter<'a, 'p> {
    page: &'p Page,
    /// The attributes that are wanted beside links.
    attributes: &'a [&'a str],
    classes: HashMap<&'p str, u64>,
    items: Vec<Item<'p>>,
    shown: HashMap<Range<usize>, usize>,
    series: HashMap<u64, Vec<usize>>,
}

/// Every series of the page, each once.
pub(super) fn all<'p>(page: &'p Page, attributes: &[&str]) -> Vec<Series<'p>> {
    let mut sorter = Sorter {
        page,
        attributes,
        classes: HashMap::new(),
        items: Vec::new(),
        shown: HashMap::new(),
        series: HashMap::new(),
    };
    let mut pending = vec![(page.root(), Address::default())];
    while let Some((node, address)) = pending.pop() {
        sorter.sort_children(node, &address, &mut pending);
    }
    let Sorter { items, series, .. } = sorter;
    let in_order = |mut members: Vec<usize>| {
        members.sort_by_key(|&at| (items[at].shown.start, items[at].shown.end, items[at].node));
        members.dedup_by(|later, earlier| items[*later].overlaps(&items[*earlier]));
        members
    };
    let mut all: Vec<Vec<usize>> = series.into_values().map(in_order).collect();
    all.sort_unstable();
    all.dedup();
    all.iter().map(|members| members.iter().map(|&at| items[at].clone()).collect()).collect()
}

impl<'p> Sorter<'_, 'p> {
    fn sort_children(
        &mut self,
        parent: Node<'p>,
        address: &Address,
        pending: &mut Vec<(Node<'p>, Address)>,
    ) {
        let map = self.page.text_map();
        let mut positions: HashMap<&str, usize> = HashMap::new();
        let mut position = |name| *positions.entry(name).and_modify(|it| *it += 1).or_default();
        let mut has_lines = false;
        for node in parent.children() {
            if node.is_visible_text() {
                self.add_shown(
                    map.range(node.region()),
                    &address.step("#text", 0, position("#text")),
                );
            } else if node.is_element() {
                let name = node.name();
                let own = address.step(
                    name,
                    self.classes_of(node),
                    position(if node.is_cell() { "td" } else { name }),
                );
                self.add_shown(map.range(node.region()), &own);
                self.add_attributes(node, &own);
                has_lines |= name == "br";
                let is_formatting =
                    matches!(name, "font" | "b" | "i" | "u" | "em" | "strong" | "center");
                pending.push((
                    node,
                    if is_formatting { Address { tags: address.tags, ..own } } else { own },
                ));
            }
        }
        if has_lines {
            for (position, line) in parent.region().lines().into_iter().enumerate() {
                self.add_shown(map.range(line), &address.step("#line", 0, position));
            }
        }
    }

    fn classes_of(&mut self, node: Node<'p>) -> u64 {
        let steady = || hash(steady_classes(node).collect::<Vec<_>>());
        *self.classes.entry(node.attribute("class").unwrap_or("")).or_insert_with(steady)
    }

    fn add_shown(&mut self, range: Range<usize>, address: &Address) {
        if range.is_empty() || range.len() > LONGEST_ITEM {
            return;
        }
        let at = *self.shown.entry(range.clone()).or_insert_with(|| {
            self.items.push(Item::shown(self.page, range.clone()));
            self.items.len() - 1
        });
        self.file(at, address, naming_words(self.page, &range));
    }

    fn add_attributes(&mut self, element: Node<'p>, address: &Address) {
        for attribute in element.attributes() {
            let is_wanted = attribute.is_link() || self.attributes.contains(&attribute.name());
            if is_wanted && !attribute.value().trim().is_empty() {
                self.items.push(Item::attribute(attribute));
                let address = address.step(&format!("@{}", attribute.name()), 0, 0);
                let text = self.page.text_map().text_of(element.region());
                let kind = crate::looks::file_ending(attribute.value()).to_ascii_lowercase();
                self.file(self.items.len() - 1, &address, Some(text).filter(|it| it.len() < 30));
                self.series
                    .entry(hash((address.tags, kind, 0)))
                    .or_default()
                    .push(self.items.len() - 1);
            }
        }
    }

    fn file(&mut self, item: usize, address: &Address, label: Option<&str>) {
        address.keys(label).for_each(|key| self.series.entry(key).or_default().push(item));
    }
}

/// What may be the label of a text: its own start up to a colon, or the short text before it.
fn naming_words<'p>(page: &'p Page, range: &Range<usize>) -> Option<&'p str> {
    let map = page.text_map();
    let is_label = |text: &&str| text.len() <= 30 && !text.contains(char::is_numeric);
    let own = map.text()[range.clone()].split_once(':').map(|(label, _)| label).filter(is_label);
    let before = || {
        let end = map.text()[..range.start].trim_end_matches([' ', ':']).len().checked_sub(1)?;
        Some(map.text_of(map.node_at(page, end).region())).filter(is_label)
    };
    own.or_else(before)
}

/// The series, and each stretch of it that one element holds or one heading stands over.
pub(super) fn stretches<'s, 'p>(series: &'s [Item<'p>]) -> Vec<&'s [Item<'p>]> {
    let mut holders = HashSet::new();
    let mut ranges = Vec::new();
    for (at, pair) in series.windows(2).enumerate() {
        let holder = pair[0].node.common_ancestor(pair[1].node);
        if holders.insert(holder.id()) {
            let start = series[..at].partition_point(|item| !holder.contains(item.node));
            ranges
                .push(start..at + series[at..].partition_point(|item| holder.contains(item.node)));
        }
    }
    let heading = |item: &Item<'p>| item.element().region().heading();
    let mut start = 0;
    for section in series.chunk_by(|a, b| heading(a) == heading(b)) {
        ranges.push(start..start + section.len());
        start += section.len();
    }
    ranges.push(0..series.len());
    ranges.sort_by_key(|range| (range.start, range.end));
    ranges.dedup();
    ranges.into_iter().map(|range| &series[range]).collect()
}
