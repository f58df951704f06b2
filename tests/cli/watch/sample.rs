//! `sample-projects/watching`, as its README walks through it.

use std::process::Command;

use wrapsmith_tests::{Finished, Scratch, checkout, program};

use super::receivers::feed_entries;

/// Also gives what was printed.
fn replayed() -> (Scratch, String) {
    let scratch = Scratch::default();
    let mut replay = Command::new(checkout().join("sample-projects/watching/replay.sh"));
    replay.arg(scratch.path("town")).env("WRAPSMITH", program("wrapsmith"));
    let printed = Finished::from(replay.output().unwrap()).ends_with(0, "version 4").stdout;
    (scratch, printed)
}

/// `|` parts the arguments after the file's name.
fn history(scratch: &Scratch, command: &str, arguments: &str) -> String {
    let mut history = scratch.command(&format!("history {command} town/town.watch"));
    Finished::from(history.args(arguments.split('|')).output().unwrap()).done().stdout
}

#[test]
fn each_subscription_and_continuous_query_hears_its_own() {
    let (scratch, printed) = replayed();
    let notices_of = |name: &str| -> Vec<String> {
        let own = printed.split("== ").filter_map(|it| it.strip_prefix(&format!("{name} ==\n")));
        let is_main = |line: &&str| line.starts_with("  - ") || line.starts_with(['N', 'G', 'C']);
        let gist = |line: &str| line.rsplit([':', '-']).next().unwrap().trim().to_owned();
        own.map(|it| it.lines().filter(is_main).map(gist).collect::<Vec<_>>().join(", ")).collect()
    };
    assert_eq!(notices_of("new-teas"), ["Peppermint", "Matcha"]);
    assert_eq!(notices_of("new-products"), ["Peppermint", "Matcha", "Night Decaf"]);
    assert_eq!(notices_of("bargains"), ["Sencha", "Tall mug"]);
    let weeks = ["Sencha, Peppermint, Matcha, Sencha", "Sencha, Assam, Night Decaf, Tall mug"];
    assert_eq!(notices_of("shop-digest"), weeks);
    let programmes = [
        "The Salt Road, Winter Orchard, A Map of Rain",
        "Winter Orchard, A Map of Rain, Nine Lighthouses",
    ];
    assert_eq!(notices_of("films"), programmes);
    assert_eq!(notices_of("new-films"), ["A Map of Rain", "Nine Lighthouses"]);
    let papers = "Noor Hale, Trees That Remember · 2025, Cheap Deltas for Long Lists · 2026";
    assert_eq!(notices_of("publications"), [papers]);
    let entries = feed_entries(&scratch.path("town/catalogues.atom"));
    assert_eq!(entries.len(), 3);
    assert_eq!(entries[2]["title"], "catalogue-changes: 1 new, 1 gone, 1 changed");
}

#[test]
fn history_answers_each_question() {
    let (scratch, _) = replayed();
    let ask = |arguments| history(&scratch, "query", arguments);
    assert_eq!(ask("teas|product/name|--at|2026-12-29"), "Sencha\nAssam\nOolong\n");
    assert_eq!(ask("shops|product/name|--since|2027-01-01"), "Matcha\nNight Decaf\n");
    assert_eq!(
        ask("shops|product[has-words(description, 'tea')]/name"),
        "Matcha\nSencha\nTall mug\n"
    );
    assert_eq!(ask("teas|//delete/product/name|--deltas"), "Assam\n");
    let prices = history(&scratch, "track", "teas|price|--where|name = 'Sencha'");
    let prices: Vec<_> = prices.lines().filter_map(|line| line.rsplit('\t').next()).collect();
    assert_eq!(prices, ["8.00", "7.80", "6.50", "7.00"]);
    assert_eq!(history(&scratch, "map", "mugs|shops"), scratch.read("town/mugs.map.wrap"));
    scratch
        .wrapsmith("history query town/town.watch mugs mug[cost<20]")
        .ends_with(3, "write amount(cost)");
    scratch
        .wrapsmith("history versions town/town.watch tea")
        .ends_with(1, "there are: teas, coffees");
}

#[test]
fn a_partial_delta_brings_a_copy_up_to_date_with_any_xml_tool() {
    let (scratch, _) = replayed();
    let refreshed = |copy: &str, delta: &str| {
        scratch.write(
            "copy.xml",
            history(&scratch, "query", &format!("teas|--format|xml|--at|{copy}")),
        );
        scratch.write(
            "delta.xml",
            history(&scratch, "changes", &format!("teas|--partial|--from|{copy}|--to|{delta}")),
        );
        let mut python = Command::new("/usr/bin/python3");
        python
            .arg(checkout().join("sample-projects/watching/refresh.py"))
            .args(["copy.xml", "delta.xml"]);
        let xml =
            Finished::from(python.current_dir(scratch.path("")).output().unwrap()).done().stdout;
        xml.split("<sku>")
            .skip(1)
            .map(|it| it.split("</product>").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let last = refreshed("4", "4");
    assert!(last.len() == 4 && last[1].contains("7.00"), "{last:?}");
    assert_eq!(refreshed("2", "4"), last);
    assert!(!scratch.read("delta.xml").contains("<old>"));
    assert_eq!(refreshed("4", "1"), refreshed("1", "1"));
}
