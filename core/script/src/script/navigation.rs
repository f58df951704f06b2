//! A script's `next` and `follow`: what they say, and edits to them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wrapsmith_schema::{FieldPath, Schema};

use super::Script;
use super::edit::{Edited, field_of};
use super::tree::{Block, Follow, Item, Setting};
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::{Pager, RuleBody, Turn};
use crate::syntax::Cursor;

/// One `follow` of a script.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FollowId {
    /// The block whose fields it fills.
    pub block: FieldPath,
    /// How many of that block's stand before it.
    pub nth: usize,
}

impl Script {
    /// The rule after `next` or, given a `follow`, after the `next` inside it. It ends before `until`.
    /// `next counting` has none.
    pub fn next_rule(&self, within: Option<&FollowId>) -> Option<&str> {
        self.next_body(within).map(|body| &self.source[body.span.clone()])
    }

    pub fn has_next(&self) -> bool {
        self.tree.next.is_some()
    }

    /// Sets the rule of `next`, and keeps its `until`.
    pub fn with_next(&self, within: Option<&FollowId>, body: &str) -> Edited {
        let body = &body[Cursor::check_body(body, false, &self.tree)?];
        if let Some(old) = self.next_body(within) {
            return self.spliced((old.span.clone(), body.to_owned()));
        }
        let line = format!("next {body}");
        if let Some(id) = within {
            let follow = self.existing(id)?;
            return self.spliced(match &follow.block.next {
                Some(old) => (old.span.clone(), line),
                None => self.line_in(&follow.span, follow.block.braces.start + 1, &line),
            });
        }
        let tree = &self.tree;
        let after = self.end_of_params().max(tree.start.as_ref().map(|it| it.span.end));
        let after = after.max(tree.steps.end());
        self.with_setting(tree.next.as_ref().map(|it| &it.span), after, &line)
    }

    pub fn without_next(&self, within: Option<&FollowId>) -> Self {
        self.without(self.next_span(within).as_ref())
    }

    /// Every `follow`, those of outer blocks first.
    pub fn follows(&self) -> Vec<FollowId> {
        let of_block = |block: FieldPath| {
            let count = self.block(&block).map_or(0, |it| it.all_follows().len());
            (0..count).map(move |nth| FollowId { block: block.clone(), nth })
        };
        self.fields().into_iter().flat_map(of_block).collect()
    }

    /// Each kind of page that is read: that which a run starts on, then that of each `follow`.
    pub fn pages(&self) -> Vec<Option<FollowId>> {
        std::iter::once(None).chain(self.follows().into_iter().map(Some)).collect()
    }

    /// The rule that gives the link.
    pub fn follow_rule(&self, id: &FollowId) -> Option<&str> {
        self.follow(id).map(|follow| &self.source[follow.link.span.clone()])
    }

    /// Where the `next` stands in the source.
    pub fn next_span(&self, within: Option<&FollowId>) -> Option<Span> {
        self.next(within).map(|next| next.span.clone())
    }

    /// The `follow` on whose page a field is read; none for the page that a run starts on.
    pub fn page_of(&self, field: &FieldPath) -> Option<FollowId> {
        if let Some(operand) = self.operand(field) {
            return self.innermost_follow(operand.part.span());
        }
        match self.tree.item(field) {
            Some(item) => self.innermost_follow(&item.span),
            None => self.innermost_follow(&self.follow(&self.follow_by_link(field)?)?.span),
        }
    }

    /// Sets the rule that gives the link.
    pub fn with_follow_rule(&self, id: &FollowId, body: &str) -> Edited {
        let body = &body[Cursor::check_body(body, false, &self.tree)?];
        self.spliced((self.existing(id)?.link.span.clone(), body.to_owned()))
    }

