//! Getting to a node by a path, by its text or from its neighbours.

use std::convert::Infallible;

use wrapsmith_engine::Spot;
use wrapsmith_page::{Node, NodeId, NodeKind};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::XPath;

use super::{Inspect, Query};
use crate::analysis::{Matches, spotlit};
use crate::state::command::guarded;
use crate::state::{Intent, Refusal, State, Tab};
use crate::view::Place;
use crate::{fields, paths, places, theme};

#[derive(Clone, Copy)]
pub enum Direction {
    Parent,
    Child,
    Previous,
    Next,
}

/// An element, or a text that is not all there is to its element.
pub fn is_worth_a_row(node: Node<'_>) -> bool {
    let has_company = || node.next_sibling().or(node.previous_sibling()).is_some();
    node.is_element()
        || node.kind() == NodeKind::Text && !node.value().trim().is_empty() && has_company()
}

impl Direction {
    /// Past the last sibling it goes on with the next of an ancestor, and before the first with the parent.
    fn from(self, start: Node<'_>) -> Option<Node<'_>> {
        let node = places::shown(start);
        let parent = node.parent().filter(|parent| parent.is_element());
        let is_stop = |other: &Node<'_>| is_worth_a_row(*other);
        match self {
            Self::Parent if node != start => Some(node),
            Self::Parent => parent,
            Self::Child => node.children().find(is_stop),
            Self::Previous => node.preceding_siblings().find(is_stop).or(parent),
            Self::Next => {
                node.self_and_ancestors().flat_map(Node::following_siblings).find(is_stop)
            }
        }
    }
}

impl State {
    pub(super) fn walk(&mut self, direction: Direction) {
        let next = match &self.selection {
            Some(selection) => self.node(selection.spot.node).and_then(|node| direction.from(node)),
            None => self.path_node().or_else(|| self.page()?.locate("/html/body")),
        };
        next.map(Node::id).into_iter().for_each(|node| self.select_node(node));
    }

    /// The node under the pointer in the tree.
    pub fn pointed(&self) -> Option<NodeId> {
        self.inspection.pointed.filter(|_| self.tab == Tab::Inspect)
    }

    /// What the words in the box find; `None` until that is known.
    pub fn matches(&self) -> Option<&Matches> {
        self.inspection.matches.get(&self.words_query())
    }

    fn words_query(&self) -> Query {
        (self.inspection.words.clone(), self.analysis.subject)
    }

    pub(super) fn try_words_if_stale(&mut self) {
        let (Some((page, _)), query) = (self.shown.clone(), self.words_query()) else { return };
        if self.tab != Tab::Inspect
            || query.0.trim().is_empty()
            || !self.inspection.matches.starts(&query)
        {
            return;
        }
        let (analysis, record) = (self.analysis.clone(), self.fields.record.clone());
        self.start_job(move || {
            let records: Vec<_> =
                analysis.trace.records(&record).filter_map(|id| page.region(id)).collect();
            let matches = guarded(|| Ok::<_, Infallible>(Matches::of(&query.0, &page, &records)));
            let failed = |fault| Matches { fault: Some(fault), ..Matches::default() };
            Inspect::Tried(query, matches.unwrap_or_else(failed)).into()
        });
    }

    pub(super) fn show_matches(&mut self) {
        if let Some(matches) = self.matches().filter(|_| self.inspection.shows_matches) {
            let places = matches.found.iter().filter_map(|found| found.place.clone());
            self.spotlight = spotlit(places, theme::page::ACCENT, None).into();
        }
    }

    pub(super) fn select_match(&mut self, index: usize, part: bool) {
        let Some(matches) = self.matches() else { return };
        let keeps_part = part || matches.rule.is_some();
        if let Some(Spot { node, span }) = matches.found.get(index).and_then(|it| it.spot.clone()) {
            self.select_spot(Spot { node, span: span.filter(|_| keeps_part) });
        }
    }

    pub(in crate::state) fn compare_pins(&mut self) {
        let nodes: Vec<_> = self.pins.iter().filter_map(|id| self.node(*id)).collect();
        let path = paths::generalised(&nodes);
        let taken = |first: &Node<'_>| {
            XPath::parse(&path).ok()?.select(first.page().root().region()).ok().map(|it| it.len())
        };
        let count = nodes.first().and_then(taken).unwrap_or_default();
        self.inspection.common_path = (path, count);
    }

    /// The path that takes all the pinned nodes, if there are several, and how many it takes.
    pub fn common_path(&self) -> Option<&(String, usize)> {
        Some(&self.inspection.common_path).filter(|_| self.pins.len() > 1)
    }

    /// The field that a typed name stands for, if it can be read on this page.
    pub fn field_named(&self, name: &str) -> Option<&FieldPath> {
        let mut paths = self.fields.leaves().map(|row| &row.field.path);
        paths.find(|path| fields::name(path) == name && self.can_mark(path))
    }

    pub(super) fn cross(&mut self, place: &Place, is_record: bool) -> Result<(), Refusal> {
        let step = self.page().and_then(|page| self.analysis.guess_at(page, place, is_record));
        step.map_or(Ok(()), |step| self.reject(step))
    }

    pub fn awaits_label(&self) -> bool {
        self.intent == Intent::Label
    }

    pub(super) fn annotate(&mut self, field: &FieldPath) -> Result<(), Refusal> {
        let Some(selection) = self.selection.take() else { return Ok(()) };
        let marked = self.mark_label(field, &selection);
        self.deselect();
        self.await_next_field();
        marked
    }
}
