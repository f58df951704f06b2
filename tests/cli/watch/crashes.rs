//! Kills and full disks.

use std::{
    collections::BTreeMap,
    process::{Command, Stdio},
    time::Instant,
};

use proptest::{prelude::Rng, test_runner::TestRunner};
use serde_json::{Value, json};
use wrapsmith_tests::{Finished, Scratch, program};

use super::receivers::{Webhook, feed_entries};

const RECORDS: usize = 60;

/// Each version has lost its first record and has a new last one.
fn records(version: usize) -> Vec<String> {
    (version..version + RECORDS)
        .map(|it| format!("Item {:x}", (it as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
        .collect()
}

fn show(scratch: &Scratch, version: usize) {
    scratch.write(
        "page.html",
        records(version).iter().map(|it| format!("<li>{it}")).collect::<String>(),
    );
}

fn shop(hook: &Webhook, more: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("shop.wrap", "start 'page.html'\nshop { item in //li { id = . } }");
    let subscription =
        format!("subscribe s to shop {{ webhook '{}'\nfeed 's.atom' }}", hook.address);
    scratch.write("shop.watch", format!("source shop = 'shop.wrap'\n{subscription}\n{more}"));
    show(&scratch, 1);
    scratch
}

fn version_count(scratch: &Scratch) -> usize {
    scratch.wrapsmith("history versions shop.watch shop").stdout.lines().count()
}

/// Every version is as the page was, and every edit was told in one notice, which may have come twice.
#[track_caller]
fn assert_nothing_is_lost(scratch: &Scratch, hook: &Webhook, versions: usize) {
    assert_eq!(version_count(scratch), versions);
    for version in 1..=versions {
        let query = format!("history query shop.watch shop item/id --at {version}");
        assert_eq!(scratch.wrapsmith(&query).done().stdout, records(version).join("\n") + "\n");
    }
    let mut notices = BTreeMap::<String, Value>::new();
    for post in hook.posts() {
        assert_eq!(*notices.entry(post.key).or_insert(post.notice.clone()), post.notice);
    }
    let events = notices.values().flat_map(|notice| notice["events"].as_array().unwrap());
    let mut heard: Vec<_> =
        events.map(|it| json!([it["version"], it["kind"], it["title"]])).collect();
    heard.sort_by_key(|event| event[0].as_u64());
    let edits = (2..=versions).flat_map(|it| {
        [json!([it, "new", records(it)[RECORDS - 1]]), json!([it, "gone", records(it - 1)[0]])]
    });
    assert_eq!(heard, edits.collect::<Vec<_>>());
    let entries = feed_entries(&scratch.path("s.atom"));
    assert_eq!(entries.len(), notices.len().min(200));
}

/// `WRAPSMITH_KILLS=100` makes more of them.
#[test]
fn kills_at_random_moments_lose_no_version_and_no_event() {
    let wanted: usize = std::env::var("WRAPSMITH_KILLS").map_or(20, |count| count.parse().unwrap());
    let hook = Webhook::start();
    let (scratch, mut runner) = (shop(&hook, ""), TestRunner::deterministic());
    let finish = || scratch.wrapsmith("watch shop.watch --once").ends_with(0, "shop: ");
    finish();
    show(&scratch, 2);
    let start = Instant::now();
    finish();
    let (mut span, mut version, mut kills) = (start.elapsed(), 2, 0);
    while kills < wanted {
        if version_count(&scratch) == version {
            version += 1;
            show(&scratch, version);
        }
        let mut watch =
            scratch.command("watch shop.watch --once").stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span * (runner.rng().next_u32() % 1000) / 1000);
        watch.kill().unwrap();
        // The span follows the machine's load, so that most rounds are hit, and at any point.
        match watch.wait().unwrap().code() {
            None => (kills, span) = (kills + 1, span * 21 / 20),
            Some(0) => span = span * 4 / 5,
            Some(status) => panic!("a round after a kill ended with {status}"),
        }
    }
    finish();
    println!("{kills} kills over {version} versions; {} deliveries", hook.posts().len());
    assert_nothing_is_lost(&scratch, &hook, version);
}

/// The round runs with its store on a small file system of its own, of which so many KiB are free.
#[cfg(target_os = "linux")]
fn round_with_room(scratch: &Scratch, free: usize) -> Finished {
    let script = r#"
        mount --make-rprivate / 2> /dev/null # In a chroot, / may be no mount point.
        mkdir -p kept && cp -r disk/. kept && mount -t tmpfs -o size=1m small disk && cp -r kept/. disk || exit 99
        head -c "$1"K /dev/zero > disk/room; cat /dev/zero > disk/filler 2> /dev/null; rm disk/room
        "$0" watch shop.watch --once; status=$?
        rm -r kept disk/filler && cp -r disk kept && umount disk && rm -r disk && mv kept disk && exit $status"#;
    let mut unshare = Command::new("unshare");
    // Root needs no user namespace, and within a chroot gets none.
    let is_root = std::os::unix::fs::MetadataExt::uid(&scratch.path("").metadata().unwrap()) == 0;
    unshare.args((!is_root).then_some("--map-root-user"));
    unshare
        .args(["--mount", "--propagation=unchanged", "sh", "-c", script])
        .arg(program("wrapsmith"));
    unshare.arg(free.to_string()).current_dir(scratch.path("")).env("NO_PROXY", "*");
    unshare.output().expect("unshare (util-linux) is installed").into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_a_clear_error_and_a_sound_store() {
    const FULL: &str = "the disk that holds disk/shop.sqlite is full";
    let hook = Webhook::start();
    let scratch = shop(&hook, "store 'disk/shop.sqlite'");
    scratch.write("disk/.keep", "");
    round_with_room(&scratch, 8).ends_with(1, FULL);
    scratch.wrapsmith("watch shop.watch --once").ends_with(0, "version 1");

    let (mut version, mut refusals) = (1, 0);
    for free in (0..=64).step_by(8).chain([400]) {
        version += 1;
        show(&scratch, version);
        let round = round_with_room(&scratch, free);
        if round.status != Some(0) {
            round.ends_with(1, FULL);
            refusals += 1;
            scratch.wrapsmith("watch shop.watch --once").ends_with(0, "shop: ");
        }
    }
    assert!((3..version - 1).contains(&refusals), "{refusals}");
    assert_nothing_is_lost(&scratch, &hook, version);
}
