//! One revision of the project, with what the learner has made of it.

use std::sync::Arc;

use wrapsmith_engine::{Lesson, Project, Proposal};
use wrapsmith_schema::FieldPath;

/// What undo turns back.
#[derive(Clone)]
pub struct Work {
    pub project: Project,
    pub revision: u64,
    pub lesson: Arc<Lesson>,
    pub due: Due,
    /// Proposals that the author has no need to see again.
    pub declined: Vec<Proposal>,
    /// Fields that were named by the author, and become required if every record turns out to have them.
    pub unsettled: Vec<FieldPath>,
    /// Whether it holds more than what was opened.
    pub is_authored: bool,
    /// Whether this revision came of typing in the script, so that more typing joins it.
    pub is_typed: bool,
}

/// What the learner has still to do for a revision.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    Nothing,
    /// Judge the rules and leave the script as it is.
    Assess,
    Relearn,
}

impl Work {
    pub fn new(project: Project, revision: u64) -> Self {
        Self {
            project,
            revision,
            lesson: Arc::default(),
            due: Due::Assess,
            declined: Vec::new(),
            unsettled: Vec::new(),
            is_authored: false,
            is_typed: false,
        }
    }
}
