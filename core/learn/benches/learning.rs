//! How the time to learn grows with the number of records, for several layouts.

use std::time::{Duration, Instant};

use serde_json::json;
use wrapsmith_learn::{MarkedPage, learn, locate};
use wrapsmith_page::Page;
use wrapsmith_schema::Schema;

const DTD: &str = "<!ELEMENT wares (ware*)> <!ELEMENT ware (name, price, day)>
    <!ELEMENT name (#PCDATA)> <!ELEMENT price (#PCDATA)> <!ELEMENT day (#PCDATA)>";

/// The layout's name, what stands around each group of ten records, and one record.
const LAYOUTS: [(&str, &str, &str); 5] = [
    ("table", "*", "<tr><td><a href=/w>NAME</a><td>PRICE<td>DAY"),
    ("cards", "*", "<div class=ware><h3>NAME</h3><p><b>Price:</b> PRICE<p class=day>DAY</div>"),
    ("groups", "<h2>DAY</h2><ul>*</ul>", "<li><a href=/w>NAME</a> <i>PRICE</i>"),
    ("runs", "*", "<dt>NAME<dd class=price>PRICE<dd class=day>DAY"),
    ("lines", "*", "NAME - PRICE (DAY)<br>"),
];
const SIZES: [usize; 3] = [100, 1_000, 10_000];

fn values(index: usize) -> [String; 3] {
    let word = |seed: usize| ["Blue", "Tall", "Glazed", "Plain", "Old", "Stone", "Milk"][seed % 7];
    let name = format!("{} {} jug {}", word(index), word(index / 7), 1000 + index);
    [
        name,
        format!("${}.{:02}", 3 + index % 90, index % 100),
        format!("{} May {}", 1 + index / 10 % 28, 2000 + index / 280),
    ]
}

fn html(layout: &str, around: &str, record: &str, records: usize) -> String {
    let fill = |template: &str, index| {
        let [name, price, day] = values(index);
        template.replace("NAME", &name).replace("PRICE", &price).replace("DAY", &day)
    };
    let group = |first: usize| {
        fill(around, first)
            .replace('*', &(first..first + 10).map(|index| fill(record, index)).collect::<String>())
    };
    let tag = if layout == "table" { "table" } else { "div" };
    format!(
        "<h1>Wares</h1><{tag} id=wares>{}</{tag}>",
        (0..records).step_by(10).map(group).collect::<String>()
    )
}

/// The least of five times, as after one more click on a page that is already open.
fn time_to_learn(schema: &Schema, html: &str) -> Duration {
    let page = Page::from_html(html).expect("the page is small");
    let examples = [0, 1]
        .map(values)
        .map(|[name, price, day]| json!({"name": name, "price": price, "day": day}));
    let marks =
        locate(schema, &page, &json!(examples), None).expect("the examples are on the page");
    let once = |_| {
        let start = Instant::now();
        let learned =
            learn(schema, &[MarkedPage { page: &page, marks: &marks }], &Default::default());
        assert!(
            learned.is_ok_and(|learned| learned.rules.iter().all(|rule| rule.unmet.is_empty()))
        );
        start.elapsed()
    };
    (0..5).map(once).min().unwrap_or_default()
}

fn main() {
    let schema = Schema::parse(DTD).expect("the DTD is sound");
    println!(
        "| Layout | 100 records | 1,000 | 10,000 | 1,000 against 100 | 10,000 against 1,000 |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (layout, around, record) in LAYOUTS {
        let [small, middle, large] = SIZES.map(|size| {
            time_to_learn(&schema, &html(layout, around, record, size)).as_secs_f64() * 1e3
        });
        println!(
            "| {layout} | {small:.0} ms | {middle:.0} ms | {large:.0} ms | {:.1} | {:.1} |",
            middle / small,
            large / middle
        );
    }
}
