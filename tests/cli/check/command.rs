use super::{learned, table};
use crate::{shop, shop_page};

#[test]
fn check_gives_a_verdict_and_no_records() {
    let scratch = learned();
    assert_eq!(
        scratch.wrapsmith("check shop old.html").done().stdout,
        "6 records from 1 page; the wrapper fits\n"
    );
    let checked = scratch
        .wrapsmith("check shop old.html broken.html")
        .ends_with(3, "broken.html:\n  price: 0 of 6 found");
    assert_eq!(checked.stdout, "12 records from 2 pages; 1 did not fit\n");
    scratch.wrapsmith("check shop old.html missing.html").ends_with(4, "missing.html");
}

#[test]
fn an_honest_no_results_passes_and_a_login_wall_does_not() {
    let scratch = learned();
    let frame = "<!DOCTYPE html><title>Crockery</title><h1>Crockery</h1><table id=goods></table>";
    scratch.write("none.html", format!("{frame}<p>No items match your search."));
    scratch.write("wall.html", format!("{frame}<form><input type=password></form>"));
    assert_eq!(
        scratch.wrapsmith("run shop none.html -f json").done().json(),
        serde_json::json!([])
    );
    scratch.wrapsmith("run shop wall.html").ends_with(3, "this looks like a login wall");
}

#[test]
fn an_approved_page_passes_from_then_on() {
    let scratch = learned();
    scratch.wrapsmith("export shop -o shop.wrap").done();
    scratch
        .write("buttons.html", table("price").replace("<td class=name>", "<td class=name>Add<td>"));
    let script = scratch.read("shop/wrapper.wrap");
    for wrapper in ["shop", "shop.wrap"] {
        scratch
            .wrapsmith(&format!("check {wrapper} broken.html --approve"))
            .ends_with(0, "for price");
        scratch.wrapsmith(&format!("run {wrapper} broken.html old.html")).done();
        scratch
            .wrapsmith(&format!("run {wrapper} buttons.html"))
            .ends_with(3, "name: is “Add” every time");
    }
    assert_eq!(scratch.read("shop/wrapper.wrap"), script);
    assert!(scratch.read("shop/samples/broken.json").contains("\"approved\": true"));
}

#[test]
fn a_wrapper_written_by_hand_gets_its_profile_by_approval() {
    let scratch = shop();
    scratch
        .write("a.html", shop_page("Mug Jug Pot Cup"))
        .write("b.html", shop_page("Buy Buy Buy Buy"));
    scratch.wrapsmith("check shop b.html").ends_with(0, "with no profile");
    scratch.wrapsmith("check shop a.html --approve").ends_with(0, "for price, link");
    scratch.wrapsmith("check shop b.html").ends_with(3, "name: is “Buy” every time");
}

#[test]
fn invalid_output_cannot_be_approved() {
    let scratch = shop();
    scratch.write("a.html", "<li><i>£4</i>");
    scratch.wrapsmith("check shop a.html --approve").ends_with(3, "nothing was approved");
    assert_eq!(scratch.list("shop"), ["schema.dtd", "wrapper.wrap"]);
}

#[test]
fn a_rule_edited_in_an_export_asks_for_approval() {
    let scratch = shop();
    scratch
        .write("a.html", "<li><b>Mug</b><i>£4</i>")
        .wrapsmith("check shop a.html --approve")
        .ends_with(0, "for link in the one record");
    let exported = scratch.wrapsmith("export shop").done().stdout;
    scratch.write("shop.wrap", exported.replacen("price = i", "price = i => number", 1));
    scratch.wrapsmith("run shop.wrap a.html").ends_with(0, "older than the rules for price");
    scratch.wrapsmith("check shop.wrap a.html --approve").ends_with(0, "for link");
    scratch.wrapsmith("run shop.wrap a.html").done();
}

#[test]
fn a_rule_edited_in_an_export_is_still_checked_and_mended() {
    let scratch = learned();
    let exported = scratch.wrapsmith("export shop").done().stdout;
    let rule = exported.lines().find(|line| line.trim().starts_with("price")).unwrap();
    let block = exported.lines().find(|line| line.trim().starts_with("item in")).unwrap();
    let edits = [
        (rule, format!("{rule} => number")),
        (rule, "price = normalize-space(td[@class='price'])".into()),
        (block, "item in //table//tr[td] {".into()),
    ];
    for (at, (old, new)) in edits.into_iter().enumerate() {
        let file = format!("shop-{at}.wrap");
        scratch.write(&file, exported.replacen(old, &new, 1).replace("price)>", "price?)>"));
        scratch.wrapsmith(&format!("run {file} old.html")).ends_with(0, "older than the rules");
        scratch.wrapsmith(&format!("run {file} broken.html")).ends_with(3, "price: 0 of 6 found");
    }
    scratch.wrapsmith("run shop-0.wrap broken.html --repair").ends_with(0, "repaired");
    scratch.wrapsmith("repair shop-1.wrap broken.html -o tried").ends_with(3, "look at price");
}
