use wrapsmith_script::{Event, Params};

use crate::{compile, field, hotels, page};

const SCRIPT: &str =
    "hotels { hotel in //div {\n name = h3/a => match('\\w+')\n phone = 'none'\n } }";
const HTML: &str =
    "<div>advert</div><div><h3><a>Ash Inn</a></h3></div><div><h3><a>Elm</a></h3></div>";

#[test]
fn tracing_does_not_change_the_outcome() {
    let (program, page) = (compile(SCRIPT, &hotels()), page(HTML));
    assert_eq!(program.trace(&page, &Params::new()).0, program.run(&page, &Params::new()));
}

#[test]
fn records_and_values_match_the_output() {
    let page = page(HTML);
    let (_, trace) = compile(SCRIPT, &hotels()).trace(&page, &Params::new());
    let records: Vec<_> =
        trace.records(&field("hotels/hotel")).map(|id| page.region(id).unwrap().text()).collect();
    assert_eq!(records, ["Ash Inn", "Elm"]);
    let phones: Vec<_> =
        trace.values(&field("hotels/hotel/phone")).map(|step| step.within.clone()).collect();
    assert_eq!(phones, [[0], [1]]);
}

#[test]
fn each_step_of_a_rule_is_shown_with_its_source() {
    let page = page(HTML);
    let (_, trace) = compile(SCRIPT, &hotels()).trace(&page, &Params::new());
    let of_names = trace.steps.iter().filter(|step| step.field == field("hotels/hotel/name"));
    let shown = of_names.take(7).map(|step| {
        let what = match &step.event {
            Event::Nodes { nodes, .. } => nodes.len().to_string(),
            Event::Filter { before, after } => format!("{before:?} to {after:?}"),
            Event::Value { text, part, .. } => format!("{text} {part:?}"),
            other => format!("{other:?}"),
        };
        format!("{}: {what}", &SCRIPT[step.span.clone()])
    });
    assert_eq!(
        shown.collect::<Vec<_>>(),
        [
            "h3: 0",
            "a: 0",
            r"name = h3/a => match('\w+'): Nothing",
            "h3: 1",
            "a: 1",
            r#"match('\w+'): ["Ash Inn"] to ["Ash"]"#,
            r"name = h3/a => match('\w+'): Ash Some(0..3)",
        ]
    );
}
