use serde_json::json;
use wrapsmith_tests::Scratch;

use crate::screen::middle;
use crate::wizard::Wizard;

const SHOP: &str = r#"<!doctype html><style>div { margin: 24px }</style><main>
<div class="item"><h3><a href="/kettle">Kettle</a></h3><p class="price">24 €</p><meta content="K1"></div>
<div class="item"><h3><a href="/teapot">Teapot</a></h3><p class="price-reduced">31 €</p><meta content="T2"></div>
<div class="item"><h3><a href="/trips">Holidays</a></h3><em class="advert">Sponsored</em><p class="price">900 €</p></div>
<div class="item"><h3><a href="/strainer">Strainer</a></h3><p class="price">6 €</p><meta content="S3"></div></main>"#;

const DTD: &str = "<!ELEMENT shop (item*)> <!ELEMENT item (title, price)>
<!ELEMENT title (#PCDATA)> <!ELEMENT price (#PCDATA)>";

fn shop(scratch: &Scratch, arguments: &str) -> Wizard {
    scratch.write("shop.html", SHOP).write("shop.dtd", DTD);
    Wizard::start(scratch, &format!("shop.html {arguments}"))
}

impl Wizard {
    #[track_caller]
    fn keyboard_is_in(&self, name: &str) -> &Self {
        self.until(name, |screen| screen.widget(name).is_some_and(|edit| edit.focused))
    }

    #[track_caller]
    fn find(&self, words: &str) -> &Self {
        self.press("ctrl+k").enter("Text or path to find", words).keyboard_is_in("Name a new field")
    }

    #[track_caller]
    fn click_cross_of(&self, text: &str) -> &Self {
        let cross = self.hover_page(text).wait_for("a cross", |screen| {
            screen.page.outlines.iter().find(|(look, _)| look == "cross").map(|(_, edges)| *edges)
        });
        self.point(middle(cross)).xdotool(&["click", "1"])
    }
}

#[test]
fn an_empty_field_is_diagnosed_with_the_debugger_and_fixed_in_the_editor() {
    let scratch = Scratch::default();
    let script = "schema \"shop.dtd\"\nshop {\n  item in //div {\n    title = h3\n    price = p[has-class('price')]\n  }\n}\n";
    scratch.write("shop.wrap", script).write("shop.html", SHOP).write("shop.dtd", DTD);
    let wizard = Wizard::start(&scratch, "shop.wrap");
    wizard.open("shop.html").counts("shop/item/price", 3);

    wizard.click("Steps").click("Continue").sees("Why is this empty?");
    wizard.sees("[has-class('price')] is not true of <p class=\"price-reduced\">");
    wizard.sees("Failed check: price is missing").sees_outline("31 €", "spotlight");
    wizard.click("Back").sees("The path reaches 0 nodes").press("F11").sees("Why is this empty?");

    // Find puts the cursor at the match, and Escape gives the editor the keyboard.
    wizard.click("Rules").press("ctrl+f").enter("Find in the script", "has-class").sees("1 of 1");
    wizard.press("Escape").keyboard_is_in("Script").press("End").type_text(" el");
    wizard.sees("Tab completes").press("Tab").sees("expected a path or a value").type_text("p");
    wizard.sees("p[has-class('price')] else p\n").counts("shop/item/price", 4);
    wizard.sees_no("Why is this empty?").click("XML").sees("<price>31 €</price>");
}

#[test]
fn a_wrapper_is_made_without_the_pointer() {
    let scratch = Scratch::default();
    let wizard = shop(&scratch, "");
    let name = |field: &str, count| {
        wizard.enter("Name a new field", field).counts(&format!("records/record/{field}"), count)
    };
    wizard.find("Kettle");
    name("title", 4);
    wizard.find("Sponsored").press("ctrl+Delete").counts("records/record", 3);
    wizard.find("Kettle").press("ctrl+t").sees("“/kettle”");
    name("page", 3);
    wizard
        .find("Teapot")
        .press("Left")
        .press("Down")
        .sees("“31 €”")
        .sees_outline("31 €", "spotlight");
    name("price", 3);
    wizard.find("//meta/@content").sees("“K1”");
    name("code", 3);

    wizard.press("ctrl+s").enter("Path", "shop").sees("Saved");
    let records = scratch.wrapsmith("run shop shop.html --format json").done().json();
    assert_eq!(
        records[2],
        json!({"title": "Strainer", "page": "/strainer", "price": "6 €", "code": "S3"})
    );
}

#[test]
fn one_click_on_its_cross_rejects_a_guess() {
    let scratch = Scratch::default();
    let wizard = shop(&scratch, "--schema shop.dtd");
    wizard.click_page("Kettle").counts("shop/item", 4);
    wizard.click_cross_of("Sponsored").counts("shop/item", 3).sees_outline("Holidays", "rejected");
    wizard.press("ctrl+z").counts("shop/item", 4);
    wizard.click_cross_of("Holidays").sees("Rejected “Holidays” as title");
}

#[test]
fn a_covered_node_is_offered_and_the_tree_follows_the_page() {
    let scratch = Scratch::default();
    let veil = "<a href=/more style='position: absolute; inset: 0'></a>";
    scratch.write(
        "page.html",
        format!(
            "<div style='position: relative'><p><b>Ash</b></p>{veil}</div><ul><li><i>Elm</i></ul>"
        ),
    );
    let wizard = Wizard::start(&scratch, "page.html");
    wizard
        .click_page("Ash")
        .click("Underneath: “Ash”")
        .sees_no("Underneath")
        .sees("“Ash”")
        .press("Escape");
    wizard
        .click("Inspect")
        .hover_page("Elm")
        .click("i Elm")
        .sees("“Elm”")
        .sees_outline("Elm", "spotlight");
}

#[test]
fn the_last_of_many_records_is_outlined_once_it_is_in_sight() {
    let scratch = Scratch::default();
    let rows: String =
        (1..=700).map(|number| format!("<tr><td>Tree {number}<td>{number} m")).collect();
    scratch.write("trees.html", format!("<!doctype html><table>{rows}</table>"));
    let wizard = Wizard::start(&scratch, "trees.html");
    wizard.click_page("Tree 2").enter("Name a new field", "tree").counts("records/record", 700);
    wizard.press("End").sees_outline("Tree 700", "inferred");
    wizard
        .click("Steps")
        .click("Run to record")
        .enter("Run to record", "350")
        .sees_outline("Tree 350", "spotlight");
    wizard.sees_outline("Tree 351", "inferred");
}
