mod completion;
mod debugger;
mod diagnostics;
mod edits;
mod filters;
mod libxml2;
mod navigation;
mod notations;
mod program;
mod properties;
mod rules;
mod start;
mod statements;
mod trace;
mod xpath;

use proptest::test_runner::{Config, RngSeed};
use wrapsmith_page::Page;
use wrapsmith_schema::{Content, Element, FieldPath, Schema};
use wrapsmith_script::{Program, Script};

const HOTELS_DTD: &str = "\
<!ELEMENT hotels (hotel*)>
<!ATTLIST hotels city CDATA #IMPLIED>
<!ELEMENT hotel (name, phone?, price?, amenity*, rooms?)>
<!ELEMENT rooms (single?, double?)>
<!ELEMENT name (#PCDATA)> <!ELEMENT phone (#PCDATA)> <!ELEMENT price (#PCDATA)>
<!ELEMENT amenity (#PCDATA)> <!ELEMENT single (#PCDATA)> <!ELEMENT double (#PCDATA)>
";

fn page(html: &str) -> Page {
    Page::from_html(html).unwrap()
}

fn hotels() -> Schema {
    Schema::parse(HOTELS_DTD).unwrap()
}

fn field(path: &str) -> FieldPath {
    path.parse().unwrap()
}

fn compile(script: &str, schema: &Schema) -> Program {
    let compiled = Script::parse(script).and_then(|script| Program::compile(&script, schema));
    compiled.unwrap_or_else(|fault| panic!("{}", fault.render(script, "test.wrap")))
}

/// An element in short: `hotel(@id=1 name(Ash))`.
fn outline(element: &Element) -> String {
    let attributes = element.attributes.iter().map(|(name, value)| format!("@{name}={value}"));
    let content = element.content.iter().map(|content| match content {
        Content::Text(text) => text.clone(),
        Content::Element(child) => outline(child),
    });
    format!("{}({})", element.name, attributes.chain(content).collect::<Vec<_>>().join(" "))
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
