//! The tabs on the right: the output, the rules, their steps, the page's tree and the whole site.

mod follower;
mod found_tables;
mod inspect;
mod linked_bar;
pub mod question_card;
mod rules;
mod site;
mod steps;
mod table;
mod troubles;
mod xml;
mod xquery;

use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use wrapsmith_script::Move;

use super::shortcuts::Action;
use super::{Commands, widgets};
use crate::state::{Command, Inspect, State, Tab};
use inspect::InspectTab;
use rules::RulesTab;
use steps::StepsTab;
use table::TableTab;
use xml::XmlTab;
use xquery::XqueryTab;

const fn action(
    name: &'static str,
    modifiers: Modifiers,
    key: Key,
    command: fn() -> Command,
) -> Action {
    let keys = Some(KeyboardShortcut::new(modifiers, key));
    Action { name, keys, command, is_possible: |state| state.page().is_some(), is_on: None }
}

pub const FINDING: &[Action] = &[
    action("Find", Modifiers::COMMAND, Key::F, || Inspect::Find { may_be_script: true }.into()),
    action("Pick by text or path", Modifiers::COMMAND, Key::K, || {
        Inspect::Find { may_be_script: false }.into()
    }),
];

pub const STEPPING: &[Action] = &[
    action("Step in", Modifiers::NONE, Key::F11, || Inspect::Step(Move::In).into()),
    action("Step over", Modifiers::NONE, Key::F10, || Inspect::Step(Move::Over).into()),
    action("Step out", Modifiers::SHIFT, Key::F11, || Inspect::Step(Move::Out).into()),
    action("Step back", Modifiers::SHIFT, Key::F10, || Inspect::Step(Move::Back).into()),
    action("Run to the next break", Modifiers::NONE, Key::F8, || {
        Inspect::Step(Move::Continue).into()
    }),
    action("Run back to a break", Modifiers::SHIFT, Key::F8, || {
        Inspect::Step(Move::Reverse).into()
    }),
];

#[derive(Default)]
pub struct Tabs {
    xml: XmlTab,
    table: TableTab,
    rules: RulesTab,
    xquery: XqueryTab,
    shows_xquery: bool,
    steps: StepsTab,
    inspect: InspectTab,
    /// The last request for a search box that was met.
    finds: u64,
}

impl Tabs {
    pub fn show(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let tabs = [
            (Tab::Xml, "XML"),
            (Tab::Table, "Table"),
            (Tab::Rules, "Rules"),
            (Tab::Steps, "Steps"),
            (Tab::Inspect, "Inspect"),
        ];
        let tabs = tabs.into_iter().chain(state.navigates().then_some((Tab::Site, "Site")));
        out.extend(widgets::segments(ui, state.tab, tabs).map(Command::ShowTab));
        ui.separator();
        self.contents(ui, state, out);
        ui.take_available_space();
    }

    fn contents(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let finds = state.inspection.finds;
        let is_find = std::mem::replace(&mut self.finds, finds) != finds;
        // Whatever leads to the rules is about their own text.
        self.shows_xquery &= state.tab == Tab::Rules && !is_find;
        match state.tab {
            Tab::Rules => {
                let forms = [(false, "As written"), (true, "As XQuery")];
                self.shows_xquery =
                    widgets::segments(ui, self.shows_xquery, forms).unwrap_or(self.shows_xquery);
                match self.shows_xquery {
                    true => self.xquery.show(ui, state),
                    false => self.rules.show(ui, state, is_find, out),
                }
            }
            Tab::Site => site::show(ui, state, out),
            Tab::Inspect => self.inspect.show(ui, state, is_find, out),
            _ if !state.found_tables().is_empty() => found_tables::show(ui, state, out),
            _ if state.analysis.is_empty() => {
                widgets::placeholder(
                    ui,
                    "What the wrapper extracts shows here\nafter your first click.",
                );
            }
            Tab::Steps => self.steps.show(ui, state, out),
            tab => {
                linked_bar::show(ui, state, out);
                match tab {
                    Tab::Table => self.table.show(ui, state, out),
                    _ => self.xml.show(ui, state, out),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
