//! Finds elements by name: by a scan, or from an index once a page has been scanned often.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use html5ever::LocalName;

use crate::{Name, Node, NodeKind, Page, Region};

/// Building the index costs about as much as this many scans of the page.
const SCANS_FOR_AN_INDEX: usize = 12;
/// A smaller region is scanned sooner than it is looked up.
const SMALL: usize = 64;

#[derive(Default)]
pub(crate) struct NameIndex {
    scanned: AtomicUsize,
    elements: OnceLock<HashMap<LocalName, Vec<u32>>>,
}

impl Page {
    fn elements_by_name(&self, to_scan: usize) -> Option<&HashMap<LocalName, Vec<u32>>> {
        let NameIndex { scanned, elements } = &self.names;
        let pays = to_scan > SMALL
            && scanned.fetch_add(to_scan, Ordering::Relaxed)
                > SCANS_FOR_AN_INDEX * self.node_count();
        pays.then(|| {
            elements.get_or_init(|| {
                let mut index: HashMap<LocalName, Vec<u32>> = HashMap::new();
                for element in self.root().descendants().filter(|node| node.is_element()) {
                    index.entry(element.slot().name.clone()).or_default().push(element.index);
                }
                index
            })
        })
    }
}

impl<'p> Region<'p> {
    /// The elements of that name inside this region, in document order.
    pub fn descendants_named(self, name: &Name) -> impl Iterator<Item = Node<'p>> {
        let (page, mut slots) = (self.page(), self.slots());
        slots.start += u32::from(!self.is_run());
        let mut listed: &[u32] = &[];
        if let Some((name, index)) = name.only_spelling().zip(page.elements_by_name(slots.len())) {
            let all = index.get(name).map_or(&[][..], Vec::as_slice);
            listed = &all[all.partition_point(|at| *at < slots.start)
                ..all.partition_point(|at| *at < slots.end)];
            slots = 0..0;
        }
        let scanned = slots
            .map(|at| Node::at(page, at))
            .filter(|node| node.is(name) && node.kind() == NodeKind::Element);
        listed.iter().map(|at| Node::at(page, *at)).chain(scanned)
    }
}
