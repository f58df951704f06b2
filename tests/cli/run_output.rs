//! Where a run writes.

use std::process::Stdio;

use wrapsmith_tests::Finished;

use crate::{shop, shop_page};

#[test]
fn the_format_follows_the_extension_unless_it_is_named() {
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug"));
    for (arguments, start) in [
        ("o.xml", "<?xml"),
        ("o.JSON", "[\n"),
        ("o.jsonl", "{\"name\""),
        ("o", "<?xml"),
        ("o.csv -f json", "[\n"),
    ] {
        assert_eq!(
            scratch.wrapsmith(&format!("run shop a.html --output {arguments}")).done().stdout,
            ""
        );
        assert!(
            scratch.read(arguments.split(' ').next().unwrap()).starts_with(start),
            "{arguments}"
        );
    }
    scratch.wrapsmith("run shop a.html --output o.xls").ends_with(2, "cannot write .xls files");
}

#[test]
fn doubtful_output_leaves_the_last_good_file_alone() {
    let scratch = shop();
    scratch
        .write("a.html", shop_page("Mug"))
        .write("empty.html", "")
        .write("out/week.1.jsonl", "good");
    for (page, status) in [("empty.html", 3), ("gone.html", 4)] {
        scratch.write("out/week.1.partial.jsonl", "stale");
        scratch
            .wrapsmith(&format!("run shop a.html {page} -o out/week.1.jsonl"))
            .ends_with(status, "out/week.1.partial.jsonl");
        assert_eq!(scratch.read("out/week.1.partial.jsonl"), "{\"name\":\"Mug\"}\n");
    }
    scratch
        .wrapsmith("run shop a.html --param a=b -o out/week.1.jsonl")
        .ends_with(1, "no parameter `a`");
    assert_eq!(scratch.read("out/week.1.jsonl"), "good");
    assert_eq!(scratch.list("out"), ["week.1.jsonl", "week.1.partial.jsonl"]);
}

#[test]
fn the_output_never_replaces_an_input() {
    let scratch = shop();
    scratch.write("pages/a.html", shop_page("Mug"));
    for input in ["./pages/a.html", "shop/wrapper.wrap", "shop/schema.dtd"] {
        scratch.wrapsmith(&format!("run shop pages -o {input}")).ends_with(2, "is an input");
    }
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_links_and_permissions() {
    use std::{
        fs,
        os::unix::fs::{PermissionsExt, symlink},
    };
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug")).write("data/real.xml", "old");
    fs::set_permissions(scratch.path("data/real.xml"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("data/real.xml", scratch.path("latest.xml")).unwrap();
    scratch.wrapsmith("run shop a.html -o latest.xml").done();
    assert!(scratch.read("data/real.xml").contains("Mug"));
    assert_eq!(
        scratch.path("data/real.xml").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = shop();
    scratch.write("a.html", shop_page(&"Mug ".repeat(2000)));
    let mut command = scratch.command(&format!("run shop {}", "a.html ".repeat(50)));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    Finished::from(child.wait_with_output().unwrap()).done();
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    shop()
        .write("a.html", shop_page("Mug"))
        .wrapsmith("run shop a.html -o /dev/full")
        .ends_with(1, "No space left");
}
