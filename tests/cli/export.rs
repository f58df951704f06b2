use std::fs;

use wrapsmith_tests::checkout;

use crate::{shop, shop_page};

#[test]
fn an_exported_file_runs_without_its_project() {
    let scratch = shop();
    let expected =
        scratch.write("a.html", shop_page("Mug Jug")).wrapsmith("run shop a.html").done().stdout;
    scratch.wrapsmith("export shop --output shop.wrap").done();
    assert_eq!(scratch.wrapsmith("export shop").done().stdout, scratch.read("shop.wrap"));
    assert!(scratch.read("shop.wrap").starts_with("format 1\n"));
    fs::remove_dir_all(scratch.path("shop")).unwrap();
    assert_eq!(scratch.wrapsmith("run shop.wrap a.html").done().stdout, expected);
}

#[test]
fn a_fault_in_the_inline_dtd_is_placed_in_the_exported_file() {
    let scratch = shop();
    let exported = scratch.wrapsmith("export shop").done().stdout.replace("price?,", "price??,");
    let line = exported.lines().position(|line| line.contains("??")).unwrap() + 1;
    scratch
        .write("shop.wrap", exported)
        .wrapsmith("run shop.wrap")
        .ends_with(1, &format!("shop.wrap, line {line}, column 29"));
}

#[test]
fn the_sample_projects_run_as_they_are() {
    let scratch = shop();
    for entry in fs::read_dir(checkout().join("sample-projects")).unwrap() {
        let project = entry.unwrap().path();
        if project.is_dir() {
            let output = scratch.command("run").arg(&project).output().unwrap();
            let xml = wrapsmith_tests::Finished::from(output).done().stdout;
            fs::copy(project.join("schema.dtd"), scratch.path("sample.dtd")).unwrap();
            scratch.assert_valid(&xml, "sample.dtd");
        }
    }
}
