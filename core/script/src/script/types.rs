use std::collections::BTreeMap;

use wrapsmith_schema::{FieldPath, ValueType};

use super::Script;
use super::tree::ItemKind;
use crate::rule::filter::Action;
use crate::rule::{RuleBody, Source};
use crate::xpath::tree::Type;

impl Script {
    /// The fields whose rules give numbers or dates.
    pub fn value_types(&self) -> BTreeMap<FieldPath, ValueType> {
        let typed = |field: FieldPath| match &self.tree.item(&field)?.kind {
            ItemKind::Rule(rule) => Some((field, type_of_rule(&rule.body)?)),
            _ => None,
        };
        self.fields().into_iter().filter_map(typed).collect()
    }
}

/// A constant to fall back on has no say. A text source beside a number could pass for one, as `1.299` would.
fn type_of_rule(body: &RuleBody) -> Option<ValueType> {
    let has_say = |source: &&Source| source.expr.reads_page() || type_of(source).is_some();
    let mut types = body.sources.iter().filter(has_say).map(type_of);
    types.next()?.filter(|&first| types.all(|other| other == Some(first)))
}

fn type_of(source: &Source) -> Option<ValueType> {
    let actions = source.filters.iter().map(|filter| &filter.action);
    match actions.rev().find(|action| !matches!(action, Action::Default(_) | Action::Unique)) {
        Some(Action::Number(_)) => Some(ValueType::Number),
        Some(Action::Date(_)) => Some(ValueType::Date),
        None if source.expr.result_type() == Type::Number => Some(ValueType::Number),
        _ => None,
    }
}
