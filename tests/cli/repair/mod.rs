//! `wrapsmith repair`.

mod kinds;
mod navigation;
mod operands;
mod redesigns;
mod running;
mod samples;
mod shop;
mod unsure;

use serde_json::Value;
use wrapsmith_tests::{Finished, Scratch, checkout};

/// Runs a command in which `@` stands for the folder of the sample projects.
fn on_samples(scratch: &Scratch, arguments: &str) -> Finished {
    let samples = checkout().join("sample-projects");
    let in_samples = |word: &str| word.strip_prefix('@').map_or(word.into(), |it| samples.join(it));
    scratch.command("").args(arguments.split(' ').map(in_samples)).output().unwrap().into()
}

/// A scratch folder with a project `old`, learned from one page.
fn learned(dtd: &str, page: &str, examples: &Value) -> Scratch {
    let scratch = Scratch::default();
    scratch
        .write("schema.dtd", dtd)
        .write("old.html", page)
        .write("old.json", examples.to_string());
    scratch
        .wrapsmith("learn --schema schema.dtd --page old.html --examples old.json -o old")
        .done();
    scratch
}

fn run(scratch: &Scratch, wrapper: &str, page: &str) -> Finished {
    scratch.wrapsmith(&format!("run {wrapper} {page} --format json"))
}

/// Asserts that a page breaks `old`, that the repair is sure, and gives the mended output.
#[track_caller]
fn mended(scratch: &Scratch, page: &str) -> Value {
    scratch.write("new.html", page);
    run(scratch, "old", "new.html").ends_with(3, "does not fit");
    scratch.wrapsmith("repair old new.html -o mended").done();
    run(scratch, "mended", "new.html").done().json()
}
