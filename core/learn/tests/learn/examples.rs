//! Examples as people type them.

use serde_json::{Value, json};
use wrapsmith_learn::locate;

use crate::taught::{Taught, list_of, page, schema};

const WARES: &str = "<li><a href=wares/1.html>Café ‘Noir’</a> <i>12&nbsp;kg</i> <b>7</b><li><a href=wares/2.html>Tea</a> <i>3&nbsp;kg</i> <b>9</b>";

#[test]
fn a_value_is_found_however_it_is_typed() {
    for (field, typed, second) in [
        ("weight", json!("12 kg"), "3 kg"),
        ("weight", json!(" 12kg\n"), "3 kg"),
        ("name", json!("CAFÉ 'NOIR'"), "Tea"),
        ("name", json!("Cafe\u{301} ‘Noir’"), "Tea"),
        ("link", json!("https://shop.example/all/wares/1.html"), "wares/2.html"),
        ("stock", json!(7), "9"),
    ] {
        let taught = Taught::from_json(
            &list_of("name?, weight?, link?, stock?"),
            WARES,
            &json!([{field.to_uppercase(): typed}]),
            None,
        );
        assert_eq!(taught.run(WARES)[1], json!({field: second}), "{}", taught.script.source());
    }
}

#[test]
fn an_accent_is_found_however_the_page_spells_it() {
    let html = "<li><img alt='Cafe\u{301}'><b>1</b><li><img alt='The\u{301}'><b>2</b>";
    for typed in ["Caf\u{e9}", "Cafe\u{301}"] {
        let taught = Taught::from_json(&list_of("name"), html, &json!([{"name": typed}]), None);
        assert_eq!(taught.run(html)[1], json!({"name": "Th\u{e9}"}));
    }
}

#[test]
fn a_value_that_stands_in_many_records_is_read_in_its_own() {
    let html = "<table><tr><td>Mug<td>5<td>5<tr><td>Jug<td>5<td>8<tr><td>Pot<td>2<td>5</table>";
    let examples = json!([{"name": "Mug", "stock": "5"}, {"name": "Jug", "stock": "8"}]);
    assert_eq!(
        Taught::from_json(&list_of("name, stock"), html, &examples, None).run(html)[2],
        json!({"name": "Pot", "stock": "5"})
    );
}

#[test]
fn fields_around_the_record_are_given_within_it() {
    let html = "<h1>Pottery</h1><ul><li>Mug<li>Jug</ul>";
    Taught::from_json(
        &schema(&[("list", "shop, item*"), ("item", "name")]),
        html,
        &json!([{"shop": "Pottery", "name": "Mug"}]),
        None,
    )
    .gives(html, &json!([{"shop": "Pottery", "name": "Mug"}, {"shop": "Pottery", "name": "Jug"}]));
}

#[test]
fn errors_name_the_entry_and_the_cause() {
    let error = |examples: Value| {
        locate(&list_of("name, weight"), &page(WARES), &examples, None).unwrap_err().to_string()
    };
    assert_eq!(
        error(json!([{"name": "Tea"}, {"weight": "13 kgs"}])),
        "example 2: weight \"13 kgs\" is not on the page; the nearest text is \"3 kg\""
    );
    assert_eq!(
        error(json!([{"title": "Tea"}])),
        "example 1: the DTD has no field `title` here; it has name, weight"
    );
    assert!(error(json!([{"name": ["Tea", "Café"]}])).contains("`name` must be a single value"));
    assert!(error(json!("Tea")).contains("must be a JSON array of records"));
    assert!(error(json!([{"name": null}])).contains("no value"));
}
