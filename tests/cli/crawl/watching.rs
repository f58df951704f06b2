use serde_json::Value;

use super::{
    refreshing::{day, visits_by_tea},
    shop::{Shop, page},
};

fn watched(teas: usize, subscription: &str) -> Shop {
    let shop = Shop::of(teas);
    let source =
        format!("source teas = \"teas\" {{\n on \"{}/\"\n crawl \"teas\"\n}}", shop.server.address);
    shop.scratch
        .write("teas.watch", format!("{source}\nsubscribe news to teas {{\n{subscription}\n}}"));
    shop
}

#[test]
fn a_watch_tells_what_a_crawl_has_found_and_when_it_breaks() {
    let shop = watched(12, "on changed price");
    let watch = || shop.scratch.wrapsmith("watch teas.watch --once");
    watch().ends_with(4, "no crawl named teas");
    shop.crawl("").ends_with(0, "12 records");
    shop.news();
    assert_eq!((watch().status, shop.news()), (Some(0), vec![]));

    shop.stock().prices.insert(3, 77);
    shop.crawl("").ends_with(0, "12 records");
    let told = watch().stdout;
    assert!(
        told.contains("Garden tea 3") && told.contains("$77.50") && !told.contains("Garden tea 4"),
        "{told}"
    );

    shop.stock()
        .replies
        .insert("/tea/3".into(), || page("Garden tea 3", "<b class=cost>$5.50</b>"));
    shop.crawl("").ends_with(3, "1 page does not fit");
    watch().ends_with(3, "/tea/3");

    let status: Value = shop.scratch.wrapsmith("status teas.watch --json").done().json();
    let crawl = &status["crawls"][0];
    assert_eq!(
        (&crawl["wrappers"][0]["records"], &crawl["misfits"]["pages"]),
        (&12.into(), &1.into())
    );
    assert!(crawl["fetched_in_an_hour"].as_u64() > Some(36));
    assert!(
        shop.scratch
            .wrapsmith("status --store teas.sqlite")
            .done()
            .stdout
            .contains("1 page does not fit")
    );
}

#[test]
fn the_pages_that_a_subscription_picks_out_are_refreshed_sooner() {
    let shop = watched(40, "where name = 'Garden tea 33'");
    shop.crawl(&format!("--daily 100 {}", day(0))).ends_with(0, "40 records");
    assert_eq!(shop.scratch.wrapsmith("watch teas.watch --once").status, Some(0));
    shop.news();
    (1..16).for_each(|number| drop(shop.crawl(&format!("--daily 10 {}", day(number)))));
    let mut visits = visits_by_tea(&shop.news(), 40);
    let wished = visits.remove(33);
    assert!(visits.iter().all(|others| 2 * others <= wished), "{wished} against {visits:?}");
}

#[test]
fn a_source_takes_no_records_that_other_parameters_gave() {
    let shop = watched(3, "");
    let with = |file: &str, from: &str, to: &str| {
        shop.scratch.write(file, shop.scratch.read(file).replacen(from, to, 1));
    };
    with("teas/wrapper.wrap", "teas {", "param town = 'York'\nteas {");
    with("teas.watch", " crawl ", " with town = 'York'\n crawl ");
    shop.crawl("-p town=Leeds").ends_with(0, "3 records");
    shop.scratch.wrapsmith("watch teas.watch --once").ends_with(4, "other parameters");
    shop.crawl("").ends_with(0, "3 records");
    shop.scratch.wrapsmith("watch teas.watch --once").ends_with(0, "version 1");
}
