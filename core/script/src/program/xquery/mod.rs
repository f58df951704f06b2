//! A program as an XQuery 3.1 query over one page's [tree as XML](page_as_xml).

mod block;
mod call;
mod code;
mod expression;
mod helpers;
mod path;
mod pattern;
mod rule;
mod tree;

use std::collections::{HashMap, HashSet};

pub use tree::page_as_xml;
use wrapsmith_page::composed;

use super::{ErrandKind, Program};
use crate::diagnostic::{Diagnostic, Span};
use code::{Code, Focus, indented, literal};

type Written<T> = Result<T, Diagnostic>;

const OPENING: &str = "xquery version \"3.1\";
(: Run this on the output of `wrapsmith tree PAGE`. :)

declare namespace map = \"http://www.w3.org/2005/xpath-functions/map\";
declare namespace output = \"http://www.w3.org/2010/xslt-xquery-serialization\";";

struct Writer<'p> {
    program: &'p Program,
    /// The variable that holds the page.
    page: String,
    names: HashSet<String>,
    /// The variable of each `let`, by its slot.
    locals: HashMap<usize, Code>,
    /// The clauses of the blocks around what is being written.
    around: Vec<String>,
    declarations: Vec<String>,
    /// Indenting the output would change its text.
    has_mixed_content: bool,
}

impl Program {
    /// Fails on the first thing that XQuery cannot express, and names it.
    pub fn xquery(&self) -> Result<String, Diagnostic> {
        self.check_is_one_page()?;
        let mut writer = Writer::new(self)?;
        let records = writer.document(&Focus::on(&Code::nodes(&writer.page)))?;
        let indent = if writer.has_mixed_content { "no" } else { "yes" };
        let variables = writer.declarations.join("\n");
        let records = format!(
            "declare function local:records() as element() {{\n{}\n}};",
            indented(&records)
        );
        // Saxon 9.9 can miss a variable that is declared after its use.
        let helpers = helpers::used_by(&format!("{variables}{records}"));
        let (constants, helpers): (Vec<_>, Vec<_>) =
            helpers.into_iter().partition(|it| helpers::is_constant(it));
        let (constants, helpers) = (constants.join("\n"), helpers.join("\n\n"));
        let opening = format!("{OPENING}\ndeclare option output:indent \"{indent}\";");
        let sections =
            [opening, constants, variables, records, helpers, "local:records()\n".into()];
        Ok(sections.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n"))
    }

    fn check_is_one_page(&self) -> Written<()> {
        let next = self.script.tree.next.iter().map(|next| ("next", &next.span));
        let errands = self.errands.iter().map(|errand| match errand.kind {
            ErrandKind::Follow(_) => ("follow", &errand.span),
            ErrandKind::Call { .. } => ("call", &errand.span),
        });
        next.chain(errands).min_by_key(|(_, span)| span.start).map_or(Ok(()), |(word, span)| {
            Err(refusal(span, &format!("`{word}`"))
                .hint("a query reads one page, and fetches none"))
        })
    }
}

impl<'p> Writer<'p> {
    fn new(program: &'p Program) -> Written<Self> {
        let params: Vec<_> = program
            .script
            .params()
            .iter()
            .filter(|it| program.script.reads_param(&it.name))
            .collect();
        let mut writer = Self {
            program,
            page: String::new(),
            names: params.iter().map(|param| param.name.clone()).collect(),
            locals: HashMap::new(),
            around: Vec::new(),
            declarations: Vec::new(),
            has_mixed_content: false,
        };
        for param in params {
            if param.name.contains(':') {
                return Err(refusal(&param.span, "a parameter with `:` in its name"));
            }
            let default = param.default.iter().map(|it| format!(" := {}", literal(&composed(it))));
            let default: String = default.collect();
            let declaration = format!("${} as xs:string external{default}", param.name);
            writer.declarations.push(format!("declare variable {declaration};"));
        }
        writer.page = writer.declare("page", "root()");
        Ok(writer)
    }

    /// A new variable, named after `wish`.
    fn variable(&mut self, wish: &str) -> String {
        let name = wish.replace(['@', '#'], "").replace(':', "-");
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut names = std::iter::once(name.clone()).chain(numbered);
        format!("${}", names.find(|it| self.names.insert(it.clone())).unwrap_or_default())
    }

    fn declare(&mut self, wish: &str, value: &str) -> String {
        let variable = self.variable(wish);
        self.declarations.push(format!("declare variable {variable} := {value};"));
        variable
    }
}

fn refusal(span: &Span, what: &str) -> Diagnostic {
    Diagnostic::new(span.clone(), format!("XQuery cannot express {what}"))
}
