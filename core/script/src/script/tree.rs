//! The syntax tree of a script. Comments and layout stay in the source, which the spans point into.

use std::sync::Arc;

use wrapsmith_schema::FieldPath;

use super::start::Template;
use super::steps::{Login, Steps};
use crate::diagnostic::Span;
use crate::rule::{Expected, Pager, RuleBody};
use crate::xpath::Local;
use crate::xpath::tree::Expr;

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub format: Option<Setting<()>>,
    pub schema: Option<Setting<SchemaSource>>,
    pub params: Vec<Param>,
    pub params_in_rules: Vec<String>,
    pub start: Option<Setting<Template>>,
    pub next: Option<Setting<Arc<Pager>>>,
    pub login: Option<Login>,
    pub cookies: Option<Setting<()>>,
    pub steps: Steps,
    /// Here or in any `follow`.
    pub has_steps: bool,
    /// Every `let`.
    pub variables: Vec<(String, Local)>,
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
    /// Written as `name*`.
    pub is_starred: bool,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub(crate) enum ItemKind {
    Rule(Rule),
    Block(Block),
    Call(Arc<Call>),
}

#[derive(Debug)]
pub(crate) struct Rule {
    /// Where the `=` stands.
    pub equals: usize,
    pub body: Arc<RuleBody>,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    /// What follows `in`.
    pub records: Option<Arc<Expr>>,
    pub braces: Span,
    pub items: Vec<Item>,
    pub follows: Vec<Follow>,
    /// Only in a `follow`.
    pub next: Option<Setting<Arc<Pager>>>,
    /// Only in a `follow`.
    pub steps: Box<Steps>,
    pub key: Option<Setting<Vec<Name>>>,
    pub variables: Vec<Arc<Variable>>,
    /// What follows each `where`.
    pub conditions: Vec<Arc<Expr>>,
    pub expectations: Vec<Expectation>,
}

/// A field's name as a step of a `FieldPath`.
#[derive(Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Follow {
    pub link: Arc<RuleBody>,
    /// The slots of the variables that are in scope around it.
    pub carried: Vec<usize>,
    pub block: Block,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub callee: Callee,
    pub callee_span: Span,
    /// What follows `on`.
    pub link: Option<RuleBody>,
    pub arguments: Vec<(String, RuleBody)>,
    pub span: Span,
}

/// The wrapper that a `call` names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    Itself,
    /// A `.wrap` file or a project's folder, relative to the script.
    File(String),
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub slot: usize,
    pub body: RuleBody,
}

#[derive(Debug)]
pub(crate) struct Expectation {
    pub field: Name,
    pub expected: Expected,
    pub span: Span,
}

impl Tree {
    pub fn item(&self, path: &FieldPath) -> Option<&Item> {
        let siblings = match path.parent() {
            Some(parent) => self.item(&parent)?.children(),
            None => self.root.iter().collect(),
        };
        siblings.into_iter().find(|item| item.name == path.name())
    }
}

impl Item {
    pub fn block(&self) -> Option<&Block> {
        if let ItemKind::Block(block) = &self.kind { Some(block) } else { None }
    }

    pub fn children(&self) -> Vec<&Self> {
        self.block().map(Block::all_items).unwrap_or_default()
    }
}

impl Block {
    /// Its own and those inside them, in the order written.
    pub fn all_follows(&self) -> Vec<&Follow> {
        let follows = self.follows.iter();
        follows.flat_map(|it| std::iter::once(it).chain(it.block.all_follows())).collect()
    }

    /// Its own and those of its follows, in the order written.
    pub fn all_items(&self) -> Vec<&Item> {
        let followed = self.all_follows().into_iter().flat_map(|follow| &follow.block.items);
        let mut items: Vec<&Item> = self.items.iter().chain(followed).collect();
        items.sort_by_key(|item| item.span.start);
        items
    }
}

impl Call {
    pub fn reads_page(&self) -> bool {
        self.link.iter().chain(self.arguments.iter().map(|it| &it.1)).any(RuleBody::reads_page)
    }
}

/// A field's name as a script writes it.
pub(crate) fn written(name: &str) -> &str {
    if name == FieldPath::TEXT { "." } else { name }
}
