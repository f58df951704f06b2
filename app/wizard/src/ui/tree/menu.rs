//! All that can be done to a field of the DTD.

use egui::{Button, Ui};
use wrapsmith_schema::Occurs;

use crate::fields::Row;
use crate::state::{Command, FieldAction, Shaping, State};
use crate::ui::{Commands, shortcuts, widgets};

pub const OCCURRENCES: [(Occurs, &str); 4] = [
    (Occurs::One, "Exactly one"),
    (Occurs::Optional, "Optional"),
    (Occurs::OneOrMore, "One or more"),
    (Occurs::ZeroOrMore, "Any number"),
];

pub fn show(ui: &mut Ui, row: &Row, state: &State, out: &mut Commands) {
    let (field, path) = (&row.field, &row.field.path);
    widgets::menu_spacing(ui);
    if path.parent().is_some() && !field.is_text() {
        for (occurs, name) in OCCURRENCES {
            let item = widgets::menu_item(name, Some(occurs == field.occurs()))
                .shortcut_text(occurs.suffix());
            let is_possible = !(field.is_attribute() && occurs.repeats());
            if ui.add_enabled(is_possible, item).accessible_name(name).clicked() {
                out.push(Command::SetOccurs(path.clone(), occurs));
            }
        }
        ui.separator();
    }
    for (action, entry) in shortcuts::FIELD_ACTIONS {
        let name = match action {
            FieldAction::Convert if field.is_attribute() => "Make it an element",
            FieldAction::Convert => "Make it an attribute",
            _ => entry.name,
        };
        if action == FieldAction::Remove {
            ui.separator();
            let clear = "Clear its clicks and rule";
            if ui
                .add_enabled(state.rule(path).is_some(), widgets::menu_item(clear, None))
                .accessible_name(clear)
                .clicked()
            {
                out.push(Command::ClearField(path.clone()));
            }
        }
        let item: Button<'_> = widgets::menu_item(name, None).shortcut_text(entry.written_keys(ui));
        if ui.add_enabled(state.can_act(path, action), item).accessible_name(name).clicked() {
            out.push(Shaping::Act(Some(path.clone()), action).into());
        }
    }
}
