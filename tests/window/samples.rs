//! The sample projects, as copies that a test may change.

use std::path::Path;

use wrapsmith_tests::{Scratch, checkout};

pub fn copied(sample: &str, name: &str) -> Scratch {
    let scratch = Scratch::default();
    copy(&checkout().join("sample-projects").join(sample), &scratch.path(name));
    scratch
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
    }
}
