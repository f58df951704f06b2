//! What the panels and the view ask of the state.

use std::sync::Arc;

use wrapsmith_engine::{Confidence, FollowId, LearnedRule, MarkKind, Project, Proposal, Question};
use wrapsmith_page::{Node, NodeId, Page};
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::RuleBody;

use super::{Intent, State, Take};
use crate::typed::Slot;
use crate::view::{Aim, Scene};
use crate::{fields, theme};

impl State {
    pub(super) fn project(&self) -> &Project {
        &self.history.present().project
    }

    pub fn schema(&self) -> &Schema {
        self.project().schema()
    }

    pub fn page(&self) -> Option<&Page> {
        self.shared_page().map(Arc::as_ref)
    }

    pub fn shared_page(&self) -> Option<&Arc<Page>> {
        self.shown.as_ref().map(|(page, _)| page)
    }

    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        self.page()?.node(id)
    }

    /// The node whose path shows. A selection comes back when the pointer leaves the page.
    pub fn path_node(&self) -> Option<Node<'_>> {
        let selected = self.selection.as_ref().filter(|_| !self.is_pointer_on_page);
        self.node(selected.map(|selection| selection.spot.node).or(self.hovered)?)
    }

    pub fn scene(&self) -> Option<Scene> {
        let (_, document) = self.shown.as_ref()?;
        let awaited = self.awaited();
        let caption = awaited.map(|field| match self.intent {
            Intent::Label => format!("annotation of {}", fields::name(field)),
            _ => fields::name(field).into(),
        });
        let caption = match self.intent {
            Intent::Next => Some("next page".into()),
            Intent::Follow => Some("follow".into()),
            _ => caption,
        };
        Some(Scene {
            document: Arc::clone(document),
            outlines: Arc::clone(&self.analysis.outlines),
            spotlight: Arc::clone(&self.spotlight),
            anchors: Arc::default(),
            aim: Aim {
                colour: awaited.map_or(theme::page::ACCENT, |field| self.fields.colour(field)),
                caption,
            },
            hidden: self.hidden.clone(),
            shaded: self.dialog.is_some(),
        })
    }

    pub fn title(&self) -> String {
        let name = self.folder.as_ref().and_then(|folder| folder.file_name());
        let sign = if self.is_unsaved() { "● " } else { "" };
        format!(
            "{sign}{} – Wrapsmith",
            name.map_or("Untitled".into(), |name| name.to_string_lossy())
        )
    }

    /// Where each sample came from.
    pub fn sample_names(&self) -> impl Iterator<Item = String> {
        self.project().samples().iter().map(|sample| {
            let typed = self.sources.get(sample.name()).cloned();
            typed
                .or_else(|| sample.page().address().map(ToString::to_string))
                .unwrap_or_else(|| sample.name().into())
        })
    }

    /// The index and the short name of each sample of one kind of page.
    pub fn samples_of(&self, kind: Option<&FollowId>) -> Vec<(usize, &str)> {
        let samples = self.project().samples().iter().enumerate();
        samples.filter(|(_, it)| it.followed() == kind).map(|(at, it)| (at, it.name())).collect()
    }

    pub fn sample_index(&self) -> usize {
        self.sample
    }

    pub fn is_busy(&self) -> bool {
        self.repairing.as_ref().is_some_and(|it| it.is_working())
            || self.watching.as_ref().is_some_and(|it| it.is_working())
            || self.is_analysing
            || self.is_assessing
            || self.is_writing
            || self.inspection.is_working()
            || self.opening.is_some()
            || self.site.is_loading()
            || self.browsing.is_taking()
            || self.verdicts.is_judging
            || self.cleaner.is_surveying
            || self.offering.is_working()
    }

    /// Merely to have opened a page or a DTD is no work to lose.
    pub fn is_unsaved(&self) -> bool {
        let work = self.history.present();
        self.draft.is_some()
            || self.typed.slots().any(Slot::is_savable)
            || (work.revision != self.saved_revision && (work.is_authored || self.folder.is_some()))
    }

    /// Saving does not keep the text of a form.
    pub(super) fn has_work_to_lose(&self) -> bool {
        self.is_unsaved() || self.typed.slots().next().is_some()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Whether there is anything to run, or will be once the learner has seen the marks.
    pub fn has_rules(&self) -> bool {
        let project = self.project();
        project.script().fields().len() > 1
            || project.samples().iter().any(|sample| !sample.marks().is_empty())
            || self.navigates()
            || self.rule(&project.schema().root().path).is_some()
    }

    pub fn script_text(&self) -> &str {
        self.draft.as_ref().map_or(self.project().script().source(), |draft| &draft.text)
    }

    pub fn script_fault(&self) -> Option<&str> {
        self.draft
            .as_ref()
            .map(|draft| draft.fault.as_str())
            .or(self.analysis.script_fault.as_deref())
    }

    /// The field that the next click is for.
    pub fn awaited(&self) -> Option<&FieldPath> {
        let is_for_field = matches!(self.intent, Intent::Value | Intent::Label);
        self.chosen.as_ref().filter(|_| is_for_field && self.shown.is_some())
    }

    pub fn rule(&self, field: &FieldPath) -> Option<&str> {
        self.project().script().rule(field)
    }

    pub fn annotation(&self, field: &FieldPath) -> Option<String> {
        RuleBody::parse(self.rule(field)?).ok()?.annotation().map(Into::into)
    }

    pub(super) fn is_mapped(&self, field: &FieldPath) -> bool {
        self.rule(field).is_some() || self.value_marks(field).next().is_some()
    }

    /// The nodes clicked for a field, each with the index of its sample.
    pub(super) fn value_marks(&self, field: &FieldPath) -> impl Iterator<Item = (usize, Node<'_>)> {
        self.project().samples().iter().enumerate().flat_map(move |(index, sample)| {
            let marks = sample
                .marks()
                .iter()
                .filter(move |mark| mark.field == *field && mark.kind == MarkKind::Value);
            marks.filter_map(move |mark| Some((index, sample.page().node(mark.spot.node)?)))
        })
    }

    pub fn take_of(&self, field: &FieldPath) -> Take {
        let marked = self.value_marks(field).next().map(|(_, node)| Take::of(node));
        marked.or(self.takes.get(field).copied()).unwrap_or_else(|| Take::for_field(field))
    }

    /// `None` if the rule in force is not the learner's.
    fn learned(&self, field: &FieldPath) -> Option<&LearnedRule> {
        let mut rules = self.history.present().lesson.rules.iter();
        rules.find(|rule| rule.field == *field && Some(rule.body.as_str()) == self.rule(field))
    }

    pub fn confidence(&self, field: &FieldPath) -> Option<Confidence> {
        self.learned(field).filter(|_| self.misfit().is_none()).map(|rule| rule.confidence)
    }

    /// The marks that a field's rule does not honour, in words.
    pub fn unmet(&self, field: &FieldPath) -> &[String] {
        self.learned(field).map_or(&[], |rule| &rule.unmet)
    }

    pub fn question(&self) -> Option<&Question> {
        let question = self.history.present().lesson.question.as_ref();
        question
            .filter(|it| self.learned(&it.field).is_some() && !self.verdicts.settled.contains(it))
    }

    /// The first change to a rule written by hand that the author has yet to judge.
    pub fn proposal(&self) -> Option<&Proposal> {
        let work = self.history.present();
        let is_open = |proposal: &&Proposal| {
            !work.declined.contains(proposal)
                && proposal.current.as_deref() == self.rule(&proposal.field)
        };
        work.lesson.proposals.iter().find(is_open)
    }
}
