use std::fs;

use serde_json::{Value, json};
use wrapsmith_tests::{Scratch, checkout};

use super::on_samples;

fn expected(shelf: &str) -> Value {
    let file = checkout().join(format!("tests/cli/expected/{shelf}.json"));
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[test]
fn the_video_shop_is_mended_on_a_shelf_that_it_never_saw_and_is_right_on_the_other() {
    let scratch = Scratch::default();
    let run = |wrapper: &str, shelf: &str| {
        let page = format!("@video-shop/site/redesigned/{shelf}.html");
        on_samples(&scratch, &format!("run {wrapper} {page} --format json"))
    };
    run("@video-shop", "comedy").ends_with(3, "does not fit");
    on_samples(&scratch, "repair @video-shop @video-shop/site/redesigned/comedy.html -o mended")
        .done();
    for shelf in ["comedy", "drama"] {
        assert_eq!(run("mended", shelf).done().json(), expected(shelf));
    }
}

#[test]
fn an_exported_wrapper_is_mended_by_its_profile_alone() {
    let scratch = Scratch::default();
    on_samples(&scratch, "export @video-shop -o shop.wrap").done();
    on_samples(&scratch, "repair shop.wrap @video-shop/site/redesigned/comedy.html -o mended")
        .done();
    let run = on_samples(&scratch, "run mended @video-shop/site/redesigned/drama.html -f json");
    assert_eq!(run.done().json(), expected("drama"));
}

#[test]
fn with_its_old_rules_kept_the_video_shop_reads_both_layouts() {
    let scratch = Scratch::default();
    let repair = "repair @video-shop @video-shop/site/redesigned/comedy.html -o both --keep-old";
    on_samples(&scratch, repair).done();
    for site in ["site", "site/redesigned"] {
        let run = on_samples(&scratch, &format!("run both @video-shop/{site}/drama.html -f json"));
        assert_eq!(run.done().json(), expected("drama"));
    }
}

#[test]
fn swapped_columns_come_out_right_and_the_rest_of_the_script_stays() {
    let scratch = Scratch::default();
    on_samples(&scratch, "run @price-table @price-table/site/swapped.html")
        .ends_with(3, "Our Price");
    let repair =
        on_samples(&scratch, "repair @price-table @price-table/site/swapped.html -o mended");
    assert!(repair.done().stdout.contains("-    list_price = td[3] => number"));

    let old = fs::read_to_string(checkout().join("sample-projects/price-table/wrapper.wrap"));
    let wanted = old.unwrap().replace("td[2]", "column('Our Price')");
    let but_start = |script: &str| {
        Vec::from_iter(script.lines().filter(|it| !it.starts_with("start "))).join("\n")
    };
    assert_eq!(
        but_start(&scratch.read("mended/wrapper.wrap")),
        but_start(&wanted.replace("td[3]", "column('List Price')"))
    );
    scratch
        .wrapsmith("trace mended --record 1")
        .stdout
        .find("our_price")
        .expect("`start` still leads to the page");
    let run = on_samples(&scratch, "run mended @price-table/site/swapped.html -f json").done();
    let first = json!({"title": "The Salt Orchard", "our_price": "19.98", "list_price": "24.95"});
    assert_eq!(run.json()[0], first);
}
