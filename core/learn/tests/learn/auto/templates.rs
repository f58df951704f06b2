//! Random nested templates: five pages of one must give a wrapper that reads a sixth.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::Auto;

const NOUNS: [&str; 16] = [
    "maker", "origin", "grade", "finish", "series", "holder", "region", "batch", "keeper", "motto",
    "season", "harbour", "pattern", "vessel", "quarry", "orchard",
];
const SYLLABLES: [&str; 12] =
    ["ba", "ker", "mo", "lin", "ta", "ré", "son", "vi", "al", "dor", "en", "pu"];

#[derive(Clone, Copy, Debug)]
enum Kind {
    Name,
    Price,
    Date,
    Code,
    Sentence,
}

#[derive(Clone, Copy, Debug)]
enum Markup {
    Classed(&'static str),
    BoldLabel,
    PlainLabel,
    /// A tag that the record has only here, without class or label.
    Bare,
    Picture,
    /// Any number of values.
    Items,
}

#[derive(Clone, Copy, Debug)]
struct Field {
    kind: Kind,
    markup: Markup,
    is_optional: bool,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Cards,
    Items,
    /// A heading and its siblings, in no element of their own.
    Runs,
}

#[derive(Clone, Debug)]
struct Template {
    layout: Layout,
    /// The first is always there. The heading before it is too.
    fields: Vec<Field>,
    lists: Vec<Template>,
}

fn field() -> impl Strategy<Value = Field> {
    use {Kind::*, Markup::*};
    let markups = [
        Classed("div"),
        Classed("span"),
        Classed("p"),
        BoldLabel,
        PlainLabel,
        Bare,
        Picture,
        Items,
    ];
    (
        select(&[Name, Price, Date, Code, Sentence][..]),
        select(markups.to_vec()),
        prop::bool::weighted(0.35),
    )
        .prop_map(|(kind, markup, is_optional)| Field { kind, markup, is_optional })
}

fn template(depth: usize) -> BoxedStrategy<Template> {
    let lists = match depth {
        0 => Just(Vec::new()).boxed(),
        1 => prop::collection::vec(template(0), 0..=1).boxed(),
        _ => prop::collection::vec(template(depth - 1), 1..=2).boxed(),
    };
    let first =
        field().prop_filter("a text", |it| !matches!(it.markup, Markup::Picture | Markup::Items));
    (
        select(&[Layout::Cards, Layout::Items, Layout::Runs][..]),
        first,
        prop::collection::vec(field(), 0..4),
        lists,
    )
        .prop_map(|(layout, first, mut fields, lists)| {
            fields.insert(0, Field { is_optional: false, ..first });
            Template { layout, fields, lists }
        })
        .boxed()
}

/// Draws the data of one page.
struct Writer {
    state: u64,
    /// Every optional part is there, so that the five pages show the whole template.
    is_full: bool,
}

impl Writer {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % limit
    }

    fn word(&mut self) -> String {
        (0..2 + self.below(2)).map(|_| SYLLABLES[self.below(SYLLABLES.len())]).collect()
    }

