//! Turns marks on sample pages into the rules of a wrapper. It does no I/O.
//!
//! [`locate`] makes marks of JSON examples; a click is a mark already. [`learn`] then walks the
//! DTD. For a repeating block, `records` finds what one record is and selects them all. For a
//! field, `paths` and `cuts` propose rules, each with a cost for how brittle it is; `fields` runs
//! them, adds what the `evidence` of the unmarked records holds against each, and takes the cheapest.

mod assignment;
mod auto;
mod blocks;
mod check;
mod compare;
mod cuts;
mod dates;
mod examples;
mod facts;
mod fields;
mod item;
mod kinship;
mod labels;
mod lesson;
mod linked_data;
mod looks;
mod mark;
mod names;
mod narrowing;
mod outcome;
mod pager;
mod paths;
mod places;
mod profile;
mod records;
mod repair;
mod vocabulary;

pub use auto::{Discovery, InferError, Inferred, Offer, kinds_of_pages};
pub use blocks::learn;
pub use check::{Examination, Hint, Symptom, SymptomKind, Trend};
pub use compare::{Change, ChangeKind, Comparison, compare, order::out_of_order};
pub use examples::{LocateError, locate};
pub use fields::alternatives;
pub use lesson::spread;
pub use mark::{Mark, MarkKind, MarkedPage, Spot};
pub use outcome::{Confidence, LearnError, Learned, LearnedRule, Question};
pub use pager::{link_around, next_rule, onward_link};
pub use profile::{Doubter, Profile};
pub use repair::{
    FieldFeature, FieldRepair, FieldState, Mending, RecoveredBlock, RecoveredItems, RepairError,
    Steps, repair, with_old_rules,
};
