use std::collections::BTreeSet;

use wrapsmith_tests::{Scratch, Server, answer};

use super::{
    finding::product,
    shop::{DTD, Shop, WRAPPER, link, page, teas},
};

#[test]
fn each_run_is_a_new_pass_that_sees_what_changed_went_and_came_back() {
    let shop = Shop::of(20);
    shop.crawl("").ends_with(0, "20 records");
    shop.stock().teas = 22;
    shop.stock().prices.insert(0, 99);
    shop.stock().replies.insert("/tea/5".into(), || answer(404, &[], ""));
    let second = shop.crawl("").ends_with(0, "21 records").json();
    assert_eq!((&second[0]["price"], teas(&second).contains(&5)), (&"$99.50".into(), false));
    let last = shop.server.visits().into_iter().rfind(|visit| visit.path == "/tea/1").unwrap();
    assert!(last.head.contains("if-none-match"));

    shop.stock().replies.clear();
    assert_eq!(teas(&shop.crawl("").json()), (0..22).collect());
}

#[test]
fn a_copy_takes_over_when_its_original_goes() {
    fn twin() -> wrapsmith_tests::Answer {
        page(
            "Garden tea 50",
            "<span class=price>$4.50</span><p id=origin>Grown on hill 50 of the valley</p>",
        )
    }
    let shop = Shop::of(5);
    shop.stock()
        .replies
        .insert("/about".into(), || page("About us", &(link("/t/50") + &link("/teas/green/50"))));
    shop.stock()
        .replies
        .extend(["/t/50", "/teas/green/50"].map(|path| (path.to_owned(), twin as fn() -> _)));
    let all: BTreeSet<_> = (0..5).chain([50]).collect();
    assert_eq!(teas(&shop.crawl("").json()), all);
    shop.stock().replies.remove("/t/50");
    assert_eq!(teas(&shop.crawl("").json()), all);
}

pub fn day(number: usize) -> String {
    format!("--once --time 2027-03-{:02}T06:00Z", number + 1)
}

/// How often each tea was fetched.
pub fn visits_by_tea(paths: &[String], teas: usize) -> Vec<usize> {
    (0..teas)
        .map(|tea| paths.iter().filter(|path| **path == format!("/tea/{tea}")).count())
        .collect()
}

#[test]
fn a_daily_budget_goes_to_pages_that_change_or_are_raised_and_starves_none() {
    let shop = Shop::of(45);
    shop.crawl(&format!("--daily 100 {}", day(0))).ends_with(0, "45 records");
    shop.news();
    let mut paths = Vec::new();
    for number in 1..30 {
        shop.stock().prices.extend([(40, 100 + number as u32 / 2)]);
        shop.crawl(&format!("--daily 20 --raise /tea/41=30 {}", day(number)))
            .ends_with(0, "45 records");
        let news = shop.news();
        assert_eq!(news.len(), 20, "on day {number}");
        paths.extend(news);
    }
    let visits = visits_by_tea(&paths, 45);
    let usual = visits[..40].iter().sum::<usize>() as f64 / 40.0;
    assert!(visits[40] as f64 > 2.0 * usual && visits[41] as f64 > 3.0 * usual, "{visits:?}");
    assert!(!visits.contains(&0), "{visits:?}");

    shop.crawl(&format!("--daily 20 --raise /tea/41=30 {}", day(29)))
        .ends_with(0, "0 pages fetched");
}

#[test]
fn new_addresses_get_their_share_of_a_daily_budget() {
    let shop = Shop::of(100);
    let records = |number| teas(&shop.crawl(&format!("--daily 30 {}", day(number))).json()).len();
    let counts: Vec<_> = (0..10).map(records).collect();
    assert!(counts.is_sorted() && counts[1] < 60 && counts[9] == 100, "{counts:?}");
    assert!(visits_by_tea(&shop.news(), 100).iter().any(|visits| *visits > 1));
}

#[test]
fn wider_bounds_take_in_the_links_of_pages_that_have_not_changed() {
    let server = Server::new(|visit| match visit.path.as_str() {
        _ if visit.head.contains("if-none-match") => answer(304, &[], ""),
        "/" => page("Home", &link("/tea/1")),
        "/tea/1" => {
            let tea = "<h1>Tea 1</h1><span class=price>$4</span><p id=origin>Far away</p>";
            answer(200, &["ETag: \"1\""], tea.to_owned() + &link("/old/2"))
        }
        "/old/2" => product("2"),
        _ => answer(404, &[], ""),
    });
    let scratch = Scratch::default();
    scratch.write("teas/wrapper.wrap", WRAPPER).write("teas/schema.dtd", DTD);
    let crawl = |more: &str| scratch.wrapsmith(&format!("crawl teas {}/ {more}", server.address));
    crawl("--except /old/").ends_with(0, "1 record");
    crawl("").ends_with(0, "2 records");
}
