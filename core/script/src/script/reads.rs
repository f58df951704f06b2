use wrapsmith_schema::FieldPath;

use super::Script;
use super::tree::ItemKind;

impl Script {
    /// Whether a rule or a step reads the parameter, and not only `start`.
    pub fn reads_param(&self, name: &str) -> bool {
        self.tree.params_in_rules.iter().any(|used| used == name)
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
