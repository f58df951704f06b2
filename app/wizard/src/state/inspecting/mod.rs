//! The expert's tools: what the panels are linked to, the debugger's place, other rules for a
//! field, and picking without the pointer.

mod linking;
mod picking;
mod rules;
mod sketch;
#[cfg(test)]
mod tests;

use wrapsmith_engine::Alternative;
use wrapsmith_page::NodeId;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Breaks, Diagnosis, Move};

pub use picking::{Direction, is_worth_a_row};

use super::{Command, Refusal, State, Tab};
use crate::analysis::{Analysis, Matches};
use crate::view::Place;

pub enum Inspect {
    Step(Move),
    ToggleBreak(FieldPath),
    /// Whether to break on an empty result, and on a failed check.
    BreakOn {
        empty: bool,
        failure: bool,
    },
    /// Links the panels to a field, in the record that they are at.
    ShowRule(FieldPath),
    /// Opens or closes the list of other rules for the linked field.
    ListRules(bool),
    UseRule(FieldPath, String),

    /// Gives the keyboard to the box that searches the page or, if that may and is open, the script.
    Find {
        may_be_script: bool,
    },
    Try(String),
    /// Selects one of the matches; of a text, all of its element or only the `part` that matched.
    SelectMatch {
        index: usize,
        part: bool,
    },
    Walk(Direction),
    /// The node under the pointer in a panel.
    Point(Option<NodeId>),
    /// What the selection covers.
    Beneath(Vec<NodeId>),
    /// Rejects the inferred value or record that is outlined there.
    Cross {
        place: Place,
        record: bool,
    },
    /// Makes the selection a field's annotation.
    Annotate(FieldPath),

    // The results of jobs, with what they were for.
    Tried(Query, Matches),
    Listed(Query, Vec<Alternative>),
    Sketched((u64, usize), Option<Box<Analysis>>),
}

/// Some words or a field's path, and the [`Analysis::subject`] that they were put to.
type Query = (String, Option<(u64, usize)>);

pub struct Inspection {
    pub breaks: Breaks,
    /// Why the current step is empty.
    pub diagnosis: Option<Diagnosis>,
    /// The words in the box.
    pub words: String,
    pub lists_rules: bool,
    /// Changes each time that a search box is asked for.
    pub finds: u64,
    pointed: Option<NodeId>,
    /// What the pinned paths have in common, and how many nodes that takes.
    common_path: (String, usize),
    focus: Option<linking::Focus>,
    matches: Lookup<Matches>,
    /// Whether the page is to show the matches once they are known.
    shows_matches: bool,
    rules: Lookup<Vec<Alternative>>,
    /// The last revision and sample that a sketch was thought of for.
    sketched: Option<(u64, usize)>,
}

/// The answer of a job, of which one runs at a time.
#[derive(Default)]
struct Lookup<T> {
    answer: Option<(Query, T)>,
    is_running: bool,
}

impl<T> Lookup<T> {
    fn get(&self, query: &Query) -> Option<&T> {
        self.answer.as_ref().filter(|(own, _)| own == query).map(|(_, answer)| answer)
    }

    /// True if a job must now be started for the query.
    fn starts(&mut self, query: &Query) -> bool {
        let is_due = !self.is_running && self.get(query).is_none();
        self.is_running |= is_due;
        is_due
    }

    fn take(&mut self, query: Query, answer: T) {
        (self.answer, self.is_running) = (Some((query, answer)), false);
    }
}

impl Default for Inspection {
    fn default() -> Self {
        Self {
            breaks: Breaks { on_empty: true, on_failure: true, ..Breaks::default() },
            diagnosis: None,
            words: String::new(),
            lists_rules: false,
            finds: 0,
            pointed: None,
            common_path: Default::default(),
            focus: None,
            matches: Lookup::default(),
            shows_matches: false,
            rules: Lookup::default(),
            sketched: None,
        }
    }
}

impl Inspection {
    pub fn is_working(&self) -> bool {
        self.matches.is_running || self.rules.is_running
    }

    pub(super) fn lose_focus(&mut self) {
        (self.focus, self.diagnosis, self.shows_matches) = (None, None, false);
    }
}

impl Inspect {
    /// Whether the author would not expect it to put a notice away.
    pub(super) fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::Point(_)
                | Self::Beneath(_)
                | Self::Tried(..)
                | Self::Listed(..)
                | Self::Sketched(..)
        )
    }
}

impl From<Inspect> for Command {
    fn from(inspect: Inspect) -> Self {
        Self::Inspect(inspect)
    }
}

impl State {
    pub(super) fn inspect(&mut self, command: Inspect) -> Result<(), Refusal> {
        // The repair has the page to itself.
        if self.repairing.is_some() && !command.is_passing() {
            return Ok(());
        }
        let inspection = &mut self.inspection;
        match command {
            Inspect::Step(to) => self.step_to(&to),
            Inspect::ToggleBreak(field) => {
                if !inspection.breaks.rules.remove(&field) {
                    inspection.breaks.rules.insert(field);
                }
            }
            Inspect::BreakOn { empty, failure } => {
                (inspection.breaks.on_empty, inspection.breaks.on_failure) = (empty, failure);
            }
            Inspect::ShowRule(field) => self.show_rule(field),
            Inspect::ListRules(on) => self.list_rules(on),
            Inspect::UseRule(field, rule) => self.use_rule(&field, &rule)?,
            Inspect::Find { may_be_script } => {
                inspection.finds += 1;
                if !may_be_script || self.tab != Tab::Rules {
                    self.tab = Tab::Inspect;
                    self.deselect();
                }
            }
            Inspect::Try(words) => {
                (inspection.words, self.tab) = (words, Tab::Inspect);
                self.deselect();
                self.inspection.shows_matches = true;
                self.show_matches();
            }
            Inspect::SelectMatch { index, part } => self.select_match(index, part),
            Inspect::Walk(direction) => self.walk(direction),
            Inspect::Point(node) => inspection.pointed = node,
            Inspect::Beneath(nodes) => {
                self.selection.iter_mut().for_each(|it| it.covered.clone_from(&nodes))
            }
            Inspect::Cross { place, record } => self.cross(&place, record)?,
            Inspect::Annotate(field) => self.annotate(&field)?,
            Inspect::Tried(query, matches) => {
                inspection.matches.take(query, matches);
                self.show_matches();
            }
            Inspect::Sketched(subject, sketch) => self.take_sketch(subject, sketch),
            Inspect::Listed(query, rules) => inspection.rules.take(query, rules),
        }
        Ok(())
    }

    /// Starts the jobs whose answers are wanted and out of date.
    pub(super) fn look_up_if_stale(&mut self) {
        if self.is_analysis_stale() {
            self.sketch_if_due();
        } else {
            self.try_words_if_stale();
            self.list_rules_if_stale();
        }
    }
}
