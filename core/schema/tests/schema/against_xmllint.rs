//! Generated DTDs and documents get the same verdict from our validator and from libxml2's.

use std::{fs, process::Command};

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
    strategy::ValueTree,
    test_runner::TestRunner,
};
use wrapsmith_schema::{Content, Element, Format, Schema};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const DTDS: usize = 300;
const DOCUMENTS: usize = 40;

/// A group over `names`. None stands twice, since libxml2 cannot check a model that is not deterministic.
fn group(names: Vec<&'static str>) -> BoxedStrategy<String> {
    let suffix = select(vec!["", "", "?", "*", "+"]);
    if let [name] = names[..] {
        return suffix.prop_map(move |suffix| format!("{name}{suffix}")).boxed();
    }
    (1..names.len())
        .prop_flat_map(move |cut| (group(names[..cut].into()), group(names[cut..].into())))
        .prop_flat_map(move |halves| (Just(halves), select(vec![", ", " | "]), suffix.clone()))
        .prop_map(|((left, right), sign, suffix)| format!("({left}{sign}{right}){suffix}"))
        .boxed()
}

fn dtd() -> impl Strategy<Value = String> {
    let names = || subsequence(NAMES.to_vec(), 1..=4).prop_shuffle();
    let model = prop_oneof![
        8 => names().prop_flat_map(group).prop_map(|group| format!("({group})")),
        1 => names().prop_map(|names| format!("(#PCDATA | {})*", names.join(" | "))),
        1 => select(vec!["ANY", "EMPTY", "(#PCDATA)"]).prop_map(String::from),
    ];
    let kind = select(vec!["CDATA", "NMTOKEN", "NMTOKENS", "(x | y)", "IDREF", "IDREFS"]);
    let presence = select(vec!["#IMPLIED", "#IMPLIED", "#REQUIRED", "'x'", "#FIXED 'x'"]);
    (model, kind, presence).prop_map(|(model, kind, presence)| {
        format!(
            "<!ELEMENT r {model}> <!ELEMENT a (#PCDATA)> <!ELEMENT b EMPTY> <!ELEMENT c ANY> <!ELEMENT d (a?)>
             <!ATTLIST a k {kind} {presence}> <!ATTLIST b k ID #IMPLIED>"
        )
    })
}

fn document() -> impl Strategy<Value = Element> {
    let value = select(vec!["x", "x", "y", "1", "x y", "a/b", "é", ""]);
    let child = (select(NAMES.to_vec()), option::weighted(0.4, value), prop::bool::weighted(0.1));
    let child = child.prop_map(|(name, value, has_text)| {
        let mut child =
            if has_text { Element::with_text(name, "<\u{1A}&") } else { Element::new(name) };
        child
            .attributes
            .extend(value.filter(|_| name != "d").map(|value| ("k".into(), value.into())));
        Content::Element(child)
    });
    let content = prop_oneof![20 => child, 1 => Just(Content::Text("text".into()))];
    vec(content, 0..4).prop_map(|content| Element { content, ..Element::new("r") })
}

#[test]
fn verdicts_agree() {
    let mut runner = TestRunner::deterministic();
    let scratch = tempfile::tempdir().unwrap();
    let mut valid = 0;
    for _ in 0..DTDS {
        let (dtd, documents) =
            (dtd(), vec(document(), DOCUMENTS)).new_tree(&mut runner).unwrap().current();
        let schema = Schema::parse(&format!("<!DOCTYPE r [{dtd}]>")).unwrap();
        fs::write(scratch.path().join("schema.dtd"), &dtd).unwrap();
        let files: Vec<_> = (0..DOCUMENTS).map(|number| format!("{number}.xml")).collect();
        for (file, root) in files.iter().zip(&documents) {
            fs::write(scratch.path().join(file), schema.render(root, Format::Xml)).unwrap();
        }
        let mut xmllint = Command::new("xmllint");
        xmllint
            .current_dir(&scratch)
            .args(["--noout", "--nonet", "--dtdvalid", "schema.dtd"])
            .args(&files);
        let report = xmllint.output().expect("xmllint (libxml2-utils) is installed").stderr;
        let report = String::from_utf8_lossy(&report);
        assert!(
            !report.contains("parser error") && !report.contains("determinist"),
            "{dtd}\n{report}"
        );
        for (file, root) in files.iter().zip(&documents) {
            let theirs = !report.contains(&format!("Document {file} does not validate"));
            let violations = schema.validate(root);
            assert_eq!(
                violations.is_empty(),
                theirs,
                "{dtd}\n{}{violations:?}",
                schema.render(root, Format::Xml)
            );
            valid += usize::from(theirs);
        }
    }
    assert!(
        (DTDS * DOCUMENTS / 10..DTDS * DOCUMENTS * 9 / 10).contains(&valid),
        "{valid} valid: one verdict is rare"
    );
}
