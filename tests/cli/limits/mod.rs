//! Input past each limit is refused, and input just below it works, with 1 GB of writable memory.

mod manual;
mod pages;
mod replies;
mod wrappers;

use std::process::Command;

use wrapsmith_tests::{Finished, Scratch, program};

const MIB: usize = 1 << 20;
const FIRST_PARAGRAPH: &str = "all { text = //p }";

/// Runs a script in a scratch folder that holds the file `page`.
fn capped(script: &str, page: impl AsRef<[u8]>, arguments: &str) -> Finished {
    let scratch = Scratch::default();
    scratch.write("all.wrap", script).write("page", page);
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 976562 && exec \"$@\"", "sh"]).arg(program("wrapsmith"));
    shell.args(["run", "all.wrap", "--format", "jsonl"]).args(arguments.split_whitespace());
    shell.current_dir(scratch.path("")).env("NO_PROXY", "*").output().unwrap().into()
}

fn run(script: &str, page: impl AsRef<[u8]>) -> Finished {
    capped(script, page, "page")
}

/// Asserts that the first paragraph is read, and says "end".
#[track_caller]
fn assert_read(finished: Finished) {
    assert_eq!(finished.done().json()["text"], "end");
}

/// The template for each number below `count`, which stands in the place of `#`.
fn numbered(template: &str, count: usize) -> String {
    (0..count).map(|number| template.replace('#', &number.to_string())).collect()
}
