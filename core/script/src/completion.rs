//! What may be typed at a place in a script. The text need not parse.

use std::collections::BTreeSet;

use wrapsmith_page::{Node, Page};
use wrapsmith_schema::{Field, Schema};

use crate::Span;
use crate::rule::filter::{Argument, FILTERS};
use crate::script::tree::written;
use crate::xpath::axis::Axis;
use crate::xpath::functions;

const SETTINGS: [&str; 12] = [
    "schema", "param", "start", "next", "login", "cookies", "submit", "render", "wait", "click",
    "more", "scroll",
];
const STATEMENTS: [&str; 5] = ["follow", "key", "let", "where", "expect"];
const JOINERS: [&str; 2] = ["else", "annotation"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The start of the word, which a choice replaces.
    pub span: Span,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub name: String,
    /// What kind of word it is, or how it is used.
    pub detail: String,
    /// What to write before and after the cursor.
    pub insertion: (String, &'static str),
}

fn choice(name: &str, detail: impl Into<String>, before: &str, after: &'static str) -> Choice {
    Choice {
        name: name.into(),
        detail: detail.into(),
        insertion: (format!("{name}{before}"), after),
    }
}

/// How the text stands at its end.
#[derive(Default)]
struct Reading<'t> {
    /// The first word of each block that is open.
    blocks: Vec<&'t str>,
    /// Where the rule or statement starts that is being written.
    line: usize,
    /// Where the open string's text starts.
    string: Option<usize>,
    is_comment: bool,
}

/// The choices for the word that ends at the byte `cursor`. Classes and attributes are `page`'s.
pub fn complete(text: &str, cursor: usize, schema: &Schema, page: Option<&Page>) -> Completions {
    let typed = &text[..text.floor_char_boundary(cursor)];
    let reading = read(typed);
    let lead = typed.trim_end_matches(is_name_part);
    let line = lead.get(reading.line..).unwrap_or_default().trim();
    let nodes = || page.into_iter().flat_map(|page| page.root().descendants());
    let (start, mut choices) = match reading.string {
        _ if reading.is_comment => return Completions::default(),
        Some(start) if typed[..start - 1].ends_with("has-class(") => {
            (lead.len(), words(nodes().flat_map(Node::classes), "class"))
        }
        Some(_) => return Completions::default(),
        None if line.is_empty() || line == "@" && lead.ends_with('@') => {
            (lead.len() - line.len(), at_line_start(&reading.blocks, text, schema))
        }
        None if line.ends_with("=>") => (lead.len(), filters()),
        None if lead.ends_with('$') => (lead.len(), variables(typed)),
        None if line == "key" || line == "expect" => {
            let fields = fields_of(&reading.blocks, schema);
            (lead.len(), words(fields.iter().map(|field| field.path.name()), "field"))
        }
        None if lead.ends_with('@') => {
            (lead.len(), words(nodes().flat_map(Node::attributes).map(Node::name), "attribute"))
        }
        None => (lead.len(), in_path(line)),
    };
    let word = typed[start..].to_lowercase();
    choices.retain(|choice| choice.name.to_lowercase().starts_with(&word));
    Completions { span: start..typed.len(), choices }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

fn read(text: &str) -> Reading<'_> {
    let (mut reading, mut quote, mut brackets) = (Reading::default(), None, 0_usize);
    let mut head = "";
    for (at, c) in text.char_indices() {
        match c {
            '\n' if quote.is_none() => {
                reading.is_comment = false;
                reading.line = if brackets == 0 { at + 1 } else { reading.line };
            }
            _ if reading.is_comment => {}
            _ if quote == Some(c) => (quote, reading.string) = (None, None),
            _ if quote.is_some() => {}
            '\'' | '"' => (quote, reading.string) = (Some(c), Some(at + 1)),
            '#' => reading.is_comment = true,
            '(' | '[' => brackets += 1,
            ')' | ']' => brackets = brackets.saturating_sub(1),
            '{' => {
                reading.blocks.push(head);
                reading.line = at + 1;
            }
            '}' => {
                reading.blocks.pop();
                reading.line = at + 1;
            }
            _ if is_name_part(c) && text[reading.line..at].trim_start().is_empty() => {
                head = text[at..].split([' ', '\t', '\r', '\n', '{']).next().unwrap_or_default();
            }
            _ => {}
        }
    }
    reading
}

/// The fields of the innermost block. Those in a `follow` belong to the block around it.
fn fields_of(blocks: &[&str], schema: &Schema) -> Vec<Field> {
    if blocks.is_empty() {
        return vec![schema.root()];
    }
    let inner = |block: Field, name: &&str| block.child(name).unwrap_or(block);
    blocks[1..].iter().fold(schema.root(), inner).children()
}

/// Fields that have no rule yet come first.
fn at_line_start(blocks: &[&str], text: &str, schema: &Schema) -> Vec<Choice> {
    let mut fields = fields_of(blocks, schema);
    let first_words: BTreeSet<_> =
        text.lines().filter_map(|it| it.split_whitespace().next()).collect();
    fields.sort_by_key(|field| first_words.contains(field.path.name()));
    let fields = fields.iter().map(|field| {
        let name = written(field.path.name());
        match (field.is_block(), field.repeats()) {
            (false, _) => choice(name, "field", " = ", ""),
            (true, true) => choice(name, "block", " in ", " { }"),
            (true, false) => choice(name, "block", " { ", " }"),
        }
    });
    let keywords = if blocks.is_empty() { &SETTINGS[..] } else { &STATEMENTS };
    fields.chain(keywords.iter().map(|word| choice(word, "keyword", " ", ""))).collect()
}

fn filters() -> Vec<Choice> {
    let filters = FILTERS.iter().map(|filter| match filter.argument {
        Argument::Pattern(_) | Argument::Text(_) => choice(filter.name, filter.usage, "('", "')"),
        Argument::Replacement(_) => choice(filter.name, filter.usage, "('", "', '')"),
        _ => choice(filter.name, filter.usage, "", ""),
    });
    filters.collect()
}

fn variables(text: &str) -> Vec<Choice> {
    let declared = text.lines().filter_map(|line| {
        let rest = ["let ", "param "].iter().find_map(|it| line.trim_start().strip_prefix(it))?;
        rest.trim_start_matches([' ', '$']).split(|c| !is_name_part(c)).next()
    });
    words(declared, "variable")
}

fn in_path(line: &str) -> Vec<Choice> {
    let functions = functions::all().map(|function| {
        use functions::Parameter::{Pattern, Selector, Text};
        match function.parameters {
            [] => choice(function.name, function.usage(), "()", ""),
            [Text] | [Text, functions::Parameter::Nodes] | [Pattern | Selector, ..] => {
                choice(function.name, function.usage(), "('", "')")
            }
            _ => choice(function.name, function.usage(), "(", ")"),
        }
    });
    let axes = Axis::NAMES.iter().map(|(name, _)| choice(name, "axis", "::", ""));
    let is_after_value = line.ends_with(|c| is_name_part(c) || matches!(c, ')' | ']' | '\'' | '"'))
        && ![" in", " else", " and", " or", "follow", "where", "next"]
            .iter()
            .any(|it| line.ends_with(it));
    match is_after_value {
        true => JOINERS.iter().map(|word| choice(word, "keyword", " ", "")).collect(),
        false => functions.chain(axes).collect(),
    }
}

fn words<'w>(words: impl Iterator<Item = &'w str>, kind: &str) -> Vec<Choice> {
    words.collect::<BTreeSet<_>>().into_iter().map(|word| choice(word, kind, "", "")).collect()
}
