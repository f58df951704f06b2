//! Edits that follow a field to its new name or place in the DTD.

use wrapsmith_schema::{FieldPath, Schema};

use super::Script;
use super::edit::{Edited, field_of};
use super::layout::Splice;
use super::tree::{Block, Expectation, Item, ItemKind, Name, written};
use crate::diagnostic::{Diagnostic, Span};

impl Script {
    /// Writes each field by the last step of its `new_path`: in its rule, in a `key` and in an `expect`.
    pub fn with_names(&self, new_path: impl Fn(&FieldPath) -> FieldPath) -> Edited {
        let mut splices = Vec::new();
        for path in self.fields() {
            let Some(item) = self.tree.item(&path) else { continue };
            let new = new_path(&path);
            if new.name() != item.name {
                splices.push(self.name_splice(item, written(new.name())));
            }
            for Name { text, span } in item.block().into_iter().flat_map(named_fields) {
                splices.push((span.clone(), written(new_path(&path.child(text)).name()).into()));
            }
        }
        self.all_spliced(splices)
    }

    /// Carries a rule or a block, with its comments and expectations, to where `schema` has the field now.
    pub fn with_item_moved(&self, schema: &Schema, from: &FieldPath, to: &FieldPath) -> Edited {
        let Some((item, parent)) = self.tree.item(from).zip(from.parent()) else {
            return Ok(self.clone());
        };
        let (layout, page) = (self.layout(), self.page_of(from));
        let stays = from == to;
        let refusal = |reason| Err(Diagnostic::new(0..0, format!("`{}` {reason}", from.name())));
        if !stays && self.key(&parent).contains(from) {
            return refusal("is part of a key; take it out of that first");
        }
        if page.as_ref().is_some_and(|id| !to.starts_with(&id.block)) {
            return refusal("is read on a linked page, which fills only its own block");
        }
        let expectations =
            self.block(&parent).into_iter().flat_map(with_follows).flat_map(|it| &it.expectations);
        let is_its = |it: &&Expectation| !stays && it.field.text == item.name;
        let expectations: Vec<Span> =
            expectations.filter(is_its).map(|it| it.span.clone()).collect();

        let whole = self.with_comments(&item.span);
        let removals = expectations.iter().chain([&whole]).map(|it| layout.removal(it.clone()));
        let filler = if field_of(schema, to)?.is_block() { "" } else { "." };
        let made = self.all_spliced(removals.collect())?;
        let made = made.with_rule_on(schema, page.as_ref(), to, filler)?;
        let Some(place) = made.tree.item(to) else { return Ok(made) };

        let head = |script: &Self, item: &Item| match &item.kind {
            ItemKind::Rule(rule) => script.source[item.span.start..rule.equals].to_owned(),
            _ => script.source[item.name_span.clone()].to_owned(),
        };
        let old_head = head(self, item);
        let is_plain = matches!(item.kind, ItemKind::Rule(_)) && !item.is_starred;
        let mut text = [
            &self.source[whole.start..item.span.start],
            &if is_plain { head(&made, place) } else { old_head.clone() },
            &self.source[item.span.start + old_head.len()..whole.end],
        ]
        .concat();
        let (indent, newline) = (layout.indent(item.span.start), layout.newline());
        text.extend(
            expectations.into_iter().map(|it| format!("{newline}{indent}{}", &self.source[it])),
        );
        let new_indent = made.layout().indent(place.span.start);
        made.spliced((
            place.span.clone(),
            text.replace(&format!("\n{indent}"), &format!("\n{new_indent}")),
        ))
    }

    /// A new name that leaves an aligned `=` in its column, where there is room.
    fn name_splice(&self, item: &Item, name: &str) -> Splice {
        let is_aligned = |equals: usize| {
            let column = self.layout().column(equals);
            self.fields().iter().filter_map(|it| self.tree.item(it)).any(|other| {
                matches!(&other.kind, ItemKind::Rule(it) if it.equals != equals && self.layout().column(it.equals) == column)
            })
        };
        match &item.kind {
            ItemKind::Rule(rule) if !item.is_starred && is_aligned(rule.equals) => {
                let span = item.name_span.start..rule.equals;
                let width = self.source[span.clone()].chars().count().saturating_sub(1);
                (span, format!("{name:width$} "))
            }
            _ => (item.name_span.clone(), name.into()),
        }
    }

    /// A span with the comment lines directly above it and the comment that ends its line.
    fn with_comments(&self, span: &Span) -> Span {
        let mut start = span.start;
        let mut above = self.source[..span.start].rsplit('\n');
        let mut at = span.start - above.next().unwrap_or_default().len();
        let opens_line = self.layout().opens_line(span.start);
        for line in above.take_while(|line| opens_line && line.trim_start().starts_with('#')) {
            at -= line.len() + 1;
            start = at + line.len() - line.trim_start().len();
        }
        let rest = self.source[span.end..].lines().next().unwrap_or_default();
        start..span.end + if rest.trim_start().starts_with('#') { rest.len() } else { 0 }
    }
}

fn with_follows(block: &Block) -> impl Iterator<Item = &Block> {
    std::iter::once(block).chain(block.all_follows().into_iter().map(|follow| &follow.block))
}

/// Where a block's statements name its fields.
fn named_fields(block: &Block) -> impl Iterator<Item = &Name> {
    with_follows(block).flat_map(|block| {
        let key = block.key.iter().flat_map(|key| &key.value);
        key.chain(block.expectations.iter().map(|it| &it.field))
    })
}
