//! What the panels ask about the kinds of page that a run goes through.

use wrapsmith_engine::{FollowId, Way};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Script;

use super::State;

/// One kind of page.
pub struct Stop {
    /// `None` for the page that a run starts on.
    pub follow: Option<FollowId>,
    /// How many links lie between it and the start.
    pub depth: usize,
}

impl State {
    pub fn script(&self) -> &Script {
        self.project().script()
    }

    /// The `follow` that leads to the page in the view.
    pub fn followed(&self) -> Option<&FollowId> {
        self.project().samples().get(self.sample)?.followed()
    }

    /// Each kind of page before those that it leads to.
    pub fn route(&self) -> Vec<Stop> {
        let (mut route, mut pending) = (Vec::new(), vec![Stop { follow: None, depth: 0 }]);
        let follows = self.script().follows();
        while let Some(stop) = pending.pop() {
            let onward = follows.iter().rev().filter(|id| self.page_before(id) == stop.follow);
            let depth = stop.depth + 1;
            pending.extend(onward.map(|id| Stop { follow: Some(id.clone()), depth }));
            route.push(stop);
        }
        route
    }

    /// The kind of page that holds the links of a `follow`.
    pub fn page_before(&self, follow: &FollowId) -> Option<FollowId> {
        self.script().page_of(&follow.link_field())
    }

    /// A sample of a kind of page: the one in the view, or else the first.
    pub fn sample_of(&self, kind: Option<&FollowId>) -> Option<usize> {
        let samples = self.project().samples();
        let mut order = [self.sample].into_iter().chain(0..samples.len());
        order.find(|index| samples.get(*index).is_some_and(|it| it.followed() == kind))
    }

    /// What to call a kind of page: "start page", "hotel page", "list page".
    pub fn page_name(&self, kind: Option<&FollowId>) -> String {
        let Some(follow) = kind else { return "start page".into() };
        let name = if self.gives_list(&follow.block) { "list" } else { follow.block.name() };
        let number = if follow.nth == 0 { String::new() } else { format!(" {}", follow.nth + 1) };
        format!("{name} page{number}")
    }

    /// Whether a page that fills this block holds many records.
    pub fn gives_list(&self, block: &FieldPath) -> bool {
        !block.starts_with(&self.fields.record)
    }

    /// The name of the page that a field is read on, unless that is the one in the view.
    pub fn read_elsewhere(&self, field: &FieldPath) -> Option<String> {
        self.rule(field)?;
        let page = self.script().page_of(field);
        (page.as_ref() != self.followed()).then(|| self.page_name(page.as_ref()))
    }

    pub fn can_mark(&self, field: &FieldPath) -> bool {
        self.shown.is_none() || self.project().can_mark(self.sample, field)
    }

    /// How many links of the page in the view are taken this way.
    pub fn link_count(&self, way: &Way) -> usize {
        self.analysis.links.iter().filter(|(_, own)| own == way).count()
    }

    /// Whether a field is in the `key` of its block. `None` if it cannot be.
    pub fn is_key(&self, field: &FieldPath) -> Option<bool> {
        let block = field.parent()?;
        let may_be = self.fields.row(&block)?.field.repeats()
            && self.fields.row(field)?.field.holds_text()
            && self.rule(field).is_some();
        may_be.then(|| self.script().key(&block).contains(field))
    }

    pub fn navigates(&self) -> bool {
        self.script().has_next() || !self.script().follows().is_empty()
    }

    /// Whether any field is mapped, on whichever page.
    pub fn has_fields(&self) -> bool {
        self.fields.leaves().any(|row| self.is_mapped(&row.field.path))
    }
}
