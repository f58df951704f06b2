//! A wrapper script: its text, what it says, and edits that leave the rest of it alone.

mod calls;
mod edit;
mod holes;
mod implied;
mod key;
mod layout;
mod navigation;
mod operands;
pub(crate) mod params;
mod reads;
mod reshape;
pub(crate) mod start;
pub(crate) mod steps;
pub(crate) mod tree;
mod types;
mod view;

use std::sync::Arc;

use wrapsmith_schema::{FieldPath, Schema};

use crate::diagnostic::{Diagnostic, Span, with_line_feeds};
use crate::syntax::Cursor;
pub use holes::StartPart;
pub use navigation::FollowId;
use params::{ParamError, Params};
use start::Start;
use tree::{Item, ItemKind, Param, SchemaSource, Tree};
pub use view::View;

/// The version of the language, as a script's `format` line gives it.
pub(crate) const FORMAT: u32 = 1;

/// A script that parses. Cloning is cheap, and edits give a new one.
#[derive(Clone, Debug)]
pub struct Script {
    source: Arc<str>,
    pub(crate) tree: Arc<Tree>,
}

impl Script {
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        let source = with_line_feeds(source);
        Ok(Self { tree: Arc::new(Cursor::parse_script(&source)?), source: source.into() })
    }

    /// A script without rules, for a DTD in `schema.dtd`.
    pub fn new(schema: &Schema) -> Self {
        let settings = format!("format {FORMAT}\nschema \"schema.dtd\"\n");
        let script = Self::parse(&settings).expect("the settings are valid");
        let root = schema.root();
        let with_root = root.is_block().then(|| script.with_rule(schema, &root.path, "").ok());
        with_root.flatten().unwrap_or(script)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn schema(&self) -> Option<&SchemaSource> {
        self.tree.schema.as_ref().map(|setting| &setting.value)
    }

    pub fn params(&self) -> &[Param] {
        &self.tree.params
    }

    /// The `given` values, and the default of each other parameter that has one.
    pub fn params_with_defaults(&self, given: &Params) -> Params {
        let default = |param: &Param| Some((param.name.clone(), param.default.clone()?));
        self.params().iter().filter_map(default).chain(given.clone()).collect()
    }

    /// The address after `start` as it is written, holes and all.
    pub fn start_template(&self) -> Option<&str> {
        self.tree.start.as_ref().map(|setting| setting.value.text.as_str())
    }

    /// The address after `start`, with its holes filled from `given` or the defaults.
    pub fn start(&self, given: &Params) -> Result<Option<Start>, ParamError> {
        self.tree.start.as_ref().map(|setting| setting.value.fill(self.params(), given)).transpose()
    }

    /// The body of a field's rule; for a block, what follows its `in`.
    pub fn rule(&self, field: &FieldPath) -> Option<&str> {
        let Some(item) = self.tree.item(field) else {
            let operand = self.operand(field).map(|it| &self.source[it.part.span().clone()]);
            return operand.or_else(|| self.follow_rule(&self.follow_by_link(field)?));
        };
        let span = match &item.kind {
            ItemKind::Rule(rule) => &rule.body.span,
            ItemKind::Call(call) => &call.span,
            ItemKind::Block(block) => &block.records.as_ref()?.span,
        };
        Some(&self.source[span.clone()])
    }

    /// Where a field's whole rule or block stands in the source.
    pub fn span(&self, field: &FieldPath) -> Option<Span> {
        self.tree.item(field).map(|item| item.span.clone())
    }

    /// Every field that has a rule or a block, in the order written.
    pub fn fields(&self) -> Vec<FieldPath> {
        fn add(item: &Item, path: &FieldPath, fields: &mut Vec<FieldPath>) {
            fields.push(path.clone());
            item.children().iter().for_each(|child| add(child, &path.child(&child.name), fields));
        }
        let mut fields = Vec::new();
        if let Some(root) = &self.tree.root {
            add(root, &FieldPath::root(&root.name), &mut fields);
        }
        fields
    }
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Script {}
