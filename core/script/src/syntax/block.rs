//! Blocks, and the rules and statements inside them.

use std::sync::Arc;

use wrapsmith_schema::FieldPath;

use super::cursor::{Cursor, MAX_NESTING, Parsed, unclosed};
use super::expression::require_nodes;
use super::script::given_twice;
use super::steps::{Among, STEPS, check_steps};
use crate::diagnostic::{Diagnostic, Span};
use crate::script::tree::{Block, Follow, Item, ItemKind, Name, Rule, Variable};
use crate::xpath::Local;
use crate::xpath::tree::{Expr, Type};

const STATEMENTS: [&str; 6] = ["follow", "next", "key", "let", "where", "expect"];

impl Cursor<'_> {
    /// Whether a rule or a block starts here.
    pub(super) fn at_field(&mut self) -> bool {
        self.ahead(|next| {
            next.field_name().is_ok()
                && (next.eat("=")
                    || (next.ahead(|next| next.eat("*") && next.eat("=")))
                    || next.continues(|next| next.eat("{"))
                    || next.eat_word("in"))
        })
    }

    /// `name`, `@name`, or `.` for the element's own text.
    pub(super) fn field_name(&mut self) -> Parsed<Name> {
        let start = self.start();
        let text = if self.eat(".") {
            FieldPath::TEXT.to_owned()
        } else {
            let sign = if self.eat("@") { "@" } else { "" };
            format!("{sign}{}", self.name("a field's name")?.0)
        };
        Ok(Name { text, span: self.span_from(start) })
    }

    pub(super) fn item(&mut self, depth: usize) -> Parsed<Item> {
        let Name { text: name, span: name_span } = self.field_name()?;
        let is_starred = self.eat("*");
        let equals = self.start();
        let kind = if !self.eat("=") {
            ItemKind::Block(self.block(&name, &name_span, depth)?)
        } else if self.at_wrapper_call() {
            ItemKind::Call(Arc::new(self.wrapper_call()?))
        } else {
            ItemKind::Rule(Rule { equals, body: Arc::new(self.rule_body()?) })
        };
        Ok(Item { name, span: self.span_from(name_span.start), name_span, is_starred, kind })
    }

    pub(super) fn records(&mut self) -> Parsed<Expr> {
        let records = self.expression()?;
        require_nodes(&records, "`in`")?;
        Ok(records)
    }

    fn block(&mut self, name: &str, name_span: &Span, depth: usize) -> Parsed<Block> {
        let records = if self.eat_word("in") { Some(Arc::new(self.records()?)) } else { None };
        if !self.continues(|next| next.eat("{")) {
            let fault = self.expected(if records.is_some() { "`{`" } else { "`=`, `in` or `{`" });
            return Err(fault.hint(format!(
                "a rule is `{name} = path`, and a block is `{name} in path {{ ... }}`"
            )));
        }
        let block = Block { records, ..self.members(name_span, depth, false)? };
        let items = block.all_items();
        let is_repeat =
            |&(at, item): &(usize, &&Item)| items[..at].iter().any(|it| it.name == item.name);
        if let Some((_, item)) = items.iter().enumerate().find(is_repeat) {
            return Err(given_twice(self.text(item.name_span.clone()), item.name_span.clone())
                .hint("join two paths with `|` to take both, or with `else` to fall back"));
        }
        Ok(block)
    }

    /// From behind a `{` to its `}`. `head` is the word that the block starts with.
    fn members(&mut self, head: &Span, depth: usize, is_follow: bool) -> Parsed<Block> {
        if depth == MAX_NESTING {
            let message = format!("blocks nest more than {MAX_NESTING} deep");
            return Err(Diagnostic::new(head.clone(), message));
        }
        let open = self.span_from(0).end - 1;
        let outer = self.locals.clone();
        // Nodes do not travel to another page; their text does.
        for (_, local) in self.locals.iter_mut().filter(|it| is_follow && it.1.kind == Type::Nodes)
        {
            local.kind = Type::Text;
        }
        let mut block = Block::default();
        self.skip_lines();
        while !self.eat("}") {
            if self.rest().is_empty() {
                return Err(unclosed(open, "{", "}"));
            }
            let is_statement = |word: &str| STATEMENTS.contains(&word) || STEPS.contains(&word);
            match self.peek_name().filter(|word| is_statement(word) && !self.at_field()) {
                Some(_) => self.block_statement(&mut block, depth, is_follow)?,
                None => block.items.push(self.item(depth + 1)?),
            }
            if !self.rest().starts_with('}') {
                self.end_of_line()?;
            }
        }
        check_steps(&block.steps)?;
        self.locals = outer;
        Ok(Block { braces: self.span_from(open), ..block })
    }

    fn block_statement(&mut self, block: &mut Block, depth: usize, is_follow: bool) -> Parsed<()> {
        let (word, span) = self.name("a statement")?;
        match word {
            "follow" => block.follows.push(self.follow(&span, depth + 1)?),
            "next" if is_follow => self.setting(&mut block.next, span, Self::pager)?,
            "key" => self.setting(&mut block.key, span, Self::key)?,
            "let" => block.variables.push(Arc::new(self.variable()?)),
            "where" => block.conditions.push(Arc::new(self.expression()?)),
            "expect" => block.expectations.push(self.expectation(span.start)?),
            _ if is_follow => {
                // Steps come before the page is read, when no `let` has a value.
                let locals = std::mem::take(&mut self.locals);
                self.page_step(span, &mut block.steps, Among::Follow)?;
                self.locals = locals;
            }
            _ => {
                return Err(Diagnostic::new(span, format!("`{word}` cannot stand in this block"))
                    .hint("put it above the outermost block, or directly inside a `follow`"));
            }
        }
        Ok(())
    }

    fn follow(&mut self, word: &Span, depth: usize) -> Parsed<Follow> {
        let link = Arc::new(self.rule_body()?);
        if !self.continues(|next| next.eat("{")) {
            return Err(self.expected("`{`").hint("write `follow path { field = path }`"));
        }
        let carried = self.locals.iter().map(|(_, local)| local.slot).collect();
        let block = self.members(word, depth, true)?;
        Ok(Follow { link, carried, block, span: self.span_from(word.start) })
    }

    fn key(&mut self) -> Parsed<Vec<Name>> {
        let mut fields = vec![self.field_name()?];
        while self.eat(",") {
            fields.push(self.field_name()?);
        }
        Ok(fields)
    }

    fn variable(&mut self) -> Parsed<Variable> {
        self.eat("$");
        let (name, _) = self.name("the variable's name")?;
        if !self.eat("=") {
            return Err(self.expected("`=`").hint(format!("write `let {name} = path`")));
        }
        let body = self.rule_body()?;
        let kind = body.bare().map_or(Type::Text, Expr::result_type);
        let local = Local { slot: self.declared.len(), kind, reads_page: body.reads_page() };
        self.declared.push((name.to_owned(), local));
        self.locals.push((name.to_owned(), local));
        Ok(Variable { slot: local.slot, body })
    }
}