    /// Adds an empty `follow` to a block, making the block if it is missing. Its link is read on `page`.
    pub fn with_new_follow(
        &self,
        schema: &Schema,
        page: Option<&FollowId>,
        block: &FieldPath,
        body: &str,
    ) -> Result<(Self, FollowId), Diagnostic> {
        let body = &body[Cursor::check_body(body, false, &self.tree)?];
        let is_within = page.is_none_or(|id| block.starts_with(&id.block));
        if !is_within || !field_of(schema, block)?.is_block() {
            return Err(Diagnostic::new(0..0, format!("no link on this page can fill `{block}`")));
        }
        let Some((item, whole)) = self.tree.item(block).zip(self.block(block)) else {
            let script = self.with_rule_on(schema, page, block, "")?;
            return script.with_new_follow(schema, page, block, body);
        };
        let (span, inside) = match page.filter(|id| id.block == *block) {
            Some(id) => self.existing(id).map(|outer| (&outer.span, &outer.block))?,
            None => (&item.span, whole),
        };
        let ends = inside.items.iter().map(|it| it.span.end);
        let last = ends.chain(inside.follows.iter().map(|it| it.span.end)).max();
        let at = last.unwrap_or(inside.braces.start + 1);
        let nth = whole.all_follows().iter().filter(|it| it.span.start < at).count();
        let script = self.spliced(self.line_in(span, at, &format!("follow {body} {{\n}}")))?;
        Ok((script, FollowId { block: block.clone(), nth }))
    }

    /// Removes a `follow` with all that is inside it.
    pub fn without_follow(&self, id: &FollowId) -> Self {
        self.without(self.follow(id).map(|follow| &follow.span))
    }

    /// As [`Self::with_rule`], for a field that is read on the page of a `follow`. A rule that the
    /// field has for another page goes.
    pub fn with_rule_on(
        &self,
        schema: &Schema,
        page: Option<&FollowId>,
        path: &FieldPath,
        body: &str,
    ) -> Edited {
        if let Some(id) = self.follow_by_link(path) {
            return self.with_follow_rule(&id, body);
        }
        if let Some(operand) = self.operand(path) {
            return self.with_operand(&operand, body);
        }
        let has_item = self.tree.item(path).is_some();
        if has_item && self.page_of(path).as_ref() != page {
            let item = self.tree.item(path).map(|item| &item.span);
            return self.without(item).with_rule_on(schema, page, path, body);
        }
        let below = |id: &&FollowId| !has_item && path.starts_with(&id.block) && *path != id.block;
        let Some(id) = page.filter(below) else { return self.with_rule(schema, path, body) };
        // The field of the block that holds the new one must stand inside the `follow`.
        let mut around = std::iter::successors(Some(path.clone()), FieldPath::parent);
        let top = around.find(|it| it.parent().as_ref() == Some(&id.block));
        let top = field_of(schema, &top.unwrap_or(path.clone()))?;
        if self.tree.item(&top.path).is_some() {
            if self.page_of(&top.path).as_ref() == page {
                return self.with_rule(schema, path, body);
            }
            let message = format!("`{}` is read on another page than `{path}`", top.path);
            return Err(Diagnostic::new(0..0, message));
        }
        let (follow, siblings) = (self.existing(id)?, field_of(schema, &id.block)?.children());
        let filler = if top.is_block() { "" } else { "." };
        let splice = self.insertion(&follow.span, &follow.block, &siblings, &top, filler);
        self.spliced(splice)?.with_rule(schema, path, body)
    }

    fn without(&self, span: Option<&Span>) -> Self {
        let removed = span.and_then(|span| self.spliced(self.layout().removal(span.clone())).ok());
        removed.unwrap_or_else(|| self.clone())
    }

    fn next(&self, within: Option<&FollowId>) -> Option<&Setting<Arc<Pager>>> {
        match within {
            Some(id) => self.follow(id)?.block.next.as_ref(),
            None => self.tree.next.as_ref(),
        }
    }

    fn next_body(&self, within: Option<&FollowId>) -> Option<&RuleBody> {
        match &self.next(within)?.value.turn {
            Turn::Link(body) => Some(body),
            Turn::Counting { .. } => None,
        }
    }

    pub(super) fn block(&self, path: &FieldPath) -> Option<&Block> {
        self.tree.item(path).and_then(Item::block)
    }

    pub(super) fn follow(&self, id: &FollowId) -> Option<&Follow> {
        self.block(&id.block)?.all_follows().get(id.nth).copied()
    }

    pub(super) fn existing(&self, id: &FollowId) -> Result<&Follow, Diagnostic> {
        let missing = || Diagnostic::new(0..0, format!("`{}` has no such `follow`", id.block));
        self.follow(id).ok_or_else(missing)
    }

    fn innermost_follow(&self, around: &Span) -> Option<FollowId> {
        let opening = |id: FollowId| {
            let braces = &self.follow(&id)?.block.braces;
            braces.contains(&around.start).then_some((braces.start, id))
        };
        self.follows().into_iter().filter_map(opening).max().map(|(_, id)| id)
    }
}
