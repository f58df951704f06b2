//! The part of a wrapper that reads one kind of page, as a wrapper of its own.
//!
//! Learning, checking and repair work on one page at a time. A view spares them all knowledge of
//! other pages: it has no `follow`, `call`, `where` or `key`, and a link to follow is a field in it,
//! as is each of the `operands`. Every field keeps its path.

use wrapsmith_schema::{FieldPath, Occurs, Schema};

use super::implied::{Wanted, dtd_of};
use super::operands::Part;
use super::params::Params;
use super::tree::{Block, ItemKind, written};
use super::{FollowId, Script};
use crate::diagnostic::{Diagnostic, Span};
use crate::rule::RuleBody;
use crate::xpath::axis::Axis;
use crate::xpath::literal;
use crate::xpath::tree::{ExprKind, Type};

#[derive(Clone, Debug)]
pub struct View {
    pub script: Script,
    pub schema: Schema,
}

impl FollowId {
    /// The field that stands for the link in a [`View`]. [`Script::rule`] and
    /// [`Script::with_rule_on`] know it too.
    pub fn link_field(&self) -> FieldPath {
        let number = if self.nth == 0 { String::new() } else { format!("-{}", self.nth + 1) };
        self.block.child(&format!("link-to-follow{number}"))
    }
}

impl Script {
    /// The `follow` whose link this field stands for.
    pub fn follow_by_link(&self, field: &FieldPath) -> Option<FollowId> {
        let block = field.parent().filter(|_| field.name().starts_with("link-to-follow"))?;
        let count = self.block(&block)?.all_follows().len();
        (0..count)
            .map(|nth| FollowId { block: block.clone(), nth })
            .find(|id| id.link_field() == *field)
    }

    /// Whether the script is its own view.
    pub fn is_flat(&self) -> bool {
        let fields = self.fields();
        let mut items = fields.iter().filter_map(|field| self.tree.item(field));
        fields.iter().all(|field| self.operands(field).is_empty())
            && items.all(|item| match &item.kind {
                ItemKind::Rule(_) => true,
                ItemKind::Block(it) => {
                    it.follows.is_empty() && it.conditions.is_empty() && it.key.is_none()
                }
                ItemKind::Call(_) => false,
            })
    }

    /// The view of the pages that a `follow` leads to, or else of those that a run starts on. Its
    /// DTD has the fields that are read there, and the `marked` ones, which may have no rule yet.
    pub fn view(
        &self,
        schema: &Schema,
        page: Option<&FollowId>,
        marked: &[&FieldPath],
    ) -> Result<View, Diagnostic> {
        if self.is_flat() {
            return Ok(View { script: self.clone(), schema: schema.clone() });
        }
        let script = self.view_script(page)?;
        let mut paths = script.fields();
        paths.extend(marked.iter().map(|&field| field.clone()));
        let mut wanted = Vec::new();
        self.want(schema, &schema.root().path, &paths, page, &mut wanted);
        let dtd = Schema::parse(&dtd_of(&wanted));
        Ok(View { script, schema: dtd.map_err(|fault| Diagnostic::new(0..0, fault.to_string()))? })
    }

    /// The script of [`Self::view`].
    pub fn view_script(&self, page: Option<&FollowId>) -> Result<Self, Diagnostic> {
        let (Some(root), false) = (&self.tree.root, self.is_flat()) else {
            return Ok(self.clone());
        };
        let follow = page.map(|id| self.existing(id)).transpose()?;
        let mut declared: Params = follow
            .into_iter()
            .flat_map(|it| &it.carried)
            .map(|&slot| (self.variable(slot).to_owned(), String::new()))
            .collect();
        for param in self.params() {
            declared.insert(param.name.clone(), param.default.clone().unwrap_or_default());
        }
        let mut text: String = declared
            .iter()
            .map(|(name, value)| format!("param {name} = {}\n", literal(value)))
            .collect();
        match (page.zip(follow), root.block()) {
            (Some((id, follow)), _) => {
                text.extend(id.block.steps().map(|name| format!("{name} {{\n")));
                self.write_members(&id.block, &follow.block, &mut text);
                text += &"}\n".repeat(id.block.steps().count());
            }
            (None, Some(block)) => self.write_block(&FieldPath::root(&root.name), block, &mut text),
            (None, None) => text += self.text(&root.span),
        }
        Self::parse(&text)
    }

