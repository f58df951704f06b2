//! The JSON files of a project's folder.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};
use wrapsmith_learn::{Mark, MarkKind, Spot};
use wrapsmith_page::{Page, Url};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::FollowId;

pub(super) const FORMAT: u32 = 1;

/// `project.json`
#[derive(Serialize, Deserialize)]
pub(super) struct StoredProject {
    pub format: u32,
    pub samples: Vec<String>,
    pub learned: BTreeMap<FieldPath, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copied_schema: Option<u32>,
}

/// `samples/NAME.json`
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSample {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<Url>,
    /// That of the HTTP header.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub charset: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub followed: Option<FollowId>,
    pub marks: Vec<StoredMark>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

/// A mark by its node's path, which outlasts changes to the parser, and by its text, which proves the path right.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredMark {
    field: FieldPath,
    kind: MarkKind,
    at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    span: Option<Range<usize>>,
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    example: Vec<u32>,
}

impl StoredMark {
    pub fn new(mark: &Mark, page: &Page) -> Option<Self> {
        let Mark { field, kind, spot, example } = mark.clone();
        let (at, text) = (page.node(spot.node)?.location(), text_at(&spot, page)?);
        Some(Self { field, kind, at, span: spot.span, text, example })
    }

    /// Fails, in words, if the page no longer has that text at that place.
    pub fn on(self, page: &Page) -> Result<Mark, String> {
        let Self { field, kind, at, span, text, example } = self;
        match page.locate(&at).map(|node| Spot { node: node.id(), span }) {
            Some(spot) if text_at(&spot, page).as_ref() == Some(&text) => {
                Ok(Mark { field, kind, spot, example })
            }
            _ => Err(format!(
                "the page no longer has {text:?} at {at}; restore the page, or delete that mark of {field}"
            )),
        }
    }
}

/// The start of a spot's text.
fn text_at(spot: &Spot, page: &Page) -> Option<String> {
    const KEPT_CHARS: usize = 120;
    let text = page.node(spot.node)?.text();
    Some(text.get(spot.span.clone().unwrap_or(0..text.len()))?.chars().take(KEPT_CHARS).collect())
}
