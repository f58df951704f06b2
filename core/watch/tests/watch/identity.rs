//! Which record is which, where the author names no key.

use crate::Shop;

#[track_caller]
fn check(fields: &str, before: &str, after: &str, told: &str) {
    let shop = Shop::new(fields, "\nsubscribe s to shop");
    assert_eq!(shop.told(before), "");
    assert_eq!(shop.told(after).replace("s: ", ""), told);
}

#[test]
fn a_rank_or_a_price_is_no_key() {
    check(
        "rank film",
        "1|Dune Sea;2|Ice Road",
        "1|Ice Road;2|Dune Sea",
        "changed Ice Road, changed Dune Sea",
    );
    check("name price", "Tea|4;Mug|9", "Tea|4;Jug|9", "new Jug, gone Mug");
    check("name price", "Mug|9", "Jug|9", "new Jug, gone Mug");
    check("name price", "Mug|9", "Mug|7", "changed Mug");
    check("currency rate", "Euro|9", "Euro|7", "changed Euro");
}

#[test]
fn an_identifier_outweighs_any_likeness() {
    check("productId name", "7|Mug;8|Jug", "9|Mug;8|Vase", "new Mug, changed Vase, gone Mug");
    check("name link", "Mug|/a;Jug|/b", "Cup|/a;Jug|/b", "changed Cup");
}

#[test]
fn a_link_that_is_never_the_same_twice_is_no_key() {
    check(
        "name link",
        "Mug|/a?s=1;Jug|/b?s=1",
        "Mug|/a?s=2;Jug|/b?s=2",
        "changed Mug, changed Jug",
    );
}

#[test]
fn a_corrected_name_is_the_same_record() {
    let [before, after] = ["Tall grene mug", "Tall green mug"]
        .map(|name| format!("{name}|Thrown by hand in Stoke|9;Jug|Holds a pint of milk|12"));
    check("name note price", &before, &after, "changed Tall green mug");
}

#[test]
fn a_field_that_all_records_share_makes_none_alike() {
    let (court, kind) = ("Court of Appeal of Exampleton", "published opinion");
    let page = |cases: [&str; 2]| cases.map(|case| format!("{court}|{kind}|{case}")).join(";");
    let shop = Shop::new("court kind parties", "\nsubscribe s to shop { on changed }");
    shop.visit(&page(["Ash v. Elm", "Oak v. Fir"]));
    assert_eq!(shop.told(&page(["Yew v. Box", "Oak v. Fir"])), "");
    assert_eq!(shop.ids(), [3, 2]);
}

#[test]
fn twins_come_and_go_one_by_one() {
    check("name price", "Mug|9;Mug|9;Jug|3", "Mug|9;Jug|3", "gone Mug");
    let shop = Shop::new("name price", "{ key name }\nsubscribe s to shop");
    shop.visit("Mug|9;Mug|7");
    assert_eq!((shop.told("Mug|6;Mug|9").as_str(), shop.ids()), ("s: changed Mug", vec![2, 1]));
}

#[test]
fn a_page_that_is_one_record_stays_that_record() {
    let shop = Shop::new("name", "\nsubscribe s to shop");
    shop.scratch
        .write("shop.wrap", "start 'page.html'\nitem { name = //td\n seen = fetch-time() }");
    shop.visit("Mug");
    assert_eq!(shop.told("Jug"), "s: changed Jug");
    assert!(shop.visit("Vase")[0].events[0].record.as_ref().unwrap().get("seen").is_none());
}

#[test]
fn a_record_carries_the_fields_around_it_unless_they_are_ignored() {
    let shop = Shop::new("name", "{ ignore total }\nsubscribe s to shop");
    let rules = "shop { @town = 'York'\n name = 'Pots'\n total = count(//tr)\n item in //tr { name = td } }";
    shop.scratch.write("shop.wrap", format!("start 'page.html'\n{rules}"));
    shop.visit("Mug");
    let events = &shop.visit("Mug;Jug")[0].events;
    let records: Vec<_> = events.iter().map(|it| it.record.as_ref().unwrap().to_string()).collect();
    assert_eq!(records, [r#"{"town":"York","name":"Jug","shop.name":"Pots"}"#]);
}