    fn value(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Name => format!("{} {}", capitalised(&self.word()), capitalised(&self.word())),
            Kind::Price => format!("${}.{:02}", 1 + self.below(900), self.below(100)),
            Kind::Date => format!("{} May {}", 1 + self.below(28), 1950 + self.below(70)),
            Kind::Code => format!("K{}-{}", 100 + self.below(900), 1000 + self.below(9000)),
            Kind::Sentence => {
                let words: Vec<String> = (0..6 + self.below(9)).map(|_| self.word()).collect();
                capitalised(&words.join(" ")) + "."
            }
        }
    }

    fn count(&mut self) -> usize {
        if self.is_full { 3 } else { 1 + self.below(4) }
    }

    /// The markup of one record, and its data. `first_noun` keeps the levels' names apart.
    fn record(
        &mut self,
        template: &Template,
        level: usize,
        first_noun: usize,
    ) -> (String, Vec<Value>) {
        let title = self.value(Kind::Name);
        let (mut html, mut data) = (format!("<h{level}>{title}</h{level}>"), vec![json!(title)]);
        for (at, field) in template.fields.iter().enumerate() {
            if !field.is_optional || self.is_full || self.below(2) == 0 {
                let (markup, value) = self.field(field, NOUNS[(first_noun + at) % NOUNS.len()], at);
                html += &markup;
                data.push(value);
            }
        }
        for (at, list) in template.lists.iter().enumerate() {
            let first_noun = first_noun + 4 + 7 * at;
            let noun = ["lot", "parcel", "crate", "bale"][2 * (level - 1) + at];
            let (mut items, mut records) = (String::new(), Vec::new());
            for _ in 0..self.count() {
                let (inner, record) = self.record(list, level + 1, first_noun);
                items += &match list.layout {
                    Layout::Cards => format!("<div class='{noun}'>{inner}</div>\n"),
                    Layout::Items => format!("<li>{inner}</li>\n"),
                    Layout::Runs => inner,
                };
                records.push(Value::from_iter((0..).map(|at: u8| at.to_string()).zip(record)));
            }
            let tag = if matches!(list.layout, Layout::Items) { "ol" } else { "section" };
            html += &format!("<{tag} class='{noun}s'>{items}</{tag}>");
            data.push(records.into());
        }
        (html, data)
    }

    fn field(&mut self, field: &Field, noun: &str, place: usize) -> (String, Value) {
        let (value, label) = (self.value(field.kind), capitalised(noun));
        let html = match field.markup {
            Markup::Classed(tag) => format!("<{tag} class='{noun}'>{value}</{tag}>"),
            Markup::BoldLabel => format!("<p><b>{label}:</b> {value}</p>"),
            Markup::PlainLabel => format!("<div>{label}: {value}</div>"),
            Markup::Bare => {
                let tag = ["address", "blockquote", "figure", "pre"][place];
                format!("<{tag}>{value}</{tag}>")
            }
            Markup::Picture => {
                let file = format!("/{noun}/{}.jpg", self.below(1_000_000));
                return (format!("<img class='{noun}' src='{file}'>"), json!(file));
            }
            Markup::Items => {
                let values: Vec<String> =
                    (0..self.count()).map(|_| self.value(field.kind)).collect();
                let items: String =
                    values.iter().map(|value| format!("<li>{value}</li>")).collect();
                return (format!("<ul class='{noun}s'>{items}</ul>"), json!(values));
            }
        };
        (html + "\n", json!(value))
    }
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

fn render(template: &Template, seed: u64, number: u64) -> (String, Value) {
    let mut writer =
        Writer { state: seed ^ number.wrapping_mul(0x9E37_79B9_7F4A_7C15), is_full: number == 0 };
    let (main, data) = writer.record(template, 1, 0);
    let html = format!(
        "<nav><ul><li><a href='/'>Home</a><li><a href='/all'>All lots</a></ul></nav>\
         <main>{main}</main><footer>Served in {} ms</footer>",
        writer.below(900)
    );
    (html, json!([Value::from_iter((0..).map(|at: u8| at.to_string()).zip(data))]))
}

/// The data with its nesting, but without the names and the order of the fields.
fn unnamed(value: &Value) -> String {
    match value {
        Value::Object(fields) => {
            let mut values: Vec<String> = fields.values().map(unnamed).collect();
            values.sort();
            format!("{{{}}}", values.join(", "))
        }
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(unnamed)).join(", "))
        }
        text => text.to_string(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..ProptestConfig::default()
    })]

    #[test]
    fn five_pages_give_the_data_of_a_sixth(template in template(2), seed: u64) {
        let pages: Vec<String> = (0..5).map(|number| render(&template, seed, number).0).collect();
        let (auto, (sixth, data)) = (Auto::of(&pages), render(&template, seed, 5));
        let (found, wanted) = (unnamed(&auto.run(&sixth)), unnamed(&data));
        prop_assert_eq!(found, wanted, "\n{}\n{}", auto.inferred.template, auto.script.source());
    }
}
