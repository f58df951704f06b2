//! A repair under review. The project stays as it is until the author applies it.

use std::sync::Arc;

use wrapsmith_engine::{ChangeKind, Mark, MarkKind, OldRules};
use wrapsmith_page::NodeId;
use wrapsmith_schema::FieldPath;

use super::command::guarded;
use super::undo::History;
use super::{Command, Due, Intent, Refusal, State, Take};
use crate::repair::{Choices, Layers, Misfit, Review, Sheet};
use crate::view::{Aim, Document, Outline, Pick, Scene};
use crate::words::counted;
use crate::{fields, theme};

pub enum RepairCommand {
    /// Says that the output for the shown page is right after all.
    Approve,
    Start,
    /// Shows a field on both pages, and makes a click on the new one correct it.
    Choose(Option<FieldPath>),
    Accept(FieldPath),
    SetOldRules(OldRules),
    Show(Sheet),
    ToggleChanges(ChangeKind),
    Undo,
    Redo,
    Apply,
    Leave,
    Reviewed(u64, Result<Box<Review>, Refusal>),
}

impl From<RepairCommand> for Command {
    fn from(command: RepairCommand) -> Self {
        Self::Repair(command)
    }
}

pub struct Repairing {
    /// `None` until the first repair has ended.
    reviews: Option<History<Arc<Review>>>,
    /// The job that is awaited, and what it was given.
    awaited: Option<(u64, Choices)>,
    pub chosen: Option<FieldPath>,
    pub sheet: Sheet,
    /// The kinds of change that the pages show.
    pub changes: Vec<ChangeKind>,
    /// For the old page and the new.
    outlines: [Arc<[Outline]>; 2],
    spotlights: [Arc<[Outline]>; 2],
}

impl Default for Repairing {
    fn default() -> Self {
        Self {
            reviews: None,
            awaited: None,
            chosen: None,
            sheet: Sheet::Records,
            changes: ChangeKind::ALL.into(),
            outlines: Default::default(),
            spotlights: Default::default(),
        }
    }
}

impl Repairing {
    pub fn review(&self) -> Option<&Arc<Review>> {
        self.reviews.as_ref().map(History::present)
    }

    pub fn is_working(&self) -> bool {
        self.awaited.is_some()
    }

    pub fn can_undo(&self) -> bool {
        self.reviews.as_ref().is_some_and(History::can_undo)
    }

    pub fn can_redo(&self) -> bool {
        self.reviews.as_ref().is_some_and(History::can_redo)
    }

    /// The latest, though their repair may not have ended.
    pub fn choices(&self) -> Choices {
        let awaited = self.awaited.as_ref().map(|(_, choices)| choices);
        awaited.or(self.review().map(|review| &review.choices)).cloned().unwrap_or_default()
    }

    fn painted(&self, paint: impl Fn(&Layers) -> Arc<[Outline]>) -> [Arc<[Outline]>; 2] {
        self.review().map(|review| [&review.old, &review.new].map(paint)).unwrap_or_default()
    }

    fn repaint(&mut self) {
        self.outlines = self.painted(|layers| layers.outlines(self.sheet, &self.changes));
    }

    fn choose(&mut self, field: Option<FieldPath>) {
        let lit = field.as_ref().map(|field| self.painted(|layers| layers.spotlight(field)));
        (self.chosen, self.spotlights) = (field, lit.unwrap_or_default());
    }

    fn take(&mut self, review: Arc<Review>) {
        match &mut self.reviews {
            Some(reviews) => reviews.push(Arc::clone(&review)),
            None => self.reviews = Some(History::new(Arc::clone(&review))),
        }
        self.repaint();
        if self.chosen.is_some() {
            // The author has just clicked the page, which must stay where it is.
            self.spotlights = Default::default();
            return;
        }
        self.choose(review.repair.open_fields().next().map(|it| it.field.clone()));
        if let Some(field) = review.new.fullest_field()
            && self.chosen.is_none()
            && !self.can_undo()
        {
            self.spotlights = self.painted(|layers| layers.focus(field));
        }
    }

    /// While a repair is running, it is the step that is taken back.
    fn travel(&mut self, travel: fn(&mut History<Arc<Review>>)) {
        if let Some(reviews) = &mut self.reviews
            && self.awaited.take().is_none()
        {
            travel(reviews);
            self.repaint();
            self.choose(self.chosen.clone());
        }
    }
}

impl State {
    /// Why the wrapper does not fit the shown page.
    pub fn misfit(&self) -> Option<&Misfit> {
        self.analysis.misfit.as_ref()
    }

    pub(super) fn carry_out_repair(&mut self, command: RepairCommand) -> Result<(), Refusal> {
        let Some(repairing) = &mut self.repairing else {
            return match command {
                RepairCommand::Start if self.misfit().is_some() => self.start_repair(),
                RepairCommand::Approve if self.misfit().is_some() => self.approve(),
                _ => Ok(()),
            };
        };
        let mut choices = repairing.choices();
        match command {
            RepairCommand::Approve | RepairCommand::Start => {}
            RepairCommand::Choose(field) => repairing.choose(field),
            RepairCommand::Accept(field) => {
                repairing.chosen = None;
                choices.accepted.insert(field);
                self.repair_with(choices);
            }
            RepairCommand::SetOldRules(old_rules) => {
                self.repair_with(Choices { old_rules, ..choices })
            }
            RepairCommand::Show(sheet) => {
                repairing.sheet = sheet;
                repairing.repaint();
            }
            RepairCommand::ToggleChanges(kind) => {
                if repairing.changes.extract_if(.., |shown| *shown == kind).count() == 0 {
                    repairing.changes.push(kind);
                }
                repairing.repaint();
            }
            RepairCommand::Undo => repairing.travel(History::undo),
            RepairCommand::Redo => repairing.travel(History::redo),
            RepairCommand::Apply => self.apply_repair()?,
            RepairCommand::Leave => self.repairing = None,
            RepairCommand::Reviewed(job, review) => {
                if repairing.awaited.take_if(|(awaited, _)| *awaited == job).is_some() {
                    let outcome = review.map(|review| repairing.take(review.into()));
                    self.repairing.take_if(|it| it.reviews.is_none());
                    outcome?;
                }
            }
        }
        Ok(())
    }

