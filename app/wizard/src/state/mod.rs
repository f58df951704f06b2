//! All that the wizard knows, as a plain struct that [`Command`]s change. It has no window in it:
//! slow work and the outside world are asked for as [`Effect`]s.

mod advice;
mod browsing;
mod cleaning;
mod command;
mod dialog;
mod editing;
mod files;
mod history;
mod inspecting;
mod keeping;
mod learning;
mod marking;
mod navigating;
mod offering;
mod queries;
mod repairing;
mod route;
mod running;
mod selection;
mod shaping;
mod site;
mod site_rows;
mod take;
#[cfg(test)]
pub mod tests;
mod verdicts;
mod watching;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use wrapsmith_engine::{Lesson, Project, Proposal};
use wrapsmith_page::{NodeId, Page};
use wrapsmith_schema::{FieldPath, Schema};

pub use browsing::Browse;
pub use cleaning::{Clean, CleanWay, Offer};
pub use command::{Command, Effect};
pub use dialog::{Dialog, FileAction};
pub use files::{Target, from_home, source_of};
pub use inspecting::{Direction, Inspect, is_worth_a_row};
pub use keeping::Keeping;
pub use navigating::Navigation;
pub use offering::OfferCommand;
pub use repairing::{RepairCommand, Repairing};
pub use route::Stop;
pub use running::{Phase, Running};
pub use selection::Selection;
pub use shaping::{Berth, FieldAction, Shaping};
pub use site::SiteCommand;
pub use take::Take;
pub use watching::{WatchCommand, Watching};

use crate::analysis::Analysis;
use crate::fields::Fields;
use crate::view::{Document, Outline};
use history::History;

/// The root of the DTD that a new project starts with.
const STARTER_ROOT: &str = "records";

pub struct State {
    history: History<Work>,
    /// The last number given to a revision, a selection or a job.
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
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub repairing: Option<Repairing>,
    pub watching: Option<Watching>,

    is_analysing: bool,
    /// The job whose files are awaited, and their name.
    opening: Option<(u64, String)>,
    is_writing: bool,
    effects: Vec<Effect>,
}

/// What undo turns back.
#[derive(Clone)]
struct Work {
    project: Project,
    revision: u64,
    lesson: Arc<Lesson>,
    due: Due,
    /// Proposals that the author has no need to see again.
    declined: Vec<Proposal>,
    /// Fields that were named by the author, and become required if every record turns out to have them.
    unsettled: Vec<FieldPath>,
    /// Whether it holds more than what was opened.
    is_authored: bool,
    /// Whether this revision came of typing in the script, so that more typing joins it.
    is_typed: bool,
}

/// What the learner has still to do for a revision.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Nothing,
    /// Judge the rules and leave the script as it is.
    Assess,
    Relearn,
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

impl Work {
    fn new(project: Project, revision: u64) -> Self {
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
            dialog: None,
            notice: None,
            repairing: None,
            watching: None,
            is_analysing: false,
            opening: None,
            is_writing: false,
            effects: Vec::new(),
        }
    }
}

impl State {
    pub fn apply(&mut self, command: Command) {
        if !command.leaves_notice() {
            self.notice = None;
        }
        if let Err(refusal) = self.carry_out(command) {
            self.refuse(refusal);
        }
        self.analyse_if_stale();
        self.preview_site_if_stale();
        self.judge_if_stale();
        self.search_tables_if_stale();
        self.look_up_if_stale();
        self.show_sought();
        self.stop_run_if_closed();
        self.keep_up();
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Open(targets) => self.open(targets),
            Command::Opened(job, results) => self.take_opened(job, results)?,
            Command::New => self.leave_for(dialog::Leaving::New),
            Command::Quit => self.leave_for(dialog::Leaving::Quit),
            Command::Save => self.save(None)?,
            Command::Ask(action) => self.ask(action, None),
            Command::UsePath(path) => self.use_path(&path)?,
            Command::Proceed => self.proceed()?,
            Command::SaveAndProceed => self.save_and_proceed()?,
            Command::Written(result) => self.take_written(result)?,
            Command::Cancel => self.cancel(),
            Command::Dismiss => {}
            Command::Undo => self.travel(History::undo)?,
            Command::Redo => self.travel(History::redo)?,
            Command::ShowSample(index) => self.turn_to(index),
            Command::RemoveSample(index) => self.remove_sample(index.unwrap_or(self.sample))?,
            Command::Judged(judged) => self.take_verdicts(judged),
            Command::Keep(keeping) => self.keep(keeping)?,
            Command::Watch(command) => self.watch(command)?,
            Command::Run(running) => self.run(running)?,
            Command::ShowKeys => self.dialog = Some(Dialog::Keys),

            Command::Hover(node) => self.hover(node),
            Command::Repair(command) => self.carry_out_repair(command)?,
            Command::Pick(pick) if self.repairing.is_some() => self.correct(&pick)?,
            Command::Pick(pick) => self.pick(&pick)?,
            Command::Select(node) => self.select_node(node),
            Command::CopyPath(node, notation) => self.copy_path(node, notation),
            Command::TogglePin(node) => self.toggle_pin(node),
            Command::HideSelection => self.hide_selection(),
            Command::ShowHidden => self.hidden.clear(),

            Command::Choose(field) => self.choose(field)?,
            Command::SkipField => self.skip_field(),
            Command::AddField { name, repeats } => self.add_field(&name, repeats)?,
            Command::SetOccurs(field, occurs) => self.set_occurs(&field, occurs)?,
            Command::ClearField(field) => self.clear_field(field)?,
            Command::Shape(shaping) => self.shape(shaping)?,
            Command::Offer(command) => self.carry_out_offer(command)?,
            Command::Clean(clean) => self.clean(clean)?,
            Command::SetTake(take) => self.set_take(take)?,
            Command::PickLabel => self.intent = Intent::Label,
            Command::Confirm(step) => self.confirm(step)?,
            Command::Reject(step) => self.reject(step)?,
            Command::Unmark => self.unmark()?,
            Command::ShowQuestion => self.show_question(),
            Command::SettleQuestion => self.settle_question()?,

            Command::Browse(command) => self.browse(command)?,
            Command::Navigate(navigation) => self.navigate(navigation)?,
            Command::Site(command) => self.carry_out_on_site(command)?,

            Command::ShowTab(tab) => self.tab = tab,
            Command::GoToStep(step) => self.go_to_step(step),
            Command::Inspect(inspect) => self.inspect(inspect)?,
            Command::EditScript(text) => self.edit_script(text),
            Command::DiscardEdit => self.draft = None,
            Command::Accept(proposal) => self.accept(&proposal)?,
            Command::Decline(proposal) => self.history.present_mut().declined.push(proposal),
            Command::Analysed(analysed) => self.take_analysis(*analysed)?,
        }
        Ok(())
    }

    fn cancel(&mut self) {
        if self.dialog.take().is_none() && self.opening.take().is_none() {
            if self.selection.is_none() {
                self.intent = Intent::Select;
            }
            self.deselect();
        }
    }

    /// A fault shows in the dialog that led to it, if that is still open.
    fn refuse(&mut self, text: Refusal) {
        match &mut self.dialog {
            Some(
                Dialog::Path { fault, .. } | Dialog::Parameter { fault } | Dialog::Run { fault },
            ) => *fault = Some(text),
            _ => (self.dialog, self.notice) = (None, Some(Notice { tone: Tone::Error, text })),
        }
    }

    fn tell(&mut self, text: String) {
        self.notice = Some(Notice { tone: Tone::Good, text });
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}
