use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Params, Program, RuleBody, Script, XPath};

use crate::{field, hotels, page, seeded};

/// `¶` stands for the end of a line and `·` for a blank, each in some form.
const SKELETON: &str = "¶param·city·=·'x'¶hotels·{¶hotel·in·//p·{¶phone·=·b¶=>·number¶name·=·a¶rooms·{·single·=·i·}¶}¶}¶";
const BLOCKS: [&str; 3] = ["hotels", "hotels/hotel", "hotels/hotel/rooms"];
const RULES: [&str; 6] = [
    "hotels/@city",
    "hotels/hotel/name",
    "hotels/hotel/price",
    "hotels/hotel/amenity",
    "hotels/hotel/rooms/single",
    "hotels/hotel/rooms/double",
];
const TOKENS: &[&str] = &[
    "hotels",
    "hotel",
    "name",
    "@city",
    "in",
    "{",
    "}",
    "=",
    "=>",
    "else",
    "annotation",
    "\n",
    "\r\n",
    " ",
    "#",
    "'",
    "\"",
    "\"\"\"",
    "'é'",
    "'{a}'",
    "(",
    ")",
    "[",
    "]",
    "/",
    "//",
    ".",
    "..",
    "*",
    "|",
    "-",
    "$city",
    "1",
    "::",
    ",",
    "p",
    "div",
    "format",
    "schema",
    "start",
    "next",
    "until",
    "counting",
    "follow",
    "key",
    "let x =",
    "$x",
    "where",
    "expect",
    "at least",
    "from",
    "call self",
    "on",
    "with",
    "css('p')",
    "param",
    "number",
    "match('.')",
    "split('')",
    "lines()",
    "runs(//p)",
    "after('a')",
    "日",
    "\u{feff}",
    "\u{301}",
];

fn laid_out() -> impl Strategy<Value = String> {
    let forms = |forms: &'static [&'static str]| prop::collection::vec(select(forms), 30);
    (forms(&["\n", "\n\n\t", " # «a» {\n  ", "\n  # «b» '\n", "\r\n"]), forms(&[" ", "   ", "\t"]))
        .prop_map(|(mut ends, mut blanks)| {
            let form = |c: char| match c {
                '¶' => ends.pop().unwrap().to_owned(),
                '·' => blanks.pop().unwrap().to_owned(),
                _ => c.to_string(),
            };
            SKELETON.chars().map(form).collect()
        })
}

/// A field and its new body, or none to remove it.
fn edit() -> impl Strategy<Value = (&'static str, Option<&'static str>)> {
    let rule = select(&["h3", "'#}'", "$city else /*", "a => match('}') annotation \"L\""][..]);
    let records = select(&["", "/", "//tr[td]"][..]);
    prop_oneof![
        (select(&RULES[..]), prop::option::of(rule)),
        (select(&BLOCKS[..]), prop::option::of(records))
    ]
}

fn rules(script: &Script) -> BTreeMap<FieldPath, String> {
    script
        .fields()
        .into_iter()
        .filter_map(|path| Some((path.clone(), script.rule(&path)?.to_owned())))
        .collect()
}

fn comments(source: &str) -> Vec<&str> {
    source.lines().filter_map(|line| Some(line[line.find("# «")?..].trim_end())).collect()
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut whole = whole.lines();
    part.lines().all(|line| whole.any(|other| other == line))
}

fn any_text() -> impl Strategy<Value = String> {
    let soup = || prop::collection::vec(select(TOKENS), 0..8).prop_map(|tokens| tokens.concat());
    let damaged = (laid_out(), any::<prop::sample::Index>(), 0..4usize, soup()).prop_map(
        |(source, at, cut, soup)| {
            let at = at.index(source.len());
            [
                &source[..source.floor_char_boundary(at)],
                &soup,
                &source[source.floor_char_boundary(at + cut)..],
            ]
            .concat()
        },
    );
    prop_oneof![
        soup(),
        soup().prop_map(|soup| format!("hotels {{ @city = {soup} }}")),
        damaged,
        ".{0,20}"
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn edits_change_their_own_rule_and_nothing_else(source in laid_out(), edits in prop::collection::vec(edit(), 1..8)) {
        let (schema, mut script) = (hotels(), Script::parse(&source).unwrap());
        let mut expected = rules(&script);
        for (path, body) in edits {
            let path = field(path);
            script = body.map_or_else(|| script.without_rule(&path), |body| script.with_rule(&schema, &path, body).unwrap());
            match body.filter(|body| !body.is_empty()) {
                Some(body) => expected.insert(path, body.to_owned()),
                None => expected.remove(&path),
            };
            prop_assert_eq!(&rules(&script), &expected);
        }
        prop_assert_eq!(comments(script.source()), comments(&source));
        prop_assert!(Program::compile(&script, &schema).is_ok());
    }

    #[test]
    fn a_new_rule_is_one_new_line(source in laid_out()) {
        let price = field("hotels/hotel/price");
        let script = Script::parse(&source).unwrap().with_rule(&hotels(), &price, "em").unwrap();
        prop_assert!(is_subsequence(&source, script.source()));
        prop_assert_eq!(script.source().lines().count(), source.lines().count() + 1);
        let restored = script.without_rule(&price);
        prop_assert_eq!(restored.source(), source);
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_text_runs_or_gives_a_fault_with_a_place(source in any_text()) {
        let (schema, page) = (hotels(), page("<p>a: 1<br>é<p><b>2,5</b>"));
        let outcomes = [
            XPath::parse(&source).map(|path| drop(path.evaluate(page.root().region()))),
            RuleBody::parse(&source).map(|body| drop(body.values(page.root().region(), true))),
            Script::parse(&source).and_then(|script| {
                script.fields().iter().for_each(|path| drop(script.without_rule(path)));
                let _ = (script.exported(&schema), script.start(&Params::new()));
                Program::compile(&script, &schema).map(|program| drop(program.trace(&page, &Params::new())))
            }),
        ];
        for fault in outcomes.into_iter().filter_map(Result::err) {
            prop_assert!(source.get(fault.span.clone()).is_some(), "{:?}", fault);
            prop_assert!(fault.render(&source, "test.wrap").starts_with("error: "));
        }
    }
}
