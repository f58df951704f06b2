use wrapsmith_tests::{answer, dead_address};

use super::shop::{Shop, WRAPPER, link, page, teas};

#[test]
fn a_product_page_that_does_not_fit_is_reported_and_other_pages_are_not() {
    let shop = Shop::of(30);
    shop.scratch.write("teas.json", "last week's");
    shop.stock().replies.insert("/tea/7".into(), || page("Garden tea 7", "<b>$5.50</b>"));
    let crawl = shop.crawl("--output teas.json").ends_with(3, "1 page does not fit");
    assert!(
        crawl.stderr.contains("/tea/7: ") && crawl.stderr.contains("price"),
        "{}",
        crawl.stderr
    );
    assert_eq!(shop.scratch.read("teas.json"), "last week's");
    assert_eq!(
        teas(&serde_json::from_str(&shop.scratch.read("teas.partial.json")).unwrap()).len(),
        29
    );
    shop.crawl("--except /tea/7").ends_with(0, "29 records");
}

#[test]
fn a_second_template_is_reported_however_common_it_is_unless_the_pages_are_mixed() {
    let shop = Shop::of(30);
    for tea in 2..30 {
        shop.stock()
            .replies
            .insert(format!("/tea/{tea}"), || page("Notes on tea", "<p>Brew it briefly.</p>"));
    }
    shop.crawl("").ends_with(3, "28 pages do not fit");
    shop.crawl("--mixed /tea/").ends_with(0, "2 records");
}

#[test]
fn a_broken_part_of_a_site_holds_up_no_other() {
    let shop = Shop::of(60);
    shop.stock().replies.insert("/".into(), || {
        page("Teas", &(0..3).map(|day| link(&format!("/day/{day}"))).collect::<String>())
    });
    for day in 0..3 {
        shop.stock().replies.insert(format!("/day/{day}"), || answer(500, &[], ""));
    }
    assert_eq!(teas(&shop.crawl("").ends_with(4, "3 pages could not be read").json()).len(), 60);
}

#[test]
fn a_redesign_loses_no_records_and_a_mended_wrapper_reads_every_page_again() {
    let shop = Shop::of(30);
    shop.crawl("").ends_with(0, "30 records");
    for tea in 0..30 {
        shop.stock()
            .replies
            .insert(format!("/tea/{tea}"), || page("Garden tea", "<b class=cost>$5.50</b>"));
    }
    assert_eq!(teas(&shop.crawl("").ends_with(3, "30 pages do not fit").json()).len(), 30);

    shop.stock().replies.clear();
    shop.scratch.write("teas/wrapper.wrap", WRAPPER.replace("//h1", "//h1 => match('tea .*')"));
    shop.crawl("--budget 5").ends_with(4, "until the changed wrapper has read their pages");
    assert_eq!(shop.crawl("").ends_with(0, "30 records").json()[0]["name"], "tea 0");
}

#[test]
fn a_wall_of_redirects_does_not_pass_for_an_empty_shop() {
    let shop = Shop::of(40);
    shop.crawl("").ends_with(0, "40 records");
    for tea in 5..40 {
        shop.stock()
            .replies
            .insert(format!("/tea/{tea}"), || answer(302, &["Location: /about"], ""));
    }
    for _ in 0..2 {
        shop.crawl("")
            .ends_with(3, "35 of 40 pages that had records are missing or lead elsewhere");
    }
    shop.stock().replies.clear();
    shop.crawl("").ends_with(0, "40 records");
}

#[test]
fn a_page_that_fails_has_a_second_chance_and_keeps_its_records() {
    let shop = Shop::of(20);
    shop.crawl("").ends_with(0, "20 records");
    shop.stock().replies.insert("/tea/3".into(), || answer(500, &[], ""));
    shop.news();
    let crawl = shop.crawl("").ends_with(4, "/tea/3: the server answered with HTTP status 500");
    assert_eq!(teas(&crawl.json()).len(), 20);
    assert_eq!(shop.news().iter().filter(|path| *path == "/tea/3").count(), 2);
}

#[test]
fn a_dead_host_is_named_and_holds_up_no_other() {
    let (shop, dead) = (Shop::of(20), dead_address());
    let crawl = shop
        .crawl(&dead)
        .ends_with(4, &format!("{} fails, with 1 page waiting: cannot connect", &dead[7..]));
    assert_eq!(teas(&crawl.json()).len(), 20);
}

#[test]
fn a_start_that_leads_nowhere_and_a_wrapper_that_fits_nothing_say_why() {
    let shop = Shop::of(5);
    shop.crawl("--pages /about").ends_with(3, "no page fits teas");
    shop.stock().replies.insert("/".into(), || answer(301, &["Location: http://127.0.0.1:1/"], ""));
    shop.crawl("--name moved").ends_with(3, "outside the perimeter; start from there");
}

#[test]
fn one_crawl_has_one_planner_and_no_output_replaces_an_input() {
    let shop = Shop::of(5);
    shop.crawl("--stored").ends_with(1, "teas.sqlite");
    shop.crawl("--output teas/schema.dtd").ends_with(2, "is an input");
    let mut standing =
        shop.scratch.command(&shop.arguments("--daily 100 --output teas.json")).spawn().unwrap();
    while !shop.scratch.path("teas.json").exists() {
        assert!(standing.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let (second, reader) = (shop.crawl(""), shop.crawl("--stored"));
    standing.kill().unwrap();
    standing.wait().unwrap();
    second.ends_with(1, "crawl teas");
    assert_eq!(teas(&reader.ends_with(0, "5 records").json()).len(), 5);
}

#[test]
fn the_records_of_an_earlier_start_do_not_pass_for_those_of_another() {
    let shop = Shop::of(5);
    shop.crawl("").ends_with(0, "5 records");
    shop.stock().replies.insert("/mugs".into(), || page("Mugs", ""));
    let from =
        |path: &str| shop.scratch.wrapsmith(&format!("crawl teas {}{path}", shop.server.address));
    from("/mugs").ends_with(1, "in teas.sqlite began elsewhere");
    from("/about").ends_with(0, "5 records");
}

#[test]
fn a_trend_shows_across_small_rounds_and_ends_with_its_cause() {
    let shop = Shop::of(12);
    shop.crawl("").ends_with(0, "12 records");
    shop.stock().hides_origins = true;
    let statuses: Vec<_> = (0..5).map(|_| shop.crawl("--budget 4").status).collect();
    assert_eq!((statuses[0], statuses[4]), (Some(0), Some(3)));
    shop.crawl("").ends_with(3, "none of 12 pages has it");
    shop.stock().hides_origins = false;
    shop.crawl("").ends_with(0, "12 records");
}
