use serde_json::json;
use wrapsmith_tests::{Finished, Scratch, Server};

use super::{pages_asked, serving, shop_with};
use crate::{names, shop_page};

fn list(names: &str, next: &str) -> String {
    format!("{}<a rel=next href='{next}'>Next</a>", shop_page(names))
}

fn run(scratch: &Scratch, server: &Server, path: &str) -> Finished {
    scratch.wrapsmith(&format!("run shop {}{path} -f json", server.address))
}

const NEXT: &str = "next //a[@rel='next']";

#[test]
fn a_last_page_that_points_back_ends_the_list() {
    for last in ["?page=2", "", "#", "/", "?page=1", "/#top", "javascript:void(0)", "?page=3"] {
        let server = serving(move |path| match path {
            "/" | "/?page=1" => Some(list("Ash Elm", "?page=2")),
            "/?page=2" => Some(list("Fir", last)),
            _ => Some(list("", "?page=4")),
        });
        assert_eq!(names(&run(&shop_with(NEXT, ""), &server, "/").done()), "Ash Elm Fir", "{last}");
    }
}

#[test]
fn a_counted_list_ends_however_the_site_answers_past_its_end() {
    for beyond in
        [None, Some("No results"), Some("<li><b>Fir</b>"), Some("<li><b>Ash</b><li><b>Elm</b>")]
    {
        let server = serving(move |path| match path {
            "/?q=a%20b" => Some(shop_page("Ash Elm")),
            "/?q=a%20b&page=2" => Some(shop_page("Fir")),
            _ => beyond.filter(|_| path != "/robots.txt").map(Into::into),
        });
        let scratch = shop_with("next counting 'page'", "link = address()");
        assert_eq!(names(&run(&scratch, &server, "/?q=a%20b").done()), "Ash Elm Fir", "{beyond:?}");
        assert_eq!(pages_asked(&server).len(), 3);
    }
}

#[test]
fn a_login_wall_on_a_counted_page_is_no_end() {
    let server = serving(|path| match path {
        "/" => Some(shop_page("Ash Elm")),
        "/?page=2" => Some("<title>Sign in</title><h1>Sign in</h1><input type=password>".into()),
        _ => None,
    });
    let scratch = shop_with("next counting 'page'", "");
    scratch.wrapsmith(&format!("check shop {}/ --approve", server.address)).done();
    run(&scratch, &server, "/").ends_with(3, "?page=2");
}

#[test]
fn an_address_can_be_counted_by_offset_or_made_of_the_page_number() {
    let server = serving(|path| match path {
        "/" => Some(shop_page("Ash")),
        "/?from=20" | "/page-2.html" => Some(shop_page("Elm")),
        "/?from=40" | "/page-3.html" => Some(shop_page("Fir")),
        _ => None,
    });
    for next in ["next counting 'from' by 20", "next concat('page-', page-number() + 1, '.html')"] {
        assert_eq!(names(&run(&shop_with(next, ""), &server, "/").done()), "Ash Elm Fir");
    }
    let until = shop_with("next counting 'from' by 20 until //b = 'Elm'", "");
    assert_eq!(names(&run(&until, &server, "/").done()), "Ash Elm");
}

#[test]
fn a_linked_page_that_is_dead_or_a_login_wall_is_no_end() {
    let server = serving(|path| match path {
        "/a" => Some(list("Ash", "/gone")),
        "/b" => Some(list("Ash", "/wall")),
        "/wall" => Some("Please log in".into()),
        _ => None,
    });
    let scratch = shop_with(NEXT, "");
    assert_eq!(
        names(&run(&scratch, &server, "/a").ends_with(4, "/gone: the server answered")),
        "Ash"
    );
    run(&scratch, &server, "/b").ends_with(3, "/wall:\n  no record");
}

#[test]
fn a_key_drops_records_that_come_again() {
    let server = serving(|path| match path {
        "/" => Some(list("Ash Elm Ash", "/2")),
        "/2" => Some(list("Elm", "/3")),
        "/3" => Some(shop_page("Elm Fir")),
        _ => None,
    });
    assert_eq!(names(&run(&shop_with(NEXT, "key name"), &server, "/").done()), "Ash Elm Fir");
}

#[test]
fn a_least_count_is_that_of_the_whole_list() {
    let scratch = shop_with("", "");
    scratch.write("1.html", list("Ash Elm", "2.html")).write("2.html", shop_page("Fir"));
    let expecting = |least: usize| {
        let rules = "item in //li { name = b }";
        scratch.write(
            "shop/wrapper.wrap",
            format!("{NEXT}\nshop {{\nexpect at least {least} item\n{rules}\n}}"),
        );
        scratch.wrapsmith("run shop 1.html")
    };
    expecting(3).done();
    expecting(4).ends_with(3, "shop/item: 3 found, but the script expects at least 4");
}

