//! Rounds over a real store, of either kind, and a page in a file, with the time given.

mod edits;
mod files;
mod gaps;
mod identity;
mod queries;
mod schedules;
mod soundness;
mod subscriptions;

use std::{cell::Cell, env, process::Command};

use jiff::{SignedDuration, Timestamp};
use wrapsmith_engine::Fetcher;
use wrapsmith_tests::{Finished, Postgres, Scratch};
use wrapsmith_watch::{Event, History, Moment, Notice, Pace, Report, Round, Watch};

/// A Monday.
const START: &str = "2027-01-04T00:00:00Z";
const HOUR: i64 = 3600;
const ON_POSTGRES: &str = "WRAPSMITH_TEST_ON_POSTGRES";

#[test]
fn all_the_others_pass_on_postgres_too() {
    let mut tests = Command::new(env::current_exe().unwrap());
    tests.args(["--skip", "on_postgres_too"]).env(ON_POSTGRES, "yes");
    let tests = Finished::from(tests.output().unwrap());
    assert!(
        tests.status == Some(0) && tests.stdout.contains("... ok"),
        "{}{}",
        tests.stdout,
        tests.stderr
    );
}

/// Has a source `shop`, whose page is `page.html`.
struct Shop {
    scratch: Scratch,
    /// In place of the SQLite file.
    store: Option<String>,
    now: Cell<Timestamp>,
}

#[derive(Default)]
struct Outcome {
    notices: Vec<Notice>,
    visits: usize,
    undelivered: usize,
    next: Timestamp,
}

impl Shop {
    /// `fields` are those of a record, and `rest` follows `source shop = "shop.wrap"` in the watch file.
    fn new(fields: &str, rest: &str) -> Self {
        let rule = |(at, field): (usize, &str)| match field.ends_with('*') {
            true => format!("{field} = td[{}] => split(',')\n", at + 1),
            false => format!("{field} = td[{}]\n", at + 1),
        };
        let rules: String = fields.split(' ').enumerate().map(rule).collect();
        let scratch = Scratch::default();
        scratch.write(
            "shop.wrap",
            format!("start 'page.html'\nshop {{ item in //tr {{\n{rules}}} }}"),
        );
        scratch.write("shop.watch", format!("zone 'UTC'\nsource shop = 'shop.wrap' {rest}"));
        let store = env::var_os(ON_POSTGRES).map(|_| Postgres::shared().database());
        Self { scratch, store, now: Cell::new(START.parse().unwrap()) }
    }

    fn watch(&self) -> Watch {
        let watch = Watch::open(&self.scratch.path("shop.watch"));
        let store = self.store.as_ref().map(|address| address.parse().unwrap());
        watch.unwrap_or_else(|fault| panic!("{fault}")).stored_in(store)
    }

    /// `;` parts the records, and `|` their fields.
    fn show(&self, records: &str) -> &Self {
        self.scratch.write("page.html", page(records));
        self
    }

    fn wait(&self, seconds: i64) -> &Self {
        self.now.set(self.now.get() + SignedDuration::from_secs(seconds));
        self
    }

    fn round(&self, pace: Pace) -> Outcome {
        let (watch, fetcher, mut outcome) = (self.watch(), Fetcher::default(), Outcome::default());
        let round = Round { watch: &watch, fetcher: &fetcher, jobs: 1, now: self.now.get(), pace };
        let next = round.run(|report| match report {
            Report::Notice { notice, .. } => outcome.notices.push(notice.clone()),
            Report::Visited { .. } | Report::Broken { .. } => outcome.visits += 1,
            Report::NoWorker => panic!("the round has its own"),
            Report::Undelivered { .. } => outcome.undelivered += 1,
        });
        Outcome { next: next.unwrap(), ..outcome }
    }

    /// Shows the records and visits them. Then an hour passes.
    fn visit(&self, records: &str) -> Vec<Notice> {
        let notices = self.show(records).round(Pace::Forced).notices;
        self.wait(HOUR);
        notices
    }

    /// As in "all: new Tea, all: gone Mug".
    fn told(&self, records: &str) -> String {
        summary(&self.visit(records))
    }

    fn ids(&self) -> Vec<u64> {
        let records =
            History::open(&self.watch()).unwrap().records("shop", Moment::Time(Timestamp::MAX));
        records.unwrap().iter().map(|record| record.id).collect()
    }
}

fn page(records: &str) -> String {
    let row = |record: &str| format!("<tr><td>{}", record.trim().replace('|', "<td>"));
    format!(
        "<meta charset=utf-8><table>{}</table>",
        records.split(';').map(row).collect::<String>()
    )
}

fn summary(notices: &[Notice]) -> String {
    let line = |notice: &Notice, Event { kind, title, .. }: &Event| {
        let (kind, title) =
            (format!("{kind:?}").to_lowercase(), title.as_deref().unwrap_or_default());
        format!("{}: {kind} {title}", notice.subscription).trim_end().to_owned()
    };
    let lines = notices.iter().flat_map(|it| it.events.iter().map(move |event| line(it, event)));
    lines.collect::<Vec<_>>().join(", ")
}
