use std::{
    fs::File,
    io::Write,
    process::Stdio,
    sync::mpsc,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use wrapsmith_tests::{Answer, Scratch, hotels::HotelSite};

use super::{guide, pages_asked};

const RUN: &str = "run guide -o hotels.json --per-host 1";
const JOURNAL: &str = ".hotels.json.journal";

/// A run that was killed while it waited for a page in the middle, and how many pages it had asked for.
fn interrupted() -> (HotelSite, Scratch, usize) {
    let (reached, midway) = mpsc::channel();
    let site = HotelSite::new(move |visit, _| {
        let is_midway = visit.path == "/hotel/12-0" && visit.earlier == 0;
        is_midway.then(|| reached.send(())).map(|_| Answer::Stall(Vec::new()))
    });
    let scratch = guide(&site);
    let mut run = scratch.command(RUN).stderr(Stdio::null()).spawn().unwrap();
    midway.recv().unwrap();
    run.kill().and_then(|()| run.wait()).unwrap();
    let asked = pages_asked(&site.server).len();
    (site, scratch, asked)
}

fn output(scratch: &Scratch) -> Value {
    scratch.read("hotels.json").parse().unwrap()
}

#[test]
fn a_killed_run_resumes_without_fetching_finished_pages_again() {
    let (site, scratch, asked_before) = interrupted();
    let journal = File::options().append(true).open(scratch.path(JOURNAL));
    journal.unwrap().write_all(b"{\"page\":[[1,2").unwrap();
    scratch.wrapsmith(RUN).ends_with(0, "resuming an interrupted run");
    assert_eq!(output(&scratch), site.records(0..25));

    let asked = pages_asked(&site.server);
    let (before, after) = asked.split_at(asked_before);
    let again = after.iter().filter(|path| before.contains(path)).count();
    // The stalled page, and those that other threads had received and were still reading.
    assert!(before.len() > 50 && again <= 10, "{again} of {}", before.len());
    assert_eq!(scratch.list(""), ["guide", "hotels.json"]);
}

#[test]
fn a_stale_journal_gives_no_stale_data() {
    let age = |scratch: &Scratch| {
        let journal = File::options().append(true).open(scratch.path(JOURNAL)).unwrap();
        journal.set_modified(SystemTime::now() - Duration::from_secs(61 * 60)).unwrap();
    };
    let edit = |scratch: &Scratch| {
        scratch
            .write("guide/wrapper.wrap", scratch.read("guide/wrapper.wrap").replace("h3", ".//h3"));
    };
    let cases =
        [(age as fn(&Scratch), ""), (edit, ""), (|_| {}, "--fresh"), (|_| {}, "-H Cookie:user=2")];
    for (change, flags) in cases {
        let (site, scratch, _) = interrupted();
        site.redesign(|design| design.most_hotels = 2);
        change(&scratch);
        scratch.wrapsmith(&format!("{RUN} {flags}")).done();
        assert_eq!(output(&scratch), site.records(0..25));
    }
}
