use serde_json::json;
use wrapsmith_learn::MarkKind::{NotRecord, NotValue, Value};

use crate::taught::{Taught, click, list_of, page};

const FARES: &str = "<table><tr><td>Oban<td>£4<tr><td>Uig<td>£6<tr class=sum><td>Both ways<td>£10
    <tr><td>Wick<td>£3<tr><td>Ayr<td>£5<tr class=sum><td>Round trip<td>£8</table>";

#[test]
fn rejecting_one_record_rejects_its_kind() {
    let schema = list_of("port, fare");
    let expected = json!([{"port": "Oban", "fare": "£4"}, {"port": "Uig", "fare": "£6"}, {"port": "Wick", "fare": "£3"}, {"port": "Ayr", "fare": "£5"}]);
    let rejects = json!([{"port": "Both ways", "fare": "£10"}]);
    Taught::from_json(&schema, FARES, &expected[0], Some(&rejects)).gives(FARES, &expected);

    let page = page(FARES);
    let marks = [
        click(&page, Value, "item/port", "//td"),
        click(&page, Value, "item/fare", "//td[2]"),
        click(&page, NotRecord, "item", "//tr[3]/td"),
    ];
    Taught::from_marks(&schema, &page, &marks).gives(FARES, &expected);
}

#[test]
fn an_entry_forbids_only_that_exact_record() {
    let html =
        "<table><tr><td>Oban<td>£4<tr><td>Uig<td>£6<tr><td>Uig<td>£9<tr><td>Wick<td>£9</table>";
    Taught::from_json(&list_of("port, fare"), html, &json!([{"port": "Oban", "fare": "£4"}]), Some(&json!([{"port": "Uig", "fare": "£9"}])))
        .gives(html, &json!([{"port": "Oban", "fare": "£4"}, {"port": "Uig", "fare": "£6"}, {"port": "Wick", "fare": "£9"}]));
}

#[test]
fn rejecting_a_value_keeps_its_record() {
    let html = "<li><h3>Mug</h3><span>Blue</span><li><h3>Jug</h3><span class=badge>New</span><li><h3>Pot</h3><span>Red</span><li><h3>Cup</h3><span class=badge>Sale</span>";
    let page = page(html);
    let marks = [
        click(&page, Value, "item/name", "//h3"),
        click(&page, Value, "item/colour", "//span"),
        click(&page, NotValue, "item/colour", "//li[2]/span"),
    ];
    Taught::from_marks(&list_of("name, colour?"), &page, &marks)
        .gives(html, &json!([{"name": "Mug", "colour": "Blue"}, {"name": "Jug"}, {"name": "Pot", "colour": "Red"}, {"name": "Cup"}]));
}

#[test]
fn on_a_page_with_one_record_each_value_is_forbidden() {
    let html = "<h1>Walk</h1><div class=text><p>Go north.<p><em>Photo: the mill</em><p>Go east.<p><em>Photo: the weir</em><p>Go home.</div>";
    let example = json!([{"title": "Walk", "stage": ["Go north.", "Go east."]}]);
    Taught::from_json(
        &list_of("title, stage*"),
        html,
        &example,
        Some(&json!([{"stage": "Photo: the mill"}])),
    )
    .gives(html, &json!([{"title": "Walk", "stage": ["Go north.", "Go east.", "Go home."]}]));
}
