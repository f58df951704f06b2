//! Between steps of the trace and places on the page, in both directions.

use egui::Color32;
use wrapsmith_engine::{Mark, MarkKind, Sample};
use wrapsmith_page::{Node, NodeKind, Page, Region, RegionId};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnosis, Event};

use super::Analysis;
use crate::fields::{self, Fields};
use crate::view::{Caret, Look, Outline, Place};
use crate::{places, theme};

/// More outlines than this show nothing more of where a path has got to.
const MOST_SPOTLIT: usize = 2000;

impl Analysis {
    /// Boxes the records, and outlines the values and the author's marks.
    pub(super) fn outline(&mut self, sample: &Sample, fields: &Fields) {
        let page = sample.page();
        let clicks: Vec<_> =
            sample.marks().iter().filter(|it| it.kind == MarkKind::Value).collect();
        let clicked_nodes: Vec<_> =
            clicks.iter().filter_map(|it| page.node(it.spot.node)).collect();
        let mut outlines = Vec::new();
        for (index, step) in self.trace.steps.iter().enumerate() {
            let Some(region) = self.region_of(page, index) else { continue };
            let (look, is_guess) = match &step.event {
                Event::Enter { kept: true, .. }
                    if fields.row(&step.field).is_some_and(|row| row.field.repeats()) =>
                {
                    (Look::Record, !clicked_nodes.iter().any(|node| region.contains(*node)))
                }
                Event::Value { .. }
                    if clicks.iter().any(|it| self.is_marked_by(page, index, it)) =>
                {
                    self.clicked.push(index);
                    continue;
                }
                Event::Value { .. } => (Look::Inferred, true),
                _ => continue,
            };
            let outline = |place| Outline::new(place, look, fields.colour(&step.field));
            outlines
                .extend(self.place_of(page, index).map(|it| Outline { is_guess, ..outline(it) }));
        }
        let links = self.links.iter().map(|(link, _)| Place::Nodes([*link; 2]));
        outlines
            .extend(links.map(|place| Outline::new(place, Look::Inferred, theme::page::ACCENT)));
        outlines.extend(sample.marks().iter().filter_map(|mark| {
            let (look, colour) = match mark.kind {
                // The link of a `follow` is no field of the DTD.
                MarkKind::Value if fields.row(&mark.field).is_none() => {
                    (Look::Clicked, theme::page::ACCENT)
                }
                MarkKind::Value => (Look::Clicked, fields.colour(&mark.field)),
                MarkKind::Label => (Look::Label, fields.colour(&mark.field)),
                MarkKind::NotValue | MarkKind::NotRecord => (Look::Rejected, theme::page::ERROR),
            };
            Some(Outline::new(places::of_spot(page, &mark.spot)?, look, colour))
        }));
        self.outlines = outlines.into();
    }

    /// A step's value as it stands on the page, before a filter such as `number` rewrote it.
    fn text_found(&self, page: &Page, index: usize) -> Option<String> {
        let Event::Value { part, .. } = &self.trace.steps[index].event else { return None };
        let whole = self.region_of(page, index)?.value();
        match part.clone() {
            Some(part) => whole.get(part).map(Into::into),
            None => Some(whole),
        }
    }

    /// Whether a mark is on the very value that a step gave.
    pub fn is_marked_by(&self, page: &Page, index: usize, mark: &Mark) -> bool {
        if mark.field != self.trace.steps[index].field {
            return false;
        }
        let Some((region, node)) = self.region_of(page, index).zip(page.node(mark.spot.node))
        else {
            return false;
        };
        (region.contains(node) || node.contains(region.first()))
            && places::value_at(page, &mark.spot) == self.text_found(page, index)
    }

    fn place_of(&self, page: &Page, index: usize) -> Option<Place> {
        let region = self.region_of(page, index)?;
        Some(match &self.trace.steps[index].event {
            Event::Value { part, .. } => places::of_value(region, part.clone()),
            _ => places::around(region),
        })
    }

