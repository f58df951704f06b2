//! Edits. Each is a splice of the source, parsed again, so all other text stays byte for byte.

use wrapsmith_schema::{Field, FieldPath, Schema};

use super::layout::{Layout, Splice};
use super::tree::{Block, Item, ItemKind, written};
use super::{FORMAT, Script};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::Cursor;

const INDENT: &str = "  ";

pub(super) type Edited = Result<Script, Diagnostic>;

impl Script {
    /// Sets a field's rule, making any missing block around it. For a block, `body` is what follows
    /// `in`, and an empty one removes the `in`. A diagnostic's span lies within `body`.
    pub fn with_rule(&self, schema: &Schema, path: &FieldPath, body: &str) -> Edited {
        let field = field_of(schema, path)?;
        let body = &body[Cursor::check_body(body, field.is_block(), &self.tree)?];
        let edited = self.set(schema, &field, body);
        edited.map_err(|fault| Diagnostic { span: 0..0, ..fault })
    }

    /// Removes a field's rule. A block loses its `in`, and goes only if nothing is left inside.
    pub fn without_rule(&self, path: &FieldPath) -> Self {
        let Some(item) = self.tree.item(path) else { return self.clone() };
        let splice = match &item.kind {
            ItemKind::Block(block) if path.parent().is_none() || !self.is_blank_inside(block) => {
                records_splice(item, block, "")
            }
            _ => self.layout().removal(item.span.clone()),
        };
        self.spliced(splice).expect("a script still parses without one of its rules")
    }

    /// Sets `start` to exactly this address; braces in it are not holes.
    pub fn with_start(&self, address: &str) -> Edited {
        self.with_start_template(&address.replace('{', "{{").replace('}', "}}"))
    }

    /// Sets `start` to an address with `{name}` holes for parameters.
    pub fn with_start_template(&self, template: &str) -> Edited {
        let line = format!("start {}", quoted(template)?);
        let after = self.end_of_params().max(self.login().map(|login| login.span.end));
        self.with_setting(self.tree.start.as_ref().map(|it| &it.span), after, &line)
    }

    /// Where the last of the settings that stand above `start` ends.
    pub(super) fn end_of_params(&self) -> Option<usize> {
        let tree = &self.tree;
        let format = tree.format.iter().map(|it| it.span.end);
        let schema = tree.schema.iter().map(|it| it.span.end);
        format.chain(schema).chain(tree.params.iter().map(|param| param.span.end)).max()
    }

    /// The script as one file that needs no other: with its format, and the DTD inside.
    pub fn exported(&self, schema: &Schema) -> Self {
        let (dtd, newline) = (schema.source(), self.layout().newline());
        let longest_run = dtd.split(|c| c != '"').map(str::len).max().unwrap_or_default();
        let fence = "\"".repeat(longest_run.max(2) + 1);
        let last_newline = if dtd.ends_with('\n') { "" } else { newline };
        let line = format!("schema {fence}{newline}{dtd}{last_newline}{fence}");
        let format_span = |script: &Self| script.tree.format.as_ref().map(|it| it.span.clone());
        self.with_setting(format_span(self).as_ref(), None, &format!("format {FORMAT}"))
            .and_then(|script| {
                let after = format_span(&script).map(|span| span.end);
                script.with_setting(script.tree.schema.as_ref().map(|it| &it.span), after, &line)
            })
            .expect("no quotes in the DTD can end its fence")
    }

    pub(super) fn with_setting(
        &self,
        old: Option<&Span>,
        after: Option<usize>,
        line: &str,
    ) -> Edited {
        let top = self.source.len() - self.source.trim_start_matches('\u{feff}').len();
        self.spliced(match (old, after) {
            (Some(span), _) => (span.clone(), line.to_owned()),
            (None, Some(end)) => self.layout().line_after(end, line, |_| String::new()),
            (None, None) => (top..top, format!("{line}{}", self.layout().newline())),
        })
    }

