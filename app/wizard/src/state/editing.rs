//! Changes to the project as steps that can be undone, and those made to the DTD and the script.

use std::sync::Arc;

use wrapsmith_engine::{Project, Proposal};
use wrapsmith_schema::{EditError, FieldPath, Occurs, Schema};
use wrapsmith_script::Script;

use super::undo::History;
use super::{Draft, Due, Intent, Refusal, State, Tab, Work};
use crate::fields::Fields;
use crate::view::Document;

impl State {
    /// A change by the author, after which the rules are learned again.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Work)) -> Result<(), Refusal> {
        self.revise(Due::Relearn, |work| {
            work.is_authored = true;
            change(work);
        })
    }

    /// An edit that leaves no step to undo if it fails.
    pub(super) fn try_edit<T, E: ToString>(
        &mut self,
        change: impl FnOnce(&mut Project) -> Result<T, E>,
    ) -> Result<T, Refusal> {
        let mut project = self.project().clone();
        let result = change(&mut project).map_err(|error| error.to_string())?;
        self.edit(|work| work.project = project)?;
        Ok(result)
    }

    pub(super) fn revise(
        &mut self,
        due: Due,
        change: impl FnOnce(&mut Work),
    ) -> Result<(), Refusal> {
        self.check_no_draft()?;
        let mut work = self.next_revision(due);
        change(&mut work);
        self.history.push(work);
        self.follow_project();
        Ok(())
    }

    fn next_revision(&mut self, due: Due) -> Work {
        let present = self.history.present().clone();
        Work { revision: self.next_serial(), due: present.due.max(due), is_typed: false, ..present }
    }

    /// Any other change to the script would overwrite what the author is typing.
    pub(super) fn check_no_draft(&mut self) -> Result<(), Refusal> {
        if self.draft.is_none() {
            return Ok(());
        }
        self.tab = Tab::Rules;
        Err("the script has an error: mend it or discard the edit first".into())
    }

    pub(super) fn travel(&mut self, travel: fn(&mut History<Work>)) -> Result<(), Refusal> {
        self.check_no_draft()?;
        let mapped: Vec<_> = self
            .fields
            .leaves()
            .map(|row| row.field.path.clone())
            .filter(|path| self.is_mapped(path))
            .collect();
        travel(&mut self.history);
        // A repair puts the samples in another order.
        let is_shown = |page| self.shown.as_ref().is_some_and(|it| Arc::ptr_eq(&it.0, page));
        let shown = self.project().samples().iter().position(|it| is_shown(it.page()));
        self.sample = shown.unwrap_or(self.sample);
        self.follow_project();
        self.deselect();
        match mapped
            .into_iter()
            .find(|path| self.fields.row(path).is_some() && !self.is_mapped(path))
        {
            Some(undone) => (self.chosen, self.intent) = (Some(undone), Intent::Value),
            None => self.await_next_field(),
        }
        Ok(())
    }

    pub(super) fn show_sample(&mut self, index: usize) {
        self.sample = index;
        self.follow_project();
    }

    /// Shows a sample. A click on another kind of page is not for a field that this one has filled.
    pub(super) fn turn_to(&mut self, index: usize) {
        let kind = self.followed().cloned();
        self.show_sample(index);
        if self.followed() != kind.as_ref() {
            self.await_next_field();
        }
    }

    /// Brings what is derived from the project up to date, and drops what no longer applies.
    pub(super) fn follow_project(&mut self) {
        let project = &self.history.present().project;
        self.fields = Fields::new(project.schema());
        self.renaming.take_if(|path| self.fields.row(path).is_none());
        if self.chosen.take_if(|path| self.fields.row(path).is_none()).is_some() {
            self.intent = Intent::Select;
        }
        self.sample = self.sample.min(project.samples().len().saturating_sub(1));
        let sample = project.samples().get(self.sample);
        let shown_page = self.shown.as_ref().map(|(page, _)| Arc::as_ptr(page));
        if shown_page != sample.map(|sample| Arc::as_ptr(sample.page())) {
            self.shown = sample.map(|sample| {
                (Arc::clone(sample.page()), Document::new(sample.page(), sample.assets()).into())
            });
            (self.analysis, self.hovered) = (Arc::default(), None);
            (self.pins, self.hidden) = (Vec::new(), Vec::new());
            self.deselect();
        }
    }

    /// The chosen block, or else the record.
    pub fn parent_of_new_field(&self) -> &FieldPath {
        let is_block =
            |path: &&FieldPath| self.fields.row(path).is_some_and(|row| !row.takes_value());
        self.chosen.as_ref().filter(is_block).unwrap_or(&self.fields.record)
    }

    pub(super) fn add_field(&mut self, name: &str, repeats: bool) -> Result<(), Refusal> {
        let (name, parent) = (super::shaping::as_name(name), self.parent_of_new_field());
        let path = parent.child(&name);
        let schema = self
            .edited_schema(|schema| schema.with_field(parent, &name, Occurs::new(true, repeats)))?;
        let mark = self.selection.as_ref().and_then(|selection| self.mark_of(selection, &path));
        let (sample, is_marked) = (self.sample, mark.is_some());
        self.edit(|work| {
            work.project.set_schema(schema);
            work.unsettled.push(path.clone());
            mark.into_iter().for_each(|mark| work.project.add_mark(sample, mark));
        })?;
        self.deselect();
        (self.chosen, self.intent) = (Some(path), Intent::Value);
        if is_marked {
            self.await_next_field();
        }
        Ok(())
    }

    pub(super) fn set_occurs(&mut self, field: &FieldPath, occurs: Occurs) -> Result<(), Refusal> {
        let schema = self.edited_schema(|schema| schema.with_occurs(field, occurs))?;
        self.edit(|work| {
            work.project.set_schema(schema);
            work.unsettled.retain(|path| path != field);
        })
    }

    pub(super) fn remove_field(&mut self, field: &FieldPath) -> Result<(), Refusal> {
        let schema = self.edited_schema(|schema| schema.without_field(field))?;
        self.edit(|work| {
            work.project.clear_field(field);
            work.project.set_schema(schema);
        })
    }

    pub(super) fn clear_field(&mut self, field: FieldPath) -> Result<(), Refusal> {
        self.edit(|work| work.project.clear_field(&field))?;
        self.deselect();
        self.choose(field)
    }

    fn edited_schema(
        &self,
        edit: impl FnOnce(&Schema) -> Result<Schema, EditError>,
    ) -> Result<Schema, Refusal> {
        edit(self.project().schema()).map_err(|error| error.to_string())
    }

    /// Text that is no valid script stays a draft, and the last valid script stays in force.
    pub(super) fn edit_script(&mut self, text: String) {
        let mut work =
            Work { is_authored: true, is_typed: true, ..self.next_revision(Due::Assess) };
        let parsed = Script::parse(&text).map_err(|fault| fault.render(&text, "wrapper.wrap"));
        let checked = parsed.and_then(|script| {
            work.project.set_script(script);
            work.project.check_script().map_err(|error| error.to_string())
        });
        self.draft = checked.err().map(|fault| Draft { text, fault });
        match self.draft {
            Some(_) => return,
            None if self.history.present().is_typed && !self.history.can_redo() => {
                *self.history.present_mut() = work
            }
            None => self.history.push(work),
        }
        self.follow_project();
    }

    pub(super) fn accept(&mut self, proposal: &Proposal) -> Result<(), Refusal> {
        self.try_edit(|project| project.accept(proposal))
    }
}
