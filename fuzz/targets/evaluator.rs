//! A script, a line `====` and a page: the run, the debugger and the writers. With no script, the rest of the input is
//! read as numbers, dates and footnotes.
#![no_main]

use std::sync::{Arc, LazyLock};

use wrapsmith_fuzz::{compiled, write_all};
use wrapsmith_page::{Origin, Page};
use wrapsmith_schema::{Schema, TableOptions};
use wrapsmith_script::{Debugger, Params, Program, Script, Visit};

const VALUES: &str = "all { value in //p {
    a = . => number
    b = . => number(',')
    c = . => date
    d = . => date('mdy')
    e = . => no-footnotes
} }";
static READER: LazyLock<(Script, Schema, Program)> = LazyLock::new(|| load(VALUES).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.split_once("\n====\n") {
        Some((script, html)) => load(script).iter().for_each(|wrapper| run(wrapper, html)),
        None => run(&READER, &format!("<p>{}", text.replace('\n', "<p>"))),
    }
});

fn load(source: &str) -> Option<(Script, Schema, Program)> {
    let script = Script::parse(source).ok()?;
    let (schema, program) = compiled(&script)?;
    Some((script, schema, program))
}

fn run((script, schema, program): &(Script, Schema, Program), html: &str) {
    let origin = Origin { address: "https://shop.example/a?page=2".parse().ok(), charset: None };
    let Ok(page) = Page::parse(html.as_bytes(), &origin) else { return };
    let params = Params::new();
    let (outcome, trace) = program.trace(&page, &params);
    assert_eq!(outcome.root, program.run(&page, &params).root, "the trace changes the output");
    schema.validate(&outcome.root);
    let options = TableOptions { types: script.value_types(), ..TableOptions::default() };
    // A workbook takes a hundred times as long as all the rest.
    write_all(schema, &outcome.root, &options, html.len() % 64 == 0);
    follow(program, &page);
    let debugger =
        Debugger::new(script.clone(), Arc::new(page), params, Arc::new(trace), &schema.record());
    if let Some(step) = html.len().checked_rem(debugger.steps().len()) {
        let _ = (debugger.subject(step), debugger.explanation(step), debugger.nodes(step, 3));
        debugger.why_empty(step);
    }
}

/// Each link leads to the same page, once.
fn follow(program: &Program, page: &Page) {
    let params = Params::new();
    let mut outcome = program.read(page, &params, &Visit::default());
    let replies = outcome.requests.iter().enumerate().map(|(at, request)| {
        let visit = Visit {
            errand: Some(request.errand),
            carried: request.values.clone(),
            ..Visit::default()
        };
        (at < 3 && program.follow_of(&visit).is_some()).then(|| program.read(page, &params, &visit))
    });
    let replies = replies.collect();
    program.merge(&mut outcome, replies);
    program.finish(&mut outcome);
}
