//! Each kind of break, and each kind of news that must not pass for one.

mod details;
mod lists;
mod pages;

use wrapsmith_page::Page;
use wrapsmith_schema::Schema;
use wrapsmith_script::{Params, Program, Script};

use super::{Examination, Symptom, SymptomKind, Trend};
use crate::Profile;

struct Checked {
    script: Script,
    schema: Schema,
    profile: Profile,
}

impl Checked {
    /// `model` is the content of the record `item`, and `rules` its block.
    fn new(model: &str, rules: &str, approved: &[&str]) -> Self {
        let names = model.split(|c: char| !c.is_alphabetic()).filter(|name| !name.is_empty());
        let leaves: String = names.map(|name| format!("<!ELEMENT {name} (#PCDATA)>")).collect();
        let dtd = format!("<!ELEMENT items (item*)><!ELEMENT item ({model})>{leaves}");
        Self::with_dtd(&dtd, rules, approved)
    }

    fn with_dtd(dtd: &str, rules: &str, approved: &[&str]) -> Self {
        let schema = Schema::parse(dtd).unwrap();
        let script = Script::parse(&format!("items {{\n item {rules}\n}}")).unwrap();
        let pages: Vec<_> = approved.iter().map(|html| Page::from_html(html).unwrap()).collect();
        let profile = Profile::approving(None, &script, &schema, &pages.iter().collect::<Vec<_>>());
        let stored = serde_json::to_string(&profile.unwrap().unwrap()).unwrap();
        let checked = Self { script, schema, profile: serde_json::from_str(&stored).unwrap() };
        approved.iter().for_each(|html| checked.is_quiet(html));
        checked
    }

    fn examine(&self, html: &str) -> Examination {
        let page = Page::from_html(html).unwrap();
        let outcome =
            Program::compile(&self.script, &self.schema).unwrap().run(&page, &Params::new());
        self.profile.examine(&self.schema, &page, &outcome)
    }

    fn symptoms(&self, html: &str) -> Vec<Symptom> {
        self.examine(html).symptoms
    }

    /// What pages say together, each of which passes alone.
    #[track_caller]
    fn trend(&self, pages: impl Iterator<Item = String>) -> String {
        let mut trend = Trend::default();
        for html in pages {
            self.is_quiet(&html);
            trend.add(self.examine(&html).hints.unwrap());
        }
        trend.symptoms().map(|it| it.to_string()).collect()
    }

    #[track_caller]
    fn is_quiet(&self, html: &str) {
        assert_eq!(self.symptoms(html), []);
    }

    #[track_caller]
    fn says(&self, html: &str, kind: SymptomKind, words: &str) {
        let symptoms = self.symptoms(html);
        let is_said = symptoms.iter().any(|it| it.kind == kind && it.to_string().contains(words));
        assert!(is_said, "wanted {kind:?} with {words:?}, got {symptoms:#?}");
    }
}

fn site(content: &str) -> String {
    format!(
        "<title>Pots and pans</title><div id=masthead><ul class=menu><li><a href=/>Home</a><li><a href=/sale>Sale</a></ul>\
         <form class=finder><input name=q></form></div><main id=shelf>{content}</main><p class=imprint>Est. 1921"
    )
}

const OLD: [&str; 6] = ["Blue mug", "Milk jug", "Teapot", "Egg cup", "Soup bowl", "Butter dish"];
const NEW: [&str; 5] = ["Frying pan", "Ladle", "Cake tin, 20 cm", "Whisk", "Pepper mill"];

fn each(names: &[&str], record: impl Fn(usize, &str) -> String) -> String {
    names.iter().enumerate().map(|(at, name)| record(at, name)).collect()
}

fn card(at: usize, name: &str) -> String {
    let badge = if at.is_multiple_of(2) { "<em class=badge>Dishwasher safe</em>" } else { "" };
    let price = 3 * at + name.len();
    format!(
        "<div class=card><h3><a href=/{at}>{name}</a></h3><span class=price>£{price}.50</span>{badge}</div>"
    )
}

fn cards(names: &[&str]) -> String {
    site(&format!("<div class=results>{}</div>", each(names, card)))
}

const CARD_RULES: &str = "in //div[@class='card'] {\n name = h3\n price = *[@class='price']\n badge = *[@class='badge']\n}";

fn card_shop(approved: &[&str]) -> Checked {
    Checked::new("name, price?, badge?", CARD_RULES, approved)
}
