//! Which captures a run starts on, and which answer its links.

use wrapsmith_tests::{Scratch, checkout};

use super::{SITE, add_tour, list_page, page, prices, reply};
use crate::{SHOP_RULES, names, shop, shop_page};

/// On the 4th the list had two pages. On the 11th it had one, and the jug's page was not captured.
fn two_visits(start: &str) -> Scratch {
    let records = [
        page("/list", "04T09:00:00", list_page("mug", Some("/more"))),
        reply("/more", "04T09:00:01", "301 Moved\nLocation: /list?page=2", ""),
        page("/list?page=2", "04T09:00:02", list_page("jug cup", None)),
        page("/item/mug", "04T09:00:03", "<i>4</i>"),
        page("/item/jug", "04T09:00:04", "<i>7</i>"),
        page("/item/cup", "04T09:00:05", "<i>2</i>"),
        page("/help/about/us", "04T09:00:06", "<p>About"),
        page("/list", "11T09:00:00", list_page("mug jug", None)),
        page("/item/mug", "11T09:00:01", "<i>5</i>"),
    ];
    let scratch = Scratch::default();
    add_tour(scratch.write("a.warc", records.concat()), start);
    scratch
}

#[test]
fn a_run_takes_the_latest_visit_with_or_without_a_start() {
    for start in [format!("start '{SITE}/list'"), String::new()] {
        let scratch = two_visits(&start);
        let run = scratch.wrapsmith("run tour a.warc -f json");
        let run = run.ends_with(0, "note: left out 1 earlier capture of these pages");
        let run = run.ends_with(0, "note: left out 3 other pages of the archive, such as");
        assert_eq!(
            prices(&run.ends_with(0, "took 1 linked page from another visit, up to 6 days")),
            "mug=5 jug=7"
        );

        let earlier = scratch
            .wrapsmith("run tour a.warc -f json --until 2027-01-10")
            .ends_with(0, "about/us");
        assert_eq!(prices(&earlier), "mug=4 jug=7 cup=2");
        scratch.wrapsmith("check tour a.warc").ends_with(0, "earlier capture");
    }
}

#[test]
fn all_captures_come_in_order_each_with_its_time_and_its_own_keys() {
    let scratch = shop();
    let rules = SHOP_RULES.replace("price = i", "price = fetch-time()\n key name");
    let records = [
        page("/", "11T09:00:00.25", shop_page("mug mug")),
        page("/", "04T09:00:00", shop_page("mug")),
    ];
    scratch.write("shop/wrapper.wrap", rules).write("a.warc", records.concat());
    let run = scratch.wrapsmith("run shop a.warc -f json --all-captures").done();
    assert_eq!(prices(&run), "mug=2027-01-04T09:00:00Z mug=2027-01-11T09:00:00Z");
    let run = scratch.wrapsmith("run shop a.warc -f json --all-captures --since 2027-01-06").done();
    assert_eq!(prices(&run), "mug=2027-01-11T09:00:00Z");
    scratch
        .write("a.html", "")
        .wrapsmith("run shop a.html --all-captures")
        .ends_with(1, "is an archive");
}

#[test]
fn a_slow_visit_keeps_its_own_pages_though_those_of_the_last_are_nearer() {
    let records = [
        page("/list", "04T09:00:00", list_page("mug", None)),
        page("/item/mug", "04T09:00:50", "<i>4</i>"),
        page("/list", "04T09:01:00", list_page("mug", None)),
        reply("/item/mug", "04T09:01:40", "503 Busy", ""),
        page("/item/mug", "04T09:01:50", "<i>5</i>"),
    ];
    let scratch = Scratch::default();
    add_tour(scratch.write("a.warc", records.concat()), "");
    assert_eq!(
        prices(&scratch.wrapsmith("run tour a.warc -f json --all-captures").done()),
        "mug=4 mug=5"
    );
}

#[test]
fn a_link_or_a_call_never_leaves_the_archive() {
    let (scratch, server) = (Scratch::default(), wrapsmith_tests::Server::of_pages(|_| None));
    let list = list_page("mug", Some(&format!("{}/2", server.address)));
    add_tour(scratch.write("a.warc", page("/list", "04T09:00:00", list)), "");
    let run = scratch
        .wrapsmith("run tour a.warc -f json")
        .ends_with(4, "/item/mug: it is not in the archive");
    run.ends_with(4, "/2: it is not in the archive");

    scratch
        .write("price.wrap", format!("start '{}/price'\nprice {{ amount = //i }}", server.address));
    scratch.write("calling.wrap", "shop { item in //li { name = b\n price = call 'price.wrap' } }");
    scratch.wrapsmith("run calling.wrap a.warc").ends_with(4, "/price: it is not in the archive");
    assert!(server.visits().is_empty());
}

