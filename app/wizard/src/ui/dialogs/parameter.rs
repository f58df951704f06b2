//! Asks which part of the start address is to be a parameter, and by what name.

use egui::{Button, Id, Margin, Response, TextEdit, Ui};
use wrapsmith_script::StartPart;

use crate::state::{Navigation, State, Typing};
use crate::theme;
use crate::typed::Slot;
use crate::ui::{Commands, dialogs, status_bar, widgets};

#[derive(Default)]
pub struct ParameterDialog {
    part: Option<StartPart>,
    /// The chosen part's text, or as much of it as the author has left.
    text: String,
    name: String,
}

impl ParameterDialog {
    pub fn show(&mut self, ui: &mut Ui, fault: Option<&str>, state: &State, out: &mut Commands) {
        let template = state.script().start_template().unwrap_or_default();
        dialogs::heading(
            ui,
            "Make a parameter",
            "Click the part of the address that changes from run to run.",
        );
        self.address(ui, template, state);
        let (mut span, mut is_entered) = (None, false);
        if let Some(part) = &self.part {
            ui.horizontal(|ui| {
                is_entered |= widgets::entered(&text_box(ui, "Part", &mut self.text));
                let name = text_box(ui, "Name", &mut self.name);
                is_entered |= widgets::entered(&name);
                if name.changed() {
                    out.push(Typing::Set(Slot::Parameter, self.name.clone()).into());
                }
                if ui.memory(|memory| memory.focused().is_none()) {
                    name.request_focus();
                }
            });
            let within = template.get(part.span.clone()).and_then(|all| all.rfind(&self.text));
            span = within.map(|at| part.span.start + at).map(|at| at..at + self.text.len());
            let help = match span {
                Some(_) => format!(
                    "Set it with --param {}=…, or run for each row of a table with --params FILE.csv.",
                    self.name.trim()
                ),
                None => "The part can be shortened, but not changed.".into(),
            };
            widgets::wrapped(ui, widgets::muted(help));
        }
        if let Some(fault) = fault {
            widgets::wrapped(ui, status_bar::message(fault));
        }
        dialogs::buttons(ui, out, |ui, out| {
            let add = ui.add_enabled(span.is_some(), widgets::primary("Add the parameter"));
            if let Some(span) = span.filter(|_| add.clicked() || is_entered) {
                out.push(Navigation::AddParameter(span, self.name.trim().into()).into());
            }
        });
    }

    fn address(&mut self, ui: &mut Ui, template: &str, state: &State) {
        widgets::card(ui, theme::panel(), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let mut shown = 0;
                for part in state.script().start_parts() {
                    ui.label(
                        widgets::code(&template[shown..part.span.start]).color(theme::muted()),
                    );
                    shown = part.span.end;
                    let text = &template[part.span.clone()];
                    let button = Button::new(widgets::code(text));
                    let button = ui.add(button.selected(self.part.as_ref() == Some(&part)));
                    if button.accessible_name(format!("The part {text}")).clicked() {
                        let typed = state.typed.get(Slot::Parameter).map(Into::into);
                        (self.text, self.name) = (text.into(), typed.unwrap_or(name_for(&part)));
                        self.part = Some(part);
                        widgets::select_all(ui, box_id("Name"), &self.name);
                    }
                }
                ui.label(widgets::code(&template[shown..]).color(theme::muted()));
            });
        });
    }
}

fn name_for(part: &StartPart) -> String {
    let word: String = part.called.chars().filter(|c| c.is_alphabetic() || *c == '_').collect();
    if word.is_empty() { "value".into() } else { word }
}

fn box_id(label: &str) -> Id {
    Id::unique(("parameter", label))
}

fn text_box(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    ui.label(format!("{label}:"));
    let edit = TextEdit::singleline(text).id(box_id(label)).margin(Margin::symmetric(8, 5));
    ui.add(edit.desired_width(180.0)).accessible_name(label)
}
