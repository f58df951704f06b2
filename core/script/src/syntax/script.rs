//! A whole script: its settings, then its blocks and rules.

use std::sync::Arc;

use wrapsmith_schema::FieldPath;

use super::cursor::{Cursor, MAX_NESTING, Parsed, unclosed};
use super::expression::require_nodes;
use crate::diagnostic::{Diagnostic, Span};
use crate::script::FORMAT;
use crate::script::start::Template;
use crate::script::tree::{Block, Item, ItemKind, Param, Rule, SchemaSource, Setting, Tree};
use crate::xpath::tree::Expr;

const SETTINGS: [&str; 4] = ["format", "schema", "param", "start"];

impl Cursor<'_> {
    pub(crate) fn parse_script(source: &str) -> Parsed<Tree> {
        Cursor::parse_all(source, true, |cursor| {
            let mut tree = Tree::default();
            cursor.skip_lines();
            while !cursor.rest().is_empty() {
                cursor.statement(&mut tree)?;
                cursor.end_of_line()?;
            }
            let declared: Vec<&str> = tree.params.iter().map(|param| param.name.as_str()).collect();
            cursor
                .variables
                .iter()
                .for_each(|(name, _)| tree.params_in_rules.push((*name).to_owned()));
            cursor.variables.extend(tree.start.iter().flat_map(|start| start.value.holes(source)));
            cursor.check_variables(&declared)?;
            Ok(tree)
        })
    }

    /// Checks the body of a rule, or what follows a block's `in`, and gives its span without outer
    /// blanks and comments.
    pub(crate) fn check_body(source: &str, is_block: bool, params: &[&str]) -> Parsed<Span> {
        Cursor::parse_all(source, true, |cursor| {
            cursor.skip_lines();
            let span = match is_block {
                true if cursor.rest().is_empty() => 0..0,
                true => cursor.records()?.span,
                false => cursor.rule_body()?.span,
            };
            cursor.check_variables(params)?;
            Ok(span)
        })
    }

    /// Whether a rule or a block starts here.
    pub(super) fn at_field(&mut self) -> bool {
        self.ahead(|next| {
            next.field_name().is_ok()
                && (next.eat("=") || next.continues(|next| next.eat("{")) || next.eat_word("in"))
        })
    }

    fn end_of_line(&mut self) -> Parsed<()> {
        if !self.rest().is_empty() && !self.rest().starts_with('\n') {
            let mut fault = self.expected("the end of the line");
            fault.hint.get_or_insert_with(|| {
                "each rule has a line of its own, and a comment starts with #".into()
            });
            return Err(fault);
        }
        self.skip_lines();
        Ok(())
    }

    fn statement(&mut self, tree: &mut Tree) -> Parsed<()> {
        if self.at_field() {
            let item = self.item(0)?;
            if let Some(root) = &tree.root {
                return Err(Diagnostic::new(item.name_span, "a script has one outermost block")
                    .hint(format!("move this inside `{}`", root.name)));
            }
            tree.root = Some(item);
            return Ok(());
        }
        let (word, span) = self.name("a setting or a block")?;
        match word {
            "format" => self.setting(&mut tree.format, span, Self::format),
            "schema" => self.setting(&mut tree.schema, span, Self::schema),
            "start" => self.setting(&mut tree.start, span, |cursor| {
                Template::parse(cursor.string("an address")?)
            }),
            "param" => self.param(&mut tree.params),
            _ => Err(Diagnostic::unknown(
                span,
                format!("`{word}` is not a setting, and no `{{` follows it"),
                word,
                SETTINGS,
            )),
        }
    }

    fn setting<T>(
        &mut self,
        slot: &mut Option<Setting<T>>,
        word: Span,
        value: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<()> {
        if slot.is_some() {
            return Err(given_twice(self.text(word.clone()), word));
        }
        *slot = Some(Setting { value: value(self)?, span: self.span_from(word.start) });
        Ok(())
    }

    fn format(&mut self) -> Parsed<()> {
        let start = self.start();
        let version = self.number().ok_or_else(|| self.expected("a version number"))?;
        if version == f64::from(FORMAT) {
            return Ok(());
        }
        let message =
            format!("this script has format {version}, and this Wrapsmith reads format {FORMAT}");
        Err(Diagnostic::new(self.span_from(start), message).hint("a newer Wrapsmith may read it"))
    }

    fn schema(&mut self) -> Parsed<SchemaSource> {
        let (start, rest) = (self.start(), self.rest());
        let (fence, inside) = rest.split_at(rest.bytes().take_while(|&byte| byte == b'"').count());
        if fence.len() < 3 {
            return Ok(SchemaSource::File(self.string("the DTD's file name")?.0.to_owned()));
        }
        let length = inside.find(fence).ok_or_else(|| unclosed(start, fence, fence))?;
        self.take(length + 2 * fence.len());
        let text = &inside[..length];
        let text = text.strip_prefix('\n').or(text.strip_prefix("\r\n")).unwrap_or(text);
        Ok(SchemaSource::Inline {
            text: text.to_owned(),
            offset: start + fence.len() + length - text.len(),
        })
    }

    fn param(&mut self, params: &mut Vec<Param>) -> Parsed<()> {
        let (name, span) = self.name("the parameter's name")?;
        if params.iter().any(|param| param.name == name) {
            return Err(given_twice(name, span));
        }
        let default = if self.eat("=") { Some(self.param_default()?) } else { None };
        params.push(Param { name: name.to_owned(), default, span: self.span_from(span.start) });
        Ok(())
    }

    fn param_default(&mut self) -> Parsed<String> {
        let start = self.start();
        let text = match self.number() {
            Some(_) => self.text(self.span_from(start)),
            None => self.string("the default value")?.0,
        };
        Ok(text.to_owned())
    }

    /// `name`, `@name`, or `.` for the element's own text.
    fn field_name(&mut self) -> Parsed<(String, Span)> {
        let start = self.start();
        let name = if self.eat(".") {
            FieldPath::TEXT.to_owned()
        } else {
            let sign = if self.eat("@") { "@" } else { "" };
            format!("{sign}{}", self.name("a field's name")?.0)
        };
        Ok((name, self.span_from(start)))
    }

    fn item(&mut self, depth: usize) -> Parsed<Item> {
        let (name, name_span) = self.field_name()?;
        let equals = self.start();
        let kind = if self.eat("=") {
            ItemKind::Rule(Rule { equals, body: Arc::new(self.rule_body()?) })
        } else if depth == MAX_NESTING {
            return Err(Diagnostic::new(
                name_span,
                format!("blocks nest more than {MAX_NESTING} deep"),
            ));
        } else {
            ItemKind::Block(self.block(&name, depth)?)
        };
        Ok(Item { name, span: self.span_from(name_span.start), name_span, kind })
    }

    fn records(&mut self) -> Parsed<Expr> {
        let records = self.expression()?;
        require_nodes(&records, "`in`")?;
        Ok(records)
    }

    fn block(&mut self, name: &str, depth: usize) -> Parsed<Block> {
        let records = if self.eat_word("in") { Some(Arc::new(self.records()?)) } else { None };
        if !self.continues(|next| next.eat("{")) {
            let fault = self.expected(if records.is_some() { "`{`" } else { "`=`, `in` or `{`" });
            return Err(fault.hint(format!(
                "a rule is `{name} = path`, and a block is `{name} in path {{ ... }}`"
            )));
        }
        let open = self.span_from(0).end - 1;
        let mut items: Vec<Item> = Vec::new();
        self.skip_lines();
        while !self.eat("}") {
            if self.rest().is_empty() {
                return Err(unclosed(open, "{", "}"));
            }
            let item = self.item(depth + 1)?;
            if items.iter().any(|earlier| earlier.name == item.name) {
                return Err(given_twice(self.text(item.name_span.clone()), item.name_span)
                    .hint("join two paths with `|` to take both, or with `else` to fall back"));
            }
            items.push(item);
            if !self.rest().starts_with('}') {
                self.end_of_line()?;
            }
        }
        Ok(Block { records, braces: self.span_from(open), items })
    }
}

fn given_twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("`{name}` is given twice")).hint("remove one of the two")
}
