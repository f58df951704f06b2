//! In docs/limits.md each figure is a link to its source file, with the name of its constant as the link's title.

use std::fs;

use wrapsmith_tests::checkout;

/// In bytes or seconds, if it has such a unit.
fn stated(figure: &str) -> u64 {
    let (number, unit) = figure.split_once(' ').unwrap_or((figure, ""));
    let unit = match unit {
        "" | "bytes" | "seconds" => 1,
        "KiB" => 1 << 10,
        "MiB" => 1 << 20,
        "GiB" => 1 << 30,
        "minutes" => 60,
        "hour" => 3600,
        other => panic!("unknown unit {other}"),
    };
    number.replace(',', "").parse::<u64>().unwrap() * unit
}

/// Of a constant that is written with numbers, `*`, `<<` and `Duration::from_secs`.
fn declared(source: &str, name: &str) -> Option<u64> {
    let declaration = source.split_once(&format!("const {name}:"))?.1.split(';').next()?;
    let value = declaration.split_once('=')?.1.replace("Duration::from_secs", "");
    let value = value.replace(['_', ' ', '(', ')'], "");
    let (factors, shift) = value.split_once("<<").unwrap_or((&value, "0"));
    let product: Option<u64> = factors.split('*').map(|it| it.parse::<u64>().ok()).product();
    Some(product? << shift.parse::<u32>().ok()?)
}

#[test]
fn the_manual_states_the_limits_that_the_code_has() {
    let docs = checkout().join("docs");
    let page = fs::read_to_string(docs.join("limits.md")).unwrap();
    let mut count = 0;
    for (before, _) in page.split('[').filter_map(|it| it.split_once("\")")) {
        let (figure, link) = before.split_once("](").unwrap();
        let (file, name) = link.split_once(" \"").unwrap();
        let source = fs::read_to_string(docs.join(file)).unwrap_or_default();
        assert_eq!(
            declared(&source, name),
            Some(stated(figure)),
            "docs/limits.md on {name} in {file}"
        );
        count += 1;
    }
    assert_eq!(count, page.matches(".rs ").count());
    assert!(count > 0);
}