    fn approve(&mut self) -> Result<(), Refusal> {
        let mut project = self.project().clone();
        let sample = project.samples()[self.sample].clone();
        project.add_approved(vec![sample]).map_err(|fault| fault.to_string())?;
        self.revise(Due::Assess, |work| (work.project, work.is_authored) = (project, true))?;
        self.tell("Approved: pages like this one now pass the check".into());
        Ok(())
    }

    fn start_repair(&mut self) -> Result<(), Refusal> {
        self.check_no_draft()?;
        self.deselect();
        (self.opening, self.repairing) = (None, Some(Repairing::default()));
        self.repair_with(Choices::default());
        Ok(())
    }

    fn repair_with(&mut self, choices: Choices) {
        let (job, project, sample) = (self.next_serial(), self.project().clone(), self.sample);
        let Some(repairing) = &mut self.repairing else { return };
        repairing.awaited = Some((job, choices.clone()));
        let earlier = repairing.review().cloned();
        self.start_job(move || {
            let review = guarded(|| Review::new(project, sample, choices, earlier.as_deref()));
            RepairCommand::Reviewed(job, review.map(Box::new)).into()
        });
    }

    fn apply_repair(&mut self) -> Result<(), Refusal> {
        let finished = self.repairing.as_ref().filter(|it| !it.is_working());
        let Some(review) = finished.and_then(Repairing::review) else { return Ok(()) };
        let project = review.repair.project().clone();
        let notice = match self.project().samples().len().saturating_sub(project.samples().len()) {
            0 => "Repaired".into(),
            left => format!("Repaired; {} left the project", counted(left, "old page")),
        };
        self.revise(Due::Assess, |work| (work.project, work.is_authored) = (project, true))?;
        (self.repairing, self.intent) = (None, Intent::Select);
        self.show_sample(0);
        self.tell(notice);
        Ok(())
    }

    /// The field that a click on the new page corrects.
    pub fn corrected_field(&self) -> Option<&FieldPath> {
        let chosen = self.repairing.as_ref()?.chosen.as_ref();
        chosen.filter(|field| self.fields.row(field).is_some_and(fields::Row::takes_value))
    }

    /// A click takes what the field took before: a text, a link or a picture. It replaces the
    /// field's earlier click.
    pub(super) fn correct(&mut self, pick: &Pick) -> Result<(), Refusal> {
        let field = self.corrected_field().cloned();
        let field = field.ok_or("choose the field to correct on the left, then click its value")?;
        let selection = self.selection_of(pick);
        let (Some(selection), Some(repairing), Some(page)) =
            (selection, &self.repairing, self.page())
        else {
            return Ok(());
        };
        let before = repairing.review().and_then(|review| review.first_node(&field));
        let take = before.map_or_else(|| Take::for_field(&field), Take::of);
        let mut takes = [take].into_iter().chain(selection.take);
        let spot = takes.find_map(|take| selection.source(page, take));
        let spot = spot.ok_or("there is no text, link or picture where you clicked")?;

        let mut choices = repairing.choices();
        choices.accepted.remove(&field);
        choices.corrections.retain(|mark| mark.field != field);
        choices.corrections.push(Mark { field, kind: MarkKind::Value, spot, example: Vec::new() });
        self.repair_with(choices);
        Ok(())
    }

    /// What the view of the old page shows during a repair.
    pub fn old_scene(&self) -> Option<Scene> {
        let review = self.repairing.as_ref()?.review()?;
        self.repair_scene(0, review.old_document.as_ref()?, &review.old.anchors)
    }

    pub fn new_scene(&self) -> Option<Scene> {
        let (review, (_, document)) = (self.repairing.as_ref()?.review()?, self.shown.as_ref()?);
        let field = self.corrected_field();
        let aim = Aim {
            colour: field.map_or(theme::page::FAINT, |field| self.fields.colour(field)),
            caption: field.map(|field| fields::name(field).into()),
        };
        let scene = self.repair_scene(1, document, &review.new.anchors)?;
        Some(Scene { aim, hidden: self.hidden.clone(), ..scene })
    }

    fn repair_scene(
        &self,
        side: usize,
        document: &Arc<Document>,
        anchors: &Arc<[NodeId]>,
    ) -> Option<Scene> {
        let repairing = self.repairing.as_ref()?;
        Some(Scene {
            document: Arc::clone(document),
            outlines: Arc::clone(&repairing.outlines[side]),
            spotlight: Arc::clone(&repairing.spotlights[side]),
            anchors: Arc::clone(anchors),
            aim: Aim { colour: egui::Color32::TRANSPARENT, caption: Some(String::new()) },
            hidden: Vec::new(),
            shaded: self.dialog.is_some(),
        })
    }
}
