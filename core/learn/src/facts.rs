//! What a page says of itself to machines: JSON-LD, microdata and `meta` elements.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Map, Value};
use wrapsmith_page::{Node, Page};

use crate::{item::Item, linked_data};

/// From this agreement on, a property says the same as a field.
const SAME: f32 = 0.7;

/// The words of each property, by keys such as `Product.name`, or `.og:title` for the page's own.
pub(crate) struct Facts(BTreeMap<String, Bag>);

#[derive(Default)]
pub(crate) struct Bag {
    counts: HashMap<String, usize>,
    size: usize,
}

/// "250g" is "250 g".
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.chain(text.split(|c: char| !c.is_numeric())).filter(|token| !token.is_empty())
}

impl Bag {
    pub fn of(items: &[Item<'_>]) -> Self {
        let mut bag = Self::default();
        items.iter().for_each(|item| bag.add(&item.text));
        bag
    }

    fn add(&mut self, text: &str) {
        for token in tokens(&text.to_lowercase()) {
            *self.counts.entry(token.to_owned()).or_default() += 1;
            self.size += 1;
        }
    }

    /// From 0 to 1.
    pub fn agreement(&self, other: &Self) -> f32 {
        let shared =
            self.counts.iter().filter_map(|(word, count)| Some(count.min(other.counts.get(word)?)));
        2.0 * shared.sum::<usize>() as f32 / (self.size + other.size).max(1) as f32
    }
}

impl Facts {
    pub fn of(page: &Page) -> Self {
        let mut facts = Self(BTreeMap::new());
        for node in page.root().descendants().filter(|node| node.is_element()) {
            let own_name = node.attribute("property").or(node.attribute("name"));
            if let Some(property) = node.attribute("itemprop") {
                facts.add_microdata(node, property);
            } else if let Some((name, content)) = own_name.zip(node.attribute("content")) {
                facts
                    .0
                    .entry(format!(".{name}"))
                    .or_insert_with(|| Bag::of(&[Item::unseen(node, content)]));
            } else if let Some(data) = linked_data::of(node) {
                facts.add_json(&data);
            }
        }
        facts
    }

    fn add_microdata(&mut self, node: Node<'_>, property: &str) {
        let kind = node.ancestors().find_map(|outer| outer.attribute("itemtype"));
        let kind = kind.and_then(|address| address.rsplit('/').next()).unwrap_or("Thing");
        let shown = node.page().text_map().text_of(node.region());
        let text = node.attribute("content").filter(|_| shown.is_empty()).unwrap_or(shown);
        self.0.entry(format!("{kind}.{property}")).or_default().add(&spelt(text));
    }

    fn add_json(&mut self, value: &Value) {
        match value {
            Value::Array(values) => values.iter().for_each(|value| self.add_json(value)),
            Value::Object(object) => {
                let kind =
                    object.get("@type").and_then(|kind| kind.get(0).unwrap_or(kind).as_str());
                for (property, value) in object {
                    if let Some(kind) = kind.filter(|_| !property.starts_with('@')) {
                        add_texts(value, self.0.entry(format!("{kind}.{property}")).or_default());
                    }
                    self.add_json(value);
                }
            }
            _ => {}
        }
    }

    pub fn keys_that_say(&self, items: &[Item<'_>]) -> BTreeSet<String> {
        let same = self.agreements(items).filter(|(_, agreement)| *agreement >= SAME);
        same.map(|(key, _)| key.to_owned()).collect()
    }

    /// Each key, and from 0 to 1 how far it says what the items do.
    pub fn agreements<'f>(
        &'f self,
        items: &[Item<'_>],
    ) -> impl Iterator<Item = (&'f str, f32)> + use<'f> {
        let bag = Bag::of(items);
        self.0.iter().map(move |(key, fact)| (key.as_str(), fact.agreement(&bag)))
    }

    /// The type that the page says most about.
    pub fn main_kind(&self) -> Option<&str> {
        let mut sizes: BTreeMap<&str, f32> = BTreeMap::new();
        for (key, fact) in &self.0 {
            *sizes.entry(key.split('.').next()?).or_default() += (fact.size.min(200) as f32).sqrt();
        }
        sizes.retain(|kind, _| {
            !matches!(
                *kind,
                "" | "Review"
                    | "Comment"
                    | "ImageObject"
                    | "VideoObject"
                    | "Organization"
                    | "WebSite"
                    | "HowToStep"
                    | "ListItem"
                    | "Person"
            )
        });
        sizes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(kind, _)| kind)
    }

    /// The words of the keys that pass a test.
    pub fn under(&self, test: impl Fn(&str) -> bool) -> Vec<&Bag> {
        self.0
            .iter()
            .filter(|(key, fact)| fact.size > 0 && test(key))
            .map(|(_, fact)| fact)
            .collect()
    }
}

fn add_texts(value: &Value, bag: &mut Bag) {
    let main_part = |object: &'_ Map<String, Value>| {
        ["itemListElement", "text", "name"].into_iter().find(|key| object.contains_key(*key))
    };
    match value {
        Value::String(text) => bag.add(&spelt(text)),
        Value::Number(number) => bag.add(&number.to_string()),
        Value::Array(values) => values.iter().for_each(|value| add_texts(value, bag)),
        Value::Object(object) => {
            main_part(object).into_iter().for_each(|key| add_texts(&object[key], bag))
        }
        _ => {}
    }
}

/// The text as a page would show it: without markup, and of a duration only its hours and minutes.
fn spelt(text: &str) -> String {
    if let Some(minutes) = minutes_in(text) {
        let numbers = [minutes / 60, minutes % 60].into_iter().filter(|number| *number > 0);
        return numbers.map(|number| format!("{number} ")).collect();
    }
    let parsed = text.contains(['<', '&']).then(|| Page::from_html(text).ok()).flatten();
    parsed.map_or_else(|| text.to_owned(), |page| page.root().text())
}

/// Of an ISO 8601 duration such as `PT1H10M`.
fn minutes_in(text: &str) -> Option<u32> {
    let (_, time) = text.strip_prefix('P')?.split_once('T')?;
    let mut parts = time.split_inclusive(['H', 'M', 'S']).peekable();
    parts.peek()?;
    parts.try_fold(0_u32, |sum, part| {
        let number: f32 = part.strip_suffix(['H', 'M', 'S'])?.parse().ok()?;
        let unit = if part.ends_with('H') {
            60.0
        } else if part.ends_with('M') {
            1.0
        } else {
            1.0 / 60.0
        };
        sum.checked_add((number * unit) as u32)
    })
}
