//! Joins each rule, block and statement of a script to its field of the DTD.

use wrapsmith_schema::{Field, Schema};

use super::finish::{Expectation, Key};
use super::plan::{BlockPlan, FollowPlan, Plan, Target, Task};
use super::{Errand, ErrandKind, Program};
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::Expected;
use crate::script::tree::{Block, Call, Follow, Item, ItemKind, written};
use crate::script::{FollowId, Script};

type Compiled<T> = Result<T, Diagnostic>;

#[derive(Default)]
struct Compiler {
    errands: Vec<Errand>,
    keys: Vec<Key>,
    expectations: Vec<Expectation>,
}

impl Program {
    pub fn compile(script: &Script, schema: &Schema) -> Compiled<Self> {
        let (mut compiler, field) = (Compiler::default(), schema.root());
        let root = match &script.tree.root {
            None => Plan::new(&field, 0..0, Task::Block(BlockPlan::default())),
            Some(item) if item.name == field.name() => compiler.item(item, &field)?,
            Some(item) => {
                let message = format!("`{}` is not the DTD's root", item.name);
                return Err(Diagnostic::new(item.name_span.clone(), message)
                    .hint(format!("the outermost block must be `{}`", field.name())));
            }
        };
        let Compiler { errands, keys, expectations } = compiler;
        Ok(Self {
            script: script.clone(),
            schema: schema.clone(),
            root,
            errands,
            keys,
            expectations,
        })
    }
}

impl Compiler {
    fn item(&mut self, item: &Item, field: &Field) -> Compiled<Plan> {
        let name = written(&item.name);
        let refusal = |what: &str, form: &str| {
            Err(Diagnostic::new(item.name_span.clone(), format!("in the DTD, `{name}` {what}"))
                .hint(format!("write {form}")))
        };
        let task = match &item.kind {
            _ if item.is_starred && !field.repeats() => {
                return refusal("does not repeat", "the name without `*`");
            }
            ItemKind::Rule(_) if field.is_block() && !field.holds_text() => {
                let form = format!("a block: `{name} in path {{ ... }}`");
                return refusal("has fields of its own", &form);
            }
            ItemKind::Block(_) if !field.is_block() => {
                return refusal("has no fields of its own", &format!("a rule: `{name} = path`"));
            }
            ItemKind::Rule(rule) => Task::Rule(rule.body.clone(), Target::of(field)),
            ItemKind::Block(block) => Task::Block(self.block(block, field, &mut 0)?),
            ItemKind::Call(call) => match self.call(call, field) {
                Some(errand) => Task::Call(call.clone(), errand),
                None => return refusal("is no element inside another", "`call` for one that is"),
            },
        };
        Ok(Plan::new(field, item.span.clone(), task))
    }

    /// `follows` counts those of the field's block so far.
    fn block(&mut self, block: &Block, field: &Field, follows: &mut usize) -> Compiled<BlockPlan> {
        let children = field.children();
        let mut members = Vec::new();
        for item in &block.items {
            let index = index_of(&item.name, &item.name_span, field, &children)?;
            members.push((index, self.item(item, &children[index])?));
        }
        members.sort_by_key(|(index, member)| (member.slot, *index));
        let members: Vec<Plan> = members.into_iter().map(|(_, member)| member).collect();
        let content = members
            .iter()
            .filter(|member| !matches!(member.task, Task::Rule(_, Target::Attribute)));
        self.judgements(block, field, &children)?;
        let mut links = block.follows.iter().map(|follow| &follow.link);
        Ok(BlockPlan {
            records: block.records.clone(),
            variables: block.variables.clone(),
            conditions: block.conditions.clone(),
            interleaves: !content.is_sorted_by(|one, next| one.slot < next.slot),
            is_constant: members.len() + block.follows.len() > 0
                && members.iter().all(Plan::is_constant)
                && !links.any(|link| link.reads_page()),
            members,
            follows: (block.follows.iter().map(|follow| self.follow(follow, field, follows)))
                .collect::<Compiled<_>>()?,
        })
    }

    fn follow(
        &mut self,
        follow: &Follow,
        field: &Field,
        count: &mut usize,
    ) -> Compiled<FollowPlan> {
        let id = FollowId { block: field.path.clone(), nth: *count };
        *count += 1;
        let task = Task::Block(self.block(&follow.block, field, count)?);
        let plan = Plan {
            repeats: false,
            is_optional: false,
            ..Plan::new(field, follow.span.clone(), task)
        };
        let given: Vec<Field> =
            follow.block.all_items().iter().filter_map(|item| field.child(&item.name)).collect();
        self.errands.push(Errand {
            kind: ErrandKind::Follow(id),
            block: field.path.clone(),
            fields: given.iter().map(|field| field.path.clone()).collect(),
            span: follow.span.clone(),
            there: Some((plan, follow.block.next.as_ref().map(|next| next.value.clone()))),
        });
        Ok(FollowPlan {
            errand: self.errands.len() - 1,
            link: follow.link.clone(),
            carried: follow.carried.clone(),
            takes_all: !given.is_empty() && given.iter().all(Field::repeats),
        })
    }

    fn call(&mut self, call: &Call, field: &Field) -> Option<usize> {
        let block = field.path.parent().filter(|_| !field.is_attribute() && !field.is_text())?;
        let kind = ErrandKind::Call {
            callee: call.callee.clone(),
            parameters: call.arguments.iter().map(|(name, _)| name.clone()).collect(),
            has_link: call.link.is_some(),
        };
        let (fields, span) = (vec![field.path.clone()], call.span.clone());
        self.errands.push(Errand { kind, block, fields, span, there: None });
        Some(self.errands.len() - 1)
    }

    /// A block's `key` and its expectations.
    fn judgements(&mut self, block: &Block, field: &Field, children: &[Field]) -> Compiled<()> {
        let child = |name: &str, span: &Span, needs_text: bool| {
            let child = children[index_of(name, span, field, children)?].clone();
            if needs_text && !child.holds_text() {
                return Err(Diagnostic::new(
                    span.clone(),
                    format!("in the DTD, `{name}` holds no text"),
                ));
            }
            Ok(child)
        };
        if let Some(key) = &block.key {
            if !field.repeats() {
                let message = format!("in the DTD, `{}` does not repeat", field.name());
                return Err(Diagnostic::new(key.span.clone(), message)
                    .hint("put `key` inside the block of the records that may come twice"));
            }
            let fields = key.value.iter().map(|name| child(&name.text, &name.span, true));
            self.keys
                .push(Key { block: field.path.clone(), fields: fields.collect::<Compiled<_>>()? });
        }
        for it in &block.expectations {
            let needs_text = !matches!(it.expected, Expected::AtLeast(_));
            let field = child(&it.field.text, &it.field.span, needs_text)?;
            self.expectations.push(Expectation {
                field,
                expected: it.expected.clone(),
                span: it.span.clone(),
            });
        }
        Ok(())
    }
}

fn index_of(name: &str, span: &Span, field: &Field, children: &[Field]) -> Compiled<usize> {
    children.iter().position(|child| child.name() == name).ok_or_else(|| {
        let name = written(name);
        let message = format!("in the DTD, `{}` has no field `{name}`", field.name());
        let known = children.iter().map(|child| written(child.name()));
        Diagnostic::unknown(span.clone(), message, name, known)
    })
}
