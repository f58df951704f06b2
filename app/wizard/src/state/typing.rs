//! What becomes of text that is typed and not yet applied.

use wrapsmith_schema::{FieldPath, Schema};

use super::{Command, Refusal, Shaping, State};
use crate::typed::{Slot, Typed};

pub enum Typing {
    Set(Slot, String),
    /// Whether the field that is being named for the selection repeats.
    Repeats(bool),
    Apply(Slot),
    Revert(Slot),
}

impl State {
    pub(super) fn take_typing(&mut self, typing: Typing) -> Result<(), Refusal> {
        match typing {
            Typing::Set(slot, text) => self.set_typed(slot, &text),
            Typing::Repeats(repeats) => self.typed.repeats = repeats,
            Typing::Apply(slot) => self.apply_slot(slot)?,
            Typing::Revert(slot) => self.typed.clear(slot),
        }
        Ok(())
    }

    /// What a box holds.
    pub fn text_in(&self, slot: Slot) -> &str {
        self.typed.get(slot).unwrap_or(self.untouched(slot))
    }

    fn untouched(&self, slot: Slot) -> &str {
        match slot {
            Slot::Dtd => self.schema().source(),
            Slot::NewName => self.renaming.as_ref().map_or("", FieldPath::name),
            _ => "",
        }
    }

    fn set_typed(&mut self, slot: Slot, text: &str) {
        let untouched = self.untouched(slot).to_owned();
        if slot == Slot::Dtd {
            self.parsed_dtd = Some(parse_dtd(text));
            if self.typed.get(slot).is_none() {
                self.typed.dtd_base.clone_from(&untouched);
            }
        }
        self.typed.set(slot, text, &untouched);
    }

    /// What the DTD's text comes to, if it has been edited.
    pub fn typed_dtd(&self) -> Option<&Result<Schema, Refusal>> {
        self.typed.get(Slot::Dtd).and(self.parsed_dtd.as_ref())
    }

    /// Whether applying the DTD's text would undo what was done in the tree since the typing began.
    pub fn is_typed_dtd_behind(&self) -> bool {
        self.typed_dtd().is_some() && self.typed.dtd_base != self.schema().source()
    }

    /// Text that is refused stays, to be mended.
    fn apply_slot(&mut self, slot: Slot) -> Result<(), Refusal> {
        if let Some(command) = self.command_for(slot)? {
            self.carry_out(command)?;
        }
        self.typed.clear(slot);
        Ok(())
    }

    fn command_for(&self, slot: Slot) -> Result<Option<Command>, Refusal> {
        let name = self.typed.get(slot).map(str::trim).filter(|name| !name.is_empty());
        let add = |name: &str, repeats| Command::AddField { name: name.into(), repeats };
        Ok(match slot {
            Slot::Dtd => {
                let schema = self.typed_dtd().cloned().transpose()?;
                schema.map(|schema| Shaping::Replace(schema).into())
            }
            Slot::NewName => Some(Shaping::Name(name.map(Into::into)).into()),
            Slot::NewField => name.map(|name| add(name, false)),
            Slot::ValueName => name.map(|name| match self.field_named(name) {
                Some(field) => Command::Choose(field.clone()),
                None => add(name, self.typed.repeats),
            }),
            Slot::Parameter | Slot::Pages | Slot::Recipient => None,
        })
    }

    /// What is saved, exported or run is what the window shows. So this applies what is typed, or says why it cannot.
    pub(super) fn apply_typed(&mut self) -> Result<(), Refusal> {
        self.check_no_draft()?;
        let obstacle = match self.typed_dtd() {
            Some(Err(_)) => Some("the DTD's text has an error: mend it or revert it first"),
            _ if self.is_typed_dtd_behind() => Some(
                "the DTD's text and its tree have both changed: apply or revert the text first",
            ),
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            self.keeper.settings.shows_dtd = true;
            return Err(obstacle.into());
        }
        // A new field would take the selection, which has a name of its own waiting.
        for slot in [Slot::Dtd, Slot::NewName, Slot::ValueName, Slot::NewField] {
            if self.typed.get(slot).is_some() {
                self.apply_slot(slot)?;
            }
        }
        Ok(())
    }

    /// Follows each command: a text goes with its box.
    pub(super) fn drop_closed_boxes(&mut self) {
        if self.renaming.is_none() {
            self.typed.clear(Slot::NewName);
        }
        if self.selection.is_none() {
            self.typed.clear(Slot::ValueName);
            self.typed.repeats = false;
        }
        if self.typed.get(Slot::Dtd) == Some(self.schema().source()) {
            self.typed.clear(Slot::Dtd);
        }
    }

    pub(super) fn recover_typed(&mut self, mut typed: Typed, renaming: Option<FieldPath>) {
        // The selection is gone, so its name waits under the tree.
        if let Some(name) = typed.texts.remove(&Slot::ValueName) {
            let waiting = typed.texts.entry(Slot::NewField).or_default();
            *waiting = format!("{name} {waiting}").trim_end().into();
        }
        self.parsed_dtd = typed.get(Slot::Dtd).map(parse_dtd);
        self.keeper.settings.shows_dtd |= self.parsed_dtd.is_some();
        (self.typed, self.renaming) = (typed, renaming);
    }
}

fn parse_dtd(text: &str) -> Result<Schema, Refusal> {
    Schema::parse(text).map_err(|fault| fault.to_string())
}

impl From<Typing> for Command {
    fn from(typing: Typing) -> Self {
        Self::Type(typing)
    }
}