#[test]
fn saved_pages_that_link_to_each_other_come_once() {
    let scratch = shop_with(NEXT, "");
    scratch.write("saved/1.html", list("Ash", "2.html")).write("saved/2.html", shop_page("Elm"));
    assert_eq!(names(&scratch.wrapsmith("run shop saved/1.html -f json").done()), "Ash Elm");
    assert_eq!(names(&scratch.wrapsmith("run shop saved -f json").done()), "Ash Elm");
    scratch
        .write("saved/1.html", list("Ash", "../secret.html"))
        .write("secret.html", shop_page("Oak"));
    let finished = scratch.wrapsmith("run shop saved/1.html -f json");
    assert_eq!(names(&finished.ends_with(4, "only to files in its own folder")), "Ash");
}

#[test]
fn the_pages_of_a_list_share_a_root_that_has_more_than_records() {
    let scratch = Scratch::default();
    scratch.write(
        "shop.wrap",
        format!("{NEXT}\nshop {{\n title = //h1\n item in //li {{ name = b }}\n}}"),
    );
    scratch.write("1.html", format!("<h1>Trees</h1>{}", list("Ash", "2.html")));
    scratch.write("2.html", format!("<h1>Trees, page 2</h1>{}", shop_page("Elm")));
    let xml: String =
        scratch.wrapsmith("run shop.wrap 1.html").done().stdout.split_whitespace().collect();
    let items = "<item><name>Ash</name></item><item><name>Elm</name></item>";
    assert!(xml.ends_with(&format!("<shop><title>Trees</title>{items}</shop>")), "{xml}");
}

#[test]
fn a_followed_page_can_refuse_its_record_and_is_fetched_once_for_all_who_link_to_it() {
    let server = serving(|path| match path {
        "/" => Some(
            ["Ash:1", "Elm:2", "Fir:1"]
                .map(|it| format!("<li><b>{}</b><a href=/{}></a>", &it[..3], &it[4..]))
                .concat(),
        ),
        "/1" => Some("<i>5</i>".into()),
        "/2" => Some("<i>50</i>".into()),
        _ => None,
    });
    let scratch = shop_with("", "follow a {\n where //i < 10\n price = //i\n }");
    let wanted = json!([{"name": "Ash", "price": "5"}, {"name": "Fir", "price": "5"}]);
    assert_eq!(run(&scratch, &server, "/").done().json(), wanted);
    assert_eq!(pages_asked(&server).len(), 3);
}

#[test]
fn a_follow_that_never_gives_anything_does_not_fit_though_its_fields_are_optional() {
    let server =
        serving(|path| (path != "/robots.txt").then(|| "<li><b>Ash</b><a href=/1></a>".repeat(3)));
    let finished = run(&shop_with("", "follow u { price = //i }"), &server, "/");
    finished.ends_with(3, "`follow` finds no link in any of 3 records");
    let finished = run(&shop_with("", "follow a { price = //i }"), &server, "/");
    finished.ends_with(3, "nothing was found on any of the 3 followed pages");
}

#[test]
fn the_time_of_fetching_is_in_utc() {
    let scratch = shop_with(
        "",
        "price = fetch-time()\n expect price like '^2\\d{3}-\\d\\d-\\d\\dT[\\d:]{8}Z$'\n expect at least 1 price",
    );
    scratch.write("page.html", shop_page("Ash")).wrapsmith("run shop page.html").done();
}

#[test]
fn a_counted_address_keeps_its_key_and_the_output_does_not_show_it() {
    let server = serving(|path| match path {
        "/?apikey=k3" => Some(shop_page("Ash")),
        "/?page=2&apikey=k3" => Some(shop_page("Elm")),
        _ => None,
    });
    let finished =
        run(&shop_with("next counting 'page'", "link = address()"), &server, "/?apikey=k3").done();
    assert_eq!(names(&finished), "Ash Elm");
    assert!(!finished.stdout.contains("k3"));
}

#[test]
fn a_list_goes_on_behind_empty_pages_and_says_where_it_gives_up() {
    let server = serving(|path| {
        let page: u32 = path.strip_prefix('/')?.parse().ok()?;
        let names = ["", "Ash", "", "", "", "", "Elm", "", "Fir"].get(page as usize).unwrap_or(&"");
        Some(list(names, &format!("/{}", page + 1)))
    });
    let finished = run(&shop_with(NEXT, ""), &server, "/1").ends_with(3, "limit of 10 empty pages");
    assert_eq!(names(&finished), "Ash Elm Fir");
    assert_eq!(pages_asked(&server).len(), 18);
    let ended = run(&shop_with(&format!("{NEXT} until not(//li)"), ""), &server, "/8");
    assert_eq!(names(&ended.done()), "Fir");
}
