use std::fs;

use serde_json::Value;
use wrapsmith_tests::{Finished, Scratch, checkout};

/// Each page, named by the parameter, must give the records in `expected/PAGE.json`.
fn check(project: &str, parameter: &str, pages: &[&str]) {
    for page in pages {
        let scratch = Scratch::default();
        let mut run = scratch.command(&format!("run --format json --param {parameter}={page}"));
        let output = run.arg(checkout().join("sample-projects").join(project)).output().unwrap();
        let expected =
            fs::read(checkout().join(format!("tests/cli/expected/{page}.json"))).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        assert_eq!(Finished::from(output).done().json(), expected, "{page}");
    }
}

#[test]
fn the_hotel_guide_is_right_in_every_city() {
    check("hotel-guide", "city", &["melbourne", "edinburgh", "toronto"]);
}

#[test]
fn the_video_shop_is_right_on_every_shelf() {
    check("video-shop", "shelf", &["drama", "comedy"]);
}
