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
        if project.join("wrapper.wrap").exists() {
            let output = scratch.command("run").arg(&project).output().unwrap();
            let xml = wrapsmith_tests::Finished::from(output).done().stdout;
            fs::copy(project.join("schema.dtd"), scratch.path("sample.dtd")).unwrap();
            scratch.assert_valid(&xml, "sample.dtd");
        }
    }
}

#[test]
fn an_exported_file_holds_the_wrappers_that_it_calls() {
    let scratch = shop();
    let town =
        "<!ELEMENT town (name, item*, town*)> <!ELEMENT item (name)> <!ELEMENT name (#PCDATA)>";
    let calls =
        "name = //h1\n item = call '../shop' on //a[1]\n town = call \"../near.wrap\" on //a[2]";
    scratch
        .write("town/schema.dtd", town)
        .write("town/wrapper.wrap", format!("town {{ {calls} }}"));
    scratch.write("near.wrap", "near { town = call 'town' on //a }");
    scratch.write("leeds.html", "<h1>Leeds</h1><a href=a.html></a><a href=near.html></a>");
    scratch.write("near.html", "<a href=york.html></a>").write("york.html", "<h1>York</h1>");
    scratch.write("a.html", shop_page("Mug Jug")).wrapsmith("check shop a.html --approve");
    let expected = scratch.wrapsmith("run town leeds.html").done().stdout;
    assert!(expected.contains("Jug") && expected.contains("York"), "{expected}");

    scratch.wrapsmith("export town -o all.wrap").done();
    ["town", "shop"].iter().for_each(|it| fs::remove_dir_all(scratch.path(it)).unwrap());
    fs::remove_file(scratch.path("near.wrap")).unwrap();
    assert_eq!(scratch.wrapsmith("run all.wrap leeds.html").done().stdout, expected);
    assert!(scratch.read("all.wrap").contains("#> #| "), "the shop's profile goes along");
    let again = scratch.wrapsmith("export all.wrap").done().stdout;
    assert_eq!(again, scratch.read("all.wrap"));
    scratch.wrapsmith("check all.wrap leeds.html --approve");
    assert!(scratch.read("all.wrap").contains("\n#| "));
    scratch.wrapsmith("export all.wrap -o again.wrap").done();
    assert_eq!(scratch.wrapsmith("run again.wrap leeds.html").done().stdout, expected);

    scratch.write("saved.wrap", "start 'a.html'\nshop { name = //b }");
    scratch.write("caller.wrap", "r { name = call 'saved.wrap' }");
    scratch.wrapsmith("export caller.wrap").ends_with(1, "starts on saved pages");
}

#[test]
fn a_start_that_names_files_leads_to_them_from_wherever_the_export_is() {
    let scratch = shop();
    let script = format!(
        "param town = 'leeds'\nstart 'site/{{town}}.html'\n{}",
        scratch.read("shop/wrapper.wrap")
    );
    scratch.write("shop/wrapper.wrap", script).write("shop/site/leeds.html", shop_page("Mug Jug"));
    scratch
        .write("site/leeds.html", shop_page("Pot"))
        .write("far/site/leeds.html", shop_page("Pot"));
    scratch.write("piped.wrap", scratch.wrapsmith("export shop").done().stdout);
    let expected = scratch.wrapsmith("run shop").done().stdout;
    for file in ["shop/own.wrap", "shop/site/among.wrap", "near.wrap", "far/off.wrap"] {
        scratch.wrapsmith(&format!("export shop -o {file}")).done();
        assert_eq!(scratch.wrapsmith(&format!("run {file}")).done().stdout, expected);
    }
    assert_eq!(scratch.wrapsmith("run piped.wrap").done().stdout, expected);
    assert!(scratch.read("shop/own.wrap").contains("start 'site/{town}.html'"));
    assert!(scratch.read("far/off.wrap").contains("start \"../shop/site/{town}.html\""));
}
