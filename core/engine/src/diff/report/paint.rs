//! Which parts of a page get which colour.

use std::{collections::HashMap, ops::Range};

use wrapsmith_learn::ChangeKind;
use wrapsmith_page::{Node, NodeId};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Event;

use super::super::Version;

pub(super) struct Paint<'a> {
    /// The values that a person sees, by their place in the page's text. They do not overlap, and are in order.
    texts: Vec<(Range<usize>, Ink<'a>)>,
    /// The elements whose attribute, such as a link, is a value.
    pub holders: HashMap<NodeId, Ink<'a>>,
    pub changes: HashMap<NodeId, ChangeKind>,
    /// Where in the text the frame opens.
    pub focus: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Ink<'a> {
    pub colour: &'a str,
    /// On a field's first value.
    pub caption: Option<&'a str>,
}

impl<'a> Paint<'a> {
    pub fn of(
        version: &Version,
        colours: &'a [(&FieldPath, String)],
        changes: impl Iterator<Item = (NodeId, ChangeKind)>,
    ) -> Self {
        let page = version.sample.page();
        let (mut texts, mut holders) = (Vec::new(), HashMap::new());
        for (field, colour) in colours {
            for (at, step) in version.trace.values(field).enumerate() {
                let Event::Value { region: Some(region), part, .. } = &step.event else { continue };
                let Some(region) = page.region(*region) else { continue };
                let ink = Ink { colour, caption: (at == 0).then(|| field.name()) };
                let whole = page.text_map().range(region);
                if whole.is_empty() {
                    holders.extend(
                        region
                            .first()
                            .self_and_ancestors()
                            .find(|it| it.is_element())
                            .map(|it| (it.id(), ink)),
                    );
                } else {
                    let part =
                        part.as_ref().map(|part| whole.start + part.start..whole.start + part.end);
                    texts.push((part.filter(|part| part.end <= whole.end).unwrap_or(whole), ink));
                }
            }
        }
        texts.sort_by_key(|(range, _)| (range.start, range.end));
        texts.dedup_by(|(later, _), (earlier, _)| {
            later.start = later.start.max(earlier.end);
            later.start >= later.end
        });
        // The field with the most values is the page's substance; a title may stand far above it.
        let main =
            colours.iter().rev().max_by_key(|(field, _)| version.trace.values(field).count());
        let is_main =
            |ink: &Ink| ink.caption.is_some() && ink.caption == main.map(|(field, _)| field.name());
        let focus = texts
            .iter()
            .find(|(_, ink)| is_main(ink))
            .or(texts.first())
            .map(|(range, _)| range.start);
        Self { texts, holders, changes: changes.collect(), focus }
    }

    /// The values that reach into a node's text.
    pub fn values_in(&self, node: Node) -> &[(Range<usize>, Ink<'a>)] {
        let own = node.page().text_map().range(node.region());
        let rest = &self.texts[self.texts.partition_point(|(range, _)| range.end <= own.start)..];
        &rest[..rest.partition_point(|(range, _)| range.start < own.end && !own.is_empty())]
    }
}
