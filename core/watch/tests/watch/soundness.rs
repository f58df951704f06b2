//! What is no news, and what must not enter history.

use wrapsmith_watch::{History, Pace};

use crate::{HOUR, Shop, page, summary};

const A: &str = "Mug|9;Jug|12";
const B: &str = "Mug|8;Jug|12";

fn shop() -> Shop {
    let shop = Shop::new("name price", "\nsubscribe s to shop");
    shop.visit(A);
    shop
}

fn version_count(shop: &Shop) -> usize {
    History::open(&shop.watch()).unwrap().versions("shop").unwrap().len()
}

#[test]
fn the_same_records_in_another_order_are_no_news() {
    let shop = Shop::new("name tag*", "\nsubscribe s to shop");
    shop.visit("Mug|red,tall;Jug|blue");
    assert_eq!(shop.told("Jug|blue;Mug|tall,red"), "");
    assert_eq!((shop.ids(), version_count(&shop)), (vec![2, 1], 2));
    shop.visit("Jug|blue;Mug|tall,red");
    assert_eq!(version_count(&shop), 2);
}

#[test]
fn a_maintenance_page_is_one_break_and_the_last_good_version_stays() {
    let shop = shop();
    shop.scratch.write("page.html", "<h1>Back soon</h1>");
    let told = [(); 3].map(|()| summary(&shop.wait(HOUR).round(Pace::Forced).notices));
    assert_eq!(told, ["s: broken", "", ""]);
    assert_eq!((shop.ids(), version_count(&shop)), (vec![1, 2], 1));
    assert_eq!(shop.told(B), "s: well, s: changed Mug");
}

#[test]
fn a_list_with_a_page_missing_deletes_nothing() {
    let shop = Shop::new("name", "\nsubscribe s to shop");
    shop.scratch
        .write("shop.wrap", "start 'page.html'\nnext //a\nshop { item in //tr { name = td } }");
    shop.scratch.write("two.html", page("Jug"));
    let first = "Mug|<a href=two.html>Next</a>";
    shop.visit(first);
    std::fs::remove_file(shop.scratch.path("two.html")).unwrap();
    assert_eq!((shop.told(first).as_str(), shop.ids()), ("s: broken", vec![1, 2]));
}

#[test]
fn two_servers_that_disagree_are_one_report() {
    let shop = shop();
    let told = [B, A, B, A, B, B, A, B, A, A, A, B].map(|records| shop.told(records));
    assert_eq!(told[..3], ["s: changed Mug", "", "s: flapping"]);
    assert_eq!(told[3..].concat(), "");

    // It settles on what the subscriber does not know.
    assert_eq!([A; 9].map(|records| shop.told(records)).concat(), "s: changed Mug");
    assert_eq!(shop.told("Mug|9"), "s: gone Jug");
}

#[test]
fn news_gets_through_while_a_site_flaps() {
    let shop = shop();
    assert_eq!([B, A, B, A].map(|records| shop.told(records))[2], "s: flapping");
    assert_eq!(shop.told("Mug|8;Jug|12;Cup|3"), "s: new Cup");
}

#[test]
fn a_change_that_is_taken_back_is_told_after_a_second_look() {
    let shop = Shop::new("name price", "{ every day }\nsubscribe s to shop");
    shop.visit(A);
    shop.visit(B);
    let swing = shop.show(A).round(Pace::Forced);
    assert_eq!((swing.notices.len(), swing.next), (0, shop.wait(5 * 60).now.get()));
    let notices = shop.round(Pace::Standing).notices;
    assert_eq!(notices[0].text(), "Changed in shop: Mug\n  price: 8 → 9\n");
}

#[test]
fn a_weekly_sale_is_no_flapping() {
    let shop = shop();
    let weeks = [[B, B, A, A, A, A, A]; 3].concat();
    let told: Vec<_> =
        weeks.iter().map(|records| shop.told(records)).filter(|it| !it.is_empty()).collect();
    assert_eq!(told, ["s: changed Mug"; 6]);
}

#[test]
fn trouble_goes_once_to_each_destination_unless_a_subscription_asks_for_it() {
    let two = "\nsubscribe a to shop { on new }\nsubscribe b to shop { on gone }";
    for (more, told) in [("", "a: broken"), ("\nsubscribe c to shop { on trouble }", "c: broken")] {
        let shop = Shop::new("name", &format!("{two}{more}"));
        assert_eq!(summary(&shop.round(Pace::Once).notices), told);
    }
}
