//! Which pages a run reads, and what it makes of them.

use std::fs::File;

use wrapsmith_tests::{Finished, Server};

use crate::{SHOP_RULES, names, shop, shop_page};

#[test]
fn files_standard_input_and_addresses_come_in_the_order_given() {
    let site = Server::of_pages(|_| Some(("text/html", shop_page("web").into())));
    let scratch = shop();
    scratch.write("file.html", shop_page("file")).write("piped", shop_page("piped"));
    let mut command =
        scratch.command(&format!("run shop {} - file.html --format json", site.address));
    let finished =
        Finished::from(command.stdin(File::open(scratch.path("piped")).unwrap()).output().unwrap());
    assert_eq!(names(&finished.done()), "web piped file");
}

#[test]
fn a_phone_number_stays_as_it_is_in_csv_unless_excel_would_work_it_out() {
    let scratch = shop();
    scratch.write("a.html", "<li><b>+44 (0)20 5550 0100</b><i>+1-555-0100</i>");
    let piped = scratch.wrapsmith("run shop a.html -f csv").done().stdout;
    assert!(piped.ends_with("\n,+44 (0)20 5550 0100,+1-555-0100,\n"), "{piped}");
    scratch.wrapsmith("run shop a.html -o a.csv").done();
    assert!(scratch.read("a.csv").ends_with("\n,+44 (0)20 5550 0100,'+1-555-0100,\n"));
}

#[test]
fn check_names_the_rules_that_find_nothing_on_any_page() {
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug Jug")).write("b.html", "<li><b>Pot</b><i>4</i>");
    scratch
        .wrapsmith("check shop a.html b.html")
        .ends_with(0, "nothing was found for link in any of the 3 records");
}

#[test]
fn approval_names_those_rules_too_and_needs_a_record() {
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug Jug")).write("none.html", "<p>Mug, Jug");
    scratch.wrapsmith("check shop none.html --approve").ends_with(3, "nothing was approved");
    scratch
        .wrapsmith("check shop a.html none.html --approve")
        .ends_with(0, "nothing was found for price, link in any of the 2 records");
}

#[test]
fn arguments_that_are_surely_meant_otherwise_are_told_so() {
    let scratch = shop();
    scratch.wrapsmith("run shop www.shop.example/list").ends_with(2, "starts with https://");
    scratch.wrapsmith("auto a.html -o new.wrap").ends_with(2, "`wrapsmith export`");
    scratch.write("localhost", shop_page("Mug")).wrapsmith("run shop localhost").done();
}

#[test]
fn a_folder_is_read_in_natural_order_without_what_is_no_page() {
    let scratch = shop();
    for file in [
        "p10.html",
        "p2.HTM",
        "p1.html",
        "p3/list.php?page=2",
        "p1_files/advert.html",
        ".hidden.html",
        "a.css",
    ] {
        scratch.write(&format!("pages/{file}"), shop_page(file));
    }
    let finished = scratch.wrapsmith("run shop pages -f json").ends_with(0, "skipped 1 file");
    assert_eq!(names(&finished), "p1.html p2.HTM p3/list.php?page=2 p10.html");
}

#[test]
fn pages_keep_their_order_however_long_each_takes() {
    let scratch = shop();
    let numbers: Vec<_> = (0..300).map(|number| number.to_string()).collect();
    for (index, number) in numbers.iter().enumerate() {
        let ballast = "<p>ballast".repeat(if index % 50 == 0 { 5000 } else { 0 });
        scratch.write(&format!("pages/{number}.html"), shop_page(number) + &ballast);
    }
    assert_eq!(names(&scratch.wrapsmith("run shop pages -f json").done()), numbers.join(" "));
}

#[test]
fn pages_share_one_root_unless_the_root_takes_something_from_each() {
    let scratch = shop();
    scratch.write("a.html", "<h1>Leeds</h1><li><b>Mug").write("b.html", "<h1>York</h1><li><b>Jug");
    let with_town = |rule: &str| {
        let rules = SHOP_RULES
            .replace("shop {", &format!("param town = \"Hull\"\nshop {{\n@town = {rule}"));
        scratch.write("shop/wrapper.wrap", rules).wrapsmith("run shop a.html b.html").done().stdout
    };
    let merged = with_town("$town");
    scratch.assert_valid(&merged, "shop/schema.dtd");
    assert_eq!(
        (merged.matches("<shop town=\"Hull\">").count(), merged.matches("<item>").count()),
        (1, 2)
    );
    let apart = with_town("//h1");
    assert!(
        apart.contains("<pages>\n  <shop town=\"Leeds\">")
            && apart.contains("<shop town=\"York\">"),
        "{apart}"
    );
}

#[test]
fn an_id_that_two_pages_share_breaks_one_document() {
    let scratch = shop();
    scratch.write(
        "shop/schema.dtd",
        "<!ELEMENT shop (item*)> <!ELEMENT item EMPTY> <!ATTLIST item id ID #REQUIRED>",
    );
    scratch
        .write("shop/wrapper.wrap", "shop {\n item in //li {\n @id = b\n }\n}")
        .write("a.html", shop_page("mug"));
    scratch
        .wrapsmith("run shop a.html a.html")
        .ends_with(3, "shop/item/@id is \"mug\", an ID that is already taken");
    scratch.wrapsmith("run shop a.html a.html -f json").done();
}