    /// The parameters for a view: the run's own, and the variables that were `carried` to the page.
    pub fn view_params(&self, given: &Params, carried: &Params) -> Params {
        let named = |(slot, value): (&String, &String)| {
            Some((self.tree.variables.get(slot.parse::<usize>().ok()?)?.0.clone(), value.clone()))
        };
        given.clone().into_iter().chain(carried.iter().filter_map(named)).collect()
    }

    fn write_block(&self, path: &FieldPath, block: &Block, text: &mut String) {
        let records = block.records.as_ref().map(|it| format!(" in {}", self.text(&it.span)));
        *text += &format!("{}{} {{\n", path.name(), records.unwrap_or_default());
        self.write_members(path, block, text);
        *text += "}\n";
    }

    fn write_members(&self, path: &FieldPath, block: &Block, text: &mut String) {
        for it in &block.variables {
            *text += &format!("let {} = {}\n", self.variable(it.slot), self.text(&it.body.span));
        }
        for item in &block.items {
            match &item.kind {
                ItemKind::Rule(rule) => {
                    *text += &format!("{} = {}\n", written(&item.name), self.text(&rule.body.span))
                }
                ItemKind::Block(inner) => self.write_block(&path.child(&item.name), inner, text),
                ItemKind::Call(_) => {}
            }
        }
        for operand in self.operands(path).into_iter().filter(|it| *it.within == block.braces) {
            let rule = match operand.part {
                Part::Link(link) => self.link_rule(link),
                part => self.text(part.span()).to_owned(),
            };
            *text += &format!("{} = {rule}\n", operand.field.name());
        }
        let all = self.block(path).map(Block::all_follows).unwrap_or_default();
        for (nth, follow) in all.into_iter().enumerate() {
            if block.follows.iter().any(|own| own.span == follow.span) {
                let field = FollowId { block: path.clone(), nth }.link_field();
                *text += &format!("{} = {}\n", field.name(), self.link_rule(&follow.link));
            }
        }
    }

    /// As a field, a path to a link's element would give its text.
    fn link_rule(&self, link: &RuleBody) -> String {
        let rule = self.text(&link.span);
        match link.bare().filter(|it| it.result_type() == Type::Nodes).map(|it| &it.kind) {
            None => rule.to_owned(),
            Some(_) if rule.ends_with("@href") => rule.to_owned(),
            Some(ExprKind::Path(path)) => match path.steps.last() {
                Some(step) if step.axis == Axis::Attribute => rule.to_owned(),
                _ => format!("{rule}/@href"),
            },
            Some(_) => format!("({rule})/@href"),
        }
    }

    /// Adds `path` and what `paths` has within it, in the DTD's order.
    fn want(
        &self,
        schema: &Schema,
        path: &FieldPath,
        paths: &[FieldPath],
        page: Option<&FollowId>,
        wanted: &mut Vec<Wanted>,
    ) {
        let Some(field) = schema.field(path) else { return };
        let is_the_page = page.is_some_and(|id| id.block.starts_with(path));
        let occurs = if is_the_page { Occurs::One } else { field.occurs() };
        wanted.push(Wanted { path: path.clone(), occurs, holds_text: field.holds_text() });
        let count = wanted.len();
        for child in field.children() {
            if paths.iter().any(|it| it.starts_with(&child.path)) {
                self.want(schema, &child.path, paths, page, wanted);
            }
        }
        for id in self
            .follows()
            .into_iter()
            .filter(|id| id.block == *path && paths.contains(&id.link_field()))
        {
            let given = self.follow(&id).map(|it| it.block.all_items()).unwrap_or_default();
            let is_list =
                given.iter().filter_map(|it| field.child(&it.name)).all(|it| it.repeats());
            let occurs =
                if is_list && !field.repeats() { Occurs::ZeroOrMore } else { Occurs::Optional };
            wanted.push(Wanted { path: id.link_field(), occurs, holds_text: true });
        }
        for operand in self.operands(path).into_iter().filter(|it| paths.contains(&it.field)) {
            let is_a_set = matches!(operand.part, Part::Path(_));
            let occurs = if is_a_set { Occurs::ZeroOrMore } else { Occurs::Optional };
            wanted.push(Wanted { path: operand.field, occurs, holds_text: true });
        }
        // A block must stay one, though none of its fields is read here.
        if field.is_block() && wanted[count..].iter().all(|it| it.path.name() == FieldPath::TEXT) {
            wanted.push(Wanted {
                path: path.child("@none"),
                occurs: Occurs::Optional,
                holds_text: true,
            });
        }
    }

    fn variable(&self, slot: usize) -> &str {
        &self.tree.variables[slot].0
    }

    fn text(&self, span: &Span) -> &str {
        &self.source[span.clone()]
    }
}
