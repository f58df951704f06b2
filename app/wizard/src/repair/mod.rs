//! A page that the wrapper no longer fits, and the engine's repair in the shapes that the window
//! shows. `state::repairing` changes it, and `ui::repair` draws it.

mod misfit;
mod paint;
mod review;

pub use misfit::Misfit;
pub use paint::{Layers, change_colour};
pub use review::{Choices, Review};

/// What the panel under the pages shows. The pages' outlines follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Records,
    Rules,
    Features,
    Items,
    Blocks,
    Induction,
}

impl Sheet {
    pub const STEPS: [Self; 4] = [Self::Features, Self::Items, Self::Blocks, Self::Induction];

    pub fn name(self) -> &'static str {
        match self {
            Self::Records => "Records",
            Self::Rules => "Rules",
            Self::Features => "1 Features",
            Self::Items => "2 Items",
            Self::Blocks => "3 Blocks",
            Self::Induction => "4 New rules",
        }
    }

    pub fn is_step(self) -> bool {
        Self::STEPS.contains(&self)
    }
}
