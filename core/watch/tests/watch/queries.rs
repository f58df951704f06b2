use wrapsmith_watch::{History, Question};

use crate::{HOUR, Shop, page};

/// A version on each of 4, 5 and 6 January.
fn shop() -> Shop {
    let shop = Shop::new("name price style", "");
    for records in [
        "Mug|9|A tall, GREEN mug",
        "Mug|8|A tall, GREEN mug;Jug|12|Evergreen 緑茶用",
        "Jug|11|Evergreen 緑茶用",
    ] {
        shop.visit(records);
        shop.wait(23 * HOUR);
    }
    shop
}

fn ask(shop: &Shop, path: &str, at: Option<&str>) -> String {
    let watch = shop.watch();
    let at = at.map(|at| watch.moment(at).unwrap());
    let question =
        Question { scope: "shop", path, over_deltas: path.contains("delta"), since: None, at };
    let answer = History::open(&watch).unwrap().ask(&question, shop.now.get());
    answer.map_or_else(
        |fault| fault.to_string(),
        |it| it.doubt.clone().unwrap_or(it.text().trim().into()),
    )
}

#[test]
fn a_path_reads_any_date() {
    let shop = shop();
    assert_eq!(ask(&shop, "sum(item/price)", None), "11");
    assert_eq!(ask(&shop, "sum(item/price)", Some("2027-01-05")), "20");
    assert_eq!(ask(&shop, "sum(item/price)", Some("2027-01-04T23:00")), "9");
    assert_eq!(ask(&shop, "item[time(@watch:added) >= time('2027-01-05')]/name", Some("2")), "Jug");
    assert_eq!(ask(&shop, "*", Some("4")), "`shop` has no version 4");
    assert!(ask(&shop, "*", Some("2026-01-01")).contains("no version as early as"));
}

#[test]
fn deltas_are_data_too() {
    let shop = shop();
    assert_eq!(ask(&shop, "delta[delete/item/name = 'Mug']/@time", None), "2027-01-06T00:00:00Z");
    assert_eq!(ask(&shop, "delta/update[@fields = 'price']/old/item/price", None), "9\n12");
}

#[test]
fn words_are_found_whole_in_any_letter_case() {
    let shop = shop();
    let find = |words| ask(&shop, &format!("item[has-words(style, '{words}')]/name"), Some("2"));
    assert_eq!(["green tall", "green jug", "緑茶", ""].map(find), ["Mug", "", "Jug", ""]);
}

#[test]
fn a_field_is_tracked_from_its_first_value_to_its_end() {
    let (shop, condition) = (shop(), Some("price = 8"));
    let watch = shop.watch();
    let (points, _) =
        History::open(&watch).unwrap().track("shop", "price", condition, shop.now.get()).unwrap();
    let values: Vec<_> = points.iter().map(|it| (it.version, it.value.as_deref())).collect();
    assert_eq!(values, [(1, Some("9")), (2, Some("8")), (3, None)]);
}

#[test]
fn a_mapping_is_proposed_from_values_where_names_say_nothing() {
    let shop =
        Shop::new("name price colour", "\nsource other = 'other.wrap'\ndomain all = 'all.dtd'");
    let rules = "laden { ware in //tr { a = td[1]\n b = td[2]\n c = td[3]\n d = td[4] } }";
    let leaves =
        ["name", "price", "colour"].map(|name| format!("<!ELEMENT {name} (#PCDATA)>")).concat();
    (shop.scratch.write("other.wrap", format!("start 'other.html'\n{rules}")))
        .write(
            "other.html",
            page("red|3,50 €|Tall mug|/a;blue|12,00 €|Milk jug|/b;red|7,25 €|Egg cup|/c"),
        )
        .write(
            "all.dtd",
            format!("<!ELEMENT shop (item*)><!ELEMENT item (name, price, colour)>{leaves}"),
        );
    shop.visit("Tall mug|3.90|red;Flat dish|14.00|red;Tea pot|21.50|green");
    let mapping = History::open(&shop.watch()).unwrap().propose_mapping("other", "all").unwrap();
    for rule in ["name = c ", "price = b => number ", "colour = a ", "Not used: d"] {
        assert!(mapping.contains(rule), "{rule} in {mapping}");
    }

    let text = shop.scratch.read("shop.watch") + " { other by 'map.wrap' }";
    let names_under_four = |mapping: &str| {
        shop.scratch.write("shop.watch", &text).write("map.wrap", mapping);
        let watch = shop.watch();
        let path = "item[price < 4]/@watch:source";
        let question = Question { scope: "all", path, over_deltas: false, since: None, at: None };
        let answer = History::open(&watch).unwrap().ask(&question, shop.now.get()).unwrap();
        (answer.text(), watch.doubts().count())
    };
    assert_eq!(names_under_four(&mapping), ("shop\nother\n".into(), 0));
    assert_eq!(names_under_four(&mapping.replace("price = b", "price = x")), ("shop\n".into(), 1));
}
