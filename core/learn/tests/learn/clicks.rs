//! Clicks come one at a time, in any record, and say nothing of which belong together.

use serde_json::json;
use wrapsmith_learn::MarkKind::{Label, Value};
use wrapsmith_learn::{MarkedPage, learn};

use crate::taught::{Taught, click, list_of, page};

const CARDS: &str = "<h1>Inns</h1><div class=inn><img src='data:image/gif;base64,R0lG' data-src=/a.jpg><h3>Anchor</h3><p>Quay Street<p>Call 555 01</div>
    <div class=inn><img src='data:image/gif;base64,R0lG' data-src=/b.jpg><h3>Bell</h3><p>Church Lane<p>Call 555 02</div>
    <div class=inn><img src='data:image/gif;base64,R0lG' data-src=/c.jpg><h3>Crown</h3><p>Market Place<p>Call 555 03</div>";

#[test]
fn one_click_finds_every_record() {
    let names = json!([{"name": "Anchor"}, {"name": "Bell"}, {"name": "Crown"}]);
    for (html, path) in [
        (CARDS, "(//h3)[2]"),
        (
            "<table><tr><th>Inn<th>Town<tr><td>Anchor<td>Oban<tr><td>Bell<td>Uig<tr><td>Crown<td>Wick</table>",
            "//td",
        ),
        (
            "<table><tr><td>Oban<td><a>Anchor</a><tr><td>Uig<td><a>Bell</a><tr><td>Wick<td><a>Crown</a></table>",
            "//a",
        ),
        (
            "<table><tr><th>Inn<th>Town<th>Host<tr><td align=left>Anchor<td>Oban<td>Wren<tr><td align=left>Bell<td>Uig<td>Fell<tr><td align=left>Crown<td>Wick<td>Marsh</table>",
            "//td",
        ),
        (
            "<nav><ul><li>Home<li>Map</ul></nav><ul class=inns><li>Anchor<li>Bell<li>Crown</ul>",
            "//li[.='Anchor']",
        ),
        (
            "<div><span>Anchor</span><span>Oban</span></div><div><span>Bell</span><span>Uig</span></div><div><span>Crown</span><span>Wick</span></div>",
            "//span",
        ),
    ] {
        let page = page(html);
        Taught::from_marks(
            &list_of("name, town"),
            &page,
            &[click(&page, Value, "item/name", path)],
        )
        .gives(html, &names);
    }
}

#[test]
fn each_field_may_be_clicked_in_another_record_and_in_part() {
    let page = page(CARDS);
    let mut phone = click(&page, Value, "item/phone", "//div[2]/p[2]");
    phone.spot.span = Some(5..11);
    let marks = [
        click(&page, Value, "item/name", "//h3"),
        click(&page, Value, "item/street", "//div[3]/p"),
        phone,
        click(&page, Value, "item/picture", "//img"),
    ];
    let taught = Taught::from_marks(&list_of("name, street, phone, picture"), &page, &marks);
    assert_eq!(
        taught.run(CARDS)[2],
        json!({"name": "Crown", "street": "Market Place", "phone": "555 03", "picture": "/c.jpg"})
    );
    assert_eq!(taught.rule("item"), "//div[has-class('inn')]");
}

#[test]
fn clicks_build_runs_and_take_headings() {
    let html = "<h2>Skye</h2><dl><dt>Anchor<dd>£40<dt>Bell<dd>£55</dl><h2>Mull</h2><dl><dt>Crown<dd>£70<dt>Drum<dd>£65<dt>Eagle<dd>£90</dl>";
    let page = page(html);
    let marks = [
        click(&page, Value, "item/price", "(//dd)[2]"),
        click(&page, Value, "item/name", "//dt"),
        click(&page, Value, "item/isle", "//h2"),
    ];
    let records = Taught::from_marks(&list_of("name, price, isle"), &page, &marks).run(html);
    assert_eq!(
        (records.as_array().unwrap().len(), &records[3]),
        (5, &json!({"name": "Drum", "price": "£65", "isle": "Mull"}))
    );
}

#[test]
fn a_title_stays_the_value_below_lesser_headings() {
    let html = "<h1>Skye</h1><div class=inn><b>Anchor</b></div><h4>Inland</h4><div class=inn><b>Bell</b></div><h4>North</h4><div class=inn><b>Crown</b></div><div class=inn><b>Drum</b></div><div class=inn><b>Eagle</b></div>";
    let page = page(html);
    let marks = [click(&page, Value, "item/name", "//b"), click(&page, Value, "item/isle", "//h1")];
    assert_eq!(
        Taught::from_marks(&list_of("name, isle"), &page, &marks).run(html)[2],
        json!({"name": "Crown", "isle": "Skye"})
    );
}

