use std::fs;

use super::learned;

const PRICE_GONE: &str = "price: 0 of 6 found";

#[test]
fn a_project_and_its_export_both_notice_a_break() {
    let scratch = learned();
    scratch.wrapsmith("export shop -o shop.wrap").done();
    scratch.write("windows.wrap", scratch.read("shop.wrap").replace('\n', "\r\n") + "# A note\r\n");
    for wrapper in ["shop", "shop.wrap", "windows.wrap"] {
        scratch.wrapsmith(&format!("run {wrapper} old.html")).done();
        let run = scratch.wrapsmith(&format!("run {wrapper} broken.html")).ends_with(3, PRICE_GONE);
        assert!(run.stdout.contains("Teapot"));
    }
    assert_eq!(scratch.wrapsmith("export shop.wrap").done().stdout, scratch.read("shop.wrap"));
}

#[test]
fn a_rule_edited_by_hand_is_checked_by_what_it_gives_on_the_samples() {
    let scratch = learned();
    let script = "shop {\n  item in //tr {\n    name = td[1]\n    price = *[@class='price'] => number\n  }\n}\n";
    scratch.write("shop/wrapper.wrap", script);
    scratch.wrapsmith("run shop old.html").done();
    scratch.wrapsmith("run shop broken.html").ends_with(3, PRICE_GONE);
}

#[test]
fn the_profile_needs_no_samples_and_the_samples_need_no_profile() {
    let scratch = learned();
    fs::remove_dir_all(scratch.path("shop/samples")).unwrap();
    scratch.wrapsmith("run shop broken.html").ends_with(3, PRICE_GONE);
    let scratch = learned();
    fs::remove_file(scratch.path("shop/profile.json")).unwrap();
    scratch.wrapsmith("run shop broken.html").ends_with(3, PRICE_GONE);
}

#[test]
fn a_damaged_or_newer_profile_is_refused_with_its_place() {
    let scratch = learned();
    let exported = scratch.wrapsmith("export shop").done().stdout;
    let line = exported.lines().position(|line| line.contains("\"rules\"")).unwrap() + 1;
    scratch.write("shop.wrap", exported.replace("\"rules\"", "rules"));
    scratch.wrapsmith("run shop.wrap old.html").ends_with(1, &format!("line {line} "));
    scratch.write("shop/profile.json", r#"{"format": 2}"#);
    scratch.wrapsmith("run shop old.html").ends_with(1, "profile.json has format 2");
}
