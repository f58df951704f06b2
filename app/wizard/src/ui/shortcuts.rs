//! The menus' actions with their keys.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Commands, tabs};
use crate::home::Appearance;
use crate::state::{
    Command, FieldAction, FileAction, Keeping, Running, Shaping, State, Tab, WatchCommand,
};

pub struct Action {
    pub name: &'static str,
    pub keys: Option<KeyboardShortcut>,
    pub command: fn() -> Command,
    pub is_possible: fn(&State) -> bool,
    /// For an action that its menu shows with a tick.
    pub is_on: Option<fn(&State) -> bool>,
}

impl Action {
    pub fn written_keys(&self, ui: &Ui) -> String {
        let written = self.keys.map(|keys| ui.format_shortcut(&keys)).unwrap_or_default();
        written.replace("Plus", "+").replace("Minus", "−")
    }
}

const fn action(
    name: &'static str,
    keys: Option<KeyboardShortcut>,
    command: fn() -> Command,
) -> Action {
    Action { name, keys, command, is_possible: |_| true, is_on: None }
}

const fn ctrl(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn ctrl_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

const fn alone(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn alt(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::ALT, key))
}

macro_rules! on_field {
    ($action:ident, $name:literal, $keys:expr) => {
        (
            FieldAction::$action,
            Action {
                is_possible: |state| {
                    let field = state.chosen.as_ref().filter(|_| state.selection.is_none());
                    field.is_some_and(|field| state.can_act(field, FieldAction::$action))
                },
                ..action($name, $keys, || Shaping::Act(None, FieldAction::$action).into())
            },
        )
    };
}

macro_rules! appearance {
    ($appearance:ident, $name:literal) => {
        Action {
            is_on: Some(|state| state.keeper.settings.appearance == Appearance::$appearance),
            ..action($name, None, || Keeping::set(|it| it.appearance = Appearance::$appearance))
        }
    };
}

pub const FIELD_ACTIONS: [(FieldAction, Action); 7] = [
    on_field!(Rename, "Rename", alone(Key::F2)),
    on_field!(Up, "Move up", alt(Key::ArrowUp)),
    on_field!(Down, "Move down", alt(Key::ArrowDown)),
    on_field!(Nest, "Put in a group", alt(Key::ArrowRight)),
    on_field!(Unnest, "Move out a level", alt(Key::ArrowLeft)),
    on_field!(Convert, "Element or attribute", alt(Key::A)),
    on_field!(Remove, "Remove from the DTD", alone(Key::Delete)),
];

pub const OPEN_PROJECT: Action =
    action("Open project…", ctrl_shift(Key::O), || Command::Ask(FileAction::OpenProject));
pub const RUN: Action = Action {
    is_possible: State::has_rules,
    ..action("Run…", ctrl(Key::R), || Running::Ask.into())
};
pub const SAVE: Action = Action {
    is_possible: |state| !state.is_at_start(),
    ..action("Save", ctrl(Key::S), || Command::Save)
};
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
        OPEN_PROJECT,
        action("Open saved page…", ctrl(Key::O), || Command::Ask(FileAction::OpenPage)),
        action("Load DTD…", ctrl(Key::D), || Command::Ask(FileAction::LoadSchema)),
    ],
    &[
        SAVE,
        action("Save as…", ctrl_shift(Key::S), || Command::Ask(FileAction::SaveAs)),
        EXPORT,
        RUN,
    ],
    &[action("Quit", ctrl(Key::Q), || Command::Quit)],
];

pub const EDIT_MENU: &[&[Action]] = &[
    &[UNDO, REDO],
    tabs::FINDING,
    &[
        Action {
            is_possible: State::has_fields,
            ..action("Add a sample…", None, || Command::Ask(FileAction::AddSample))
        },
        Action {
            is_possible: |state| state.page().is_some(),
            ..action("Remove this page from the project", None, || Command::RemoveSample(None))
        },
    ],
];

