//! Rounds over a real store and a page in a file, with the time given.

mod edits;
mod files;
mod identity;
mod queries;
mod schedules;
mod soundness;
mod subscriptions;

use std::cell::Cell;

use jiff::{SignedDuration, Timestamp};
use wrapsmith_engine::Fetcher;
use wrapsmith_tests::Scratch;
use wrapsmith_watch::{Event, History, Moment, Notice, Pace, Report, Round, Watch};

/// A Monday.
const START: &str = "2027-01-04T00:00:00Z";
const HOUR: i64 = 3600;

/// Has a source `shop`, whose page is `page.html`.
struct Shop {
    scratch: Scratch,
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
        Self { scratch, now: Cell::new(START.parse().unwrap()) }
    }

    fn watch(&self) -> Watch {
        Watch::open(&self.scratch.path("shop.watch")).unwrap_or_else(|fault| panic!("{fault}"))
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
        let round = Round { watch: &watch, fetcher: &fetcher, now: self.now.get(), pace };
        let next = round.run(|report| match report {
            Report::Notice(notice) => outcome.notices.push(notice.clone()),
            Report::Visited { .. } | Report::Broken { .. } => outcome.visits += 1,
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
