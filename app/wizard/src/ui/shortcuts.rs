//! The menus' actions with their keys.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::Commands;
use crate::state::{Command, FileAction, State, Tab};

pub struct Action {
    pub name: &'static str,
    pub keys: Option<KeyboardShortcut>,
    pub command: fn() -> Command,
    pub is_possible: fn(&State) -> bool,
}

const fn action(
    name: &'static str,
    keys: Option<KeyboardShortcut>,
    command: fn() -> Command,
) -> Action {
    Action { name, keys, command, is_possible: |_| true }
}

const fn ctrl(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn ctrl_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

pub const SAVE: Action = action("Save", ctrl(Key::S), || Command::Save);
pub const EXPORT: Action = Action {
    is_possible: State::has_rules,
    ..action("Export…", ctrl(Key::E), || Command::Ask(FileAction::Export))
};
pub const UNDO: Action =
    Action { is_possible: State::can_undo, ..action("Undo", ctrl(Key::Z), || Command::Undo) };
pub const REDO: Action =
    Action { is_possible: State::can_redo, ..action("Redo", ctrl_shift(Key::Z), || Command::Redo) };

pub const FILE_MENU: &[&[Action]] = &[
    &[
        action("New project", ctrl(Key::N), || Command::New),
        action("Open project…", ctrl_shift(Key::O), || Command::Ask(FileAction::OpenProject)),
        action("Open saved page…", ctrl(Key::O), || Command::Ask(FileAction::OpenPage)),
        action("Load DTD…", ctrl(Key::D), || Command::Ask(FileAction::LoadSchema)),
    ],
    &[SAVE, action("Save as…", ctrl_shift(Key::S), || Command::Ask(FileAction::SaveAs)), EXPORT],
    &[action("Quit", ctrl(Key::Q), || Command::Quit)],
];

pub const EDIT_MENU: &[&[Action]] = &[
    &[UNDO, REDO],
    &[Action {
        is_possible: |state| state.page().is_some(),
        ..action("Remove this page from the project", None, || Command::RemoveSample)
    }],
];

pub const VIEW_MENU: &[&[Action]] = &[
    &[
        action("XML", ctrl(Key::Num1), || Command::ShowTab(Tab::Xml)),
        action("Table", ctrl(Key::Num2), || Command::ShowTab(Tab::Table)),
        action("Rules", ctrl(Key::Num3), || Command::ShowTab(Tab::Rules)),
        action("Steps", ctrl(Key::Num4), || Command::ShowTab(Tab::Steps)),
        Action {
            is_possible: State::navigates,
            ..action("Site", ctrl(Key::Num5), || Command::ShowTab(Tab::Site))
        },
    ],
    &[Action {
        is_possible: |state| !state.hidden.is_empty(),
        ..action("Show what was hidden", None, || Command::ShowHidden)
    }],
];

pub fn pressed(context: &Context, state: &State) -> Commands {
    let mut commands = Commands::new();
    if !egui::Popup::is_any_open(context) && context.input(|input| input.key_pressed(Key::Escape)) {
        commands.push(Command::Cancel);
    }
    if state.dialog.is_some() {
        return commands;
    }
    // A text box undoes its own typing.
    let is_typing = context.text_edit_focused();
    let actions = [FILE_MENU, EDIT_MENU, VIEW_MENU].into_iter().flatten().copied().flatten();
    let mut bound: Vec<_> = actions
        .filter_map(|action| Some((action.keys?, action)))
        .filter(|(keys, action)| {
            (action.is_possible)(state) && !(is_typing && keys.logical_key == Key::Z)
        })
        .collect();
    // egui lets Ctrl+S match Ctrl+Shift+S too, so the longer goes first.
    bound.sort_by_key(|(keys, _)| !keys.modifiers.shift);
    for (keys, action) in bound {
        if context.input_mut(|input| input.consume_shortcut(&keys)) {
            commands.push((action.command)());
        }
    }
    commands
}
