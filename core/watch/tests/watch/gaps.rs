//! Filling the gap that a break left, from an archive with the times given.

use jiff::{SignedDuration, Timestamp};
use wrapsmith_tests::Server;
use wrapsmith_watch::{Filled, History, Moment, Question};

use crate::{HOUR, START, Shop, page};

/// A shop on the web. While its wrapper is broken, the pages go into an archive.
struct Archived {
    shop: Shop,
    server: Server,
    script: String,
}

impl Archived {
    fn new() -> Self {
        let shop = Shop::new("name price", "{ key name }\nsubscribe all to shop");
        let file = shop.scratch.path("page.html");
        let server = Server::of_pages(move |path| {
            (path == "/").then(|| ("text/html", std::fs::read(&file).unwrap()))
        });
        let script =
            shop.scratch.read("shop.wrap").replace("page.html", &format!("{}/", server.address));
        shop.scratch.write("shop.wrap", &script).write("old.warc", "");
        Self { shop, server, script }
    }

    fn missed(&self, records: &str) {
        self.archive(records);
        self.shop.scratch.write("shop.wrap", self.script.replace("//tr", "//li"));
        self.shop.visit(records);
        self.shop.scratch.write("shop.wrap", &self.script);
    }

    fn archive(&self, records: &str) {
        let (time, address, page) = (self.shop.now.get(), &self.server.address, page(records));
        let record = format!(
            "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Date: {time}\r\nWARC-Target-URI: {address}/\r\n\
             Content-Type: text/html\r\nContent-Length: {}\r\n\r\n{page}\r\n\r\n",
            page.len()
        );
        self.shop.scratch.write("old.warc", self.shop.scratch.read("old.warc") + &record);
    }

    fn fill(&self) -> Filled {
        self.shop.watch().fill("shop", &[self.shop.scratch.path("old.warc")]).unwrap()
    }

    /// For each version, its hour and its records with their ids.
    fn history(&self) -> Vec<String> {
        let watch = self.shop.watch();
        let history = History::open(&watch).unwrap();
        let line = |(version, number): (wrapsmith_watch::Version, u64)| {
            assert_eq!(version.number, number);
            let text = |xml: &str| {
                xml.split('<').filter_map(|it| Some(it.split_once('>')?.1)).collect::<String>()
            };
            let records = history.records("shop", Moment::Version(number)).unwrap();
            let records: Vec<_> =
                records.iter().map(|it| format!("{}={}", it.id, text(it.xml()))).collect();
            format!("{}h {}", version.time.duration_since(hour(0)).as_hours(), records.join(" "))
        };
        history.versions("shop").unwrap().into_iter().zip(1..).map(line).collect()
    }

    /// The present records that were first seen from then on.
    fn added_since(&self, since: Timestamp) -> String {
        let watch = self.shop.watch();
        let question = Question {
            scope: "shop",
            path: "*/name",
            at: None,
            since: Some(since),
            over_deltas: false,
        };
        History::open(&watch).unwrap().ask(&question, since).unwrap().text()
    }
}

fn hour(hours: i64) -> Timestamp {
    START.parse::<Timestamp>().unwrap() + SignedDuration::from_hours(hours)
}

#[test]
fn missed_versions_go_between_the_others_and_are_no_news() {
    let site = Archived::new();
    site.shop.visit("Mug|4; Jug|7");
    site.missed("Mug|5; Jug|7; Cup|2");
    site.missed("Mug|5; Jug|7; Cup|2");
    site.missed("Mug|6; Pot|9");
    site.shop.visit("Mug|7; Pot|9");
    site.shop.visit("Mug|7; Pot|9; Tin|1");

    let filled = site.fill();
    assert_eq!((filled.visits, filled.failures.len()), (3, 0));
    assert_eq!(filled.versions.iter().map(|it| it.number).collect::<Vec<_>>(), [2, 3]);
    let history = [
        "0h 1=Mug4 2=Jug7",
        "1h 1=Mug5 2=Jug7 5=Cup2",
        "3h 1=Mug6 3=Pot9",
        "4h 1=Mug7 3=Pot9",
        "5h 1=Mug7 3=Pot9 4=Tin1",
    ];
    assert_eq!(site.history(), history);
    assert_eq!([site.added_since(hour(3)), site.added_since(hour(4))], ["Pot\nTin\n", "Tin\n"]);
    assert!(site.fill().versions.is_empty());
    assert_eq!(site.history(), history);

    assert_eq!(site.shop.told("Mug|7; Pot|9; Tin|1; Cup|2; Lid|3"), "all: new Cup, all: new Lid");
    assert_eq!(site.shop.ids(), [1, 3, 4, 5, 6]);
}

#[test]
fn a_change_moves_back_to_when_it_happened() {
    let site = Archived::new();
    site.shop.visit("Mug|4");
    site.missed("Mug|5");
    site.shop.visit("Mug|5");
    site.missed("Mug|6");
    site.missed("Mug|8");
    site.shop.visit("Mug|8");
    site.fill();
    assert_eq!(site.history(), ["0h 1=Mug4", "1h 1=Mug5", "3h 1=Mug6", "4h 1=Mug8"]);
    assert_eq!(site.shop.told("Mug|8"), "");
}

#[test]
fn a_change_that_was_undone_within_the_gap_does_not_outlast_it() {
    let site = Archived::new();
    site.shop.visit("Mug|4");
    site.missed("Mug|5");
    site.shop.visit("Mug|4");
    site.fill();
    assert_eq!(site.history(), ["0h 1=Mug4", "1h 1=Mug5", "2h 1=Mug4"]);
    assert_eq!(site.shop.told("Mug|4"), "");
}

#[test]
fn what_subscribers_have_not_heard_is_told_at_the_next_visit() {
    let site = Archived::new();
    site.shop.visit("Mug|4");
    site.missed("Mug|4; Cup|2");
    site.missed("Mug|4; Jug|7");
    site.fill();
    let told = site.shop.told("Mug|4; Jug|7");
    assert!(told.ends_with("all: new Jug") && !told.contains("Cup"), "{told}");
    assert_eq!(site.history().len(), 3);
}

#[test]
fn history_can_begin_earlier_but_sound_times_are_left_alone() {
    let site = Archived::new();
    site.archive("Mug|3");
    site.shop.wait(HOUR).visit("Mug|4");
    site.archive("Mug|99");
    site.fill();
    assert_eq!(site.history(), ["0h 1=Mug3", "1h 1=Mug4"]);
}
