//! Everything that can happen to the state, and everything that it can ask for in return.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use wrapsmith_engine::Proposal;
use wrapsmith_page::NodeId;
use wrapsmith_schema::{FieldPath, Occurs};

use super::learning::Analysed;
use super::opening::Opened;
use super::saving::Written;
use super::{Clean, FileAction, Keeping, Navigation, Refusal, Running, Shaping, SiteCommand};
use super::{Tab, Take, Target};
use crate::paths::Notation;
use crate::view::Pick;

pub enum Command {
    Open(Vec<Target>),
    New,
    Save,
    /// Asks for the path that the action needs.
    Ask(FileAction),
    /// Answers that question.
    UsePath(PathBuf),
    /// Answers yes to a dialog that warns of a loss.
    Proceed,
    /// Answers a warning of unsaved work by saving first.
    SaveAndProceed,
    Quit,
    /// Closes the dialog or the selection, or else stops waiting for a click.
    Cancel,
    /// Puts the notice away.
    Dismiss,
    Undo,
    Redo,
    ShowSample(usize),
    /// Removes a sample, or else the one in the view.
    RemoveSample(Option<usize>),
    Keep(Keeping),
    Run(Running),
    ShowKeys,

    /// The node under the pointer, or `None` when that leaves the page.
    Hover(Option<NodeId>),
    Pick(Pick),
    /// Selects a node without the pointer.
    Select(NodeId),
    CopyPath(NodeId, Notation),
    TogglePin(NodeId),
    HideSelection,
    ShowHidden,

    /// Gives the selection to a field or, if there is none, makes the next click go to it.
    Choose(FieldPath),
    SkipField,
    /// Adds a field to the DTD and chooses it.
    AddField {
        name: String,
        repeats: bool,
    },
    SetOccurs(FieldPath, Occurs),
    /// Forgets a field's marks and its rule.
    ClearField(FieldPath),
    Shape(Shaping),
    Clean(Clean),
    Offer(super::OfferCommand),
    SetTake(Take),
    /// Makes the next click the annotation of the chosen field.
    PickLabel,
    /// Marks the value of a step of the trace as right.
    Confirm(usize),
    /// Marks the value or the record of a step of the trace as wrong.
    Reject(usize),
    /// Takes back the marks that the selection touches.
    Unmark,
    ShowQuestion,
    /// Says that the record in question is right as it is.
    SettleQuestion,

    Browse(super::Browse),
    Navigate(Navigation),
    Site(SiteCommand),

    ShowTab(Tab),
    /// Goes to a step of the trace and shows its nodes.
    GoToStep(usize),
    Inspect(super::Inspect),
    EditScript(String),
    DiscardEdit,
    Type(super::Typing),
    Accept(Proposal),
    Decline(Proposal),

    Repair(super::RepairCommand),
    Watch(super::WatchCommand),

    // The results of jobs.
    Analysed(Box<Analysed>),
    Assess(super::assessing::Assessing),
    Judged(super::verdicts::Judged),
    Opened(u64, Vec<Result<Opened, Refusal>>),
    Written(Result<Written, Refusal>),
}

impl Command {
    /// Whether it is too slight, or too little the author's doing, to put the last notice away.
    pub(super) fn leaves_notice(&self) -> bool {
        match self {
            Self::Offer(command) => matches!(command, super::OfferCommand::Found(..)),
            Self::Keep(keeping) => keeping.is_routine(),
            Self::Run(running) => matches!(running, Running::Ended(..)),
            Self::Inspect(inspect) => inspect.is_passing(),
            Self::Site(command) => matches!(command, SiteCommand::Previewed(..)),
            other => matches!(
                other,
                Self::Hover(_)
                    | Self::Analysed(_)
                    | Self::Assess(_)
                    | Self::Judged(_)
                    | Self::ShowTab(_)
            ),
        }
    }
}

/// Work for another thread. Its result comes back as a command.
pub type Job = Box<dyn FnOnce() -> Command + Send>;

pub enum Effect {
    Run(Job),
    Copy(String),
    /// Has the view act as if the pointer were there.
    Steer {
        at: [f32; 2],
        click: bool,
    },
    Quit,
}

/// Does a job's work. Even a bug in it must not cost the author's project.
pub(super) fn guarded<T, E: ToString>(work: impl FnOnce() -> Result<T, E>) -> Result<T, Refusal> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("this failed through a bug in Wrapsmith; your work is unharmed".into()),
    }
}
