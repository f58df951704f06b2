use wrapsmith_schema::FieldPath;

use super::Script;
use super::tree::ItemKind;

impl Script {
    /// Whether a field reads the page that a run starts on, and so is neither behind a `follow` nor a `call`.
    pub fn reads_first_page(&self, field: &FieldPath) -> bool {
        let is_call = self.tree.item(field).is_some_and(|it| matches!(it.kind, ItemKind::Call(_)));
        self.reads_page(field) && !is_call && self.page_of(field).is_none()
    }

    /// Whether a field's own rule, or a block's `in`, can give other values on another page.
    pub fn reads_page(&self, field: &FieldPath) -> bool {
        self.tree.item(field).is_some_and(|item| match &item.kind {
            ItemKind::Rule(rule) => rule.body.reads_page(),
            ItemKind::Call(_) => true,
            ItemKind::Block(block) => block.records.is_some(),
        })
    }
}
