//! Pointing at the page: the hovered node, the selection, pins, and what the spotlight is on.

use std::sync::Arc;

use wrapsmith_engine::Spot;
use wrapsmith_page::{Node, NodeId, Page};

use super::{Effect, State, Take};
use crate::paths::Notation;
use crate::view::{Caret, Look, Outline, Pick};
use crate::{places, theme};

/// A click that has not been given to a field.
pub struct Selection {
    /// What was clicked or dragged over.
    pub spot: Spot,
    pub caret: Option<Caret>,
    /// Where the click was: see [`Pick::at`].
    pub at: Option<[f32; 2]>,
    /// `None` if there is nothing to take.
    pub take: Option<Take>,
    /// Whether the author chose `take`, which a field then does not overrule.
    pub is_take_chosen: bool,
    /// The steps of the trace that gave the values and records lying here.
    pub steps: Vec<usize>,
    /// The elements that lie under the clicked one, where the pointer cannot get.
    pub covered: Vec<NodeId>,
}

impl Selection {
    /// Where the value lies that `take` gives here.
    pub fn source(&self, page: &Page, take: Take) -> Option<Spot> {
        let node = take.source(page.node(self.spot.node)?)?.id();
        Some(Spot { node, span: self.spot.span.clone().filter(|_| node == self.spot.node) })
    }

    /// The nearest element that holds more text than is selected.
    pub fn wider(&self, page: &Page) -> Option<NodeId> {
        let node = page.node(self.spot.node)?;
        let length = |node: Node<'_>| page.text_map().range(node.region()).len();
        let selected = self.spot.span.as_ref().map_or(length(node), |span| span.len());
        node.self_and_ancestors()
            .find(|around| around.is_element() && length(*around) > selected)
            .map(Node::id)
    }

    pub fn value(&self, page: &Page) -> String {
        let source = self.take.and_then(|take| self.source(page, take));
        source.and_then(|spot| places::value_at(page, &spot)).unwrap_or_default()
    }
}

impl State {
    /// The values and records under a selection that can be right or wrong. A mere group of fields cannot.
    pub fn to_judge(&self, selection: &Selection) -> impl Iterator<Item = usize> {
        selection.steps.iter().copied().filter(|&step| {
            let row = self.fields.row(&self.analysis.trace.steps[step].field);
            self.analysis.value_of(step).is_some() || row.is_some_and(|row| row.field.repeats())
        })
    }

    pub(super) fn hover(&mut self, node: Option<NodeId>) {
        self.is_pointer_on_page = node.is_some();
        self.hovered = node.or(self.hovered);
    }

    pub(super) fn selection_of(&mut self, pick: &Pick) -> Option<Selection> {
        let dragged =
            pick.caret.zip(pick.to).and_then(|(from, to)| places::dragged(self.page()?, from, to));
        let spot = dragged.map_or(Spot { node: pick.node, span: None }, |(node, span)| Spot {
            node: node.id(),
            span: Some(span),
        });
        self.new_selection(spot, pick.caret, Some(pick.at))
    }

    fn new_selection(
        &mut self,
        spot: Spot,
        caret: Option<Caret>,
        at: Option<[f32; 2]>,
    ) -> Option<Selection> {
        let node = self.node(spot.node)?;
        let steps = self.analysis.steps_under(node, caret);
        let take = Take::likeliest(node);
        let is_take_chosen = take == Some(Take::Attribute);
        Some(Selection { spot, caret, at, take, is_take_chosen, steps, covered: Vec::new() })
    }

    pub(super) fn select_node(&mut self, node: NodeId) {
        self.select_spot(Spot { node, span: None });
    }

    pub(super) fn select_spot(&mut self, spot: Spot) {
        let at = self.selection.as_ref().and_then(|selection| selection.at);
        if let Some(selection) = self.new_selection(spot, None, at) {
            self.select(selection);
        }
    }

    pub(super) fn select(&mut self, selection: Selection) {
        let place = match selection.spot.span {
            Some(_) => self.page().and_then(|page| places::of_spot(page, &selection.spot)),
            None => self.node(selection.spot.node).map(|node| places::around(node.region())),
        };
        self.deselect();
        self.spotlight = place
            .into_iter()
            .map(|place| Outline::new(place, Look::Spotlight, theme::page::ACCENT))
            .collect();
        self.hovered = Some(selection.spot.node);
        self.selection = Some(selection);
    }

    pub(super) fn deselect(&mut self) {
        (self.selection, self.step, self.spotlight) = (None, None, Arc::from([]));
        self.inspection.lose_focus();
    }

    /// A new trace has other steps.
    pub(super) fn look_under_selection(&mut self) {
        if let (Some(selection), Some((page, _))) = (&mut self.selection, &self.shown) {
            let node = page.node(selection.spot.node);
            selection.steps = node
                .map(|node| self.analysis.steps_under(node, selection.caret))
                .unwrap_or_default();
        }
        self.follow_analysis();
    }

    pub(super) fn copy_path(&mut self, node: NodeId, notation: Notation) {
        if let Some(path) = self.node(node).map(|node| notation.path(node)) {
            self.tell(format!("Copied {path}"));
            self.effects.push(Effect::Copy(path));
        }
    }

    pub(super) fn toggle_pin(&mut self, node: NodeId) {
        match self.pins.iter().position(|pin| *pin == node) {
            Some(index) => _ = self.pins.remove(index),
            None => self.pins.push(node),
        }
        self.compare_pins();
    }

    pub(super) fn hide_selection(&mut self) {
        let node = self.selection.as_ref().and_then(|selection| self.node(selection.spot.node));
        self.hidden.extend(node.map(|node| places::shown(node).id()));
        self.deselect();
    }

    /// Scrolls to the record in question. A click there then answers it.
    pub(super) fn show_question(&mut self) {
        let Some(question) = self.question().cloned() else { return };
        self.show_sample(question.page);
        self.deselect();
        self.await_field(question.field);
        let place = self.page().and_then(|page| page.region(question.region)).map(places::around);
        let outline = |place| Outline {
            caption: Some("Is this right?".into()),
            ..Outline::new(place, Look::Spotlight, theme::page::WARNING)
        };
        self.spotlight = place.into_iter().map(outline).collect();
    }
}
