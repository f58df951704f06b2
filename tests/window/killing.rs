//! SIGKILL in the middle of a save. `WRAPSMITH_KILLS` says how often.

use std::time::{Duration, Instant};

use wrapsmith_tests::Scratch;

use crate::samples;
use crate::watcher::{Happening, Watcher};
use crate::wizard::{PATIENCE, Wizard};

/// The name of the hotels' first field after so many renamings.
fn name(round: usize) -> String {
    format!("name{round:04}")
}

/// Renaming a field changes the script, the DTD, the profile and the marks.
fn rename(wizard: &Wizard, old: &str, new: &str) {
    wizard.click(&format!("hotels/hotel/{old}")).sees("that was missed").press("F2");
    wizard.enter("New name", new).counts(&format!("hotels/hotel/{new}"), 8);
}

/// Opens the project, whose marks must be those of the field.
fn open(scratch: &Scratch, field: &str) -> Wizard {
    _ = std::fs::remove_dir_all(scratch.path(".home"));
    let wizard = Wizard::start(scratch, "guide");
    wizard.counts(&format!("hotels/hotel/{field}"), 8).sees_outline("The Wattle House", "clicked");
    wizard
}

fn exported(scratch: &Scratch) -> String {
    _ = std::fs::remove_file(scratch.path("guide.wrap"));
    scratch.wrapsmith("export guide --output guide.wrap").done();
    scratch.read("guide.wrap")
}

fn watch_writing(scratch: &Scratch) -> Watcher {
    let writing = Happening::CREATE | Happening::CLOSE_WRITE | Happening::MOVED_TO;
    Watcher::new(&["guide", "guide/samples"].map(|folder| scratch.path(folder)), writing)
}

#[test]
fn a_killed_save_leaves_the_old_project_or_the_new_one() {
    let kills = std::env::var("WRAPSMITH_KILLS").map_or(3, |count| count.parse().unwrap());
    let scratch = samples::copied("hotel-guide", "guide");
    let wizard = open(&scratch, "name");
    rename(&wizard, "name", &name(0));
    let watcher = watch_writing(&scratch);
    wizard.press("ctrl+s").sees("Saved");
    wizard.kill();
    let (events_of_a_save, first) = (watcher.news().len(), exported(&scratch));

    let (mut field, mut cut_short, mut finished) = (name(0), 0, 0);
    for round in 1..=kills {
        let wizard = open(&scratch, &field);
        rename(&wizard, &field, &name(round));
        // The kills go round the things that a save does to the folder.
        let mut events_left = 1 + (round - 1) % events_of_a_save;
        let (watcher, deadline) = (watch_writing(&scratch), Instant::now() + PATIENCE);
        let _keys = wizard.start_pressing("ctrl+s");
        while events_left > 0 {
            // A thread that sleeps gets its turn sooner than one that spins.
            std::thread::sleep(Duration::from_micros(20));
            events_left = events_left.saturating_sub(watcher.news().len());
            assert!(Instant::now() < deadline, "the save does not go on");
        }
        wizard.kill();

        cut_short += usize::from(scratch.path("guide/.wrapsmith-saving").exists());
        let left = exported(&scratch);
        let is_left = |field: &String| left == first.replace(&name(0), field);
        field = [field, name(round)].into_iter().find(is_left).unwrap_or_else(|| {
            panic!("kill {round} left neither the old project nor the new one: {left}")
        });
        finished += usize::from(field == name(round));
    }
    open(&scratch, &field);
    println!("of {kills} kills, {cut_short} cut a save short, and {finished} left the new project");
}
