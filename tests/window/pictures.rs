//! Goes through docs/tutorial.md. `make pictures` has it take the manual's pictures on the way.

use std::path::Path;

use wrapsmith_tests::{Scratch, checkout};

use crate::beginning::{FIELDS, name};
use crate::wizard::Wizard;

fn start(scratch: &Scratch, arguments: &str) -> Wizard {
    scratch.write(".home/wizard.json", r#"{"window": [1280, 760], "output_width": 400}"#);
    Wizard::start(scratch, arguments)
}

#[test]
fn the_tutorial_ends_with_the_hotels_of_two_cities() {
    let is_pictured = std::env::var_os("WRAPSMITH_PICTURES").is_some();
    let scratch = if is_pictured { Scratch::named("tutorial") } else { Scratch::default() };
    let wizard = &start(&scratch, "");
    wizard.picture("tutorial-start", Some("1280x560+0+0"));
    wizard.click("Try it on a practice page").click_page(FIELDS[0].0).sees("Name a new field");
    wizard
        .type_text("name")
        .sees("A record can have several")
        .picture("tutorial-name", Some("880x520+0+0"));
    wizard.press("Return").counts("records/record/name", 8);
    FIELDS[1..].iter().for_each(|(text, field)| name(wizard, text, field));
    wizard.click("Table").sees("A$142").picture("tutorial-fields", None);

    wizard.click("Clean the values").sees("A$189  →  189");
    wizard.hover("Clean: Number").sees("BEFORE").picture("tutorial-clean", Some("880x560+0+200"));
    wizard.click("Clean: Number").sees("=> number");
    name(wizard, "Breakfast", "amenity");
    wizard.click("Take all 3 of this list").sees_outline("Garden", "inferred");
    wizard.click("records/record").sees_no("Clean the values").press("F2");
    wizard.enter("New name", "hotel").click("The DTD's text").sees("<!ELEMENT records (hotel*)>");
    wizard.hover("records/hotel/price").xdotool(&["click", "3"]).sees("Make it an attribute");
    wizard.picture("tutorial-dtd", Some("530x600+0+0"));
    wizard.press("Escape").click("Hide the DTD's text");

    let melbourne =
        wizard.click("+ Sample").wait_for("the path", |it| Some(it.widget("Path")?.value.clone()));
    wizard.enter("Path", Path::new(&melbourne).with_file_name("toronto.html").to_str().unwrap());
    wizard
        .until("a tick", |screen| screen.widget("toronto").is_some_and(|it| it.value == "passes"));
    wizard.picture("tutorial-samples", Some("880x520+0+0"));
    wizard.click("Run…").click("Run").sees("from 2 pages saved in melbourne.csv");
    wizard.picture("tutorial-run", Some("700x520+290+120"));
    let csv = scratch.read("melbourne.csv");
    assert!(
        csv.contains("name,address,phone,price,amenity")
            && csv.contains(",189,")
            && csv.lines().count() > 12,
        "{csv}"
    );
}

#[test]
#[ignore = "it only takes the README's picture"]
fn the_hotel_guide_after_four_clicks() {
    let (scratch, guide) = (Scratch::default(), checkout().join("sample-projects/hotel-guide"));
    let site = crate::hotels::site();
    scratch.write("schema.dtd", std::fs::read(guide.join("schema.dtd")).unwrap());
    let wizard = &start(&scratch, &format!("{}/melbourne.html --schema schema.dtd", site.address));
    for text in [FIELDS[0].0, FIELDS[1].0, FIELDS[2].0, "(03) 5550 0142"] {
        wizard.click_page(text).sees_outline(text, "clicked");
    }
    wizard.hover_page("A$142").sees("span.price").picture("wizard", None);
}

#[test]
#[ignore = "it only takes the pictures of the debugger in docs/wizard.md"]
fn the_debugger_and_the_tree() {
    let (scratch, site) = (Scratch::default(), crate::hotels::site());
    let rules = "name  = .//h3/a\n    phone = after('Telephone:')\n    price = .//span[has-class('price')] => number";
    let script =
        format!("hotels {{\n  hotel in //div[has-class('card')] {{\n    {rules}\n  }}\n}}\n");
    scratch.write("hotels.wrap", format!("schema \"\"\"{}\"\"\"\n{script}", crate::hotels::DTD));
    let wizard = &start(&scratch, "hotels.wrap");
    wizard.open(&format!("{}/melbourne.html", site.address)).counts("hotels/hotel/price", 8);
    wizard.click("Steps").click("Continue").sees("Use this rule").picture("debugger", None);
    wizard.click("Use this rule").counts("hotels/hotel/phone", 8);
    wizard.press("ctrl+k").click("Text or path to find").type_text("ul.amenities > li");
    wizard.sees("18 matches").hover_page("8 Foundry Street, Southbank").sees("p.address");
    wizard.picture("inspect", None);
}