#[test]
fn without_pages_a_run_begins_at_start() {
    let site = Server::of_pages(|path| Some(("text/html", shop_page(path).into())));
    let scratch = shop();
    scratch.wrapsmith("run shop").ends_with(1, "no page was given, and the wrapper has no `start`");
    let begin_at = |start: &str| format!("param town = \"leeds\"\nstart \"{start}\"\n{SHOP_RULES}");
    scratch.write("shop/wrapper.wrap", begin_at(&format!("{}/{{town}}", site.address)));
    assert_eq!(names(&scratch.wrapsmith("run shop -f json").done()), "/leeds");
    assert_eq!(names(&scratch.wrapsmith("run shop -f json --param town=a=b").done()), "/a%3Db");
    scratch.wrapsmith("run shop --param twon=york").ends_with(1, "did you mean `town`?");
    assert_eq!(site.paths().iter().filter(|path| *path != "/robots.txt").count(), 2);
    scratch
        .write("shop/wrapper.wrap", begin_at("{town}.html"))
        .write("shop/leeds.html", shop_page("Mug"));
    assert_eq!(names(&scratch.wrapsmith("run shop -f json").done()), "Mug");
}

#[test]
fn links_are_absolute_where_the_page_has_an_address() {
    const PAGE: &str = "<li><b>Mug</b><a href='../mug'>more</a>";
    let site = Server::of_pages(|_| Some(("text/html", PAGE.into())));
    let scratch = shop();
    scratch.write("a.html", PAGE);
    let link = |page: &str| {
        scratch.wrapsmith(&format!("run shop {page} -f json")).done().json()[0]["link"].take()
    };
    assert_eq!(link("a.html"), "../mug");
    assert_eq!(link("a.html --base https://shop.example/a/b/"), "https://shop.example/a/mug");
    assert_eq!(link(&site.address.replace("//", "//ann:secret@")), format!("{}/mug", site.address));
}

#[test]
fn a_secret_in_the_address_is_sent_but_stays_out_of_the_output() {
    let site =
        Server::of_pages(|_| Some(("text/html", "<li><b>Mug</b><a href=#mug>more</a>".into())));
    let found = shop()
        .wrapsmith(&format!("run shop {}/?token=hush&page=2 -f json", site.address))
        .done()
        .json();
    assert_eq!(found[0]["link"], format!("{}/?page=2#mug", site.address));
    assert_eq!(site.paths(), ["/robots.txt", "/?token=hush&page=2"]);
}

#[test]
fn a_violation_gives_status_3_and_the_records_too() {
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug") + &"<li><i>£4</i>".repeat(5));
    let told = "the wrapper does not fit a.html:\n  record 2: shop/item/name is missing, but the DTD requires it\n";
    let finished = scratch.wrapsmith("run shop a.html -f json").ends_with(3, told);
    assert!(finished.stderr.ends_with("and 2 more for shop/item/name\n"));
    assert_eq!(names(&finished), "Mug ? ? ? ? ?");
}

#[test]
fn a_page_without_records_does_not_fit() {
    let scratch = shop();
    scratch.write("a.html", "<h1>Please log in</h1>");
    assert_eq!(
        scratch
            .wrapsmith("run shop a.html -f json")
            .ends_with(3, "no record (shop/item) was found")
            .stdout,
        "[]\n"
    );

    scratch.write(
        "shop/schema.dtd",
        "<!ELEMENT shop (name?, source)> <!ELEMENT name ANY> <!ELEMENT source ANY>",
    );
    scratch.write("shop/wrapper.wrap", "shop {\n name = //b\n source = \"Guide\"\n}");
    scratch.wrapsmith("run shop a.html").ends_with(3, "no record (shop) was found");
}

#[test]
fn an_unreadable_page_is_reported_and_the_rest_go_on() {
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug")).write("empty.html", "");
    let finished = scratch
        .wrapsmith("run shop a.html gone.html a.html -f json")
        .ends_with(4, "cannot read gone.html");
    assert_eq!(names(&finished), "Mug Mug");
    for pages in ["gone.html empty.html", "empty.html gone.html"] {
        let summary = "0 records from 2 pages; 1 did not fit; 1 could not be read";
        scratch.wrapsmith(&format!("run shop {pages}")).ends_with(3, summary);
    }
}

#[test]
fn plain_http_needs_no_certificates() {
    let site = Server::of_pages(|_| Some(("text/html", shop_page("Mug").into())));
    let scratch = shop();
    let mut command =
        scratch.write("none.pem", "").command(&format!("run shop {} -f json", site.address));
    let output =
        command.env("SSL_CERT_FILE", "none.pem").env_remove("SSL_CERT_DIR").output().unwrap();
    assert_eq!(names(&Finished::from(output).done()), "Mug");
}
