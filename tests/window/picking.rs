use serde_json::json;
use wrapsmith_tests::Scratch;

use crate::wizard::Wizard;

const SHOP: &str = r#"<!doctype html><style>li { font: 16px monospace; margin: 30px } img { width: 40px; height: 40px }</style>
<div style="position: fixed; inset: 0; background: white"><p style="margin: 40vh 40px">We value your privacy</p></div>
<ul class="teas">
  <li><img src="data:," data-src="/assam.jpg" alt="Assam tin"><a href="/assam">Assam</a><p>Pack of 250 g, loose</p>
  <li><img src="data:," data-src="/sencha.jpg" alt="Sencha tin"><a href="/sencha">Sencha</a><p>Pack of 80 g, bags</p>
  <li><img src="data:," data-src="/oolong.jpg" alt="Oolong tin"><a href="/oolong">Oolong</a><p>Pack of 1000 g, loose</p>
</ul>"#;

#[test]
fn naming_clicks_grows_a_dtd_with_text_link_picture_and_a_part() {
    let scratch = Scratch::default();
    scratch.write("shop.html", SHOP);
    let wizard = Wizard::start(&scratch, "shop.html");
    wizard.click_page("We value your privacy").click("Hide this");
    wizard.until("the overlay to go", |screen| screen.page_text("We value your privacy").is_none());

    let name = |field: &str| {
        _ = wizard.enter("Name a new field", field).counts(&format!("records/record/{field}"), 3)
    };
    wizard.click_page("Assam");
    name("tea");
    wizard.click_page("Sencha").sees("“Sencha”").click("Link").sees("“/sencha”");
    name("page");
    wizard.click_page("Assam tin").sees("“/assam.jpg”");
    name("tin");
    wizard.drag_page("Pack of 250 g, loose", "250").sees("“250”");
    name("grams");

    wizard.press("ctrl+s").enter("Path", "teas").sees("Saved");
    let records = scratch.wrapsmith("run teas shop.html --format json").done().json();
    assert_eq!(
        records[2],
        json!({"tea": "Oolong", "page": "/oolong", "tin": "/oolong.jpg", "grams": "1000"})
    );
    assert!(scratch.read("teas/schema.dtd").contains("(tea, page, tin, grams)"));
}

#[test]
fn the_path_stays_and_its_steps_can_be_copied_pinned_and_selected() {
    let scratch = Scratch::default();
    // Written out and parsed again, the inner link would leave the outer one.
    scratch.write(
        "page.html",
        "<a href=#a><table><a href=#b>Fostered</a></table></a><ul><li>Ash<li><b>Elm</b> tree</ul>",
    );
    let wizard = Wizard::start(&scratch, "page.html");
    wizard
        .hover_page("Fostered")
        .sees_outline("Fostered", "hover")
        .click("Pin")
        .sees("/html/body/a/a");
    wizard.click("Unpin").sees_no("/html/body/a/a");

    wizard.hover_page("Elm").sees("li[2]").click("CSS").sees("Copied");
    wizard
        .press("ctrl+l")
        .until("the address bar", |screen| screen.widget("Address").is_some_and(|bar| bar.focused));
    // The keys reach the address bar even with the pointer over the page.
    wizard.hover_page("Elm").press("ctrl+v").sees("html > body > ul > li:nth-of-type(2) > b");

    wizard.click("li[2]").sees("“Elm tree”").sees_outline("tree", "spotlight");
}

#[test]
fn a_json_reply_is_clicked_like_a_page_and_its_rules_show_as_xquery() {
    let teas = ["Assam", "Sencha", "Oolong"].into_iter().zip([4.5, 7.25, 9.75]);
    let teas: Vec<_> =
        teas.map(|(tea, price)| json!({"title": tea, "offer": {"price": price}})).collect();
    let scratch = Scratch::default();
    scratch.write("teas.json", json!({"count": 3, "hits": teas}).to_string());
    let wizard = Wizard::start(&scratch, "teas.json");
    for (text, field) in [("Assam", "tea"), ("7.25", "price")] {
        wizard.click_page(text);
        wizard.enter("Name a new field", field).counts(&format!("records/record/{field}"), 3);
    }
    wizard
        .click("Rules")
        .click("As XQuery")
        .sees("for $record in $page/")
        .sees("let $price := local:values(");
    wizard.click("Helper functions").sees("declare function local:values(");

    wizard.press("ctrl+s").enter("Path", "teas").sees("Saved");
    let records = scratch.wrapsmith("run teas teas.json --format json").done().json();
    assert_eq!(records[2], json!({"tea": "Oolong", "price": "9.75"}));
}
