//! What is kept of one address.

use serde::{Deserialize, Serialize};
use wrapsmith_fetch::Seen;
use wrapsmith_store::{Cell, Error, Row};

use crate::{
    Address,
    importance::{Purse, Rain},
    refresh::Rate,
    turn::Role,
};

#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub id: u64,
    pub address: Address,
    pub marks: Marks,
    /// What links have brought since its last visit.
    pub cash: f64,
    /// A digest that two addresses of one page share, with each bit turned on a copy. Zero for none.
    pub content: u64,
    /// The pass and the time of its last visit.
    pub pass: u64,
    pub visited: i64,
    /// A sitemap says that it has changed since.
    pub is_stale: bool,
    pub memory: Memory,
}

/// What pages are counted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks {
    pub pattern: usize,
    pub due: Due,
    pub kind: Kind,
    pub fault: Fault,
}

/// What no query asks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub role: Role,
    pub purse: Purse,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
    /// The edition that gave its records.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrapper: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
    /// Of its fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    /// The perimeter has changed, and left it out.
    Outside = -1,
    No = 0,
    /// If its pattern pays.
    Perhaps = 1,
    Yes = 2,
}

/// What the last visit that did not fail found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Unread = 0,
    Plain = 1,
    Records = 2,
    /// Records with few of their fields. They count only in a pattern that holds records.
    Thin = 3,
    Copy = 4,
    /// Missing, moved, forbidden or no page.
    Gone = 5,
    Sitemap = 6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    None = 0,
    /// No wrapper fits. That is a fault only in a pattern that holds records.
    Strange = 1,
    /// The wrapper that it is meant for, or that fitted it before, does not fit.
    Misfit = 2,
    Failed = 3,
}

impl Page {
    pub(super) const COLUMNS: &str =
        "id, address, pattern, due, kind, fault, cash, content, pass, visited, is_stale, memory";

    pub fn new(
        id: u64,
        address: Address,
        role: Role,
        (pattern, due): (usize, Due),
        rain: Rain,
    ) -> Self {
        let purse = Purse::new(rain);
        Self {
            id,
            address,
            marks: Marks { pattern, due, kind: Kind::Unread, fault: Fault::None },
            cash: 0.0,
            content: 0,
            pass: 0,
            visited: 0,
            is_stale: false,
            memory: Memory {
                role,
                purse,
                rate: None,
                wrapper: None,
                seen: None,
                reasons: Vec::new(),
            },
        }
    }

    /// Whether it or the page that it is a copy of has these.
    pub fn has_content(&self, content: u64) -> bool {
        self.content == if self.marks.kind == Kind::Copy { !content } else { content }
    }

    pub(super) fn read(row: &mut Row) -> Result<Self, Error> {
        Ok(Self {
            id: row.count()?,
            address: Address::stored(&row.text()?).map_err(Error::damaged)?,
            marks: Marks::read(row)?,
            cash: row.real()?,
            content: row.count()?,
            pass: row.count()?,
            visited: row.integer()?,
            is_stale: row.flag()?,
            memory: row.json()?,
        })
    }

    pub(super) fn cells(&self, crawl: u64) -> [Cell; 13] {
        let Marks { pattern, due, kind, fault } = self.marks;
        [
            self.id.into(),
            crawl.into(),
            self.address.as_str().into(),
            (pattern as u64).into(),
            (due as i64).into(),
            (kind as i64).into(),
            (fault as i64).into(),
            self.cash.into(),
            self.content.into(),
            self.pass.into(),
            self.visited.into(),
            self.is_stale.into(),
            Cell::json(&self.memory),
        ]
    }
}

impl Marks {
    pub(super) fn read(row: &mut Row) -> Result<Self, Error> {
        use Kind::{Copy, Gone, Plain, Records, Sitemap, Thin, Unread};
        fn among<T: std::marker::Copy>(all: &[T], place: i64) -> Result<T, Error> {
            let found = usize::try_from(place).ok().and_then(|at| all.get(at));
            found.copied().ok_or_else(|| Error::damaged("a page has an unknown mark"))
        }
        Ok(Self {
            pattern: row.count()? as usize,
            due: among(
                &[Due::Outside, Due::No, Due::Perhaps, Due::Yes],
                row.integer()?.saturating_add(1),
            )?,
            kind: among(&[Unread, Plain, Records, Thin, Copy, Gone, Sitemap], row.integer()?)?,
            fault: among(
                &[Fault::None, Fault::Strange, Fault::Misfit, Fault::Failed],
                row.integer()?,
            )?,
        })
    }
}

impl Kind {
    pub fn has_records(self) -> bool {
        matches!(self, Self::Records | Self::Thin)
    }
}
