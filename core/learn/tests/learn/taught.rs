//! Learns a wrapper from small pages and runs it, as the apps do.

use serde_json::Value;
use wrapsmith_learn::{Learned, Mark, MarkKind, MarkedPage, Spot, learn, locate};
use wrapsmith_page::Page;
use wrapsmith_schema::{Format, Schema};
use wrapsmith_script::{Program, Script, XPath};

/// A DTD from content models; the first is the root's, and every other name holds text.
pub fn schema(models: &[(&str, &str)]) -> Schema {
    let mut dtd: String =
        models.iter().map(|(name, model)| format!("<!ELEMENT {name} ({model})>\n")).collect();
    let mut declared: Vec<&str> = models.iter().map(|(name, _)| *name).collect();
    for name in
        models.iter().flat_map(|(_, model)| model.split(|c: char| !c.is_alphabetic() && c != '_'))
    {
        if !name.is_empty() && !declared.contains(&name) {
            declared.push(name);
            dtd += &format!("<!ELEMENT {name} (#PCDATA)>\n");
        }
    }
    Schema::parse(&dtd).unwrap()
}

pub fn list_of(fields: &str) -> Schema {
    schema(&[("list", "item*"), ("item", fields)])
}

pub fn page(html: &str) -> Page {
    Page::from_html(html).unwrap()
}

pub fn click(page: &Page, kind: MarkKind, field: &str, path: &str) -> Mark {
    let node = XPath::parse(path).unwrap().select(page.root().region()).unwrap()[0].first().id();
    Mark {
        field: format!("list/{field}").parse().unwrap(),
        kind,
        spot: Spot { node, span: None },
        example: Vec::new(),
    }
}

pub struct Taught {
    schema: Schema,
    pub learned: Learned,
    pub script: Script,
}

impl Taught {
    pub fn from_pages(schema: &Schema, pages: &[MarkedPage]) -> Self {
        let learned = learn(schema, pages, &Default::default()).unwrap();
        let add = |script: Script, rule: &wrapsmith_learn::LearnedRule| {
            script.with_rule(schema, &rule.field, &rule.body).unwrap()
        };
        Self {
            schema: schema.clone(),
            script: learned.rules.iter().fold(Script::new(schema), add),
            learned,
        }
    }

    pub fn from_marks(schema: &Schema, page: &Page, marks: &[Mark]) -> Self {
        Self::from_pages(schema, &[MarkedPage { page, marks }])
    }

    pub fn from_json(
        schema: &Schema,
        html: &str,
        examples: &Value,
        rejects: Option<&Value>,
    ) -> Self {
        let page = page(html);
        Self::from_marks(schema, &page, &locate(schema, &page, examples, rejects).unwrap())
    }

    pub fn run(&self, html: &str) -> Value {
        let outcome = Program::compile(&self.script, &self.schema)
            .unwrap()
            .run(&page(html), &Default::default());
        serde_json::from_str(&self.schema.render(&outcome.root, Format::Json)).unwrap()
    }

    #[track_caller]
    pub fn gives(&self, html: &str, records: &Value) -> &Self {
        assert_eq!(&self.run(html), records, "\n{}", self.script.source());
        self
    }

    /// The rule of a field, given by its path below the root.
    pub fn rule(&self, field: &str) -> &str {
        self.script.rule(&format!("list/{field}").parse().unwrap()).unwrap_or("")
    }
}

/// Teaches the first two records, and expects them all.
#[track_caller]
pub fn two_give_all(schema: &Schema, html: &str, records: Value) -> Taught {
    let taught = Taught::from_json(schema, html, &records.as_array().unwrap()[..2].into(), None);
    taught.gives(html, &records);
    taught
}
