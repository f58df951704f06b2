//! What turns one version into another, and back.

use std::collections::HashMap;

use wrapsmith_learn::out_of_order;
use wrapsmith_schema::Element;

use super::Record;
use crate::{Error, fields, xml};

/// `from` is a place in the old version and `to` one in the new, both from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Insert { to: usize, new: Record },
    Delete { from: usize, old: Record },
    Update { to: usize, old: Record, new: Record },
    Move { id: u64, from: usize, to: usize },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub inserted: u64,
    pub deleted: u64,
    pub updated: u64,
    pub moved: u64,
}

impl Change {
    pub fn id(&self) -> u64 {
        match self {
            Self::Insert { new, .. } | Self::Update { new, .. } => new.id,
            Self::Delete { old, .. } => old.id,
            Self::Move { id, .. } => *id,
        }
    }

    /// The record before and after. A move has neither.
    pub(crate) fn elements(&self) -> [Option<Element>; 2] {
        match self {
            Self::Insert { new, .. } => [None, Some(new.element())],
            Self::Delete { old, .. } => [Some(old.element()), None],
            Self::Update { old, new, .. } => [Some(old.element()), Some(new.element())],
            Self::Move { .. } => [None, None],
        }
    }

    /// A change that is not `complete` leaves out what the old version holds.
    fn element(&self, complete: bool) -> Element {
        let place = |name, at: &usize| (name, (at + 1).to_string());
        let id = |id: u64| ("id", id.to_string());
        let before = |old: &Record| complete.then(|| old.element());
        match self {
            Self::Insert { to, new } => {
                xml::element("insert", [id(new.id), place("to", to)], [new.element()])
            }
            Self::Delete { from, old } => {
                xml::element("delete", [id(old.id), place("from", from)], before(old))
            }
            Self::Update { to, old, new } => {
                let (number, old, new) = (new.id, old.element(), new.element());
                let differences = fields::differences(&old, &new).into_iter().map(|it| it.field);
                let fields = ("fields", differences.collect::<Vec<_>>().join(" "));
                let side = |name, record| xml::element::<&str>(name, [], [record]);
                let sides =
                    complete.then(|| side("old", old)).into_iter().chain([side("new", new)]);
                xml::element("update", [id(number), place("to", to), fields], sides)
            }
            Self::Move { id: number, from, to } => {
                xml::element("move", [id(*number), place("from", from), place("to", to)], [])
            }
        }
    }

    fn of(element: &Element) -> Option<Self> {
        let id = element.attribute("id")?.parse().ok()?;
        let place = |name| element.attribute(name)?.parse::<usize>().ok()?.checked_sub(1);
        let record = |holder: &Element| Some(Record::new(id, holder.children().next()?));
        let side = |at| record(element.children().nth(at)?);
        Some(match &*element.name {
            "insert" => Self::Insert { to: place("to")?, new: record(element)? },
            "delete" => Self::Delete { from: place("from")?, old: record(element)? },
            "update" => Self::Update { to: place("to")?, old: side(0)?, new: side(1)? },
            _ => Self::Move { id, from: place("from")?, to: place("to")? },
        })
    }
}

impl Delta {
    /// By id, with the fewest moves.
    pub fn between(old: &[Record], new: &[Record]) -> Self {
        let mut unseen: HashMap<u64, usize> = old.iter().map(|it| it.id).zip(0..).collect();
        let (mut changes, mut kept) = (Vec::new(), Vec::new());
        for (to, record) in new.iter().enumerate() {
            match unseen.remove(&record.id) {
                None => changes.push(Change::Insert { to, new: record.clone() }),
                Some(from) => {
                    kept.push((from, to));
                    if old[from] != *record {
                        let (old, new) = (old[from].clone(), record.clone());
                        changes.push(Change::Update { to, old, new });
                    }
                }
            }
        }
        let mut gone: Vec<usize> = unseen.into_values().collect();
        gone.sort_unstable();
        changes
            .extend(gone.into_iter().map(|from| Change::Delete { from, old: old[from].clone() }));
        let moved = out_of_order(&kept).map(|at| kept[at]);
        changes.extend(moved.map(|(from, to)| Change::Move { id: new[to].id, from, to }));
        Self { changes }
    }

    /// Turns the new version into the old.
    pub(crate) fn undo(&self, records: &mut Vec<Record>) -> Result<(), Error> {
        let misfit = || Error::damaged("a delta does not fit its version");
        let (mut leaving, mut returning) = (Vec::new(), Vec::new());
        for change in &self.changes {
            if let Change::Update { to, old, .. } = change {
                *records.get_mut(*to).ok_or_else(misfit)? = old.clone();
            }
        }
        for change in &self.changes {
            match change {
                Change::Insert { to, .. } => leaving.push(*to),
                Change::Delete { from, old } => returning.push((*from, old.clone())),
                Change::Move { from, to, .. } => {
                    leaving.push(*to);
                    returning.push((*from, records.get(*to).ok_or_else(misfit)?.clone()));
                }
                Change::Update { .. } => {}
            }
        }
        leaving.sort_unstable();
        returning.sort_unstable_by_key(|(from, _)| *from);
        let mut leaving = leaving.into_iter().peekable();
        let all = std::mem::replace(records, Vec::with_capacity(records.len())).into_iter();
        let mut staying = all.enumerate().filter(|(at, _)| leaving.next_if_eq(at).is_none());
        for (from, record) in returning {
            let before = from.checked_sub(records.len()).ok_or_else(misfit)?;
            records.extend(staying.by_ref().take(before).map(|(_, record)| record));
            records.push(record);
        }
        records.extend(staying.map(|(_, record)| record));
        Ok(())
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for change in &self.changes {
            *match change {
                Change::Insert { .. } => &mut counts.inserted,
                Change::Delete { .. } => &mut counts.deleted,
                Change::Update { .. } => &mut counts.updated,
                Change::Move { .. } => &mut counts.moved,
            } += 1;
        }
        counts
    }

    /// As it looks through `map`, which may hide records. Places stay those of the source.
    pub(crate) fn mapped(self, map: impl Fn(&Record) -> Option<Record>) -> Self {
        let changes = self.changes.into_iter().filter_map(|change| match change {
            Change::Insert { to, new } => Some(Change::Insert { to, new: map(&new)? }),
            Change::Delete { from, old } => Some(Change::Delete { from, old: map(&old)? }),
            Change::Update { to, old, new } => match (map(&old), map(&new)) {
                (old, new) if old == new => None,
                (Some(old), Some(new)) => Some(Change::Update { to, old, new }),
                (Some(old), None) => Some(Change::Delete { from: to, old }),
                (None, new) => Some(Change::Insert { to, new: new? }),
            },
            moved @ Change::Move { .. } => Some(moved),
        });
        Self { changes: changes.collect() }
    }

    pub(crate) fn element(&self, attributes: Vec<(&str, String)>, complete: bool) -> Element {
        xml::element("delta", attributes, self.changes.iter().map(|it| it.element(complete)))
    }

    pub(crate) fn parse(document: &str) -> Result<Self, Error> {
        let changes: Option<_> = xml::parse(document)?.children().map(Change::of).collect();
        Ok(Self { changes: changes.ok_or_else(|| Error::damaged("a delta cannot be read"))? })
    }
}

/// Such as "2 new, 1 changed".
impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { inserted, deleted, updated, moved } = *self;
        let all = [(inserted, "new"), (deleted, "gone"), (updated, "changed"), (moved, "moved")];
        let parts = all.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}"));
        f.write_str(&parts.reduce(|a, b| a + ", " + &b).unwrap_or("no change".into()))
    }
}
