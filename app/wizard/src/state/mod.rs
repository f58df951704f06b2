//! All that the wizard knows, as a plain struct that [`Command`]s change. It has no window in it:
//! slow work and the outside world are asked for as [`Effect`]s.

mod advice;
mod assessing;
mod browsing;
mod cleaning;
mod command;
mod dialog;
mod dispatch;
mod editing;
mod inspecting;
mod keeping;
mod learning;
mod marking;
mod navigating;
mod offering;
mod opening;
mod queries;
mod repairing;
mod route;
mod running;
mod saving;
mod selection;
mod shaping;
mod site;
mod site_rows;
mod take;
#[cfg(test)]
pub mod tests;
mod typing;
mod undo;
mod verdicts;
mod watching;
mod work;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use wrapsmith_engine::Project;
use wrapsmith_page::{NodeId, Page};
use wrapsmith_schema::{FieldPath, Schema};

pub use browsing::Browse;
pub use cleaning::{Clean, CleanWay, Offer};
pub use command::{Command, Effect};
pub use dialog::{Dialog, FileAction};
pub use inspecting::{Direction, Inspect, is_worth_a_row};
pub use keeping::Keeping;
pub use navigating::Navigation;
pub use offering::OfferCommand;
pub use opening::Target;
pub use repairing::{RepairCommand, Repairing};
pub use route::Stop;
pub use running::{Phase, Running};
pub use selection::Selection;
pub use shaping::{FieldAction, Seat, Shaping};
pub use site::SiteCommand;
pub use take::Take;
pub use typing::Typing;
pub use watching::{WatchCommand, Watching};

use crate::analysis::Analysis;
use crate::fields::Fields;
use crate::typed::Typed;
use crate::view::{Document, Outline};
use undo::History;
use work::{Due, Work};

/// The root of the DTD that a new project starts with.
const STARTER_ROOT: &str = "records";

pub struct State {
    history: History<Work>,
    /// The last number given to a revision or a job.
    serial: u64,
    saved_revision: u64,
    folder: Option<PathBuf>,
    /// The file that was last exported to, which may be replaced without asking.
    exported: Option<PathBuf>,
    /// What was typed to open each sample, by the sample's name.
    sources: HashMap<String, String>,

    sample: usize,
    shown: Option<(Arc<Page>, Arc<Document>)>,
    pub fields: Fields,
    pub analysis: Arc<Analysis>,
    pub site: site::Site,
    pub browsing: browsing::Browsing,
    verdicts: verdicts::Verdicts,
    cleaner: cleaning::Cleaner,
    offering: offering::Offering,
    pub runner: running::Runner,
    pub keeper: keeping::Keeper,

    /// The field that the card describes.
    pub chosen: Option<FieldPath>,
    /// The field whose name is being typed.
    pub renaming: Option<FieldPath>,
    intent: Intent,
    skipped: BTreeSet<FieldPath>,
    /// What the author said that a field takes, before it has a mark to tell.
    takes: HashMap<FieldPath, Take>,
    pub selection: Option<Selection>,
    hovered: Option<NodeId>,
    is_pointer_on_page: bool,
    pub pins: Vec<NodeId>,
    pub hidden: Vec<NodeId>,

    pub tab: Tab,
    /// The current step of the trace.
    pub step: Option<usize>,
    spotlight: Arc<[Outline]>,
    pub inspection: inspecting::Inspection,
    pub draft: Option<Draft>,
    pub typed: Typed,
    /// What the text that was last typed for the DTD comes to.
    parsed_dtd: Option<Result<Schema, Refusal>>,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub repairing: Option<Repairing>,
    pub watching: Option<Watching>,

    is_analysing: bool,
    is_assessing: bool,
    /// The job whose files are awaited, and their name.
    opening: Option<(u64, String)>,
    is_writing: bool,
    effects: Vec<Effect>,
}

/// What the next click on the page is for.
#[derive(Clone, Copy, PartialEq)]
enum Intent {
    Select,
    /// A value of the chosen field.
    Value,
    /// The annotation of the chosen field.
    Label,
    /// The link to the next page.
    Next,
    /// A link to follow.
    Follow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Xml,
    Table,
    Rules,
    Steps,
    Inspect,
    Site,
}

/// Typed text that is no valid script yet.
pub struct Draft {
    text: String,
    fault: String,
}

pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Error,
}

/// Why a command could not be carried out, in words for the author.
type Refusal = String;

fn empty_project() -> Project {
    Project::new(Schema::starter(STARTER_ROOT, "record").expect("both are XML names"))
}

impl Default for State {
    fn default() -> Self {
        let project = empty_project();
        Self {
            fields: Fields::new(project.schema()),
            history: History::new(Work::new(project, 0)),
            serial: 0,
            saved_revision: 0,
            folder: None,
            exported: None,
            sources: HashMap::new(),
            sample: 0,
            shown: None,
            analysis: Arc::default(),
            site: site::Site::default(),
            browsing: browsing::Browsing::default(),
            verdicts: Default::default(),
            cleaner: Default::default(),
            offering: Default::default(),
            runner: Default::default(),
            keeper: Default::default(),
            chosen: None,
            renaming: None,
            intent: Intent::Select,
            skipped: BTreeSet::new(),
            takes: HashMap::new(),
            selection: None,
            hovered: None,
            is_pointer_on_page: false,
            pins: Vec::new(),
            hidden: Vec::new(),
            tab: Tab::Xml,
            step: None,
            spotlight: Arc::default(),
            inspection: Default::default(),
            draft: None,
            typed: Typed::default(),
            parsed_dtd: None,
            dialog: None,
            notice: None,
            repairing: None,
            watching: None,
            is_analysing: false,
            is_assessing: false,
            opening: None,
            is_writing: false,
            effects: Vec::new(),
        }
    }
}

impl State {
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn tell(&mut self, text: String) {
        self.notice = Some(Notice { tone: Tone::Good, text });
    }

    /// Has another thread do the work, whose result comes back as a command.
    fn start_job(&mut self, job: impl FnOnce() -> Command + Send + 'static) {
        self.effects.push(Effect::Run(Box::new(job)));
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}
