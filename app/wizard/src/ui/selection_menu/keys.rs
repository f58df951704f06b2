//! What the keys do to a selection, as long as no name is being typed.

use egui::{Context, Event, Key, Modifiers};

use crate::state::{Command, Direction, Inspect, Selection, State, Take};
use crate::ui::Commands;

pub fn take(context: &Context, selection: &Selection, state: &State, out: &mut Commands) {
    // Enter on a button that Tab has reached is the button's.
    let is_on_button = context.memory(|it| it.focused().is_some_and(|id| id != super::name_box()));
    let mut is_naming = false;
    context.input_mut(|input| {
        input.events.retain(|event| {
            is_naming |= matches!(event, Event::Text(_) | Event::Paste(_));
            let Event::Key { key, pressed: true, modifiers, .. } = event else { return true };
            let command =
                command(*key, *modifiers, selection, state).filter(|_| !is_naming && !is_on_button);
            command.map(|command| out.push(command)).is_none()
        });
    });
}

fn command(
    key: Key,
    modifiers: Modifiers,
    selection: &Selection,
    state: &State,
) -> Option<Command> {
    let walk = |direction| Some(Inspect::Walk(direction).into());
    let reject = |is_record: bool| {
        let mut steps = state.to_judge(selection);
        steps
            .find(|step| state.analysis.value_of(*step).is_none() == is_record)
            .map(Command::Reject)
    };
    match key {
        Key::T if modifiers.command_only() => {
            let offered = Take::offered(state.node(selection.spot.node)?);
            let after = offered.iter().skip_while(|take| Some(**take) != selection.take).nth(1);
            after.or(offered.first()).copied().map(Command::SetTake)
        }
        Key::P if modifiers.command_only() => Some(Command::TogglePin(selection.spot.node)),
        Key::Delete if modifiers.command_only() => reject(true),
        _ if modifiers.any() => None,
        Key::Delete => reject(false),
        Key::ArrowLeft => walk(Direction::Parent),
        Key::ArrowRight => walk(Direction::Child),
        Key::ArrowUp => walk(Direction::Previous),
        Key::ArrowDown => walk(Direction::Next),
        Key::Enter => state.awaited().cloned().map(|field| match state.awaits_label() {
            true => Inspect::Annotate(field).into(),
            false => Command::Choose(field),
        }),
        _ => None,
    }
}
