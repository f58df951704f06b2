//! Text that the author has typed and not yet applied. It is work like any other: it is copied for recovery, and the
//! wizard asks before it lets it go.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A text box whose text counts only once it is applied. Those that merely lead somewhere, such as the address bar, are
/// not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Dtd,
    /// For the field that is being renamed.
    NewName,
    /// Under the tree.
    NewField,
    /// The field that the selection is to go to.
    ValueName,
    Parameter,
    /// The pages of a run.
    Pages,
    /// Where a subscription is to be sent.
    Recipient,
}

impl Slot {
    /// Whether saving can apply it. The others belong to a form that only the author can finish.
    pub fn is_savable(self) -> bool {
        matches!(self, Self::Dtd | Self::NewName | Self::NewField | Self::ValueName)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Dtd => "The DTD's text",
            Self::NewName => "A field's new name",
            Self::NewField | Self::ValueName => "The name of a new field",
            Self::Parameter => "The name of a parameter",
            Self::Pages => "The pages to run on",
            Self::Recipient => "The address for a subscription",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    pub texts: BTreeMap<Slot, String>,
    /// The DTD's text as it was when the typing there began.
    pub dtd_base: String,
    /// Whether the field that is being named for the selection repeats.
    pub repeats: bool,
}

impl Typed {
    pub fn get(&self, slot: Slot) -> Option<&str> {
        self.texts.get(&slot).map(String::as_str)
    }

    /// `untouched` is what the box holds when nothing has been typed.
    pub fn set(&mut self, slot: Slot, text: &str, untouched: &str) {
        if text == untouched {
            self.clear(slot);
        } else {
            self.texts.insert(slot, text.into());
        }
    }

    pub fn clear(&mut self, slot: Slot) {
        self.texts.remove(&slot);
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.texts.keys().copied()
    }
}
