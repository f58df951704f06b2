//! Holds the manual against the program. ARCHITECTURE.md tells how each kind of example is checked.

#![cfg(unix)]

mod examples;
mod links;
mod markdown;
mod reference;
mod sessions;

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{} faults:\n\n{}\n", faults.len(), faults.join("\n\n"));
}
