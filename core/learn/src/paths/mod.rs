//! Proposes paths from a record to a place. A generator is one file and one line in [`GENERATORS`];
//! it need not check what it proposes.

mod across;
mod beside;
mod descent;
mod labelled;
mod outside;
mod sections;
mod spanning;
pub(crate) mod steps;

use std::cmp::Ordering;
use std::rc::Rc;

use wrapsmith_page::{Node, NodeKind, Region};

use crate::places::Place;
use crate::vocabulary::Vocabulary;
pub(crate) use across::MOST_ROWS;
pub(crate) use descent::{descents, relative};

/// A piece of a rule, and its cost: how likely it is to break, or to have fitted by chance. An
/// attribute that names the field costs about 0.2, any other class 0.8, a position on the page 1.5.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Proposal {
    pub text: String,
    pub cost: f32,
    /// The label that the path starts at.
    pub label: Option<Rc<str>>,
}

impl Proposal {
    pub fn new(text: impl Into<String>, cost: f32) -> Self {
        Self { text: text.into(), cost, label: None }
    }

    pub fn then(&self, next: &Self) -> Self {
        let text = [self.text.as_str(), &next.text].concat();
        Self { text, cost: self.cost + next.cost, label: self.label.clone() }
    }

    pub fn dearer(self, by: f32) -> Self {
        Self { cost: self.cost + by, ..self }
    }

    /// Cheapest first; the text settles ties, so that learning always gives the same rules.
    pub fn by_cost(a: &Self, b: &Self) -> Ordering {
        a.cost
            .total_cmp(&b.cost)
            .then_with(|| (a.text.len(), &a.text).cmp(&(b.text.len(), &b.text)))
    }
}

/// The `most` cheapest, each text once.
pub(crate) fn cheapest(mut proposals: Vec<Proposal>, most: usize) -> Vec<Proposal> {
    proposals.sort_by(|a, b| a.text.cmp(&b.text).then(a.cost.total_cmp(&b.cost)));
    proposals.dedup_by(|a, b| a.text == b.text);
    proposals.sort_by(Proposal::by_cost);
    proposals.truncate(most);
    proposals
}

/// What is known of the thing that a path is to select.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub vocabulary: Vocabulary,
    /// Words that may stand with each such thing.
    pub cues: Vec<String>,
    pub repeats: bool,
    /// No other record will show whether the path holds, so only its meaning speaks for it.
    pub is_alone: bool,
    /// Texts that differ from record to record, and so are no labels.
    pub data: Vec<String>,
}

pub(crate) struct Target<'a, 'p> {
    pub record: Region<'p>,
    pub place: &'a Place<'p>,
    pub hints: &'a Hints,
}

impl<'p> Target<'_, 'p> {
    fn is_inside(&self) -> bool {
        self.place.is_in(self.record)
    }

    /// The nodes whose text is the value, then the nearest ones that hold more; each with its cost.
    fn holders(&self) -> Vec<(Node<'p>, f32)> {
        let node = self.place.node;
        if !self.place.is_visible() {
            return vec![(node, 0.0)];
        }
        let map = node.page().text_map();
        let size = |node: Node| map.range(node.region()).len();
        let mut holders = Vec::new();
        let (mut widenings, mut last_size) = (0, size(node));
        for holder in node.self_and_ancestors().take_while(|holder| holder.name() != "body").take(8)
        {
            widenings += usize::from(size(holder) > last_size);
            last_size = size(holder);
            let outgrows = holder.contains(self.record.first()) && !self.record.contains(holder);
            // A list with one item has that item's text, but it is not an item.
            let is_list = self.hints.repeats
                && holder != node
                && matches!(holder.name(), "ul" | "ol" | "dl" | "tbody");
            // An object of JSON with one member may gain others.
            let is_object = node.page().is_json() && holder.children().any(Node::is_element);
            if is_list
                || is_object
                || widenings > 2
                || (widenings > 0 && last_size > size(node) + 600)
                || outgrows
            {
                break;
            }
            let is_all_of_parent = holder.parent().is_some_and(|parent| size(parent) == last_size);
            let is_needless_text = holder.kind() == NodeKind::Text && is_all_of_parent;
            holders
                .push((holder, 0.2 * widenings as f32 + if is_needless_text { 0.8 } else { 0.0 }));
        }
        holders
    }

    /// `start`, then each way down from the region that it selects to a holder of the value.
    fn via(&self, start: &Proposal, region: Region<'p>, most: usize) -> Vec<Proposal> {
        let mut ways = Vec::new();
        if self.place.is_visible()
            && self.place.is_in(region)
            && (self.is_inside() || !region.covers(self.record))
        {
            ways.push(start.clone());
        }
        for (holder, cost) in
            self.holders().into_iter().filter(|(holder, _)| region.contains(*holder))
        {
            ways.extend(
                descents(region, holder, self.hints).iter().map(|way| start.then(way).dearer(cost)),
            );
        }
        cheapest(ways, most)
    }
}

type Generator = for<'a, 'p> fn(&Target<'a, 'p>) -> Vec<Proposal>;

const GENERATORS: &[Generator] = &[
    descent::propose,
    labelled::propose,
    beside::propose,
    spanning::propose,
    sections::propose,
    outside::propose,
    across::propose,
];

pub(crate) fn propose(target: &Target<'_, '_>) -> Vec<Proposal> {
    GENERATORS.iter().flat_map(|generator| generator(target)).collect()
}
