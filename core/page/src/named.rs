//! Finds elements by name: by a scan, or from an index once a page has been scanned often.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use html5ever::LocalName;

use crate::arena::Slot;
use crate::names::NameId;
use crate::{Name, Node, NodeKind, Page, Region};

/// Building the index costs about as much as this many scans of the page.
const SCANS_FOR_AN_INDEX: usize = 12;
/// A smaller region is scanned sooner than it is looked up.
const SMALL: usize = 64;

#[derive(Default)]
pub(crate) struct NameIndex {
    scanned: AtomicUsize,
    /// By the name's number.
    elements: OnceLock<Vec<Vec<u32>>>,
}

impl Page {
    fn elements_by_name(&self, to_scan: usize) -> Option<&[Vec<u32>]> {
        let NameIndex { scanned, elements } = &self.names;
        let pays = to_scan > SMALL
            && scanned.fetch_add(to_scan, Ordering::Relaxed)
                > SCANS_FOR_AN_INDEX * self.node_count();
        let index = || {
            let mut index = vec![Vec::new(); self.arena.names.count()];
            for element in self.root().descendants().filter(|node| node.is_element()) {
                index[element.slot().name.index()].push(element.index);
            }
            index
        };
        pays.then(|| &elements.get_or_init(index)[..])
    }
}

impl<'p> Region<'p> {
    /// The elements of that name inside this region, in document order.
    pub fn descendants_named(self, name: &Name) -> impl Iterator<Item = Node<'p>> + use<'p> {
        let names = &self.page().arena.names;
        let [written, lower] = name.spellings().map(|it| names.find(it));
        let lower = lower.filter(|_| !self.page().is_json());
        self.numbered(written.or(lower).map(|first| [first, lower.unwrap_or(first)]))
    }

    /// The attributes with any of these names inside this region, a node's own too, in document order.
    pub fn attributes_named<const COUNT: usize>(
        self,
        names: [&str; COUNT],
    ) -> impl Iterator<Item = Node<'p>> + use<'p, COUNT> {
        let (page, slots) = (self.page(), self.slots());
        let ids = names.map(|name| page.arena.names.find(&name.into()));
        let is_wanted =
            move |slot: &Slot| slot.kind == NodeKind::Attribute && ids.contains(&Some(slot.name));
        scan(page, slots, is_wanted).map(move |at| Node::at(page, at))
    }

    pub(crate) fn elements(self, name: &LocalName) -> impl Iterator<Item = Node<'p>> + use<'p> {
        self.numbered(self.page().arena.names.find(name).map(|id| [id; 2]))
    }

    fn numbered(self, ids: Option<[NameId; 2]>) -> impl Iterator<Item = Node<'p>> {
        let (page, mut slots) = (self.page(), self.slots());
        slots.start += u32::from(!self.is_run());
        let mut listed: &[u32] = &[];
        let [one, other] = ids.unwrap_or_default();
        if ids.is_none() {
            slots = 0..0;
        } else if let Some(index) = page.elements_by_name(slots.len()).filter(|_| one == other) {
            let all = &index[one.index()];
            listed = &all[all.partition_point(|at| *at < slots.start)
                ..all.partition_point(|at| *at < slots.end)];
            slots = 0..0;
        }
        let scanned = scan(page, slots, move |it| {
            (it.name == one || it.name == other) && it.kind == NodeKind::Element
        });
        listed.iter().copied().chain(scanned).map(move |at| Node::at(page, at))
    }
}

fn scan(
    page: &Page,
    slots: Range<u32>,
    is_wanted: impl Fn(&Slot) -> bool,
) -> impl Iterator<Item = u32> {
    let mut unscanned = page.arena.slots[slots.start as usize..slots.end as usize].iter();
    std::iter::from_fn(move || {
        unscanned.find(|slot| is_wanted(slot))?;
        Some(slots.end - 1 - unscanned.len() as u32)
    })
}
