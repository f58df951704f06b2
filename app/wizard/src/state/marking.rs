//! From clicks to marks.

use wrapsmith_engine::{Mark, MarkKind, Spot};
use wrapsmith_page::{Node, NodeKind, Page};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Event;

use super::{Intent, Refusal, Selection, State, Take};
use crate::view::Pick;
use crate::{fields, places, words};

fn mark(field: &FieldPath, kind: MarkKind, spot: Spot) -> Mark {
    Mark { field: field.clone(), kind, spot, example: Vec::new() }
}

impl State {
    /// A click goes to the field that waits for one, unless it is on a value that is lit already:
    /// then it may be meant to reject that, so the author is asked.
    pub(super) fn pick(&mut self, pick: &Pick) -> Result<(), Refusal> {
        let Some(selection) = self.selection_of(pick) else { return Ok(()) };
        let field = self.chosen.clone().filter(|_| !pick.menu);
        match (field, self.intent) {
            (_, Intent::Next | Intent::Follow) if !pick.menu => return self.pick_link(selection),
            (Some(field), Intent::Label) => return self.mark_label(&field, &selection),
            (Some(field), Intent::Value) if !self.is_signpost(&selection, &field) => {
                let mark = self.mark_of(&selection, &field);
                if let Some(mark) = mark.filter(|mark| !self.is_lit(&selection, &mark.spot)) {
                    return self.mark_value(mark);
                }
            }
            _ => {}
        }
        self.select(selection);
        Ok(())
    }

    /// Whether the selection lies on a value, and `spot` is neither a part nor a link of that.
    fn is_lit(&self, selection: &Selection, spot: &Spot) -> bool {
        let Some((page, node)) = self.page().zip(self.node(spot.node)) else { return false };
        let value = places::value_at(page, spot).unwrap_or_default();
        let is_attribute = |node: Node<'_>| node.kind() == NodeKind::Attribute;
        let is_same = |step: &usize| match &self.analysis.trace.steps[*step].event {
            Event::Value { text, .. } if is_attribute(node) => *text == value,
            Event::Value { text, region, .. } => {
                text.len() <= value.len()
                    && !region.and_then(|id| page.node(id.first())).is_some_and(is_attribute)
            }
            _ => false,
        };
        spot.span.is_none() && selection.steps.iter().any(is_same)
    }

    /// The mark that gives the selection to a field.
    pub(super) fn mark_of(&self, selection: &Selection, field: &FieldPath) -> Option<Mark> {
        let page = self.page()?;
        let is_told = selection.is_take_chosen || selection.spot.span.is_some();
        if let Some(node) = self.namesake_attribute(selection, field).filter(|_| !is_told) {
            return Some(mark(field, MarkKind::Value, Spot { node: node.id(), span: None }));
        }
        let wanted = Some(self.take_of(field))
            .filter(|take| !is_told && (*take != Take::Text || self.takes.contains_key(field)));
        let spot = wanted
            .into_iter()
            .chain(selection.take)
            .find_map(|take| selection.source(page, take))?;
        Some(mark(field, MarkKind::Value, spot))
    }

