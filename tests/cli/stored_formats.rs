//! What any version has stored opens whole: see tests/fixtures/formats/README.md.

use std::{fs, path::Path};

use serde_json::Value;
use wrapsmith_tests::{Scratch, checkout};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

/// A copy of each set.
fn sets() -> Vec<Scratch> {
    let entries = checkout().join("tests/fixtures/formats").read_dir().unwrap();
    let folders = entries.map(|entry| entry.unwrap().path());
    let copied = |folder: std::path::PathBuf| {
        let scratch = Scratch::default();
        copy(&folder, &scratch.path(""));
        scratch
    };
    let sets: Vec<_> = folders.filter(|it| it.join("answers.json").exists()).map(copied).collect();
    assert!(!sets.is_empty());
    sets
}

#[test]
fn each_set_gives_the_answers_that_its_own_version_gave() {
    for set in sets() {
        let answers: Vec<Value> = serde_json::from_str(&set.read("answers.json")).unwrap();
        for answer in answers {
            let arguments = answer["arguments"].as_str().unwrap();
            let finished = set.wrapsmith(arguments);
            assert_eq!(
                Value::from(finished.status),
                answer["status"],
                "{arguments}: {finished:#?}"
            );
            assert_eq!(finished.json(), answer["output"], "{arguments}");
        }
    }
}

#[test]
fn a_project_keeps_its_samples_and_marks_when_it_is_saved_again() {
    for set in sets() {
        let kept = |set: &Scratch| {
            let sample: Value =
                serde_json::from_str(&set.read("project/samples/teas.json")).unwrap();
            (sample["marks"].clone(), sample["files"].clone(), set.read("project/wrapper.wrap"))
        };
        let (before, samples) = (kept(&set), set.list("project/samples"));
        assert!(before.0.to_string().contains("Sencha"));
        set.wrapsmith("check project site/teas.html --approve").done();
        assert_eq!(kept(&set), before);
        assert!(samples.iter().all(|name| set.list("project/samples").contains(name)));
    }
}

#[test]
fn the_profiles_still_serve_a_repair() {
    for set in sets() {
        for (wrapper, mended) in [("project", "one"), ("exported.wrap", "other")] {
            set.wrapsmith(&format!("repair {wrapper} swapped.html -o {mended}")).done();
            let records =
                set.wrapsmith(&format!("run {mended} swapped.html -f json")).done().json();
            assert_eq!(
                (&records[1]["name"], &records[1]["price"]),
                (&"Sencha".into(), &"6.50".into())
            );
        }
    }
}

#[test]
fn a_watch_goes_on_with_its_history_and_its_waiting_events() {
    for set in sets() {
        set.write("site/teas.html", set.read("site/teas.html").replace("5.10", "4.10"));
        let round = set.wrapsmith("watch shop.watch --once --time 2027-01-11T09:00");
        let told = round.ends_with(0, "version 4").stdout;
        assert!(
            ["bargains", "Assam", "weekly", "Oolong"].iter().all(|it| told.contains(it)),
            "{told}"
        );
    }
}