pub const VIEW_MENU: &[&[Action]] = &[
    &[
        action("XML", ctrl(Key::Num1), || Command::ShowTab(Tab::Xml)),
        action("Table", ctrl(Key::Num2), || Command::ShowTab(Tab::Table)),
        action("Rules", ctrl(Key::Num3), || Command::ShowTab(Tab::Rules)),
        action("Steps", ctrl(Key::Num4), || Command::ShowTab(Tab::Steps)),
        action("Inspect", ctrl(Key::Num5), || Command::ShowTab(Tab::Inspect)),
        Action {
            is_possible: State::navigates,
            ..action("Site", ctrl(Key::Num6), || Command::ShowTab(Tab::Site))
        },
        Action {
            is_possible: State::has_rules,
            ..action("History", ctrl(Key::H), || WatchCommand::Open.into())
        },
    ],
    &[
        Action {
            is_possible: |state| !state.hidden.is_empty(),
            ..action("Show what was hidden", None, || Command::ShowHidden)
        },
        Action {
            is_on: Some(|state| state.keeper.settings.shows_dtd),
            ..action("The DTD's text", ctrl_shift(Key::D), || {
                Keeping::set(|it| it.shows_dtd ^= true)
            })
        },
    ],
    &[
        appearance!(Light, "Light"),
        appearance!(Dark, "Dark"),
        appearance!(System, "As the desktop"),
    ],
    &[
        ZOOM_IN,
        action("Zoom out", ctrl(Key::Minus), || Keeping::set(|it| it.set_zoom(it.zoom - 0.1))),
        action("Actual size", ctrl(Key::Num0), || Keeping::set(|it| it.set_zoom(1.0))),
    ],
];

const ZOOM_IN: Action =
    action("Zoom in", ctrl(Key::Plus), || Keeping::set(|it| it.set_zoom(it.zoom + 0.1)));

/// Each with the key that opens it along with Alt.
pub const MENUS: [(&str, Key, &[&[Action]]); 5] = [
    ("File", Key::F, FILE_MENU),
    ("Edit", Key::E, EDIT_MENU),
    ("View", Key::V, VIEW_MENU),
    ("Debug", Key::D, &[tabs::STEPPING]),
    ("Help", Key::H, &[&[action("Keys", alone(Key::F1), || Command::ShowKeys)]]),
];

/// Other keys that people try for the same.
const SECOND_KEYS: &[Action] =
    &[Action { keys: ctrl(Key::Y), ..REDO }, Action { keys: ctrl(Key::Equals), ..ZOOM_IN }];

pub fn all() -> impl Iterator<Item = &'static Action> {
    let in_menus = MENUS.into_iter().flat_map(|(.., groups)| groups).copied().flatten();
    in_menus.chain(FIELD_ACTIONS.iter().map(|(_, action)| action))
}

/// The keys of a screen that has no menus.
pub fn without_menus(context: &Context, state: &State) -> Option<Command> {
    let take = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
    if state.dialog.is_some() {
        return take(Modifiers::NONE, Key::Escape).then_some(Command::Cancel);
    }
    take(Modifiers::COMMAND, Key::Q).then_some(Command::Quit)
}

pub fn pressed(context: &Context, state: &State) -> Commands {
    let mut commands = Commands::new();
    let is_taken = egui::Popup::is_any_open(context) || state.renaming.is_some();
    if !is_taken && context.input(|input| input.key_pressed(Key::Escape)) {
        commands.push(Command::Cancel);
    }
    if state.dialog.is_some() {
        return commands;
    }
    // A text box undoes its own typing, and has its own use for Delete and the arrows.
    let is_for_typing = |keys: &KeyboardShortcut| {
        matches!(keys.logical_key, Key::Z | Key::Y)
            || !(keys.modifiers.command
                || matches!(keys.logical_key, Key::F1 | Key::F8 | Key::F10 | Key::F11))
    };
    let is_typing = context.text_edit_focused();
    let mut bound: Vec<_> = all()
        .chain(SECOND_KEYS)
        .filter_map(|action| Some((action.keys?, action)))
        .filter(|(keys, action)| (action.is_possible)(state) && !(is_typing && is_for_typing(keys)))
        .collect();
    // egui lets Ctrl+S match Ctrl+Shift+S too, so the longer goes first.
    bound.sort_by_key(|(keys, _)| !keys.modifiers.shift);
    // A slow frame brings several presses, and their order counts.
    let is_left = |event: &Event| {
        let Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
        let matches = |keys: &KeyboardShortcut| {
            keys.logical_key == *key && modifiers.matches_logically(keys.modifiers)
        };
        let found = bound.iter().find(|(keys, _)| matches(keys));
        commands.extend(found.map(|(_, action)| (action.command)()));
        found.is_none()
    };
    context.input_mut(|input| input.events.retain(is_left));
    commands
}
