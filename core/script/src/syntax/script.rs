//! A whole script: its settings, then its outermost block.

use super::cursor::{Cursor, Parsed, unclosed};
use super::steps::{Among, STEPS, check_steps};
use crate::diagnostic::{Diagnostic, Span};
use crate::script::FORMAT;
use crate::script::start::Template;
use crate::script::tree::{Param, SchemaSource, Setting, Tree};

const SETTINGS: [&str; 7] = ["format", "schema", "param", "start", "next", "login", "cookies"];

impl Cursor<'_> {
    pub(crate) fn parse_script(source: &str) -> Parsed<Tree> {
        Cursor::parse_all(source, true, |cursor| {
            let mut tree = Tree::default();
            cursor.skip_lines();
            while !cursor.rest().is_empty() {
                cursor.statement(&mut tree)?;
                cursor.end_of_line()?;
            }
            check_steps(&tree.steps)?;
            tree.has_steps = cursor.has_steps;
            let declared: Vec<&str> = tree.params.iter().map(|param| param.name.as_str()).collect();
            cursor
                .variables
                .iter()
                .for_each(|(name, _)| tree.params_in_rules.push((*name).to_owned()));
            cursor.variables.extend(tree.start.iter().flat_map(|start| start.value.holes(source)));
            cursor.check_variables(&declared)?;
            tree.variables = std::mem::take(&mut cursor.declared);
            Ok(tree)
        })
    }

    /// Checks the body of a rule, or what follows a block's `in`, and gives its span without outer
    /// blanks and comments.
    pub(crate) fn check_body(source: &str, is_block: bool, tree: &Tree) -> Parsed<Span> {
        let params: Vec<&str> = tree.params.iter().map(|param| param.name.as_str()).collect();
        Cursor::parse_all(source, true, |cursor| {
            cursor.locals.clone_from(&tree.variables);
            cursor.skip_lines();
            let span = match is_block {
                true if cursor.rest().is_empty() => 0..0,
                true => cursor.records()?.span,
                false if cursor.at_wrapper_call() => cursor.wrapper_call()?.span,
                false => cursor.rule_body()?.span,
            };
            cursor.check_variables(&params)?;
            Ok(span)
        })
    }

    pub(super) fn end_of_line(&mut self) -> Parsed<()> {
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
            "next" => self.setting(&mut tree.next, span, Self::pager),
            "param" => self.param(&mut tree.params),
            "cookies" => self.setting(&mut tree.cookies, span, |_| Ok(())),
            "login" if tree.login.is_some() => Err(given_twice(word, span)),
            "login" => self.login(span).map(|login| tree.login = Some(login)),
            _ if STEPS.contains(&word) => self.page_step(span, &mut tree.steps, Among::Settings),
            _ => Err(Diagnostic::unknown(
                span,
                format!("`{word}` is not a setting, and no `{{` follows it"),
                word,
                SETTINGS.into_iter().chain(STEPS),
            )),
        }
    }

    pub(super) fn setting<T>(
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
        let default = if self.eat("=") { Some(self.text_or_number()?) } else { None };
        params.push(Param { name: name.to_owned(), default, span: self.span_from(span.start) });
        Ok(())
    }

    pub(super) fn text_or_number(&mut self) -> Parsed<String> {
        let start = self.start();
        let text = match self.number() {
            Some(_) => self.text(self.span_from(start)),
            None => self.string("a value")?.0,
        };
        Ok(text.to_owned())
    }
}

pub(super) fn given_twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("`{name}` is given twice")).hint("remove one of the two")
}
