//! The names of one page. A node holds a number, so that nodes are plain data and compare as integers.

use foldhash::HashMap;
use html5ever::{LocalName, local_name};

use crate::limits::MAX_NAMES;
use crate::text::{is_block, is_unseen};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NameId(u32);

impl NameId {
    /// That of a text, a comment or the document.
    pub const NONE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Known {
    pub name: LocalName,
    pub is_block: bool,
    pub is_unseen: bool,
}

pub(crate) struct Names {
    known: Vec<Known>,
    ids: HashMap<LocalName, NameId>,
}

/// Room for the names of most pages.
pub(crate) const USUAL_COUNT: usize = 112;

impl Default for Names {
    fn default() -> Self {
        let ids = HashMap::with_capacity_and_hasher(USUAL_COUNT, Default::default());
        let mut names = Self { known: Vec::with_capacity(USUAL_COUNT), ids };
        names.add(&local_name!(""));
        names
    }
}

impl Names {
    #[inline]
    pub fn find(&self, name: &LocalName) -> Option<NameId> {
        self.ids.get(name).copied()
    }

    pub fn add(&mut self, name: &LocalName) -> NameId {
        self.find(name).unwrap_or_else(|| {
            let id = NameId(self.known.len() as u32);
            let (is_block, is_unseen) = (is_block(name), is_unseen(name));
            self.known.push(Known { name: name.clone(), is_block, is_unseen });
            self.ids.insert(name.clone(), id);
            id
        })
    }

    #[inline]
    pub fn are_too_many(&self) -> bool {
        self.count() > MAX_NAMES
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.known.len()
    }
}

impl std::ops::Index<NameId> for Names {
    type Output = Known;

    #[inline]
    fn index(&self, id: NameId) -> &Known {
        &self.known[id.index()]
    }
}