    /// For a field that takes an attribute, the one of that name in or around the selection.
    fn namesake_attribute(&self, selection: &Selection, field: &FieldPath) -> Option<Node<'_>> {
        let (_, marked) = self.value_marks(field).find(|it| Take::of(it.1) == Take::Attribute)?;
        let node = self.node(selection.spot.node)?;
        node.self_and_ancestors()
            .chain(node.descendants())
            .find_map(|it| it.attribute_node(marked.name()))
    }

    fn mark_value(&mut self, mark: Mark) -> Result<(), Refusal> {
        let (field, sample) = (mark.field.clone(), self.sample);
        let is_correction = self.is_mapped(&field);
        let mut holders = std::iter::successors(Some(field.clone()), FieldPath::parent);
        let is_single =
            !holders.any(|path| self.fields.row(&path).is_some_and(|row| row.field.repeats()));
        let page = self.project().samples()[sample].page().clone();
        let spot = mark.spot.clone();
        // A click on more or less of the same text corrects the earlier one, as does any second
        // click for a value that a page has once.
        self.add_mark(mark, |on, old| {
            let is_earlier = on == sample && old.field == field && old.kind == MarkKind::Value;
            is_earlier && (is_single || places::overlap(&page, &old.spot, &spot))
        })?;
        self.await_field(field);
        if !is_correction {
            self.await_next_field();
        }
        Ok(())
    }

    pub(super) fn mark_label(
        &mut self,
        field: &FieldPath,
        selection: &Selection,
    ) -> Result<(), Refusal> {
        if !self.node(selection.spot.node).is_some_and(|node| node.region().has_text()) {
            return Err("an annotation is a text: click the words that name the value".into());
        }
        self.add_mark(mark(field, MarkKind::Label, selection.spot.clone()), |_, old| {
            old.field == *field && old.kind == MarkKind::Label
        })?;
        self.intent = Intent::Select;
        Ok(())
    }

    fn add_mark(
        &mut self,
        mark: Mark,
        replaces: impl Fn(usize, &Mark) -> bool,
    ) -> Result<(), Refusal> {
        if !self.can_mark(&mark.field) {
            let (name, page) = (fields::name(&mark.field), self.page_name(self.followed()));
            return Err(format!("{name} cannot be read on the {page}: go back to the list"));
        }
        let sample = self.sample;
        self.edit(|work| {
            work.declined.retain(|proposal| proposal.field != mark.field);
            work.project.remove_marks(replaces);
            work.project.add_mark(sample, mark);
        })?;
        self.deselect();
        Ok(())
    }

    pub(super) fn choose(&mut self, field: FieldPath) -> Result<(), Refusal> {
        let takes_value = self.fields.row(&field).is_some_and(fields::Row::takes_value);
        match self.selection.as_ref().and_then(|selection| self.mark_of(selection, &field)) {
            Some(mark) if takes_value => self.mark_value(mark)?,
            _ => {
                // A click on this page would take the field away from its own.
                let own_page = self.rule(&field).map(|_| self.script().page_of(&field));
                if let Some(sample) = own_page.and_then(|page| self.sample_of(page.as_ref())) {
                    self.show_sample(sample);
                }
                self.show_field(field.clone());
                self.await_field(field)
            }
        }
        Ok(())
    }

    pub(super) fn await_field(&mut self, field: FieldPath) {
        let takes_value = self.fields.row(&field).is_some_and(fields::Row::takes_value);
        self.intent = if takes_value { Intent::Value } else { Intent::Select };
        self.chosen = Some(field);
    }

    /// Goes on from the chosen field to the next that has nothing yet.
    pub(super) fn await_next_field(&mut self) {
        let paths = self
            .fields
            .leaves()
            .filter(|row| row.field.default_value().is_none() && self.can_mark(&row.field.path))
            .map(|row| &row.field.path);
        let from_chosen = paths.clone().skip_while(|path| Some(*path) != self.chosen.as_ref());
        let next = from_chosen
            .chain(paths)
            .find(|path| !self.is_mapped(path) && !self.skipped.contains(path));
        match next.cloned() {
            Some(field) => self.await_field(field),
            None => self.intent = Intent::Select,
        }
    }

    pub(super) fn skip_field(&mut self) {
        self.skipped.extend(self.chosen.clone());
        self.await_next_field();
    }

    /// Applies to the selection, or else to the chosen field and the clicks that it already has.
    pub(super) fn set_take(&mut self, take: Take) -> Result<(), Refusal> {
        if let Some(selection) = &mut self.selection {
            (selection.take, selection.is_take_chosen) = (Some(take), true);
            return Ok(());
        }
        let Some(field) = self.chosen.clone() else { return Ok(()) };
        let mut moved = Vec::new();
        for (sample, node) in self.value_marks(&field) {
            let lack = || {
                format!(
                    "what you clicked for {} has no {}",
                    fields::name(&field),
                    take.name().to_lowercase()
                )
            };
            let spot = Spot { node: take.source(node).ok_or_else(lack)?.id(), span: None };
            moved.push((sample, mark(&field, MarkKind::Value, spot)));
        }
        if !moved.is_empty() {
            self.edit(|work| {
                work.project.remove_marks(|_, old| old.field == field);
                moved.into_iter().for_each(|(sample, mark)| work.project.add_mark(sample, mark));
            })?;
        }
        self.takes.insert(field, take);
        Ok(())
    }

    pub(super) fn confirm(&mut self, step: usize) -> Result<(), Refusal> {
        match self.value_mark(step, MarkKind::Value) {
            Some(mark) => self.add_mark(mark, |_, _| false),
            None => Ok(()),
        }
    }

    /// The author's own clicks on what is now rejected go too.
    pub(super) fn reject(&mut self, index: usize) -> Result<(), Refusal> {
        let (Some((page, _)), analysis, sample) =
            (self.shown.clone(), self.analysis.clone(), self.sample)
        else {
            return Ok(());
        };
        let Some(step) = analysis.trace.steps.get(index) else { return Ok(()) };
        let Some(region) = analysis.region_of(&page, index) else { return Ok(()) };
        let selected = self.selection.as_ref().and_then(|it| page.node(it.spot.node));
        let inside =
            selected.filter(|node| region.contains(*node)).or(region.visible_texts().next());
        let spot = Spot { node: inside.unwrap_or(region.first()).id(), span: None };
        let record = || mark(&step.field, MarkKind::NotRecord, spot);
        let rejection = self.value_mark(index, MarkKind::NotValue).unwrap_or_else(record);
        let is_within = |old: &Mark| match step.event {
            Event::Value { .. } => analysis.is_marked_by(&page, index, old),
            _ => {
                old.field.starts_with(&step.field)
                    && page.node(old.spot.node).is_some_and(|node| region.contains(node))
            }
        };
        self.add_mark(rejection, |on, old| {
            on == sample && old.kind == MarkKind::Value && is_within(old)
        })?;
        let what = analysis.value_of(index).map_or("this".into(), words::quoted);
        self.tell(format!(
            "Rejected {what} as {}. Ctrl+Z takes that back.",
            fields::name(&step.field)
        ));
        Ok(())
    }

    fn value_mark(&self, index: usize, kind: MarkKind) -> Option<Mark> {
        let step = self.analysis.trace.steps.get(index)?;
        let Event::Value { region, part, .. } = &step.event else { return None };
        Some(mark(
            &step.field,
            kind,
            places::spot_of(self.page()?.region((*region)?)?, part.clone())?,
        ))
    }

    pub(super) fn unmark(&mut self) -> Result<(), Refusal> {
        let (Some((page, _)), Some(selection)) = (self.shown.clone(), &self.selection) else {
            return Ok(());
        };
        let (spot, sample) = (selection.spot.clone(), self.sample);
        self.edit(|work| {
            work.project.remove_marks(|on, mark| on == sample && touches(&page, mark, &spot))
        })?;
        self.deselect();
        self.await_next_field();
        Ok(())
    }

    pub fn is_marked(&self, selection: &Selection) -> bool {
        let sample = self.project().samples().get(self.sample);
        sample.is_some_and(|sample| {
            sample.marks().iter().any(|mark| touches(sample.page(), mark, &selection.spot))
        })
    }
}

fn touches(page: &Page, mark: &Mark, spot: &Spot) -> bool {
    let Some((marked, clicked)) = page.node(mark.spot.node).zip(page.node(spot.node)) else {
        return false;
    };
    places::shown(marked).contains(clicked) || marked.parent() == Some(clicked)
}
