//! Blocks as FLWOR expressions: `for` each record, `let` each field, `where` any was found.

use wrapsmith_schema::Field;

use super::code::{Code, Focus, Kind, flwor, hanging, indented, literal};
use super::rule::Wish;
use super::{Writer, Written, refusal};
use crate::program::plan::{BlockPlan, Plan, Target, Task};
use crate::rule::RuleBody;
use crate::xpath::functions::Reads;
use crate::xpath::tree::Expr;

/// A field's share in the expression of its block.
#[derive(Default)]
struct Share {
    clauses: Vec<String>,
    /// Gives its nodes in the output.
    content: String,
    /// Sequences that are all empty unless the page gave it something.
    evidence: Vec<String>,
}

impl Writer<'_> {
    /// The root is written even where no rule finds anything.
    pub(super) fn document(&mut self, focus: &Focus) -> Written<String> {
        let root = &self.program.root;
        match &root.task {
            Task::Block(block) if block.records.is_none() && block.conditions.is_empty() => {
                let variables = self.variables(block, focus)?;
                let Share { clauses, content, .. } = self.element(root, block, focus)?;
                Ok(flwor(&[variables, clauses].concat(), &content))
            }
            _ => {
                let Share { clauses, content, .. } = self.member(root, focus, false)?;
                let empty = constructor(&root.name, self.defaults(root, &[]));
                Ok(flwor(&clauses, &format!("local:or-else({content}, {empty})")))
            }
        }
    }

    /// If it `is_placed`, the content comes in pairs, each node after its part of the page.
    fn member(&mut self, plan: &Plan, focus: &Focus, is_placed: bool) -> Written<Share> {
        let is_reserved = |name: &str| name.contains(':') && !name.starts_with("xml:");
        let mut names = self
            .field(plan)
            .children()
            .into_iter()
            .filter_map(|child| child.default_value().map(|_| child.path.key().to_owned()));
        let reserved = |name: &String| is_reserved(name) || name == "xmlns";
        if let Some(name) = Some(plan.name.to_string()).filter(reserved).or(names.find(reserved)) {
            return Err(refusal(&plan.span, &format!("`{name}`, a name that needs a namespace")));
        }
        match &plan.task {
            Task::Rule(body, target) => self.rule(plan, body, *target, focus, is_placed),
            Task::Block(block) => match &block.records {
                Some(records) => self.records(plan, block, records, focus, is_placed),
                None => self.group(plan, block, focus, is_placed),
            },
            Task::Call(call, _) => Err(refusal(&call.span, "`call`")),
        }
    }

    fn rule(
        &mut self,
        plan: &Plan,
        body: &RuleBody,
        target: Target,
        focus: &Focus,
        is_placed: bool,
    ) -> Written<Share> {
        let (name, variable) = (&*plan.name, self.variable(&plan.name));
        let is_flag = target == Target::EmptyElement;
        let wish = Wish { name, body, focus, repeats: plan.repeats, is_flag, is_placed };
        let (value, defaults) = (if is_placed { "?2" } else { "." }, self.defaults(plan, &[]));
        self.has_mixed_content |= target == Target::OwnText;
        let node = match target {
            Target::Attribute => format!("attribute {name} {{{value}}}"),
            Target::OwnText => format!("text {{{value}}}"),
            Target::Element => constructor(name, [defaults, vec![value.into()]].concat()),
            Target::EmptyElement => constructor(name, defaults),
        };
        let values = match self.field(plan).default_value() {
            Some(default) => format!("local:or-else({variable}, {})", literal(default)),
            None => variable.clone(),
        };
        let is_own = plan.path.parent().is_none_or(|parent| parent.parent().is_none());
        let is_unasked =
            is_own && matches!(&self.program.root.task, Task::Block(it) if it.records.is_none());
        Ok(Share {
            clauses: vec![hanging(&format!("let {variable} :="), &self.values(wish)?)],
            content: format!(
                "{values} ! {}",
                if is_placed { format!("[?1, {node}]") } else { node }
            ),
            evidence: if is_unasked { Vec::new() } else { self.evidence(wish, &variable)? },
        })
    }

    /// A block with `in`.
    fn records(
        &mut self,
        plan: &Plan,
        block: &BlockPlan,
        records: &Expr,
        outer: &Focus,
        is_placed: bool,
    ) -> Written<Share> {
        let (name, depth) = (&plan.name, self.around.len());
        let records = self.expression(records, outer)?;
        let mut focus = Focus::on(&Code::whole(self.variable(name), records.kind));
        let mut counter = String::new();
        if plan.repeats && reads(block, Reads::Size) {
            focus.size = self.variable(&format!("{name}-count"));
            self.around.push(format!("let {} := count({records})", focus.size));
        }
        if plan.repeats && reads(block, Reads::Position) {
            focus.position = self.variable(&format!("{name}-position"));
            counter = format!(" at {}", focus.position);
        }
        self.around.push(format!("for {}{counter} in {records}", focus.item));
        self.variables(block, &focus)?;
        let conditions = self.conditions(block, &focus)?;
        self.around.extend(conditions.iter().map(|condition| format!("where {condition}")));
        let Share { clauses, content, evidence } = self.element(plan, block, &focus)?;
        let mut clauses = [self.around.split_off(depth), clauses].concat();
        if !block.is_constant {
            clauses.push(format!("where exists(({}))", evidence.join(", ")));
        }
        let result = if is_placed { format!("[{}, {content}]", focus.item) } else { content };
        let mut elements = flwor(&clauses, &result);
        if let Some(key) = self.program.keys.iter().find(|key| key.block == plan.path) {
            if is_placed {
                return Err(refusal(&plan.span, "`key` in blocks that alternate"));
            }
            let fields: Vec<_> = key.fields.iter().map(|field| literal(field.name())).collect();
            elements =
                format!("local:key(\n{},\n  ({})\n)", indented(&elements), fields.join(", "));
        } else if !plan.repeats {
            elements = format!("head(\n{}\n)", indented(&elements));
        }
        let all = self.variable(&format!("{name}-list"));
        let clauses = vec![hanging(&format!("let {all} :="), &elements)];
        Ok(Share { clauses, content: all.clone(), evidence: vec![all] })
    }

    /// A block without `in`, whose rules stand among those of the block around it.
    fn group(
        &mut self,
        plan: &Plan,
        block: &BlockPlan,
        focus: &Focus,
        is_placed: bool,
    ) -> Written<Share> {
        let (variable, depth) = (self.variable(&plan.name), self.around.len());
        let variables = self.variables(block, focus)?;
        let mut tests = self.conditions(block, focus)?;
        self.around.extend(tests.iter().map(|condition| format!("where {condition}")));
        let Share { clauses, content, mut evidence } = self.element(plan, block, focus)?;
        self.around.truncate(depth);
        let any = format!("({})", evidence.join(", "));
        if !tests.is_empty() {
            evidence = vec![format!("{any}[{variable}]")];
        }
        if !block.is_constant && (plan.is_optional || plan.repeats) {
            tests.push(format!("exists({any})"));
        }
        let element = match tests.is_empty() {
            true => content,
            false => format!("if ({}) then\n{}\nelse ()", tests.join(" and "), indented(&content)),
        };
        let own = vec![hanging(&format!("let {variable} :="), &element)];
        let content =
            if is_placed { format!("{variable} ! [{}, .]", focus.item) } else { variable };
        Ok(Share { clauses: [variables, clauses, own].concat(), content, evidence })
    }

    /// One element of a block, with its fields in the DTD's order, or in the page's where they alternate.
    fn element(&mut self, plan: &Plan, block: &BlockPlan, focus: &Focus) -> Written<Share> {
        let is_attribute = |it: &&Plan| matches!(it.task, Task::Rule(_, Target::Attribute));
        let (attributes, others): (Vec<_>, Vec<_>) = block.members.iter().partition(is_attribute);
        let (mut whole, mut content) = (Share::default(), self.defaults(plan, &attributes));
        for slot in attributes.chunks(1).chain(others.chunk_by(|one, next| one.slot == next.slot)) {
            let mut nodes = Vec::new();
            for member in slot {
                let mut share = self.member(member, focus, slot.len() > 1)?;
                whole.clauses.append(&mut share.clauses);
                whole.evidence.append(&mut share.evidence);
                nodes.push(share.content);
            }
            content.push(match &nodes[..] {
                [only] => only.clone(),
                _ => format!("local:in-page-order((\n{}\n))", indented(&nodes.join(",\n"))),
            });
        }
        Ok(Share { content: constructor(&plan.name, content), ..whole })
    }

    /// The clause of each `let`, which is then among those [`around`](Writer::around).
    fn variables(&mut self, block: &BlockPlan, focus: &Focus) -> Written<Vec<String>> {
        let depth = self.around.len();
        for variable in &block.variables {
            let mut known = self.program.script.tree.variables.iter();
            let name = known.find(|it| it.1.slot == variable.slot).map_or("value", |it| &it.0);
            let body = &variable.body;
            let wish = Wish { name, body, focus, repeats: false, is_flag: false, is_placed: false };
            let value = match body.bare() {
                Some(expr) => self.expression(expr, focus)?,
                None => Code::whole(format!("string({})", self.values(wish)?), Kind::Text),
            };
            let local = Code::whole(self.variable(name), value.kind);
            self.around.push(hanging(&format!("let {local} :="), &value.text));
            self.locals.insert(variable.slot, local);
        }
        Ok(self.around[depth..].into())
    }

    fn conditions(&self, block: &BlockPlan, focus: &Focus) -> Written<Vec<String>> {
        let write = |it: &Expr| Ok(self.expression(it, focus)?.to_test().operand());
        block.conditions.iter().map(|condition| write(condition)).collect()
    }

    /// The attributes that the DTD gives an element, apart from those that have rules.
    fn defaults(&self, plan: &Plan, ruled: &[&Plan]) -> Vec<String> {
        let attribute = |child: &Field| {
            let value =
                child.default_value().filter(|_| ruled.iter().all(|it| it.path != child.path));
            Some(format!("attribute {} {{{}}}", child.path.key(), literal(value?)))
        };
        self.field(plan).children().iter().filter_map(attribute).collect()
    }

    fn field(&self, plan: &Plan) -> Field {
        self.program.schema.field(&plan.path).expect("a plan is made of a field")
    }
}

fn constructor(name: &str, content: Vec<String>) -> String {
    match &content[..] {
        [] => format!("<{name}/>"),
        [only] if !only.contains('\n') => format!("<{name}>{{{only}}}</{name}>"),
        _ => format!("<{name}>{{\n{}\n}}</{name}>", indented(&content.join(",\n"))),
    }
}

/// Whether anything that is evaluated on a block's record asks for its position, or their number.
fn reads(block: &BlockPlan, what: Reads) -> bool {
    let in_body = |body: &RuleBody| body.sources.iter().any(|source| source.expr.calls(what));
    block.variables.iter().any(|variable| in_body(&variable.body))
        || block.conditions.iter().any(|condition| condition.calls(what))
        || block.members.iter().any(|member| match &member.task {
            Task::Rule(body, _) => in_body(body),
            Task::Block(BlockPlan { records: Some(records), .. }) => records.calls(what),
            Task::Block(inner) => reads(inner, what),
            Task::Call(..) => false,
        })
}
