//! Infers a wrapper from small pages and runs it, as the apps do.

mod fields;
mod mapping;
mod structure;
mod templates;

use serde_json::Value;
use wrapsmith_learn::{Discovery, InferError, Inferred};
use wrapsmith_page::Page;
use wrapsmith_schema::{Format, Schema};
use wrapsmith_script::{Program, Script};

use crate::taught::page;

struct Auto {
    inferred: Inferred,
    script: Script,
}

impl Auto {
    #[track_caller]
    fn of(pages: &[impl AsRef<str>]) -> Self {
        Self::onto(pages, None).unwrap()
    }

    fn onto(pages: &[impl AsRef<str>], schema: Option<&Schema>) -> Result<Self, InferError> {
        let pages: Vec<Page> = pages.iter().map(|html| page(html.as_ref())).collect();
        let inferred = Discovery::of(&Vec::from_iter(&pages)).infer(None, schema)?;
        let Inferred { schema, rules, .. } = &inferred;
        let script = rules.iter().fold(Script::new(schema), |script, rule| {
            script.with_rule(schema, &rule.field, &rule.body).unwrap()
        });
        Ok(Self { inferred, script })
    }

    fn run(&self, html: &str) -> Value {
        let schema = &self.inferred.schema;
        let outcome =
            Program::compile(&self.script, schema).unwrap().run(&page(html), &Default::default());
        serde_json::from_str(&schema.render(&outcome.root, Format::Json)).unwrap()
    }

    #[track_caller]
    fn gives(&self, html: &str, records: Value) -> &Self {
        assert_eq!(
            self.run(html),
            records,
            "\n{}\n{}",
            self.inferred.template,
            self.script.source()
        );
        self
    }
}

/// One page must give these records.
#[track_caller]
fn gives(html: &str, records: Value) -> Auto {
    let auto = Auto::of(&[html]);
    auto.gives(html, records);
    auto
}

/// The pattern once for each row, with `{0}`, `{1}` and so on filled in.
fn each<const N: usize>(rows: &[[&str; N]], pattern: &str) -> String {
    let filled = |row: &[&str; N]| {
        let cells = row.iter().enumerate();
        cells.fold(pattern.to_owned(), |text, (at, cell)| text.replace(&format!("{{{at}}}"), cell))
    };
    rows.iter().map(filled).collect()
}

/// A record for each row, without its empty values.
fn records<const N: usize>(rows: &[[&str; N]], names: [&str; N]) -> Value {
    let record = |row: &[&str; N]| -> Value {
        let filled = names.iter().zip(row).filter(|(_, value)| !value.is_empty());
        filled.map(|(name, value)| (*name, *value)).collect()
    };
    rows.iter().map(record).collect()
}

const TEAS: [[&str; 3]; 5] = [
    ["Misty Peak", "$4.50", "12 March 2024"],
    ["Old Harbour Smoke", "$12.00", "3 April 2024"],
    ["Jade Needle", "$7.25", "28 April 2024"],
    ["Copper Kettle Blend", "$3.80", "9 May 2024"],
    ["First Frost", "$15.10", "17 June 2024"],
];
const TEA_FIELDS: [&str; 3] = ["name", "price", "date"];
