//! What a page says of itself in JSON-LD and microdata.

use serde_json::Value;
use wrapsmith_page::{Page, collapse_whitespace};

use crate::linked_data;

/// The property under which the page states this text.
pub(super) fn property_of(page: &Page, text: &str) -> Option<String> {
    // Too many things have a name.
    let says_it = |(property, value): &(String, String)| property != "name" && agree(value, text);
    statements(page).into_iter().find(says_it).map(|(property, _)| property)
}

/// The values of a property that a person can also read on the page.
pub(super) fn shown_values(page: &Page, property: &str) -> Vec<String> {
    const MOST: usize = 5;
    let values = statements(page).into_iter().filter(|(own, _)| own == property).take(MOST);
    let map = page.text_map();
    let is_shown = |value: &String| {
        page.root()
            .descendants()
            .any(|node| node.name() != "title" && agree(map.text_of(node.region()), value))
    };
    values.map(|(_, value)| value).filter(is_shown).collect()
}

/// Whether two texts start with the same letters and digits, or have the same if they are short.
pub(super) fn agree(a: &str, b: &str) -> bool {
    fn start(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).take(40)
    }
    start(a).nth(2).is_some() && start(a).eq(start(b))
}

fn statements(page: &Page) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for element in page.root().descendants().filter(|node| node.is_element()) {
        if let Some(property) = element.attribute("itemprop") {
            let shown = || page.text_map().text_of(element.region());
            let value = element.attribute("content").unwrap_or_else(shown);
            found.push((property.to_owned(), value.chars().take(200).collect()));
        } else if let Some(data) = linked_data::of(element) {
            collect(&data, "", &mut found);
        }
    }
    found
}

/// The `name` or `text` of an author or a step counts as the author or the step.
fn collect(data: &Value, property: &str, found: &mut Vec<(String, String)>) {
    match data {
        Value::String(text) => found.push((property.to_owned(), collapse_whitespace(text))),
        Value::Array(items) => items.iter().for_each(|item| collect(item, property, found)),
        Value::Object(members) => {
            // What readers say has authors and dates of its own.
            let is_own = |key: &str| !matches!(key, "review" | "reviews" | "comment");
            for (key, value) in members.iter().filter(|(key, _)| is_own(key)) {
                let is_plain =
                    matches!(key.as_str(), "name" | "text" | "itemListElement" | "@graph");
                collect(
                    value,
                    if is_plain && !property.is_empty() || key == "@graph" {
                        property
                    } else {
                        key
                    },
                    found,
                );
            }
        }
        _ => {}
    }
}
