//! Pages with one record, where only the markup's meaning says which rule holds on the next.

use serde_json::json;
use wrapsmith_learn::{MarkedPage, locate};

use crate::taught::{Taught, list_of, page};

fn walk(title: &str, facts: &str, stages: &str) -> String {
    format!(
        "<nav class=breadcrumbs><a>Walks</a><a>{title}</a></nav><article><h1>{title}</h1><dl>{facts}</dl>
         <div class='route css-1k2j3h'>{stages}</div><div class=tips><ul><li>Take water.<li>Shut gates.</ul></div></article>
         <aside><h2>Nearby</h2><ul><li>Mill path<li>Fell top</ul></aside>"
    )
}

#[test]
fn one_page_teaches_rules_that_hold_when_the_next_is_laid_out_otherwise() {
    let first = walk(
        "River loop",
        "<dt>Distance<dd>6 km<dt>Climb<dd>40 m",
        "<ol><li>Leave the inn.<li>Cross the bridge.<li>Pass the weir.<li>Turn back.</ol>",
    );
    let example = json!([{"title": "River loop", "distance": "6 km", "stage": ["Leave the inn.", "Cross the bridge.", "Turn back."]}]);
    let next = walk(
        "Ridge way",
        "<dt>Grade<dd>Hard<dt>Climb<dd>700 m<dt>Distance<dd>15 km",
        "<h3>Up</h3><ol><li>Climb the gill.</ol><h3>Down</h3><div><ol><li>Follow the wall.</ol></div>",
    );
    let taught = Taught::from_json(&list_of("title, distance?, stage*"), &first, &example, None);
    taught.gives(&next, &json!([{"title": "Ridge way", "distance": "15 km", "stage": ["Climb the gill.", "Follow the wall."]}]));
    assert_eq!((taught.rule("item"), taught.rule("item/title")), ("", "//h1"));
}

#[test]
fn a_list_that_is_shown_twice_is_taken_once() {
    let stages = "<ol><li>Leave the inn.<li>Cross the bridge.<li>Turn back.</ol>";
    let html = walk(
        "River loop",
        "",
        &format!("<div class=for-phones>{stages}</div><div class=for-print>{stages}</div>"),
    );
    let example =
        json!([{"title": "River loop", "stage": ["Leave the inn.", "Cross the bridge."]}]);
    Taught::from_json(&list_of("title, stage*"), &html, &example, None)
        .gives(&html, &json!([{"title": "River loop", "stage": ["Leave the inn.", "Cross the bridge.", "Turn back."]}]));
}

#[test]
fn lists_that_only_their_headings_tell_apart() {
    let post = |kit: &str, stages: &str| {
        format!(
            "<h1>Walk</h1><div><h2>Kit</h2>{kit}<h2>Stages</h2>{stages}<h2>Notes</h2><ul><li>No dogs.</ul></div>"
        )
    };
    let first = post("<ul><li>Boots<li>Map</ul>", "<ul><li>Go north.<li>Go east.</ul>");
    let taught = Taught::from_json(
        &list_of("title, kit*, stage*"),
        &first,
        &json!([{"title": "Walk", "kit": ["Boots", "Map"], "stage": ["Go north.", "Go east."]}]),
        None,
    );
    let next = post("<ul><li>Rope</ul><p>In winter<ul><li>Axe</ul>", "<ul><li>Go up.</ul>");
    taught.gives(&next, &json!([{"title": "Walk", "kit": ["Rope", "Axe"], "stage": ["Go up."]}]));
}

#[test]
fn a_second_sample_page_adds_an_alternative() {
    let schema = list_of("title, guide");
    let pages = [
        (
            "<h1>River loop</h1><p class=guide>Oda Wren</p>",
            json!([{"title": "River loop", "guide": "Oda Wren"}]),
        ),
        (
            "<h1>Ridge way</h1><div id=team><span>Ivo Marsh</span></div>",
            json!([{"title": "Ridge way", "guide": "Ivo Marsh"}]),
        ),
    ];
    let parsed = pages.each_ref().map(|(html, _)| page(html));
    let marks = [0, 1].map(|at| locate(&schema, &parsed[at], &pages[at].1, None).unwrap());
    let taught = Taught::from_pages(
        &schema,
        &[0, 1].map(|at| MarkedPage { page: &parsed[at], marks: &marks[at] }),
    );
    for (html, records) in &pages {
        taught.gives(html, records);
    }
}