#[test]
fn the_only_item_of_a_list_is_an_item() {
    let inn = |perks: &str| format!("<h1>Anchor</h1><ul class=perks>{perks}</ul>");
    let page = page(&inn("<li>Bar"));
    let marks =
        [click(&page, Value, "item/name", "//h1"), click(&page, Value, "item/perk", "//li")];
    Taught::from_marks(&list_of("name, perk*"), &page, &marks)
        .gives(&inn("<li>Bar<li>Pool"), &json!([{"name": "Anchor", "perk": ["Bar", "Pool"]}]));
}

#[test]
fn clicks_on_a_page_about_one_thing_give_one_record() {
    let html = "<h1>Anchor</h1><ul><li><b>Rooms:</b> <span>12</span><li><b>Floors:</b> <span>3</span><li><b>Built:</b> <span>1820</span></ul>";
    let page = page(html);
    let marks = [
        click(&page, Value, "item/name", "//h1"),
        click(&page, Value, "item/floors", "//li[2]/span"),
    ];
    Taught::from_marks(&list_of("name, floors"), &page, &marks)
        .gives(html, &json!([{"name": "Anchor", "floors": "3"}]));
}

#[test]
fn a_picked_label_becomes_the_annotation_only_if_it_names_the_value() {
    let html = "<li><h3>Anchor</h3><i>from</i> <b>£40</b><li><h3>Bell</h3><i>from</i> <b>£55</b><li><h3>Crown</h3><i>was</i> <b>£70</b>";
    let page = page(html);
    let with_label = |path| {
        let marks = [
            click(&page, Value, "item/name", "//h3"),
            click(&page, Value, "item/price", "//b"),
            click(&page, Label, "item/price", path),
        ];
        Taught::from_marks(&list_of("name, price?"), &page, &marks)
    };
    assert_eq!(with_label("//i").run(html)[2], json!({"name": "Crown"}));
    assert_eq!(
        with_label("//li[3]/i").learned.rules[3].unmet,
        ["“was” does not stand before the value or head its column"]
    );
}

#[test]
fn rules_are_relative_to_records_that_were_written_by_hand() {
    let page = page(CARDS);
    let kept = [("list/item".parse().unwrap(), "//h3[. != 'Bell']".to_owned())].into();
    let marks = [click(&page, Value, "item/street", "//p")];
    let learned =
        learn(&list_of("name, street"), &[MarkedPage { page: &page, marks: &marks }], &kept)
            .unwrap();
    let bodies: Vec<&str> = learned.rules.iter().map(|rule| rule.body.as_str()).collect();
    assert_eq!(bodies, ["", "//h3[. != 'Bell']", "following-sibling::p[1]"]);
}

#[test]
fn the_pages_title_is_a_heading_over_a_short_list() {
    let rows = "<h1>The inns of the western isles</h1><table><tr><td>Anchor<td>Oban<tr><td>Bell<td>Uig<tr><td>Crown<td>Wick</table>";
    for (html, path) in [(CARDS, "//h3"), (rows, "//td")] {
        let page = page(html);
        let mut marks =
            [click(&page, Value, "item/name", path), click(&page, Value, "item/area", "//h1")];
        let area = page.root().descendants().find(|it| it.name() == "h1").unwrap().text();
        let inns =
            json!(["Anchor", "Bell", "Crown"].map(|name| json!({"name": name, "area": area})));
        for _ in 0..2 {
            Taught::from_marks(&list_of("name, area"), &page, &marks).gives(html, &inns);
            marks.reverse();
        }
        Taught::from_json(&list_of("name, area"), html, &json!([inns[0]]), None).gives(html, &inns);
    }
}

#[test]
fn the_facts_under_a_pages_title_are_no_list() {
    let html = "<h1>Lamp</h1><div class=fact><b>Height</b> <i>40 cm</i></div>
        <div class=fact><b>Width</b> <i>18 cm</i></div><div class=fact><b>Cord</b> <i>150 cm</i></div>";
    let page = page(html);
    let marks =
        [click(&page, Value, "item/height", "//i"), click(&page, Value, "item/name", "//h1")];
    Taught::from_marks(&list_of("name, height"), &page, &marks)
        .gives(html, &json!([{"name": "Lamp", "height": "40 cm"}]));
}
