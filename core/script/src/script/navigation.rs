//! A script's `next` and `follow`: what they say, and edits to them.

use serde::{Deserialize, Serialize};
use wrapsmith_schema::{FieldPath, Schema};

use super::Script;
use super::edit::{Edited, field_of};
use super::tree::{Block, Follow, Item};
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::{RuleBody, Turn};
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
        self.with_setting(tree.next.as_ref().map(|it| &it.span), after, &line)
    }

    pub fn without_next(&self, within: Option<&FollowId>) -> Self {
        let next = match within {
            Some(id) => self.follow(id).and_then(|follow| follow.block.next.as_ref()),
            None => self.tree.next.as_ref(),
        };
        self.without(next.map(|next| &next.span))
    }

    /// Every `follow`, those of outer blocks first.
    pub fn follows(&self) -> Vec<FollowId> {
        let of_block = |block: FieldPath| {
            let count = self.block(&block).map_or(0, |it| it.all_follows().len());
            (0..count).map(move |nth| FollowId { block: block.clone(), nth })
        };
        self.fields().into_iter().flat_map(of_block).collect()
    }

    /// The rule that gives the link.
    pub fn follow_rule(&self, id: &FollowId) -> Option<&str> {
        self.follow(id).map(|follow| &self.source[follow.link.span.clone()])
    }

    /// The `follow` on whose page a field is read; none for the page that a run starts on.
    pub fn page_of(&self, field: &FieldPath) -> Option<FollowId> {
        self.innermost_follow(&self.tree.item(field)?.span)
    }

    /// The `follow` on whose page the link of another is read.
    pub fn page_of_link(&self, id: &FollowId) -> Option<FollowId> {
        self.innermost_follow(&self.follow(id)?.span)
    }

    /// Sets the rule that gives the link.
    pub fn with_follow_rule(&self, id: &FollowId, body: &str) -> Edited {
        let body = &body[Cursor::check_body(body, false, &self.tree)?];
        self.spliced((self.existing(id)?.link.span.clone(), body.to_owned()))
    }

    /// Adds an empty `follow` at the end of a block, making the block if it is missing.
    pub fn with_new_follow(
        &self,
        schema: &Schema,
        block: &FieldPath,
        body: &str,
    ) -> Result<(Self, FollowId), Diagnostic> {
        let body = &body[Cursor::check_body(body, false, &self.tree)?];
        if !field_of(schema, block)?.is_block() {
            return Err(Diagnostic::new(0..0, format!("`{block}` has no fields of its own")));
        }
        let Some((item, inside)) = self.tree.item(block).zip(self.block(block)) else {
            return self.with_rule(schema, block, "")?.with_new_follow(schema, block, body);
        };
        let ends = inside.items.iter().map(|it| it.span.end);
        let last = ends.chain(inside.follows.iter().map(|it| it.span.end)).max();
        let text = format!("follow {body} {{\n}}");
        let splice = self.line_in(&item.span, last.unwrap_or(inside.braces.start + 1), &text);
        let id = FollowId { block: block.clone(), nth: inside.all_follows().len() };
        Ok((self.spliced(splice)?, id))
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

    fn next_body(&self, within: Option<&FollowId>) -> Option<&RuleBody> {
        let next = match within {
            Some(id) => &self.follow(id)?.block.next,
            None => &self.tree.next,
        };
        match &next.as_ref()?.value.turn {
            Turn::Link(body) => Some(body),
            Turn::Counting { .. } => None,
        }
    }

    fn block(&self, path: &FieldPath) -> Option<&Block> {
        self.tree.item(path).and_then(Item::block)
    }

    fn follow(&self, id: &FollowId) -> Option<&Follow> {
        self.block(&id.block)?.all_follows().get(id.nth).copied()
    }

    fn existing(&self, id: &FollowId) -> Result<&Follow, Diagnostic> {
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
