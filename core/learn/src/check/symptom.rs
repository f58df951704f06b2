//! What checking gives.

use std::fmt;

use serde::{Deserialize, Serialize};
use wrapsmith_schema::FieldPath;

/// One sign that a wrapper no longer fits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    /// The record's own path if it is about the whole page.
    pub field: FieldPath,
    pub kind: SymptomKind,
    /// For a person; it follows the field's name.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SymptomKind {
    /// No record, on a page that does not look like an honest "no results".
    NothingFound,
    /// The page holds look-alikes of the records, or of a field's items, that the rules do not take.
    Lost,
    /// A field is missing from some records or all.
    Gone,
    /// A rule reads something else.
    Misread,
    /// A rule reads another field.
    Swapped,
    /// The same records or items come more than once.
    Repeated,
    /// A repair or an inference left the field open, and the author has not confirmed it.
    Unconfirmed,
    LoginWall,
    ErrorPage,
}

impl SymptomKind {
    /// Whether the site served something in place of the page, so that there is nothing to repair.
    pub fn is_wall(self) -> bool {
        matches!(self, Self::LoginWall | Self::ErrorPage)
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind.is_wall() {
            true => f.write_str(&self.text),
            false => write!(f, "{}: {}", name_of(&self.field), self.text),
        }
    }
}

/// An element's own text goes by the element's name.
pub(super) fn name_of(field: &FieldPath) -> &str {
    field.steps().rfind(|step| *step != FieldPath::TEXT).unwrap_or_default()
}