#[test]
fn a_misfit_is_a_break_only_among_the_pages_that_the_wrapper_is_for() {
    let scratch = shop();
    let sound = [
        page("/", "04T09:00:00", "<p>Welcome"),
        page("/shelf/10", "04T09:00:01", "<li><b>jug</b><i>7</i><a href=/jug></a>"),
        page("/shelf/9", "04T09:00:02", shop_page("mug")),
        page("/shelf/8", "04T09:00:03", shop_page("sold")),
        reply("/shelf/8", "04T09:00:04", "404 Not Found", ""),
        page("/help/terms", "04T09:00:05", "<p>Terms"),
    ];
    let run = |more: Vec<u8>, options: &str| {
        scratch.write("a.warc", [sound.concat(), more].concat());
        scratch.wrapsmith(&format!("run shop a.warc -f json {options}"))
    };
    assert_eq!(names(&run(Vec::new(), "").ends_with(0, "left out 2 other pages")), "mug jug");
    let broken = page("/shelf/7", "04T09:00:06", "<p>New");
    run(broken.clone(), "")
        .ends_with(3, "does not fit http://shop.invalid/shelf/7 as of 2027-01-04T09:00:06Z");
    assert_eq!(names(&run(broken, "--only */shelf/1*").done()), "jug");
    run(page("/new/place/7", "11T09:00:00", "<p>Moved"), "").ends_with(3, "/new/place/7");
    run(reply("/shelf/9", "11T09:00:00", "503 Busy", ""), "").ends_with(4, "HTTP status 503");
    run(Vec::new(), "--only */help/*").ends_with(3, "/help/terms");
    run(Vec::new(), "--only shelf").ends_with(1, "its first is http://shop.invalid/");
}

#[test]
fn a_wrapper_without_a_profile_is_for_the_pages_that_have_most_of_its_fields() {
    let records = [
        page("/about", "04T09:00:00", "<h1>About us</h1>"),
        page("/item/1", "04T09:00:01", "<h1>mug</h1><i>4</i><u>blue</u>"),
        page("/item/2", "04T09:00:02", "<h1>jug</h1>"),
    ];
    let scratch = Scratch::default();
    scratch
        .write("item.wrap", "item { name = //h1\n price = //i\n colour = //u }")
        .write("a.warc", records.concat());
    assert_eq!(
        names(&scratch.wrapsmith("run item.wrap a.warc -f json").ends_with(0, "/about")),
        "mug jug"
    );
}

#[test]
fn parameters_choose_the_page_that_they_describe() {
    let scratch = shop();
    let rules = format!(
        "param town\nstart '{SITE}/{{town}}'\n{}",
        SHOP_RULES.replace("price = i", "price = $town")
    );
    let records = [
        page("/york", "04T09:00:00", shop_page("mug")),
        page("/hull", "04T09:00:01", shop_page("jug")),
    ];
    scratch.write("shop/wrapper.wrap", rules).write("a.warc", records.concat());
    let run = scratch
        .write("towns.csv", "town\nhull\nyork")
        .wrapsmith("run shop a.warc -f json --params towns.csv");
    assert_eq!(prices(&run.done()), "jug=hull mug=york");
    scratch
        .wrapsmith("run shop a.warc -p town=bath")
        .ends_with(1, "no capture of http://shop.invalid/bath");
}

#[test]
fn a_wrapper_is_repaired_on_the_latest_capture() {
    let (scratch, project) = (Scratch::default(), checkout().join("sample-projects/video-shop"));
    let capture =
        |file: &str, time| page("/comedy", time, std::fs::read(project.join(file)).unwrap());
    let records = [
        capture("site/comedy.html", "04T09:00:00"),
        capture("site/redesigned/comedy.html", "11T09:00:00"),
    ];
    scratch.write("a.warc", records.concat());
    let old = project.display();
    scratch.wrapsmith(&format!("check {old} a.warc")).ends_with(3, "as of 2027-01-11");
    scratch.wrapsmith(&format!("repair {old} a.warc -o mended")).done();
    scratch.wrapsmith("check mended a.warc --since 2027-01-10").done();
}

#[test]
fn a_parameter_that_names_a_saved_page_does_not_get_another_page_of_an_archive() {
    let scratch = two_visits("param town = 'leeds'\nstart '{town}.html'");
    scratch
        .wrapsmith("run tour a.warc -p town=york")
        .ends_with(1, "york.html, where the wrapper starts");
    scratch.wrapsmith("run tour a.warc").ends_with(0, "earlier capture");
}
