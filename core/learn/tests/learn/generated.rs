//! Random records through random templates: two examples must give them all, on any page of that template.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use wrapsmith_learn::{MarkedPage, locate};

use crate::taught::{Taught, list_of, page, two_give_all};

const FIELDS: [(&str, &str); 4] =
    [("name", "Name"), ("price", "Price"), ("date", "Listed"), ("note", "Remark")];

#[derive(Clone, Copy, Debug)]
enum Layout {
    Cards,
    LabelledCards,
    Table,
    HeadedTable,
    Definitions,
    HeadingRuns,
    Lines,
}

#[derive(Clone, Debug)]
struct Template {
    layout: Layout,
    order: Vec<usize>,
    /// Around the list, and around each value.
    wrapper: &'static str,
    emphasis: &'static str,
    class: &'static str,
    striped: bool,
}

/// The values of `FIELDS`; an empty note is absent.
type Record = [String; 4];

impl Template {
    fn record(&self, record: &Record, index: usize) -> String {
        let parts = |part: &dyn Fn(&str, &str, &str) -> String, keeps_empty: bool| -> String {
            let shown = self.order.iter().filter(|at| keeps_empty || !record[**at].is_empty());
            shown
                .map(|&at| {
                    part(FIELDS[at].0, FIELDS[at].1, &self.emphasis.replace('*', &record[at]))
                })
                .collect()
        };
        let unnamed = |part: &dyn Fn(&str, &str, &str) -> String| {
            parts(
                &|field, label, value| {
                    if field == "name" { String::new() } else { part(field, label, value) }
                },
                false,
            )
        };
        let class = format!(
            "class='{} {}'",
            self.class,
            if self.striped { ["odd", "even"][index % 2] } else { "" }
        );
        match self.layout {
            Layout::Cards => format!(
                "<div {class}>{}</div>",
                parts(&|field, _, value| format!("<p class={field}>{value}</p>"), false)
            ),
            Layout::LabelledCards => format!(
                "<li {class}>{}</li>",
                parts(&|_, label, value| format!("<b>{label}:</b> {value}<br>"), false)
            ),
            Layout::Table | Layout::HeadedTable => {
                format!("<tr {class}>{}", parts(&|_, _, value| format!("<td>{value}"), true))
            }
            Layout::Definitions => format!(
                "<dt {class}>{}{}",
                record[0],
                unnamed(&|field, _, value| format!("<dd class={field}>{value}"))
            ),
            Layout::HeadingRuns => format!(
                "<h3 {class}>{}</h3>{}",
                record[0],
                unnamed(&|_, label, value| format!("<p>{label}: {value}</p>"))
            ),
            Layout::Lines => {
                let note = if record[3].is_empty() {
                    String::new()
                } else {
                    format!(" <i>{}</i>", record[3])
                };
                format!("<a>{}</a> costs {} (since {}){note}<br>", record[0], record[1], record[2])
            }
        }
    }

    fn page(&self, records: &[Record]) -> String {
        let items: String =
            records.iter().enumerate().map(|(index, record)| self.record(record, index)).collect();
        let headings: String =
            self.order.iter().map(|at| format!("<th>{}", FIELDS[*at].1)).collect();
        let list = match self.layout {
            Layout::Table => format!("<table>{items}</table>"),
            Layout::HeadedTable => format!("<table><tr>{headings}{items}</table>"),
            Layout::LabelledCards => format!("<ul>{items}</ul>"),
            Layout::Definitions => format!("<dl>{items}</dl>"),
            _ => format!("<div>{items}</div>"),
        };
        format!(
            "<nav><ul><li><a>Home</a><li><a>Contact us</a></ul></nav><h1>Stock</h1><p>{} found</p>{}<footer><h3>About</h3><p>Since 1999</footer>",
            records.len(),
            self.wrapper.replace('*', &list)
        )
    }
}

