use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use wrapsmith_tests::{Scratch, Server, answer};

use super::shop::{DTD, Shop, Stock, WRAPPER, link, page, teas};

pub fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn product(number: &str) -> wrapsmith_tests::Answer {
    page(
        &format!("Tea {number}"),
        "<span class=price>$4</span><p id=origin>Far away, beyond the seven hills</p>",
    )
}

pub fn crawl(server: &Server, more: &str) -> wrapsmith_tests::Finished {
    let scratch = Scratch::default();
    scratch.write("teas/wrapper.wrap", WRAPPER).write("teas/schema.dtd", DTD);
    scratch.wrapsmith(&format!("crawl teas {}/ --format json {more}", server.address))
}

#[test]
fn finds_every_product_among_traps_and_fetches_no_address_twice() {
    let shop = Shop::new(Stock { teas: 600, unlisted: 25, has_traps: true, ..Stock::default() });
    let crawl = shop.crawl("").ends_with(0, "600 records of teas");
    assert_eq!(teas(&crawl.json()), (0..600).collect());

    let paths = shop.news();
    assert_eq!(paths.iter().collect::<HashSet<_>>().len(), paths.len());
    assert!(crawl.stderr.contains(&format!("{} pages fetched", paths.len())), "{}", crawl.stderr);
    let count = |part: &str| paths.iter().filter(|path| path.contains(part)).count();
    assert!(count("?from=") < 60, "{} teas came under a second address", count("?from="));
    assert_eq!(["/staff", "/logout", ".pdf", "utm_"].map(count), [0; 4]);
    assert!(paths.len() < 4000, "{} pages", paths.len());

    let patterns = lines(&shop.crawl("--stored --show patterns").stdout);
    let of = |end: &str| {
        patterns.iter().find(|it| it["pattern"].as_str().unwrap().ends_with(end)).unwrap()
    };
    assert_eq!(
        (&of("/tea/{n}")["with_records"], &of("/tea/{n}")["left_alone"]),
        (&600.into(), &0.into())
    );
    assert!(of("/calendar/{n}")["left_alone"].as_u64() > Some(0));
}

#[test]
fn the_same_page_on_two_sites_counts_on_each() {
    let (shop, other) = (Shop::of(6), Shop::of(6));
    shop.crawl(&other.server.address).ends_with(0, "12 records");
}

#[test]
fn a_budget_stops_it_and_the_next_run_goes_on() {
    let shop = Shop::of(90);
    let first = shop.crawl("--budget 50").ends_with(0, "still to be fetched");
    let mut paths = shop.news();
    assert_eq!(paths.len(), 50);
    assert!(teas(&first.json()).len() > 20, "the budget went on what pays");

    let second = shop.crawl("").ends_with(0, "going on with the pass");
    assert_eq!(teas(&second.json()).len(), 90);
    paths.extend(shop.news());
    assert_eq!(paths.iter().collect::<HashSet<_>>().len(), paths.len());
}

