//! The syntax tree of a script. Comments and layout stay in the source, which the spans point into.

use std::sync::Arc;

use wrapsmith_schema::FieldPath;

use super::start::Template;
use crate::diagnostic::Span;
use crate::rule::RuleBody;
use crate::xpath::tree::Expr;

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub format: Option<Setting<()>>,
    pub schema: Option<Setting<SchemaSource>>,
    pub params: Vec<Param>,
    pub params_in_rules: Vec<String>,
    pub start: Option<Setting<Template>>,
    pub root: Option<Item>,
}

#[derive(Debug)]
pub(crate) struct Setting<T> {
    pub value: T,
    /// From the setting's word to the end of its value.
    pub span: Span,
}

/// Where a script's DTD is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SchemaSource {
    /// In a file, named relative to the script.
    File(String),
    /// In the script itself, from the byte `offset` on.
    Inline { text: String, offset: usize },
}

/// A `param` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: String,
    pub default: Option<String>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Item {
    /// As a step of a `FieldPath`.
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub(crate) enum ItemKind {
    Rule(Rule),
    Block(Block),
}

#[derive(Debug)]
pub(crate) struct Rule {
    /// Where the `=` stands.
    pub equals: usize,
    pub body: Arc<RuleBody>,
}

#[derive(Debug)]
pub(crate) struct Block {
    /// What follows `in`.
    pub records: Option<Arc<Expr>>,
    pub braces: Span,
    pub items: Vec<Item>,
}

impl Tree {
    pub fn item(&self, path: &FieldPath) -> Option<&Item> {
        let siblings = match path.parent() {
            Some(parent) => self.item(&parent)?.children(),
            None => self.root.as_slice(),
        };
        siblings.iter().find(|item| item.name == path.name())
    }
}

impl Item {
    pub fn children(&self) -> &[Self] {
        match &self.kind {
            ItemKind::Rule(_) => &[],
            ItemKind::Block(block) => &block.items,
        }
    }
}

/// A field's name as a script writes it.
pub(crate) fn written(name: &str) -> &str {
    if name == FieldPath::TEXT { "." } else { name }
}
