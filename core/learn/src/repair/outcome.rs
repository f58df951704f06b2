//! What a repair gives, as plain data.

use std::collections::BTreeMap;
use std::fmt;

use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnostic, Script};

use crate::{Confidence, LearnError, LearnedRule, Mark, Spot};

#[derive(Clone, Debug)]
pub struct Mending {
    pub script: Script,
    /// Every rule and block that reads the page, in the script's order.
    pub fields: Vec<FieldRepair>,
    /// For each page, what the learner was taught.
    pub marks: Vec<Vec<Mark>>,
    /// The rules that are the learner's word for word, and so may be learned again.
    pub learned: BTreeMap<FieldPath, String>,
    pub steps: Steps,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldRepair {
    pub field: FieldPath,
    pub state: FieldState,
    /// In that state being the truth.
    pub confidence: Confidence,
    pub old_rule: Option<String>,
    pub new_rule: Option<String>,
    /// Why, for a person.
    pub reason: String,
    /// What the new rule reads on each page; of a block, the first node of each record.
    pub spots: Vec<Vec<Spot>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldState {
    /// Its rule still works.
    Kept,
    /// It has a new rule.
    Moved,
    /// Its rule is the best attempt, which the author should look at.
    Unsure,
    /// Nothing on the new pages is like it.
    Gone,
}

impl fmt::Display for FieldState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kept => "kept",
            Self::Moved => "moved",
            Self::Unsure => "unsure",
            Self::Gone => "gone",
        })
    }
}

/// What each of the four steps found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steps {
    pub features: Vec<FieldFeature>,
    /// For each page and field, the likeliest first.
    pub items: Vec<RecoveredItems>,
    pub blocks: Vec<RecoveredBlock>,
    pub rules: Vec<LearnedRule>,
}

/// What a field was like on the old pages.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldFeature {
    pub field: FieldPath,
    pub examples: Vec<String>,
    /// The share of the records that had a value.
    pub fill: f32,
    /// Its label or its column's heading.
    pub label: Option<String>,
    /// Whether it was an address, or the text of a link.
    pub is_link: bool,
    /// The words of its element's classes and id.
    pub names: String,
    /// The properties of the page's structured data that said the same.
    pub stated_as: Vec<String>,
}

/// Items of a new page that could be a field's values.
#[derive(Clone, Debug, PartialEq)]
pub struct RecoveredItems {
    pub page: usize,
    pub field: FieldPath,
    pub spots: Vec<Spot>,
    /// Above 0 if they are likelier than not.
    pub score: f32,
    pub reasons: Vec<&'static str>,
}

/// The items that make one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecoveredBlock {
    pub page: usize,
    pub block: FieldPath,
    pub items: Vec<(FieldPath, Spot)>,
    /// Whether it has every field that the old records had, and each looks right.
    pub is_full: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RepairError {
    #[error(transparent)]
    Learn(#[from] LearnError),
    #[error("a mended rule does not fit into the script: {0}")]
    Script(#[from] Diagnostic),
}
