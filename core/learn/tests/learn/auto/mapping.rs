//! Fitting what is found into the author's DTD.

use serde_json::json;
use wrapsmith_learn::InferError;
use wrapsmith_schema::Schema;

use super::{Auto, TEAS, each, records};
use crate::taught::{list_of, schema};

fn table() -> String {
    format!(
        "<table><tr><th>Title<th>Cost<th>Picked{}</table>",
        each(&TEAS, "<tr><td>{0}<td>{1}<td>{2}")
    )
}

#[test]
fn fields_are_matched_by_name_synonym_and_type() {
    let dtd = list_of("date, name, price");
    let auto = Auto::onto(&[table()], Some(&dtd)).unwrap();
    auto.gives(&table(), records(&TEAS, ["name", "price", "date"]));
    assert_eq!((auto.inferred.schema, auto.inferred.lacking), (dtd, Vec::new()));
}

#[test]
fn attributes_and_groups_are_filled() {
    let dtd = "<!ELEMENT list (item*)> <!ELEMENT item (sale)> <!ATTLIST item title CDATA #REQUIRED>
        <!ELEMENT sale (price)> <!ELEMENT price (#PCDATA)>";
    let found = Auto::onto(&[table()], Some(&Schema::parse(dtd).unwrap())).unwrap().run(&table());
    assert_eq!(found[4], json!({"title": "First Frost", "sale": {"price": "$15.10"}}));
}

#[test]
fn a_field_that_nothing_speaks_of_is_not_guessed() {
    let auto = Auto::onto(&[table()], Some(&list_of("name, grower, colour?"))).unwrap();
    assert_eq!(auto.inferred.lacking, ["list/item/grower".parse().unwrap()]);
    assert_eq!(auto.run(&table())[0], json!({"name": "Misty Peak"}));
    assert_eq!(Auto::onto(&[table()], Some(&list_of("grower"))).err(), Some(InferError::NoMatch));
}

#[test]
fn groups_stay_groups_if_the_dtd_has_them() {
    let group = |title: &str, teas| {
        format!("<h2>{title}</h2><ul>{}</ul>", each(teas, "<li><b>{0}</b> <i>{1}</i>"))
    };
    let html = group("Black teas", &TEAS[..2]) + &group("Green teas", &TEAS[2..]);
    let dtd = schema(&[("list", "shelf*"), ("shelf", "title, tea*"), ("tea", "name, price")]);
    let found = Auto::onto(&[&html], Some(&dtd)).unwrap().run(&html);
    assert_eq!(found[1]["title"], "Green teas");
    assert_eq!(found[1]["tea"][2], json!({"name": "First Frost", "price": "$15.10"}));
}
