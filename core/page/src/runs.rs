//! Cuts siblings into runs, for records and values that are not one element.

use crate::{Node, Region};

impl<'p> Region<'p> {
    /// The lines that a person sees: the runs with text between `<br>`s and the edges of blocks.
    pub fn lines(self) -> Vec<Self> {
        let breaks = |region: &Self| region.first().breaks_line();
        let mut lines = Vec::new();
        for holder in std::iter::once(self).chain(self.descendants().filter(breaks)) {
            let children: Vec<Self> = holder.children().collect();
            for line in children.split(breaks) {
                if let (Some(first), Some(last)) = (line.first(), line.last()) {
                    lines.push(first.up_to(last.first()));
                }
            }
        }
        lines.retain(|line| line.has_text());
        lines.sort();
        lines
    }

    /// The runs of children with text between blank lines (two `<br>`s in a row) and `<hr>`s.
    pub fn paragraphs(self) -> Vec<Self> {
        let is_seen = |child: &Self| child.first().is_element() || child.has_text();
        let seen: Vec<Self> = self.children().filter(is_seen).collect();
        let is = |child: &Self, name: &str| child.first().name() == name;
        let stays =
            |a: &Self, b: &Self| !(is(a, "br") && is(b, "br") || is(a, "hr") || is(b, "hr"));
        let run = |group: &[Self]| {
            let mut content = group.iter().filter(|child| !is(child, "br"));
            let first = content.next()?;
            Some(first.up_to(content.next_back().unwrap_or(first).first()))
        };
        seen.chunk_by(stays).filter_map(run).filter(|run| run.has_text()).collect()
    }

    /// A run from each of `starts` over its following siblings, up to the sibling that is or holds
    /// the next start or stop. Both lists are in document order. A run that starts inside this
    /// region ends inside it.
    pub fn runs(self, starts: &[Self], stops: &[Self]) -> Vec<Self> {
        let first_after = |list: &[Self], node: Node<'p>| {
            let end = node.slot().end;
            list.get(list.partition_point(|other| other.first().index < end))
                .map_or(u32::MAX, |next| next.first().index)
        };
        let run_from = |start: &Self| {
            let own_end = if self.contains(start.first()) { self.slots().end } else { u32::MAX };
            let limit = own_end
                .min(first_after(starts, start.last()))
                .min(first_after(stops, start.last()));
            let siblings =
                start.last().following_siblings().take_while(|node| node.slot().end <= limit);
            start.up_to(siblings.last().unwrap_or(start.last()))
        };
        starts.iter().map(run_from).collect()
    }

    /// The run from where this region starts to a later sibling.
    fn up_to(self, last: Node<'p>) -> Self {
        let first = self.first();
        Self::run(first, last).skipping(first.value().len() - self.content_of(first).len())
    }
}
