//! Generated expressions over generated pages must give what libxml2 gives for the same tree.
//! `WRAPSMITH_XPATH_CASES=10000` runs more of them. It needs Debian's python3-lxml.
//!
//! Where libxml2 departs from the specification we follow the specification. The generator keeps
//! out of those places, and `xpath.rs` tests them against the specification's own values:
//! - it writes numbers with at most 15 digits, and large or small ones with an exponent;
//! - it reads `1e3` and a lone `-` as numbers, and misses a decimal's last bit (which is let pass);
//! - once in about 200,000 cases it sorts a union wrongly before taking `[1]` (left in);
//! - its `id()` misses a first id that has a space before it;
//! - its `following` axis from an attribute skips the children of the attribute's element.
//!
//! `namespace::` and `namespace-uri()` are left out too, as the XML copy has no namespaces.

mod generate;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};
use wrapsmith_page::{Node, NodeKind, Page};
use wrapsmith_script::{Value, XPath};

use generate::{Generator, TAGS};

const CASES_PER_PAGE: usize = 50;

fn as_xml(node: Node<'_>) -> String {
    let children = || node.children().map(as_xml).collect::<String>();
    match node.kind() {
        NodeKind::Document => {
            let ids = TAGS.map(|tag| format!("<!ATTLIST {tag} id ID #IMPLIED>")).concat();
            format!("<!DOCTYPE html [{ids}]>{}", children())
        }
        NodeKind::Element => {
            let attributes: String = node.attributes().map(as_xml).collect();
            format!("<{0}{attributes}>{1}</{0}>", node.name(), children())
        }
        NodeKind::Attribute => {
            format!(" {}=\"{}\"", node.name(), node.value().replace('\n', "&#10;"))
        }
        NodeKind::Text => node.value().to_owned(),
        NodeKind::Comment => format!("<!--{}-->", node.value()),
    }
}

fn ask_libxml2(pages: &[Json]) -> Vec<Json> {
    let mut python = Command::new("/usr/bin/python3")
        .args(["-c", include_str!("oracle.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs /usr/bin/python3");
    let sent = python.stdin.take().unwrap().write_all(json!(pages).to_string().as_bytes());
    let output = python.wait_with_output().unwrap();
    assert!(
        output.status.success() && sent.is_ok(),
        "the oracle failed; is python3-lxml installed?"
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn agrees(ours: &Value<'_, '_>, theirs: &Json) -> bool {
    match ours {
        Value::Nodes(nodes) => {
            *theirs == json!(nodes.iter().map(|node| node.first().id().index()).collect::<Vec<_>>())
        }
        Value::Text(text) => *theirs == json!(text),
        Value::Boolean(truth) => *theirs == json!(truth),
        Value::Number(ours) => {
            let theirs = theirs["number"].as_str().and_then(|number| number.parse::<f64>().ok());
            theirs.is_some_and(|theirs| {
                theirs == *ours
                    || (theirs - ours).abs() < ours.abs() * 1e-14
                    || (theirs.is_nan() && ours.is_nan())
            })
        }
    }
}

#[test]
fn results_equal_those_of_libxml2() {
    let count: usize =
        std::env::var("WRAPSMITH_XPATH_CASES").map_or(2000, |count| count.parse().unwrap());
    let mut generator = Generator::seeded();
    let pages: Vec<Page> =
        (0..count.div_ceil(CASES_PER_PAGE)).map(|_| crate::page(&generator.page())).collect();
    let mut cases = Vec::new();
    let mut requests = Vec::new();
    for page in &pages {
        let elements: Vec<Node> =
            page.root().descendants().filter(|node| node.is_element()).collect();
        let own: Vec<_> = (0..CASES_PER_PAGE)
            .map(|_| (generator.pick(&elements), generator.expression()))
            .collect();
        let listed: Vec<_> =
            own.iter().map(|(context, expression)| (context.id().index(), expression)).collect();
        requests.push(json!({ "xml": as_xml(page.root()), "cases": listed }));
        cases.extend(own);
    }

    let answers = ask_libxml2(&requests);
    assert_eq!(answers.len(), cases.len());
    let mut differences = Vec::new();
    for ((context, expression), theirs) in cases.iter().zip(&answers) {
        let path = XPath::parse(expression)
            .unwrap_or_else(|fault| panic!("{}", fault.render(expression, "generated")));
        let ours = path.evaluate(context.region());
        if !agrees(&ours, theirs) {
            let xml = as_xml(context.page().root());
            differences.push((
                expression.len(),
                format!("{expression} at {context:?}\nours: {ours:?}\ntheirs: {theirs}\n{xml}"),
            ));
        }
    }
    if let Some((_, shortest)) = differences.iter().min() {
        panic!("{} of {} differ, such as\n{shortest}", differences.len(), cases.len());
    }

    // Agreeing that everything is empty would show little.
    let node_sets: Vec<_> = answers.iter().filter_map(Json::as_array).collect();
    assert!(node_sets.iter().filter(|nodes| !nodes.is_empty()).count() * 3 > node_sets.len());
}
