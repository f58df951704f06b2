//! The tables of data that a page holds, offered until the author begins to teach.

use std::sync::Arc;

use wrapsmith_engine::{Error, Lesson, Offer, Project};

use super::command::guarded;
use super::{Command, Due, Refusal, State, empty_project};

/// A revision of the project, and the sample in the view.
type Subject = (u64, usize);

#[derive(Default)]
pub struct Offering {
    subject: Option<Subject>,
    tables: Vec<Offer>,
    is_searching: bool,
    /// The table whose rules are being learned.
    taking: Option<usize>,
}

pub enum OfferCommand {
    Take(usize),
    Found(Subject, Vec<Offer>),
    Taken(Subject, Result<Box<(Project, Lesson)>, Refusal>),
}

impl From<OfferCommand> for Command {
    fn from(command: OfferCommand) -> Self {
        Self::Offer(command)
    }
}

impl Offering {
    pub(super) fn is_working(&self) -> bool {
        self.is_searching || self.taking.is_some()
    }
}

impl State {
    /// Best first. None once there is a mark or a rule that taking one would replace.
    pub fn found_tables(&self) -> &[Offer] {
        let is_current = self.may_offer() && self.offering.subject == Some(self.offer_subject());
        if is_current { &self.offering.tables } else { &[] }
    }

    pub fn table_being_taken(&self) -> Option<usize> {
        self.offering.taking
    }

    fn may_offer(&self) -> bool {
        self.shown.is_some() && !self.has_rules() && self.draft.is_none()
    }

    fn offer_subject(&self) -> Subject {
        (self.history.present().revision, self.sample)
    }

    pub(super) fn search_tables_if_stale(&mut self) {
        let subject = self.offer_subject();
        if self.offering.is_searching || self.offering.subject == Some(subject) || !self.may_offer()
        {
            return;
        }
        self.offering.is_searching = true;
        let project = self.project().clone();
        self.start_job(move || {
            // The author did not ask for this, and so is not troubled with its failure.
            let tables = guarded(|| Ok::<_, Error>(project.offers(subject.1)));
            OfferCommand::Found(subject, tables.unwrap_or_default()).into()
        });
    }

    pub(super) fn carry_out_offer(&mut self, command: OfferCommand) -> Result<(), Refusal> {
        match command {
            OfferCommand::Found(subject, tables) => {
                self.offering.is_searching = false;
                (self.offering.subject, self.offering.tables) = (Some(subject), tables);
            }
            OfferCommand::Take(table) => self.take_table(table),
            OfferCommand::Taken(subject, taken) => {
                self.offering.taking = None;
                // What the author has done in the meantime comes first.
                if subject == self.offer_subject() {
                    self.adopt_table(*taken?)?;
                }
            }
        }
        Ok(())
    }

    fn take_table(&mut self, table: usize) {
        if self.offering.taking.is_some() || table >= self.found_tables().len() {
            return;
        }
        self.offering.taking = Some(table);
        let (mut project, subject) = (self.project().clone(), self.offer_subject());
        let keeps_schema = self.schema() != empty_project().schema();
        self.start_job(move || {
            let lesson = guarded(|| project.take_offer(subject.1, table, keeps_schema));
            OfferCommand::Taken(subject, lesson.map(|lesson| Box::new((project, lesson)))).into()
        });
    }

    fn adopt_table(&mut self, (project, lesson): (Project, Lesson)) -> Result<(), Refusal> {
        self.revise(Due::Nothing, |work| {
            (work.project, work.lesson) = (project, Arc::new(lesson));
            (work.due, work.is_authored) = (Due::Nothing, true);
        })?;
        self.deselect();
        self.await_next_field();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::tests::{DTD, Session, field};

    use crate::state::Effect;

    #[test]
    fn taking_a_table_is_one_step_to_undo() {
        let mut session = Session::new(None);
        let (before, offered) = (session.files(), session.state.found_tables().to_vec());
        session.run(OfferCommand::Take(0).into());
        assert_eq!((session.state.analysis.records, session.state.found_tables()), (3, &[][..]));
        session.run(Command::Undo);
        assert_eq!((session.files(), session.state.found_tables()), (before, &offered[..]));
    }

    #[test]
    fn a_table_is_fitted_into_the_authors_dtd() {
        let mut session = Session::new(Some(DTD));
        session.run(OfferCommand::Take(0).into());
        assert_eq!(session.values("title"), ["Kettle", "Teapot", "Strainer"]);
        assert_eq!(session.values("url"), ["/k", "/t", "/s"]);
        assert_eq!(session.files().1, DTD);
    }

    #[test]
    fn a_click_made_while_a_table_is_learned_is_not_lost() {
        let mut session = Session::new(Some(DTD));
        session.state.apply(OfferCommand::Take(0).into());
        let pending = session.state.take_effects();
        session.click(&["Kettle"]);
        for effect in pending {
            let Effect::Run(job) = effect else { continue };
            session.run(job());
        }
        assert_eq!(session.values("title").len(), 3);
        assert_eq!(session.state.awaited(), Some(&field("url")));
    }
}