fn templates() -> impl Strategy<Value = Template> {
    use Layout::*;
    (
        select(vec![Cards, LabelledCards, Table, HeadedTable, Definitions, HeadingRuns, Lines]),
        Just(vec![0, 1, 2, 3]).prop_shuffle(),
        select(vec![
            "*",
            "<main>*</main>",
            "<div id=results><div class='col-md-8'>*</div></div>",
            "<div class=css-8h2k1x>*</div>",
        ]),
        select(vec!["*", "<span>*</span>", "<font><em>*</em></font>", "\n  *\n"]),
        select(vec!["", "entry", "sc-bdVaJa", "mb-3 flex"]),
        any::<bool>(),
    )
        .prop_map(|(layout, order, wrapper, emphasis, class, striped)| Template {
            layout,
            order,
            wrapper,
            emphasis,
            class,
            striped,
        })
}

fn records() -> impl Strategy<Value = Vec<Record>> {
    let note = prop_oneof![2 => "[a-z]{4,8}( [a-z]{3,7}){1,4}", 1 => ""];
    let record = (
        "[A-Z][a-z]{4,8}( [A-Z][a-z]{2,7}){0,2}",
        r"\$[1-9][0-9]{0,2}\.[0-9]{2}",
        "20[0-2][0-9]-0[1-9]-[12][0-9]",
        note,
    );
    prop::collection::vec(record.prop_map(Record::from), 4..12)
}

fn as_json(records: &[Record]) -> Value {
    let object = |record: &Record| -> Value {
        FIELDS
            .iter()
            .zip(record)
            .filter(|(_, value)| !value.is_empty())
            .map(|((field, _), value)| (*field, json!(value)))
            .collect()
    };
    records.iter().map(object).collect()
}

#[test]
fn records_are_not_cut_into_more_that_hold_nothing_new() {
    let records = [
        ["Smoked", "$17.87", "2019-01-18", "as good as new"],
        ["Meadow Lantern", "$97.70", "2018-07-21", "picked early"],
        ["Cedar Meadow Leaf", "$626.95", "2004-08-24", "ember orchard ember sweet"],
        ["Early Early", "$34.77", "2008-07-14", "loose bitter lantern"],
        ["Orchard Early Frost", "$7.83", "2020-08-22", "pine lantern"],
        ["Frost Leaf", "$260.20", "2023-07-18", "orchard sweet frost cedar"],
        ["Lantern Loose Orchard", "$44.74", "2022-01-21", "bitter ember smoked orchard"],
        ["Ember Green Kettle", "$3.08", "2013-09-27", ""],
    ]
    .map(|record| record.map(String::from));
    let template = Template {
        layout: Layout::HeadingRuns,
        order: vec![3, 1, 2, 0],
        wrapper: "<main>*</main>",
        emphasis: "<span>*</span>",
        class: "entry",
        striped: true,
    };
    two_give_all(&list_of("name, price, date, note?"), &template.page(&records), as_json(&records));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), max_shrink_iters: 60, failure_persistence: None, ..Default::default() })]

    #[test]
    fn two_examples_give_every_record_of_the_template(template in templates(), mut taught_on in records(), others in records()) {
        taught_on[0][3] = "as good as new".into();
        let html = template.page(&taught_on);
        let taught = Taught::from_json(&list_of("name, price, date, note?"), &html, &as_json(&taught_on[..2]), None);
        prop_assert_eq!(taught.run(&html), as_json(&taught_on), "\n{}{:?}", taught.script.source(), template);
        let (schema, pages) = (list_of("name, price, date, note?"), [page(&html), page(&template.page(&others))]);
        let marks = [(&pages[0], &taught_on), (&pages[1], &others)].map(|(page, records)| locate(&schema, page, &as_json(&records[..2]), None).unwrap());
        let on_both = Taught::from_pages(&schema, &[0, 1].map(|at| MarkedPage { page: &pages[at], marks: &marks[at] }));
        prop_assert_eq!(on_both.run(&html), as_json(&taught_on), "\n{}", on_both.script.source());
        prop_assert_eq!(taught.run(&template.page(&others)), as_json(&others), "\n{}", taught.script.source());
    }
}
