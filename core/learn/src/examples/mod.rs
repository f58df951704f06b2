//! Makes marks of examples that are given as JSON records.

mod arrange;
mod read;

use serde_json::Value;
use wrapsmith_page::Page;
use wrapsmith_schema::Schema;

use crate::places::Finder;
use crate::{Mark, MarkKind};
use arrange::Choice;
use read::Entry;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LocateError {
    #[error("the {0}s must be a JSON array of records, such as [{{\"name\": \"Ash Lodge\"}}]")]
    NotAnArray(&'static str),
    #[error("the examples hold no value to learn from")]
    Empty,
    #[error("{entry}: `{field}` must be {expected}")]
    WrongShape { entry: String, field: String, expected: &'static str },
    #[error("{entry}: the DTD has no field `{field}` here; it has {known}")]
    UnknownField { entry: String, field: String, known: String },
    #[error("{entry}: {field} {value:?} is not on the page{}", nearest_text(.nearest))]
    NotOnPage { entry: String, field: String, value: String, nearest: Option<String> },
}

fn nearest_text(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or(", which has no text like it".into(), |text| {
        format!("; the nearest text is {text:?}")
    })
}

/// Finds each value of the examples, and of the rejected records, on the page. Both have the
/// shape of `run --format json`.
pub fn locate(
    schema: &Schema,
    page: &Page,
    examples: &Value,
    rejects: Option<&Value>,
) -> Result<Vec<Mark>, LocateError> {
    let finder = Finder::new(page);
    let mut marks =
        marks_of(&read::entries(schema, examples, "example")?, MarkKind::Value, &finder)?;
    if marks.is_empty() {
        return Err(LocateError::Empty);
    }
    if let Some(rejects) = rejects {
        marks.extend(marks_of(
            &read::entries(schema, rejects, "rejection")?,
            MarkKind::NotRecord,
            &finder,
        )?);
    }
    Ok(marks)
}

fn marks_of(
    entries: &[Entry],
    kind: MarkKind,
    finder: &Finder<'_>,
) -> Result<Vec<Mark>, LocateError> {
    let mut known = std::collections::HashMap::new();
    let mut choices = Vec::new();
    for entry in entries {
        for wanted in &entry.values {
            let places: &std::rc::Rc<[_]> =
                known.entry(&wanted.text).or_insert_with(|| finder.places(&wanted.text).into());
            if places.is_empty() {
                return Err(LocateError::NotOnPage {
                    entry: entry.name.clone(),
                    field: wanted.field.key().to_owned(),
                    value: wanted.text.clone(),
                    nearest: finder.nearest(&wanted.text),
                });
            }
            choices.push(Choice { wanted, places: places.clone(), chosen: 0 });
        }
    }
    arrange::arrange(&mut choices);
    let mark = |choice: &Choice| Mark {
        field: choice.wanted.field.clone(),
        kind,
        spot: choice.place().spot(),
        example: choice.wanted.example.clone(),
    };
    Ok(choices.iter().map(mark).collect())
}