    pub(super) fn layout(&self) -> Layout<'_> {
        Layout(&self.source)
    }

    pub(super) fn spliced(&self, (span, text): Splice) -> Edited {
        Self::parse(&[&self.source[..span.start], &text, &self.source[span.end..]].concat())
    }

    pub(super) fn all_spliced(&self, mut splices: Vec<Splice>) -> Edited {
        splices.sort_by_key(|(span, _)| span.start);
        let mut source = self.source.to_string();
        for (span, text) in splices.into_iter().rev() {
            source.replace_range(span, &text);
        }
        Self::parse(&source)
    }

    fn is_blank_inside(&self, block: &Block) -> bool {
        self.source[block.braces.start + 1..block.braces.end - 1].trim().is_empty()
    }

    fn set(&self, schema: &Schema, field: &Field, body: &str) -> Edited {
        let Some(item) = self.tree.item(&field.path) else { return self.add(schema, field, body) };
        match &item.kind {
            ItemKind::Rule(rule) if !field.is_block() => {
                self.spliced((rule.body.span.clone(), body.to_owned()))
            }
            ItemKind::Block(block) if field.is_block() => {
                self.spliced(records_splice(item, block, body))
            }
            ItemKind::Block(_) | ItemKind::Call(_) => {
                self.spliced((item.span.clone(), self.new_item(field, body, "", 0)))
            }
            // The element has gained attributes or children, so its old rule now gives its own text.
            ItemKind::Rule(rule) => {
                let indent = self.layout().indent(item.span.start);
                let script =
                    self.spliced((item.span.clone(), self.new_item(field, body, indent, 0)))?;
                match schema.field(&field.path.child(FieldPath::TEXT)) {
                    Some(own_text) => {
                        script.set(schema, &own_text, &self.source[rule.body.span.clone()])
                    }
                    None => Ok(script),
                }
            }
        }
    }

    fn add(&self, schema: &Schema, field: &Field, body: &str) -> Edited {
        let Some(parent) = field.path.parent() else { return self.add_root(schema, field, body) };
        let parent = field_of(schema, &parent)?;
        match self.tree.item(&parent.path) {
            Some(item @ Item { kind: ItemKind::Block(block), .. }) => {
                self.spliced(self.insertion(&item.span, block, &parent.children(), field, body))
            }
            _ => self.set(schema, &parent, "")?.set(schema, field, body),
        }
    }

    fn add_root(&self, schema: &Schema, field: &Field, body: &str) -> Edited {
        if let Some(other) = &self.tree.root {
            return self
                .spliced((other.name_span.clone(), field.path.name().to_owned()))?
                .set(schema, field, body);
        }
        let (end, newline) = (self.source.len(), self.layout().newline());
        let gap = newline.repeat(if self.source.ends_with('\n') { 1 } else { 2 * end.min(1) });
        self.spliced((end..end, format!("{gap}{}{newline}", self.new_item(field, body, "", 0))))
    }

    /// A new item goes after the last one that the DTD puts before it, in line with its neighbours.
    pub(super) fn insertion(
        &self,
        parent: &Span,
        block: &Block,
        siblings: &[Field],
        field: &Field,
        body: &str,
    ) -> Splice {
        let layout = self.layout();
        let earlier: Vec<&str> = siblings
            .iter()
            .map(|it| it.path.name())
            .take_while(|&it| it != field.path.name())
            .collect();
        let previous = block.items.iter().rfind(|item| earlier.contains(&item.name.as_str()));
        let on_own_line = || {
            previous
                .into_iter()
                .chain(&block.items)
                .filter(|item| layout.opens_line(item.span.start))
        };

        let outer = layout.indent(parent.start);
        let indent = on_own_line()
            .next()
            .map_or(format!("{outer}{INDENT}"), |item| layout.indent(item.span.start).to_owned());
        let width_in_use = on_own_line().find_map(|item| match &item.kind {
            ItemKind::Rule(rule) => Some(
                (layout.column(rule.equals) - layout.column(item.span.start)).saturating_sub(1),
            ),
            _ => None,
        });
        // The first rule leaves room for the longest name to come, so that no later edit has to move it.
        let widths = siblings
            .iter()
            .filter(|it| !it.is_block())
            .map(|it| written(it.path.name()).chars().count());
        let width = width_in_use.or(widths.max()).unwrap_or_default();

        let text = format!("{indent}{}", self.new_item(field, body, &indent, width));
        // Steps, `let` and `next` stay at the top, where they are read first.
        let variables = block.variables.iter().map(|variable| variable.body.span.end);
        let top = variables.chain(block.next.iter().map(|next| next.span.end)).max();
        let top = top.max(block.steps.end());
        let after = previous.map(|item| item.span.end).or(top).unwrap_or(block.braces.start + 1);
        layout.line_after(after, &text, |rest| {
            if rest.starts_with('}') { outer.to_owned() } else { indent }
        })
    }

    /// Puts `text` on lines of its own inside the block at `parent`, behind the token that ends `after`.
    pub(super) fn line_in(&self, parent: &Span, after: usize, text: &str) -> Splice {
        let layout = self.layout();
        let outer = layout.indent(parent.start);
        let indent = format!("{outer}{INDENT}");
        let lines: Vec<String> = text.lines().map(|line| format!("{indent}{line}")).collect();
        layout.line_after(after, &lines.join(layout.newline()), |rest| {
            if rest.starts_with('}') { outer.to_owned() } else { indent }
        })
    }

    fn new_item(&self, field: &Field, body: &str, indent: &str, width: usize) -> String {
        let name = written(field.path.name());
        if field.is_block() {
            format!("{name}{}{{{}{indent}}}", block_head(body), self.layout().newline())
        } else {
            format!("{name}{} = {body}", " ".repeat(width.saturating_sub(name.chars().count())))
        }
    }
}

/// What stands between a block's name and its `{`.
fn block_head(records: &str) -> String {
    if records.is_empty() { " ".to_owned() } else { format!(" in {records} ") }
}

fn records_splice(item: &Item, block: &Block, records: &str) -> Splice {
    let name_end = item.name_span.end;
    match (&block.records, records) {
        (Some(old), "") => (name_end..old.span.end, String::new()),
        (Some(old), _) => (old.span.clone(), records.to_owned()),
        (None, _) => (name_end..name_end, block_head(records).trim_end().to_owned()),
    }
}

pub(super) fn field_of(schema: &Schema, path: &FieldPath) -> Result<Field, Diagnostic> {
    schema
        .field(path)
        .ok_or_else(|| Diagnostic::new(0..0, format!("the DTD has no field `{path}`")))
}

pub(super) fn quoted(text: &str) -> Result<String, Diagnostic> {
    let quote = ['"', '\''].into_iter().find(|&quote| !text.contains(quote));
    let quote =
        quote.ok_or_else(|| Diagnostic::new(0..0, "an address cannot hold both kinds of quote"))?;
    Ok(format!("{quote}{text}{quote}"))
}
