//! What learning gives.

use std::fmt;

use wrapsmith_page::RegionId;
use wrapsmith_schema::FieldPath;

use crate::lesson::Scope;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Learned {
    /// Parents come before their children.
    pub rules: Vec<LearnedRule>,
    /// The one record that the learner would most like the author to check.
    pub question: Option<Question>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LearnedRule {
    pub field: FieldPath,
    /// What stands right of the `=`; for a block its `in` expression, empty if it has none.
    pub body: String,
    pub confidence: Confidence,
    /// The marks that no rule could honour, in words.
    pub unmet: Vec<String>,
}

/// Ordered from the most sure to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Sure,
    Likely,
    Unsure,
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sure => "sure",
            Self::Likely => "likely",
            Self::Unsure => "unsure",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Which of the sample pages, from 0.
    pub page: usize,
    pub field: FieldPath,
    /// Which record of that page, from 0. For a record that was left out, where it would stand.
    pub record: usize,
    pub region: RegionId,
    /// A sentence for the author.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnError {
    #[error("a mark is for `{0}`, which the DTD does not have")]
    UnknownField(FieldPath),
    #[error("a mark for `{0}` points at something that is not on its page")]
    StaleMark(FieldPath),
    #[error("the records of `{field}` cannot be selected: {reason}")]
    BadKeptRule { field: FieldPath, reason: String },
}

/// A record that the learner is in doubt about.
#[derive(Clone, Debug)]
pub(crate) struct Doubt<'p> {
    /// From 0 to 1.
    pub weight: f32,
    pub scope: Scope<'p>,
    pub field: FieldPath,
    pub text: String,
}

/// How well one rule is founded.
#[derive(Clone, Debug)]
pub(crate) struct Verdict<'p> {
    pub confidence: Confidence,
    pub doubt: Option<Doubt<'p>>,
    pub unmet: Vec<String>,
}

impl<'p> Verdict<'p> {
    /// `unease` is doubt that is about no one record.
    pub fn new(doubt: Option<Doubt<'p>>, unease: f32, unmet: Vec<String>) -> Self {
        let confidence = match doubt.as_ref().map_or(0.0, |doubt| doubt.weight).max(unease) {
            _ if !unmet.is_empty() => Confidence::Unsure,
            0.7.. => Confidence::Unsure,
            0.3.. => Confidence::Likely,
            _ => Confidence::Sure,
        };
        Self { confidence, doubt, unmet }
    }
}

/// A page's text within a sentence.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 70;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
