//! `wrapsmith repair`.

mod samples;

use wrapsmith_tests::{Finished, Scratch, checkout};

/// Runs a command in which `@` stands for the folder of the sample projects.
fn on_samples(scratch: &Scratch, arguments: &str) -> Finished {
    let samples = checkout().join("sample-projects");
    let in_samples = |word: &str| word.strip_prefix('@').map_or(word.into(), |it| samples.join(it));
    scratch.command("").args(arguments.split(' ').map(in_samples)).output().unwrap().into()
}
