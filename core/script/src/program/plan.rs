//! Joins each rule and block of a script to its field of the DTD.

use std::sync::Arc;

use wrapsmith_schema::{Field, FieldPath, Schema};

use crate::diagnostic::{Diagnostic, Span};
use crate::rule::RuleBody;
use crate::script::tree::{Block, Item, ItemKind, written};
use crate::xpath::tree::Expr;

#[derive(Debug)]
pub(super) struct Plan {
    pub path: FieldPath,
    /// As in the output: an attribute's is without `@`.
    pub name: Arc<str>,
    pub span: Span,
    pub slot: usize,
    pub repeats: bool,
    pub is_optional: bool,
    pub task: Task,
}

#[derive(Debug)]
pub(super) enum Task {
    Rule(Arc<RuleBody>, Target),
    Block(BlockPlan),
}

/// What each value of a rule becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Attribute,
    OwnText,
    Element,
    EmptyElement,
}

#[derive(Debug, Default)]
pub(super) struct BlockPlan {
    pub records: Option<Arc<Expr>>,
    /// In the DTD's order.
    pub members: Vec<Plan>,
    /// Some members share a slot, so their output must be put in page order.
    pub interleaves: bool,
    /// It has rules, and none of them looks at the page.
    pub is_constant: bool,
}

impl Plan {
    pub fn of_root(item: Option<&Item>, schema: &Schema) -> Result<Self, Diagnostic> {
        let root = schema.root();
        match item {
            None => Ok(Self::with_task(&root, 0..0, Task::Block(BlockPlan::default()))),
            Some(item) if item.name == root.name() => Self::new(item, &root),
            Some(item) => Err(Diagnostic::new(
                item.name_span.clone(),
                format!("`{}` is not the DTD's root", item.name),
            )
            .hint(format!("the outermost block must be `{}`", root.name()))),
        }
    }

    fn new(item: &Item, field: &Field) -> Result<Self, Diagnostic> {
        let name = written(&item.name);
        let refusal = |what: &str, form: &str| {
            Diagnostic::new(item.name_span.clone(), format!("in the DTD, `{name}` {what}"))
                .hint(format!("write {form}"))
        };
        let task = match &item.kind {
            ItemKind::Rule(_) if field.is_block() && !field.holds_text() => {
                return Err(refusal(
                    "has fields of its own",
                    &format!("a block: `{name} in path {{ ... }}`"),
                ));
            }
            ItemKind::Block(_) if !field.is_block() => {
                return Err(refusal(
                    "has no fields of its own",
                    &format!("a rule: `{name} = path`"),
                ));
            }
            ItemKind::Rule(rule) => Task::Rule(rule.body.clone(), Target::of(field)),
            ItemKind::Block(block) => Task::Block(BlockPlan::new(block, field)?),
        };
        Ok(Self::with_task(field, item.span.clone(), task))
    }

    fn with_task(field: &Field, span: Span, task: Task) -> Self {
        Self {
            path: field.path.clone(),
            name: field.path.key().into(),
            span,
            slot: field.slot(),
            repeats: field.repeats(),
            is_optional: field.is_optional(),
            task,
        }
    }

    fn is_constant(&self) -> bool {
        match &self.task {
            Task::Rule(body, _) => !body.reads_page(),
            Task::Block(block) => block.records.is_none() && block.is_constant,
        }
    }
}

impl Target {
    fn of(field: &Field) -> Self {
        if field.is_attribute() {
            Self::Attribute
        } else if field.is_text() {
            Self::OwnText
        } else if field.holds_text() {
            Self::Element
        } else {
            Self::EmptyElement
        }
    }
}

impl BlockPlan {
    fn new(block: &Block, field: &Field) -> Result<Self, Diagnostic> {
        let children = field.children();
        let mut members = Vec::new();
        for item in &block.items {
            let index =
                children.iter().position(|child| child.name() == item.name).ok_or_else(|| {
                    let name = written(&item.name);
                    let message = format!("in the DTD, `{}` has no field `{name}`", field.name());
                    Diagnostic::unknown(
                        item.name_span.clone(),
                        message,
                        name,
                        children.iter().map(|child| written(child.name())),
                    )
                })?;
            members.push((index, Plan::new(item, &children[index])?));
        }
        members.sort_by_key(|(index, member)| (member.slot, *index));
        let members: Vec<Plan> = members.into_iter().map(|(_, member)| member).collect();
        let content = members
            .iter()
            .filter(|member| !matches!(member.task, Task::Rule(_, Target::Attribute)));
        Ok(Self {
            records: block.records.clone(),
            interleaves: !content.is_sorted_by(|one, next| one.slot < next.slot),
            is_constant: !members.is_empty() && members.iter().all(Plan::is_constant),
            members,
        })
    }
}
