//! Hands each command to the part of the state that it is for, and then starts whatever work has become due.

use super::dialog::Leaving;
use super::undo::History;
use super::{Command, Dialog, Intent, Notice, Refusal, State, Tone};
use crate::typed::Slot;

impl State {
    pub fn apply(&mut self, command: Command) {
        if !command.leaves_notice() {
            self.notice = None;
        }
        if let Err(refusal) = self.carry_out(command) {
            self.refuse(refusal);
        }
        self.drop_closed_boxes();
        self.analyse_if_stale();
        self.assess_after_rest();
        self.preview_site_if_stale();
        self.judge_if_stale();
        self.search_tables_if_stale();
        self.look_up_if_stale();
        self.show_sought();
        self.keep_up();
    }

    pub(super) fn carry_out(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Open(targets) => self.open(targets),
            Command::Opened(job, results) => self.take_opened(job, results)?,
            Command::New => self.leave_for(Leaving::New),
            Command::Quit => self.leave_for(Leaving::Quit),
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
            Command::Type(typing) => self.take_typing(typing)?,
            Command::Assess(assessing) => self.take_assessing(assessing)?,
            Command::DiscardEdit => self.draft = None,
            Command::Accept(proposal) => self.accept(&proposal)?,
            Command::Decline(proposal) => self.history.present_mut().declined.push(proposal),
            Command::Analysed(analysed) => self.take_analysis(*analysed)?,
        }
        Ok(())
    }

    fn cancel(&mut self) {
        if matches!(self.dialog, Some(Dialog::Parameter { .. })) {
            self.typed.clear(Slot::Parameter);
        }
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
}