#[test]
fn a_killed_crawl_goes_on_and_loses_nothing() {
    let shop = Shop::of(400);
    let mut first = shop.scratch.command(&shop.arguments("--delay 2ms")).spawn().unwrap();
    while shop.server.paths().len() < 200 {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let before = shop.news();
    let second = shop.crawl("").ends_with(0, "going on with the pass");
    assert_eq!(teas(&second.json()).len(), 400);
    assert!(before.contains(&"/".into()) && !shop.news().contains(&"/".into()));
}

#[test]
fn stays_within_its_perimeter_even_when_redirected() {
    let other = Server::new(|visit| match visit.path.as_str() {
        "/3" | "/4" => product(&visit.path[1..]),
        _ => answer(404, &[], ""),
    });
    let (away, host) = (other.address.clone(), other.address.replace("http://", ""));
    let home = Server::new(move |visit| match visit.path.as_str() {
        "/" => page("Home", &["/tea/1", "/old/2", "/out", &format!("{away}/3")].map(link).concat()),
        "/out" => answer(302, &[&format!("Location: {away}/4")], ""),
        "/tea/1" | "/old/2" => product(&visit.path[5..]),
        _ => answer(404, &[], ""),
    });
    let found = |more: &str| teas(&crawl(&home, more).ends_with(0, "records").json());
    assert_eq!(teas(&crawl(&home, "--except /old/").json()), BTreeSet::from([1]));
    assert_eq!(teas(&crawl(&home, "--within /old/").json()), BTreeSet::from([2]));
    assert_eq!(found(""), BTreeSet::from([1, 2]));
    assert_eq!(other.paths(), [""; 0]);

    let both = format!("--within {} --within {host} --header X-Key:hush", home.address);
    assert_eq!(found(&both), BTreeSet::from([1, 2, 3, 4]));
    assert!(home.visits().last().unwrap().head.contains("hush"));
    assert!(other.visits().iter().all(|visit| !visit.head.contains("hush")));
}

#[test]
fn reaches_the_bottom_of_a_tree_of_lists_that_is_wider_than_its_patience() {
    let server = Server::new(|visit| {
        let number = visit.path.rsplit('/').next().unwrap().parse().unwrap_or(0);
        match (visit.path.split('/').nth(1).unwrap(), number) {
            ("tea", _) => product(&number.to_string()),
            ("" | "kind", 0..400) => page(
                &visit.path,
                &[1, 2].map(|at| link(&format!("/kind/{}", 2 * number + at))).concat(),
            ),
            ("kind", _) => page(&visit.path, &link(&format!("/tea/{number}"))),
            _ => answer(404, &[], ""),
        }
    });
    assert_eq!(teas(&crawl(&server, "").json()), (400..=800).collect());
}

#[test]
fn a_raised_pattern_is_fetched_though_it_does_not_pay() {
    let server = Server::new(|visit| {
        match visit.path.strip_prefix("/step/").map(|it| it.parse::<u32>().unwrap()) {
            Some(250) => page("End", &link("/tea/7")),
            Some(step) => page(&visit.path, &link(&format!("/step/{}", step + 1))),
            None if visit.path == "/tea/7" => product("7"),
            None if visit.path == "/" => page("Home", &link("/step/0")),
            None => answer(404, &[], ""),
        }
    });
    crawl(&server, "").ends_with(3, "1 left alone");
    assert_eq!(
        teas(&crawl(&server, "--raise /step/").ends_with(0, "1 record").json()),
        BTreeSet::from([7])
    );
}

#[test]
fn a_parameter_that_picks_a_variant_is_kept_though_most_products_have_none() {
    let server = Server::new(|visit| {
        let (path, query) = visit.path.split_once('?').unwrap_or((&visit.path, ""));
        match path.strip_prefix("/tea/").map(|it| it.parse::<usize>().unwrap()) {
            Some(tea) => product(
                &(tea + if tea % 3 == 0 && !query.is_empty() { 1000 } else { 0 }).to_string(),
            ),
            None if path == "/" => page(
                "Home",
                &(0..90)
                    .map(|it| link(&format!("/tea/{it}")) + &link(&format!("/tea/{it}?size=big")))
                    .collect::<String>(),
            ),
            None => answer(404, &[], ""),
        }
    });
    assert_eq!(teas(&crawl(&server, "").json()).len(), 90 + 30);
}

#[test]
fn each_page_goes_to_the_wrapper_that_fits_it() {
    let shop = Shop::of(12);
    shop.stock()
        .replies
        .insert("/about".into(), || page("About us", &(link("/people/1") + &link("/people/2"))));
    shop.stock()
        .replies
        .insert("/people/1".into(), || page("The buyer", "<b class=desk>Upstairs</b>"));
    shop.stock()
        .replies
        .insert("/people/2".into(), || page("The packer", "<b class=desk>In the yard</b>"));
    shop.scratch.write("staff.wrap", "person {\n  role = //h1\n  desk = //b[has-class('desk')]\n}");

    shop.crawl("--also staff.wrap").ends_with(2, "{wrapper}.csv");
    assert_eq!(shop.news(), [""; 0]);
    shop.crawl("--also staff.wrap --output {wrapper}.json")
        .ends_with(0, "12 records of teas, 2 records of staff");
    assert_eq!(teas(&serde_json::from_str(&shop.scratch.read("teas.json")).unwrap()).len(), 12);
    let staff: Value = serde_json::from_str(&shop.scratch.read("staff.json")).unwrap();
    assert_eq!(
        staff,
        serde_json::json!([{"role": "The buyer", "desk": "Upstairs"}, {"role": "The packer", "desk": "In the yard"}])
    );
}

#[test]
fn a_page_with_only_a_heading_is_a_record_only_among_records() {
    let server = Server::new(|visit| match visit.path.as_str() {
        "/" => page("Home", &["/tea/1", "/tea/2", "/tea/3"].map(link).concat()),
        "/tea/3" => page("Tea 3", ""),
        "/about" => page("About 9", ""),
        path => path.strip_prefix("/tea/").map_or_else(|| answer(404, &[], ""), product),
    });
    let scratch = Scratch::default();
    scratch
        .write("teas/wrapper.wrap", WRAPPER)
        .write("teas/schema.dtd", DTD.replace("price,", "price?,"));
    let crawl = scratch.wrapsmith(&format!("crawl teas {}/ --format json", server.address));
    assert_eq!(teas(&crawl.ends_with(0, "3 records").json()), BTreeSet::from([1, 2, 3]));
}

#[test]
fn a_wrapper_follows_its_own_links_and_xml_follows_the_dtd() {
    let server = Server::new(|visit| match visit.path.split('/').collect::<Vec<_>>()[1..] {
        [""] => page("Home", &["/tea/1", "/tea/2"].map(link).concat()),
        ["tea", tea] => page(
            &format!("Tea {tea}"),
            &format!("<span class=price>$4</span><a id=farm href=/farm/{tea}>Farm</a>"),
        ),
        ["farm", tea] => answer(200, &[], format!("<html><p id=origin>Hill {tea}</p></html>")),
        _ => answer(404, &[], ""),
    });
    let scratch = Scratch::default();
    let script = WRAPPER
        .replace("origin = //p[@id='origin']", "follow //a[@id='farm']/@href { origin = //p }");
    scratch.write("teas/wrapper.wrap", script).write("teas/schema.dtd", DTD);
    let xml = scratch
        .wrapsmith(&format!("crawl teas {}/ --except /farm/", server.address))
        .ends_with(0, "2 records")
        .stdout;
    scratch.assert_valid(&xml, "teas/schema.dtd");
    assert!(
        xml.contains("<origin>Hill 1</origin>") && xml.contains("<origin>Hill 2</origin>"),
        "{xml}"
    );
    assert_eq!(server.paths().iter().filter(|path| *path == "/tea/1").count(), 1);
}

#[test]
fn starts_from_a_sitemap_or_a_saved_list() {
    let shop = Shop::new(Stock { teas: 9, unlisted: 4, ..Stock::default() });
    let address = &shop.server.address;
    shop.scratch.write(
        "list.csv",
        format!("\u{FEFF}address\r\n{address}/tea/1\r\n\r\n\"{address}/tea/2\"\r\n"),
    );
    shop.stock().replies.insert("/robots.txt".into(), || answer(404, &[], ""));
    let from = |start: &str, store: &str| {
        teas(
            &shop
                .scratch
                .wrapsmith(&format!("crawl teas {start} -f json --within /tea/ --store {store}"))
                .json(),
        )
    };
    assert_eq!(from(&format!("{address}/maps/index.xml"), "a"), (5..9).collect());
    assert_eq!(from("list.csv", "b"), (1..3).collect());
    shop.scratch
        .wrapsmith("crawl teas shop.example")
        .ends_with(1, "an address starts with http://");
    shop.scratch.wrapsmith("crawl teas").ends_with(2, "name an address");
}
