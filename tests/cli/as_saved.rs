//! Files as Windows, editors and git save them.

use std::fs;

use wrapsmith_tests::Scratch;

use crate::{SHOP_DTD, utf16};

const LEARN: &str = "learn --schema schema.dtd --page page.html --examples examples.json -o shop";
const PAGE: &str = "<ul>\n<li><b>Café\nmug</b> <i>4.00</i>\n<li><b>Jug</b> <i>9.50</i>\n</ul>\n";
const INPUTS: [&str; 3] = ["schema.dtd", "page.html", "examples.json"];
const PROJECT: [&str; 6] = [
    "shop/wrapper.wrap",
    "shop/schema.dtd",
    "shop/project.json",
    "shop/profile.json",
    "shop/samples/page.json",
    "shop/samples/page.html",
];

type Form = fn(&str) -> Vec<u8>;
const CRLF: Form = |text| text.replace('\n', "\r\n").into();
const FORMS: [Form; 4] = [
    CRLF,
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{FEFF}{}", text.trim_end()).into(),
    |text| utf16(&text.replace('\n', "\r\n")),
];

fn inputs() -> Scratch {
    let scratch = Scratch::default();
    let examples = "[\n{\"name\": \"Café mug\", \"price\": \"4.00\"}\n]\n";
    scratch.write("schema.dtd", SHOP_DTD).write("page.html", PAGE).write("examples.json", examples);
    scratch
}

fn learned() -> Scratch {
    let scratch = inputs();
    scratch.wrapsmith(LEARN).done();
    scratch.write("shop.wrap", scratch.wrapsmith("export shop").done().stdout);
    scratch
}

fn save_again(scratch: &Scratch, files: &[&str], form: Form) {
    files.iter().for_each(|file| _ = scratch.write(file, form(&scratch.read(file))));
}

/// `check` says so on standard error if it has no profile.
#[track_caller]
fn assert_whole(scratch: &Scratch, wrapper: &str) {
    let records = scratch.wrapsmith(&format!("run {wrapper} page.html -f csv")).done().stdout;
    assert_eq!(records.lines().collect::<Vec<_>>()[1..], [",Café mug,4.00,", ",Jug,9.50,"]);
    scratch.wrapsmith(&format!("check {wrapper} page.html")).done();
}

#[test]
fn what_is_learned_from() {
    for form in FORMS {
        let scratch = inputs();
        save_again(&scratch, &INPUTS, form);
        scratch.wrapsmith(LEARN).done();
        assert_whole(&scratch, "shop");
    }
}

#[test]
fn a_project_and_an_exported_wrapper() {
    for form in FORMS {
        let scratch = learned();
        save_again(&scratch, &PROJECT, form);
        save_again(&scratch, &["shop.wrap"], form);
        assert_whole(&scratch, "shop");
        assert_whole(&scratch, "shop.wrap");
    }
}

#[test]
fn a_project_that_git_has_given_crlf_is_learned_again_without_a_change_to_its_script() {
    let scratch = learned();
    save_again(&scratch, &PROJECT, CRLF);
    let script = scratch.read("shop/wrapper.wrap");
    scratch.wrapsmith(LEARN).done();
    assert_eq!(scratch.read("shop/wrapper.wrap"), script);
    save_again(&scratch, &["shop/samples/page.html"], CRLF);
    scratch.wrapsmith("check shop page.html --approve").done();
    assert_eq!(scratch.list("shop/samples"), ["page.html", "page.json"]);
}

#[test]
fn an_exported_wrapper_keeps_its_profile_whatever_becomes_of_the_line_above_it() {
    let scratch = learned();
    let exported = scratch.read("shop.wrap");
    let heading = exported.lines().find(|line| line.starts_with("# The profile")).unwrap();
    for edited in [
        exported.replace(heading, ""),
        exported.replace(heading, &heading.replace(' ', "\u{a0}")),
        exported.replace("#| ", "#|\u{a0}"),
    ] {
        assert_whole(scratch.write("shop.wrap", edited), "shop.wrap");
    }
}

#[test]
fn a_dtd_with_no_break_spaces_is_told_so() {
    let scratch = inputs();
    scratch.write("schema.dtd", SHOP_DTD.replace(' ', "\u{a0}"));
    scratch
        .wrapsmith(LEARN)
        .ends_with(1, "line 1, column 10: expected a space, but found a no-break");
}

#[test]
fn a_watch_file() {
    let watch = "# Cafés\nsource shop = 'shop.wrap' {\n  on 'page.html'\n  key name\n}\n";
    let scratch = learned();
    for form in FORMS {
        scratch.write("shop.watch", form(watch));
        assert_eq!(scratch.wrapsmith("watch shop.watch --once").status, Some(0));
        let names = scratch.wrapsmith("history query shop.watch shop item/name").done().stdout;
        assert!(names.contains("Café mug"), "{names}");
        fs::remove_file(scratch.path("shop.sqlite")).unwrap();
    }
}
