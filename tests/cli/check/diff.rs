use wrapsmith_page::Page;
use wrapsmith_tests::{OUTGOING, Scratch};

use super::{learned, table};

#[test]
fn diff_prints_the_break_the_fields_the_rules_and_the_records() {
    let scratch = learned();
    let text = scratch.wrapsmith("diff shop broken.html").ends_with(3, "").stdout;
    let has_line = |words: &str| {
        text.lines()
            .any(|line| line.split_whitespace().collect::<Vec<_>>().join(" ").starts_with(words))
    };
    let expected = [
        "price: 0 of 6 found",
        "name kept",
        "price moved",
        "+ price = ",
        "Parts of the page: 0 inserted, 0 deleted, 0 moved, 6 changed.",
        "New page, old rules: 6 records",
        "price -",
        "price £2.50",
    ];
    expected.iter().for_each(|line| assert!(has_line(line), "{line} in {text}"));
    assert!(scratch.wrapsmith("diff shop old.html").done().stdout.starts_with("The wrapper fits"));
}

/// The copies of the pages in a report.
fn frames(scratch: &Scratch) -> Vec<Page> {
    let report = Page::from_html(&scratch.read("report.html")).unwrap();
    let frames = report.root().descendants().filter(|node| node.name() == "iframe");
    let copies = frames.map(|frame| {
        assert_eq!(frame.attribute("sandbox"), Some(""));
        Page::from_html(frame.attribute("srcdoc").unwrap()).unwrap()
    });
    copies.collect()
}

fn painted(page: &Page) -> Vec<(String, String)> {
    let values = page.root().descendants().filter(|node| node.name() == "diff-value");
    values.map(|value| (value.text(), value.attribute("style").unwrap().to_owned())).collect()
}

#[test]
fn the_report_has_each_field_in_one_colour_on_both_pages() {
    let scratch = learned();
    scratch.wrapsmith("diff shop broken.html --html report.html").ends_with(3, "");
    let [old, new] = &frames(&scratch)[..] else { panic!("two pages") };
    let values = painted(old);
    assert_eq!((values.len(), &*values[0].0, &*values[1].0), (12, "Blue mug", "£2.50"));
    assert!(values[0].1 != values[1].1 && values[0].1 == values[2].1);
    assert_eq!(painted(new), values);
}

#[test]
fn an_exported_wrapper_is_compared_with_the_old_page_that_it_is_given() {
    let scratch = learned();
    scratch.wrapsmith("export shop -o shop.wrap").done();
    scratch.wrapsmith("diff shop.wrap broken.html --html report.html").ends_with(3, "");
    assert_eq!(frames(&scratch).len(), 1);
    scratch
        .wrapsmith("diff shop.wrap broken.html --old old.html --html report.html")
        .ends_with(3, "");
    assert_eq!(frames(&scratch).len(), 2);
    scratch.wrapsmith("diff shop broken.html --html broken.html").ends_with(2, "broken.html");
}

#[test]
fn the_report_holds_no_script_and_no_outside_address() {
    let scratch = learned();
    let page = table("cost").replace("Teapot", "&lt;script>Teapot&lt;/script>")
        + OUTGOING
        + "<svg><style>&lt;/style>&lt;script>x</style></svg><xmp></xmp><p title='\"><script>'>";
    scratch.write("page.html", page.replace("SITE", "http://127.0.0.1:1"));
    scratch.write("page_files/own.css", ".unwanted { display: none }");
    scratch.wrapsmith("diff shop page.html --html report.html").ends_with(3, "");
    let report = scratch.read("report.html");
    assert!(!report.contains("127.0.0.1") && !report.contains("Taken over"));
    assert!(report.contains("default-src 'none'") && report.contains("data:text/css"));
    for page in frames(&scratch).iter().chain([&Page::from_html(&report).unwrap()]) {
        for node in page.root().descendants() {
            assert!(
                node.name() != "script" && node.attributes().all(|it| !it.name().starts_with("on"))
            );
        }
    }
    assert!(
        painted(&frames(&scratch)[1]).iter().any(|(text, _)| text == "<script>Teapot</script>")
    );
}
