//! A project on only the beginning of a very long page, which is learned in a fraction of the time.

use wrapsmith_page::{Node, Page};

use super::{Project, Sample};

/// How far the beginning goes on past the last mark: a few hundred records.
const NODES_PAST_MARKS: usize = 4_000;
/// A page must be this many times as long as its beginning for the cut to pay.
const LEAST_SAVING: usize = 8;

impl Project {
    /// `None` unless that sample is long and marked near its top. Every node keeps its id.
    pub fn on_beginning_of(&self, sample: usize) -> Option<Self> {
        let beginning = self.samples[sample].beginning()?;
        let mut project = self.clone();
        project.samples[sample] = beginning;
        Some(project)
    }
}

impl Sample {
    fn beginning(&self) -> Option<Self> {
        let last = self.marks.iter().map(|mark| mark.spot.node.index()).max()?;
        let (kept, all) = (last + NODES_PAST_MARKS, self.page.node_count());
        if kept * LEAST_SAVING > all {
            return None;
        }
        let share = &self.bytes[..self.bytes.len() * kept / all];
        let end = share.iter().rposition(|byte| *byte == b'<')?;
        let page = Page::parse(&share[..end], &self.origin).ok()?;
        // Later markup can move earlier nodes, as text that strays into a table does.
        let is_same = |node: Node<'_>| {
            let whole = self.page.node(node.id());
            whole.is_some_and(|it| (it.name(), it.value()) == (node.name(), node.value()))
        };
        let is_sound = page.node_count() > last + NODES_PAST_MARKS / 4
            && page.root().descendants().all(is_same);
        is_sound.then(|| Self { page: page.into(), ..self.clone() })
    }
}