    /// The nodes of a step. One that has none shows those that it was working on.
    pub fn spotlight(&self, page: &Page, index: usize, colour: Color32) -> Vec<Outline> {
        let steps = &self.trace.steps;
        let step = &steps[index];
        let nodes_at = |index: usize| match &steps[index].event {
            Event::Nodes { nodes, .. } => nodes
                .iter()
                .take(MOST_SPOTLIT)
                .filter_map(|id| page.region(*id))
                .map(places::around)
                .collect(),
            _ => Vec::from_iter(self.place_of(page, index)),
        };
        let is_at_work = matches!(step.event, Event::Filter { .. } | Event::Label { .. });
        let is_source = |earlier: &usize| match steps[*earlier].event {
            Event::Nodes { .. } => is_at_work && steps[*earlier].field == step.field,
            Event::Enter { .. } => step.field.parent().as_ref() == Some(&steps[*earlier].field),
            _ => false,
        };
        let (mut found, mut caption) = (nodes_at(index), fields::name(&step.field).to_owned());
        if found.is_empty() {
            found = (0..index).rfind(is_source).map(nodes_at).unwrap_or_default();
            caption += if is_at_work { "" } else { ": nothing here" };
        }
        spotlit(found, colour, Some(caption))
    }

    /// All the values of a field, or all the elements of a block.
    pub fn field_spotlight(&self, page: &Page, field: &FieldPath, colour: Color32) -> Vec<Outline> {
        let steps = self.trace.steps.iter().enumerate();
        let own = steps.filter(|(_, step)| super::gives_output(step) && step.field == *field);
        spotlit(own.filter_map(|(index, _)| self.place_of(page, index)), colour, None)
    }

    /// The nearest match of an empty rule, and the last nodes that it had.
    pub fn loss_spotlight(page: &Page, diagnosis: &Diagnosis) -> Vec<Outline> {
        let Some(cause) = diagnosis.causes.first() else { return Vec::new() };
        let place =
            |id: &RegionId| page.region(*id).filter(|it| it.parent().is_some()).map(places::around);
        let nearest = cause.nearest.as_ref().and_then(|nearest| nearest.region);
        let left = cause.left.iter().filter(|id| Some(**id) != nearest).filter_map(place);
        let mut outlines = spotlit(
            nearest.iter().filter_map(place),
            theme::page::GOOD,
            Some("nearest match".into()),
        );
        let caption = outlines.is_empty().then(|| "lost from here".into());
        outlines.extend(spotlit(left, theme::page::WARNING, caption));
        outlines
    }

    /// The inferred value or the record that is outlined at exactly this place.
    pub fn guess_at(&self, page: &Page, place: &Place, is_record: bool) -> Option<usize> {
        let node = page.node(match place {
            Place::Nodes([first, _]) => *first,
            Place::Text([start, _]) => start.node,
        })?;
        (0..self.trace.steps.len()).rfind(|&index| {
            let is_near = |it: Region<'_>| it.contains(node) || node.contains(it.first());
            super::gives_output(&self.trace.steps[index])
                && self.value_of(index).is_none() == is_record
                && self.region_of(page, index).is_some_and(is_near)
                && self.place_of(page, index).as_ref() == Some(place)
                && !self.is_clicked(index)
        })
    }

    /// The steps that gave the values at a click, and then the records around it, innermost first.
    pub fn steps_under(&self, node: Node<'_>, caret: Option<Caret>) -> Vec<usize> {
        let page = node.page();
        // The caret is only the nearest text, which counts if it is the clicked node's own.
        let caret = caret.filter(|caret| {
            page.node(caret.node).is_some_and(|text| text == node || text.parent() == Some(node))
        });
        let is_under = |index: &usize| {
            let Some(region) = self.region_of(page, *index) else { return false };
            match &self.trace.steps[*index].event {
                Event::Enter { kept, .. } => {
                    *kept && region.parent().is_some() && region.contains(node)
                }
                _ if region.first().kind() == NodeKind::Attribute => {
                    places::shown(region.first()).contains(node)
                }
                _ if !region.contains(node) && !node.contains(region.first()) => false,
                Event::Value { part: None, .. } if region.contains(node) => true,
                Event::Value { text, .. } if page.text_map().text_of(node.region()) == text => true,
                _ => caret.is_some_and(|caret| {
                    self.place_of(page, *index).is_some_and(|place| places::touches(&place, caret))
                }),
            }
        };
        let mut steps: Vec<_> = (0..self.trace.steps.len()).rev().filter(is_under).collect();
        steps.sort_by_key(|index| self.value_of(*index).is_none());
        steps.dedup_by_key(|index| &self.trace.steps[*index].field);
        steps
    }
}

/// The first of them carries the caption.
pub fn spotlit(
    places: impl IntoIterator<Item = Place>,
    colour: Color32,
    mut caption: Option<String>,
) -> Vec<Outline> {
    let outline =
        |place| Outline { caption: caption.take(), ..Outline::new(place, Look::Spotlight, colour) };
    places.into_iter().map(outline).collect()
}
