//! Notices a `follow` that gives nothing in a whole run, though the DTD lets its fields be absent.

use wrapsmith_script::{Errand, ErrandKind, Outcome, Problem};

/// Fewer can be chance.
const ENOUGH: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Elements of the block that the `follow` stands in.
    pub holders: usize,
    links: usize,
    read: usize,
    fruitful: usize,
}

impl Tally {
    pub fn count(&mut self, reply: Option<&Outcome>) {
        self.links += 1;
        self.read += usize::from(reply.is_some());
        self.fruitful += usize::from(reply.is_some_and(|reply| !reply.is_blank));
    }

    /// Links that may not be followed are counted nowhere, hence `all_read`.
    pub fn problem(&self, errand: &Errand, all_read: bool) -> Option<Problem> {
        let field =
            errand.fields.first().filter(|_| matches!(errand.kind, ErrandKind::Follow(_)))?;
        let message = if self.links == 0 && self.holders >= ENOUGH && all_read {
            format!("`follow` finds no link in any of {} records", self.holders)
        } else if self.fruitful == 0 && self.read >= ENOUGH {
            format!("nothing was found on any of the {} followed pages", self.read)
        } else {
            return None;
        };
        Some(Problem { field: field.clone(), record: None, span: errand.span.clone(), message })
    }
}
