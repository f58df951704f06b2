use serde_json::json;
use wrapsmith_tests::{Finished, Scratch, checkout};

use crate::{SHOP_DTD, utf16};

const AUTHORS: [&str; 3] = ["ilse-varnhagen", "maren-castellane", "tomas-okoro-lund"];

const SHOP: &str = "<h1>Kitchen</h1><table><tr><th>Name<th>Cost
    <tr><td><a href=/kettle>Kettle</a><td>€24<tr><td><a href=/pot>Tea pot</a><td>€31
    <tr><td><a href=/sieve>Crème sieve</a><td>€6</table>
    <ul><li><b>Leeds</b> <i>0113 496 0010</i><li><b>York</b> <i>01904 496 020</i></ul>";

/// A scratch folder with the sample site's pages in `site`.
fn authors() -> Scratch {
    let scratch = Scratch::default();
    for name in AUTHORS.map(|name| format!("site/{name}.html")) {
        let file = checkout().join("sample-projects/author-pages").join(&name);
        scratch.write(&name, std::fs::read(file).unwrap());
    }
    scratch
}

#[test]
fn a_field_in_doubt_never_passes_until_a_page_is_approved() {
    let teas = ["Misty Peak", "Old Smoke", "Jade Needle", "Red Robe", "First Frost", "Silver Tip"];
    let tea = |(at, name)| {
        let flag = ["", "<p class=flag>New</p>", "<p class=flag>Rare</p>"][at % 3];
        format!("{flag}<h3>{name}</h3><p class=price>${at}.50</p>")
    };
    let scratch = Scratch::default();
    scratch.write("teas.html", teas.into_iter().enumerate().map(tea).collect::<String>());
    scratch.wrapsmith("auto teas.html -o teas").ends_with(3, "");
    scratch.wrapsmith("run teas teas.html").ends_with(3, "flag: `auto` was unsure");
    scratch.wrapsmith("check teas teas.html --approve").done();
    scratch.wrapsmith("run teas teas.html").done();
}

#[test]
fn authors_come_out_with_their_books_covers_and_editions() {
    let scratch = authors();
    let report = scratch.wrapsmith("auto site --output made --template").done().stdout;
    assert!(report.contains("( <img class=\"cover\" src=#cover> )?"), "{report}");
    let dtd = scratch.read("made/schema.dtd");
    for model in [
        "author (name, born?, biography?, book*)",
        "book (cover?, title, edition*)",
        "edition (format, year, price)",
    ] {
        assert!(dtd.contains(model), "{dtd}");
    }
    let found = scratch.wrapsmith("run made site --format json").done().json();
    let fog = json!({"title": "Nine Miles of Fog", "edition": [{"format": "Paperback", "year": "1994", "price": "$11.25"}]});
    assert_eq!((&found[0]["name"], &found[0]["book"][1]), (&json!("Ilse Varnhagen"), &fog));
    assert_eq!(found[2]["book"][1]["cover"], "covers/hill.svg");
    scratch.assert_valid(&scratch.wrapsmith("run made site").done().stdout, "made/schema.dtd");

    let sample = checkout().join("sample-projects/author-pages");
    let output = scratch.command("run --format json").arg(sample).arg("site").output().unwrap();
    assert_eq!(Finished::from(output).done().json(), found);
}

#[test]
fn what_it_writes_is_checked_and_repaired_like_any_project() {
    let scratch = authors();
    scratch.wrapsmith("auto site --output made").done();
    let page = scratch.read("site/ilse-varnhagen.html");
    let before = scratch.wrapsmith("run made site/ilse-varnhagen.html --format json").done().json();
    scratch.write("new.html", page.replace("h2>", "h3>"));
    scratch.wrapsmith("run made new.html").ends_with(3, "title");
    assert_eq!(scratch.wrapsmith("repair made new.html --output mended").status, Some(0));
    assert_eq!(scratch.wrapsmith("run mended new.html --format json").done().json(), before);
}

#[test]
fn each_kind_of_page_gets_a_project() {
    let scratch = authors();
    scratch.write("shop.html", SHOP).write("closed.html", "<pre>Closed today.</pre>");
    let report = scratch.wrapsmith("auto shop.html site closed.html --output made").done().stdout;
    for line in [
        "Kind 1 of 3, 3 pages: site",
        "Kind 2 of 3, 1 page: shop.html",
        "Kind 3 of 3, 1 page: closed.html",
        "left out: no data",
    ] {
        assert!(report.contains(line), "{report}");
    }
    assert_eq!(scratch.wrapsmith("run made site --format json").done().json()[1]["born"], "1983");
    assert_eq!(
        scratch.wrapsmith("run made/kind-2 shop.html --format json").done().json()[1]["cost"],
        "€31"
    );
}

#[test]
fn another_table_is_listed_and_can_be_taken() {
    let scratch = Scratch::default();
    scratch.write("shop.html", utf16(SHOP));
    let report = scratch.wrapsmith("auto shop.html --output goods").done().stdout;
    assert!(report.contains("Saved goods: 3 records on 1 page."), "{report}");
    let line = report.lines().find(|line| line.contains("2 records with")).unwrap();
    let flag = line.split("  ").nth(1).unwrap();
    scratch.wrapsmith(&format!("auto shop.html --output towns {flag}")).done();
    assert_eq!(
        scratch.wrapsmith("run towns shop.html --format json").done().json()[1]["phone"],
        "01904 496 020"
    );
    scratch.wrapsmith("auto shop.html --output none --table 9").ends_with(1, "there is no table 9");
}

#[test]
fn a_given_dtd_is_followed_and_what_it_demands_in_vain_is_reported() {
    let scratch = Scratch::default();
    scratch.write("shop.html", SHOP).write("shop.dtd", SHOP_DTD);
    scratch.wrapsmith("auto shop.html --schema shop.dtd --output made").done();
    assert_eq!(scratch.read("made/schema.dtd"), SHOP_DTD);
    let found = scratch.wrapsmith("run made shop.html --format json").done().json();
    assert_eq!(found[2], json!({"name": "Crème sieve", "price": "€6", "link": "/sieve"}));

    scratch.write("more.dtd", SHOP_DTD.replace("link?)", "maker)") + "<!ELEMENT maker (#PCDATA)>");
    let unsure =
        scratch.wrapsmith("auto shop.html --schema more.dtd --output part").ends_with(3, "");
    assert!(unsure.stdout.contains("not found in every record: maker"), "{}", unsure.stdout);
    scratch.wrapsmith("run part shop.html").done();
}

#[test]
fn nothing_is_written_without_data_and_no_work_is_overwritten() {
    let scratch = crate::shop();
    scratch.write("shop.html", SHOP).write("empty.html", "");
    scratch.wrapsmith("auto empty.html --output made").ends_with(1, "no data was found");
    scratch.wrapsmith("auto missing.html --output made").ends_with(1, "missing.html");
    assert!(!scratch.path("made").exists());
    scratch.wrapsmith("auto shop.html --output shop").ends_with(1, "another folder");
    assert_eq!(scratch.read("shop/schema.dtd"), SHOP_DTD);
}
