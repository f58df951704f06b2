use wrapsmith_script::RuleBody;

use crate::page;

const CARD: &str = "<h3> </h3><h3>Ash  Inn</h3><p>Tel 555 01, Fax 555 02</p>\
    <p><b>Stars:</b> <i>Ann</i>, <i>Bo</i></p><p><b>Chef:</b> <i>Cy</i></p>";

fn values(body: &str, repeats: bool) -> Vec<String> {
    let page = page(CARD);
    let values = RuleBody::parse(body).unwrap().values(page.root().region(), repeats);
    values.into_iter().map(|value| value.text).collect()
}

#[test]
fn a_single_field_takes_the_first_value_that_is_not_empty() {
    assert_eq!(values("//h3", false), ["Ash Inn"]);
    assert_eq!(values("//p => match('Chef: (.+)')", false), ["Cy"]);
    assert_eq!(values("//i", true), ["Ann", "Bo", "Cy"]);
    assert!(values("//table", true).is_empty());
    assert!(values("number(//table)", false).is_empty());
}

#[test]
fn the_first_source_with_a_value_wins() {
    assert_eq!(values("//h1 else //p => match('Mail') else //h3 else 'none'", false), ["Ash Inn"]);
    assert_eq!(values("//h1\n  else 'none'", false), ["none"]);
}

#[test]
fn filters_run_from_left_to_right() {
    assert_eq!(values(r"//p[1] => split(',') => match('\d[\d ]+')", true), ["555 01", "555 02"]);
    assert_eq!(values("//i => join(' & ')", false), ["Ann & Bo & Cy"]);
    assert_eq!(values("//p => match('Mail (.+)') => default('none')", false), ["none"]);
    assert_eq!(values("//h3 => default('none') => match('Ash')", false), ["Ash"]);
    assert_eq!(values("//p => match('Mail (.+)|Fax (.+)')", false), ["555 02"]);
}

#[test]
fn a_part_knows_its_place_in_the_text() {
    let page = page(CARD);
    let body = RuleBody::parse(r"//p[1] => split(',') => match('\D(.\d.*)')").unwrap();
    let found = body.values(page.root().region(), true);
    assert_eq!(found.len(), 2);
    for value in found {
        assert_eq!(value.region.unwrap().value()[value.span.unwrap()], value.text);
    }
}

#[test]
fn a_value_without_its_label_is_not_taken() {
    assert_eq!(values("//i annotation 'Chef:'", false), ["Cy"]);
    assert_eq!(values("//p[2]/i annotation 'Stars:'", true), ["Ann", "Bo"]);
    assert!(values("//p[2]/i annotation 'Chef:'", true).is_empty());
    assert_eq!(values("//h3 => default('none') annotation 'Owner'", false), ["none"]);
    assert_eq!(values("//h3 else 'none' annotation 'Owner'", false), ["none"]);
    assert!(values("string(//i) annotation 'Owner'", false).is_empty());
}
